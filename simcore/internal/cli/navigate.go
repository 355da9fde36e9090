package cli

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/coreapi"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/run/navigator"
	"paddock/simcore/internal/sim/scene"
)

func navigateCommand() *cli.Command {
	return &cli.Command{
		Name:        "navigate",
		Usage:       "drive one robot to its goals with a small reference controller",
		Description: "Examples:\n  simcore navigate --name ada\n  simcore navigate --core sim:9001 --model turtlebot4",
		Flags: append(coreFlags(),
			&cli.StringFlag{Name: "name", EnvVars: []string{"ROBOT_NAME"}, Usage: "the robot's `NAME`"},
			&cli.StringFlag{Name: "model", Usage: "the robot's `MODEL`", DefaultText: "the world's default"},
		),
		Before: command.NoArguments,
		Action: navigate,
	}
}

func navigate(c *cli.Context) error {
	api, _, err := connectToCore(c)
	if err != nil {
		return err
	}
	conn, err := client.Dial(c.Context, api.StreamURL(), client.Options{Token: api.Token})
	if err != nil {
		return err
	}
	defer conn.Close()
	robot, err := conn.Join(c.Context, &simproto.Join{Name: c.String("name"), Model: c.String("model"), GroundTruth: true, ControlRate: navigator.ControlRate})
	if err != nil {
		return fmt.Errorf("the core gives no robot: %w", err)
	}
	var status struct{ Map struct{ Uneven bool } }
	if err := api.Call(c.Context, http.MethodGet, "status", nil, &status); err != nil {
		return explainCoreError(err)
	}
	return navigator.Run(c.Context, conn, robot, building{c, api, robot.Model.Name, status.Map.Uneven})
}

// building implements [navigator.Building] with a core's API.
type building struct {
	c      *cli.Context
	api    coreapi.Client
	model  string
	uneven bool
}

func (b building) Uneven() bool { return b.uneven }

func (b building) Lifts() (lifts []navigator.Lift, err error) {
	err = b.api.Call(b.c.Context, http.MethodGet, "lifts", nil, &lifts)
	return lifts, err
}

func (b building) Call(lift string, level int) error {
	return b.api.Call(b.c.Context, http.MethodPost, "lifts/"+url.PathEscape(lift)+"/calls", map[string]int{"level": level}, nil)
}

func (b building) Map(level int) (*scene.Grid, error) {
	text, image, err := b.api.Map(b.c.Context, b.model, level)
	if err != nil {
		return nil, fmt.Errorf("fetching the map: %w", explainCoreError(err))
	}
	description, err := occupancy.ParseDescription("map.yaml", text)
	if err != nil {
		return nil, err
	}
	return description.Grid(io.NewSectionReader(bytes.NewReader(image), 0, int64(len(image))))
}
