package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/run/replay"
	"paddock/simcore/internal/sim/traffic"
	"paddock/simcore/internal/sim/world"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", Usage: "say how a fleet gets on: tasks, waiting, standstills and near misses", ArgsUsage: "[RECORDING]",
		Description: `Without RECORDING, it asks a running simcore.

Examples:
  simcore report
  simcore report --json --from 60 run.mcap`,
		Flags: append(coreFlags(),
			&cli.Float64Flag{Name: "from", Usage: "leave out the first `S` seconds of the recording"},
			&cli.BoolFlag{Name: "json", Usage: "print JSON instead of a table"},
		),
		Action: command.Finite(printReport),
	}
}

func printReport(c *cli.Context) (err error) {
	var report traffic.Report
	switch {
	case c.NArg() > 1 || c.NArg() == 1 && c.IsSet("core"):
		return errors.New("name one recording, or else a running core")
	case c.NArg() == 1:
		report, err = reportRecording(c, c.Args().First())
	case c.IsSet("from"):
		return errors.New("--from is for a recording: name one")
	default:
		report, err = reportCore(c)
	}
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(report)
	}
	_, err = fmt.Fprint(c.App.Writer, report.Table(""))
	return err
}

func reportCore(c *cli.Context) (report traffic.Report, err error) {
	api, _, err := connectToCore(c)
	if err == nil {
		err = explainCoreError(api.Call(c.Context, http.MethodGet, "report", nil, &report))
	}
	return report, err
}

// reportRecording recomputes the run, since stored poses do not say who had somewhere to go.
func reportRecording(c *cli.Context, path string) (report traffic.Report, err error) {
	recording, err := openRecording(c, path)
	if err != nil {
		return report, err
	}
	defer recording.Close()
	warnOfFlaws(path, recording)
	from, err := momentFlag(c, "from", recording)
	if err != nil {
		return report, err
	}
	player, err := seekPlayer(c.Context, from, func() (*replay.Fleet, error) { return replay.OpenFleet(recording) })
	if err != nil {
		return report, fmt.Errorf("%s: %w", path, err)
	}
	defer player.Close()
	meter, first := traffic.NewMeter(player.World()), player.World().Steps()
	progress, done := recordingProgress(c.Context, "recomputing", recording.Duration)
	defer done()
	for err = player.Inexact(); err == nil && !player.Ended(); {
		if err = progress(from + time.Duration(player.World().Steps()-first)*world.Tick); err == nil {
			err = player.Step()
		}
		meter.Observe()
	}
	if err != nil {
		return report, fmt.Errorf("%s cannot be recomputed: %w", path, err)
	}
	return meter.Report(), nil
}
