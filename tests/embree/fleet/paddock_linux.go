package fleet

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/tests/internal/proctree"
)

var listening = regexp.MustCompile(`listening url=http://(\S+)`)

// core is a simcore with one connection to it.
type core struct {
	*proctree.Process
	conn *client.Conn
}

// startCore serves the scene's world. Lockstep keeps a core at full speed from outrunning its
// subscriber, which would make it drop scans.
func (s *scene) startCore(ctx context.Context, flags ...string) (*core, error) {
	args := append([]string{"--map", s.world, "--port", "0", "--lockstep", "--speed", "max", "--threads", "1", "--noise=false"}, flags...)
	process, err := proctree.Start(exec.Command(s.simcore, args...), filepath.Join(s.dir, "simcore.log"))
	if err != nil {
		return nil, err
	}
	c := &core{Process: process}
	if err := c.connect(ctx); err != nil {
		process.Close()
		return nil, err
	}
	return c, nil
}

func (c *core) connect(ctx context.Context) (err error) {
	for {
		if match := listening.FindStringSubmatch(c.Log()); match != nil {
			c.conn, err = client.Dial(ctx, match[1], client.Options{})
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-c.Ended():
			return fmt.Errorf("simcore has ended: %s", c.Log())
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (c *core) Close() {
	c.conn.Close()
	c.Process.Close()
}

// paddock is the simulator whose scans come over a WebSocket.
type paddock struct {
	*core
	// commands has one for each robot, in the order of the scene's starts.
	commands []*simproto.TwistCommand
	received []scan
}

func measurePaddock(ctx context.Context, s *scene, duration time.Duration) (result, error) {
	core, err := s.startCore(ctx, "--model", s.robot)
	if err != nil {
		return result{}, err
	}
	defer core.Close()
	p := &paddock{core: core}
	for _, start := range s.starts {
		robot, err := core.conn.Join(ctx, &simproto.Join{Pose: start, ControlRate: scanRate})
		if err != nil {
			return result{}, err
		}
		p.commands = append(p.commands, &simproto.TwistCommand{RobotId: robot.RobotId})
	}
	return measure(ctx, p, len(s.starts), duration)
}

func (p *paddock) next(ctx context.Context) (scan, error) {
	if len(p.received) == 0 {
		seen, err := p.conn.Step(ctx, p.commands...)
		if err != nil {
			return scan{}, err
		}
		for robot, command := range p.commands {
			lidar := seen[command.RobotId].GetLidar()
			if lidar == nil {
				return scan{}, fmt.Errorf("a scan was lost: robot %d sent none in a step", robot)
			}
			p.received = append(p.received, scan{robot, scanNumber(lidar.Timestamp), lidar.Ranges})
		}
	}
	oldest := p.received[0]
	p.received = p.received[1:]
	return oldest, nil
}

func (p *paddock) drive(context.Context) {
	for _, command := range p.commands {
		command.Linear, command.Angular = speed, turnRate
	}
}
