package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/serve/api"
	"paddock/simcore/internal/serve/stream"
)

func serveFlags() []cli.Flag {
	defaults := stream.DefaultOptions()
	return slices.Concat(worldFlags(), listenFlags(), recordFlags(), mqttFlags(), []cli.Flag{
		speedFlag(),
		&cli.StringFlag{Name: "map-folder", TakesFile: true, Usage: "take the file that --map names from `FOLDER`, where a container has its folder"},
		&cli.StringFlag{Name: "world-folder", TakesFile: true, Usage: "likewise take the file that --world names from `FOLDER`"},
		&cli.IntFlag{Name: "demo", Usage: "add `N` robots that drive themselves"},
		&cli.BoolFlag{Name: "lockstep", Usage: "wait for each controller's answer, at the control rate that it declared"},
		&cli.DurationFlag{Name: "lockstep-deadline", Value: defaults.LockstepDeadline, Usage: "drop a controller that holds time for this `DURATION`"},
		&cli.DurationFlag{Name: "ping-timeout", Value: defaults.PingTimeout, Usage: "drop a connection that answers no ping for this `DURATION`"},
		&cli.DurationFlag{Name: "park", Value: defaults.ParkFor, Usage: "keep a robot for this `DURATION` after its connection ends"},
	})
}

func serverOptions(c *cli.Context) (stream.Options, error) {
	return stream.Options{
		Lockstep: c.Bool("lockstep"), LockstepDeadline: c.Duration("lockstep-deadline"),
		PingTimeout: c.Duration("ping-timeout"), ParkFor: c.Duration("park"), Guided: c.String("mqtt") != "",
	}, checkDurations(c, "lockstep-deadline", "ping-timeout", "park")
}

// moveToFolder keeps only the name of a file's path, which may be a Windows host's.
func moveToFolder(c *cli.Context, flag string) error {
	path, folder := c.String(flag), c.String(flag+"-folder")
	if path == "" || folder == "" {
		return nil
	}
	return c.Set(flag, filepath.Join(folder, path[strings.LastIndexAny(path, `/\`)+1:]))
}

// serve is the default command, which runs a world for whoever connects.
func serve(c *cli.Context) error {
	if err := command.NoArguments(c); err != nil {
		return err
	}
	if err := errors.Join(moveToFolder(c, "map"), moveToFolder(c, "world")); err != nil {
		return err
	}
	simClock, err := newClock(c)
	if err != nil {
		return err
	}
	options, err := serverOptions(c)
	if err != nil {
		return err
	}
	gateway, err := newGateway(c)
	if err != nil {
		return err
	}
	port, err := listen(c) // before the map loads, which may take seconds
	if err != nil {
		return err
	}
	defer port.Close()
	w, err := newWorld(c)
	if err != nil {
		return err
	}
	defer w.Close()
	if err := addWanderers(c, w, c.Int("demo")); err != nil {
		return fmt.Errorf("--demo: %w", err)
	}
	startRecording := func(path string, overwrite bool) (io.Closer, error) { return record.StartFleet(w, path, overwrite) }
	return recordWhile(c, startRecording, func() error {
		live := stream.NewLive(w, simClock, options)
		return serveWhile(c.Context, port, api.Live(live).Handler(), runWithGateway(live, gateway))
	})
}
