package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"paddock/internal/xmlfile"
	"paddock/tests/internal/gzsim"
)

// physics has Gazebo's default engine, DART. A real-time factor of 0 sets no limit on its speed.
const physics = `<physics name="physics" type="dart"><max_step_size>%g</max_step_size><real_time_factor>0</real_time_factor></physics>
<plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>`

// longestSilence is how long a robot may send no scan. It has to cover loading a large world on a slow machine.
const longestSilence = 3 * time.Minute

var loggedError = regexp.MustCompile(`\[error\].*`)

// gazebo is the simulator whose scans come over gz-transport, to a `gz topic` for each robot.
type gazebo struct {
	*gzsim.Server
	scans chan scan
	// clients are the subscribers and the publisher. Failures has room for an error from each.
	clients  sync.WaitGroup
	failures chan error
}

func scanTopic(robot int) string { return fmt.Sprintf("/robot%d/scan", robot) }

func measureGazebo(ctx context.Context, s *scene, options Options) (result, error) {
	world, err := s.writeGazeboWorld(options)
	if err != nil {
		return result{}, err
	}
	server, err := gzsim.Start(world, s.dir)
	if err != nil {
		return result{}, err
	}
	defer server.Close()
	g := &gazebo{Server: server, scans: make(chan scan), failures: make(chan error, len(s.starts)+1)}
	ctx, cancel := context.WithCancel(ctx)
	defer g.clients.Wait()
	defer cancel()
	for robot := range s.starts {
		g.clients.Go(func() { g.failures <- g.subscribe(ctx, robot) })
	}
	r, err := measure(ctx, g, len(s.starts), options.Duration)
	if logged := loggedError.FindString(server.Log()); err != nil && logged != "" {
		err = fmt.Errorf("%w; it logged %q", err, logged)
	}
	return r, err
}

// writeGazeboWorld adds the robots to the scene's world, and only the systems that they need.
func (s *scene) writeGazeboWorld(options Options) (string, error) {
	description, err := xmlfile.Parse(s.robot, robotSDF)
	if err != nil {
		return "", err
	}
	added := fmt.Sprintf(physics, options.Step.Seconds()) + gzsim.SensorsSystem(options.Renderer)
	for i, start := range s.starts {
		robot := description.Child("model").Clone()
		robot.Attrs = []xmlfile.Attr{{Name: "name", Value: fmt.Sprint("robot", i)}}
		robot.Child("link", "sensor", "topic").Text = scanTopic(i)
		pose := fmt.Sprintf("%g %g %g 0 0 %g", start.X, start.Y, s.floor, start.Theta)
		robot.Children = append(robot.Children, &xmlfile.Element{Name: "pose", Text: pose})
		added += string(robot.Marshal())
	}
	text, err := gzsim.Scenery(s.world, added)
	if err != nil {
		return "", err
	}
	path := filepath.Join(s.dir, "gazebo.sdf")
	return path, os.WriteFile(path, text, 0o600)
}

// laserScan is the part of gz.msgs.LaserScan that is read. Protobuf's JSON has 64-bit integers and infinities as text.
type laserScan struct {
	Header struct {
		Stamp struct {
			Sec  int64 `json:",string"`
			Nsec float64
		}
	}
	Ranges []any
}

func (m laserScan) scan(robot int) scan {
	s := scan{robot, scanNumber(float64(m.Header.Stamp.Sec) + m.Header.Stamp.Nsec/1e9), make([]float32, len(m.Ranges))}
	for i, value := range m.Ranges {
		distance, hit := value.(float64)
		if !hit {
			distance = math.Inf(1)
		}
		s.ranges[i] = float32(distance)
	}
	return s
}

// subscribe passes on a robot's scans until the context ends or the subscriber fails.
func (g *gazebo) subscribe(ctx context.Context, robot int) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := g.Command(ctx, "topic", "-e", "--json-output", "-t", scanTopic(robot))
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() {
		cancel()
		_ = cmd.Wait() // It was killed, or its failure has shown in its output.
	}()
	silence := time.AfterFunc(longestSilence, cancel)
	defer silence.Stop()
	for decoder := json.NewDecoder(output); ; {
		var message laserScan
		err := decoder.Decode(&message)
		if inTime := silence.Reset(longestSilence); !inTime {
			return fmt.Errorf("no scan has come on %s for %v", scanTopic(robot), longestSilence)
		}
		if err != nil {
			return fmt.Errorf("reading %s from gz topic: %w", scanTopic(robot), err)
		}
		select {
		case g.scans <- message.scan(robot):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (g *gazebo) next(ctx context.Context) (scan, error) {
	select {
	case s := <-g.scans:
		return s, nil
	case err := <-g.failures:
		return scan{}, err
	case <-g.Ended():
		return scan{}, errors.New("the server has ended")
	case <-ctx.Done():
		return scan{}, ctx.Err()
	}
}

// drive publishes on the topic that all robots share, and a command holds until the next. It goes on
// publishing, because gz topic may send before it has found the server.
func (g *gazebo) drive(ctx context.Context) {
	twist := fmt.Sprintf("linear: {x: %g}, angular: {z: %g}", speed, turnRate)
	g.clients.Go(func() {
		for ctx.Err() == nil {
			output, err := g.Command(ctx, "topic", "-t", "/cmd_vel", "-m", "gz.msgs.Twist", "-p", twist).CombinedOutput()
			if err != nil && ctx.Err() == nil {
				g.failures <- fmt.Errorf("publishing a command: %w: %s", err, strings.TrimSpace(string(output)))
				return
			}
		}
	})
}
