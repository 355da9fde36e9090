package cli

import (
	"encoding/json"
	"fmt"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/run/bench/loadgen"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/sim/world"
)

func benchLoadCommand() *cli.Command {
	return &cli.Command{
		Name:  "load",
		Usage: "drive robots in a running simcore over real sockets",
		Description: `Examples:
  simcore bench load --robots 500 --connections 500
  simcore bench load --robots 2000 --connections 4 --seconds 30 --json`,
		Flags: append(coreFlags(),
			&cli.IntFlag{Name: "robots", Value: 50, Usage: "drive `N` robots in all"},
			&cli.IntFlag{Name: "connections", Usage: "spread them over `N` connections", DefaultText: "one for each robot"},
			&cli.StringFlag{Name: "model", Usage: "ask for robots of the model `NAME`", DefaultText: "the core's default"},
			&cli.StringSliceFlag{Name: "camera", Usage: "fetch every frame of each robot's camera `NAME`; may be repeated"},
			&cli.BoolFlag{Name: "gather", Usage: "let IMU and odometry wait for the next scan, and take no other readings"},
			&cli.Float64Flag{Name: "seconds", Value: 10, Usage: "measure for `S` wall seconds, once all have joined"},
			&cli.BoolFlag{Name: "json", Usage: "print JSON"},
		),
		Action: command.Finite(benchLoad),
	}
}

func benchLoad(c *cli.Context) (err error) {
	if err := command.NoArguments(c); err != nil {
		return err
	}
	load := loadgen.Load{Model: c.String("model"), Cameras: c.StringSlice("camera"), Gather: c.Bool("gather")}
	if load.Robots, err = countFlag(c, "robots", world.MaxRobots); err != nil {
		return err
	}
	load.Connections = min(load.Robots, httpd.MaxConnections)
	if c.IsSet("connections") {
		if load.Connections, err = countFlag(c, "connections", load.Connections); err != nil {
			return err
		}
	}
	if load.Length, err = secondsFlag(c, "seconds"); err != nil {
		return err
	}
	api, _, err := connectToCore(c)
	if err != nil {
		return err
	}
	load.Core, load.Token = api.StreamURL(), api.Token
	progress := command.NewProgress("driving")
	result, err := load.Run(c.Context)
	if progress.Close(); err != nil {
		return err
	}
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(result)
	}
	_, err = fmt.Fprintf(c.App.Writer, `robots            %d, on %d connections
real-time factor  %.3f
packets           %d, with %d scans; %d dropped
frames            %d
delay             %.2f ms at the median, %.2f ms at the 99th percentile, from a tick's end (right only on the core's machine)
`, load.Robots, load.Connections, result.RealTimeFactor, result.Packets, result.Scans, result.Dropped, result.Frames, result.DelayMedian*1e3, result.DelayP99*1e3)
	return err
}
