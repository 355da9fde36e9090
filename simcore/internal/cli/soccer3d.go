package cli

import (
	"cmp"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/soccer3d"
	"paddock/simcore/internal/contest/soccer3d/server"
)

// soccer3dCommand parses its arguments in a second pass, because the league's --logfile
// may come without a value, which package cli cannot express.
func soccer3dCommand() *cli.Command {
	outer := &cli.Command{
		Name:  "soccer3d",
		Usage: "host RoboCup 3D humanoid soccer in place of RCSSServerMJ",
		Description: `It needs a simcore with MuJoCo, which "make soccer3d" builds.

Examples:
  simcore soccer3d --rules ssim26
  simcore soccer3d --no-realtime --auto-kickoff --exit-at-end`,
		Flags:           soccer3dFlags(),
		HideHelpCommand: true,
		SkipFlagParsing: true,
	}
	outer.Action = func(c *cli.Context) error {
		inner := *outer
		inner.SkipFlagParsing, inner.Flags, inner.Action = false, soccer3dFlags(), runSoccer3d
		args := nameBareLogfile(c.Args().Slice(), "soccer3d-"+time.Now().Format("20060102-150405")+".log")
		fresh := cli.NewContext(c.App, nil, c.Lineage()[1])
		fresh.Command = &inner
		return inner.Run(fresh, append([]string{inner.Name}, args...)...)
	}
	return outer
}

func runSoccer3d(c *cli.Context) error {
	if err := command.NoArguments(c); err != nil {
		return err
	}
	setup, err := soccer3dSetup(c)
	if err != nil {
		return err
	}
	config := server.Config{StopAtEnd: c.Bool("exit-at-end"), AwaitTeams: c.Bool("auto-kickoff") && !c.IsSet("players")}
	if config.Loop, err = soccer3dLoop(c); err != nil {
		return err
	}
	game, err := soccer3d.Open(setup)
	if err != nil {
		return err
	}
	defer game.Close()

	if config.Agents, err = listenSoccer3d(c, "aport"); err != nil {
		return err
	}
	defer config.Agents.Close()
	if config.Monitors, err = listenSoccer3d(c, "mport"); err != nil {
		return err
	}
	defer config.Monitors.Close()

	var log logFile
	err = hostContest(c, func(host *contest.Host) error {
		if name := c.String("logfile"); name != "" {
			file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
			if err != nil {
				return fmt.Errorf("--logfile: %w: name a new file in a folder that you may write to", err)
			}
			defer file.Close()
			log.file, config.Log = file, &log
		}
		slog.Info("soccer3d is ready", "agents", config.Agents.Addr(), "monitors", config.Monitors.Addr(), "rules", setup.Rules)
		if err := server.Run(c.Context, host, game, config); err != nil {
			return err
		}
		sides := game.Picture().Sides
		_, err := fmt.Fprintf(c.App.Writer, "%s %d:%d %s\n", sides[0].Name, sides[0].Score, sides[1].Score, sides[1].Name)
		return err
	})
	return withOutputError(err, log.failure)
}

// logFile keeps the failure that ends a log, since the match goes on without it.
type logFile struct {
	file    *os.File
	failure error
}

func (l *logFile) Write(data []byte) (int, error) {
	n, err := l.file.Write(data)
	if err != nil {
		l.failure = fmt.Errorf("--logfile ends early: %w", err)
	}
	return n, err
}

func listenSoccer3d(c *cli.Context, portFlag string) (net.Listener, error) {
	address := net.JoinHostPort(cmp.Or(c.String("host"), c.String("listen")), strconv.Itoa(c.Int(portFlag)))
	listener, err := contest.Listen(address)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w: choose a free port, and a --host that this machine has", portFlag, err)
	}
	return listener, nil
}
