package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/run/bench/raybench"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/sensor"
)

const cameraPoses = 100

func benchCameraCommand() *cli.Command {
	return &cli.Command{
		Name:  "camera",
		Usage: "time depth images of a bare map, from a level camera: no noise, no robots, no nearest limit",
		Description: "Examples:\n  simcore bench camera --size 640x480\n" +
			"  simcore bench camera --map depot.glb --size 320x240 --fov 1.5 --height 0.3 --range 10 --poses poses.csv --json",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "size", Value: "640x480", Usage: "take images of `WxH` pixels"},
			&cli.StringFlag{Name: "fov", Value: "87deg", Usage: "see an angle `A` across the image, in radians unless it ends in deg"},
			&cli.Float64Flag{Name: "height", Value: 0.35, Usage: "look from `M` metres above the floor"},
			&cli.Float64Flag{Name: "range", Value: 10, Usage: "see `M` metres along the axis"},
		}, rayFlags(cameraPoses)...),
		Before: command.NoArguments,
		Action: command.Finite(benchCamera),
	}
}

func benchCamera(c *cli.Context) error {
	pinhole, err := pinholeOfFlags(c)
	if err != nil {
		return err
	}
	height := c.Float64("height")
	if !(math.Abs(height) <= 1000) {
		return fmt.Errorf("--height is %g, but must be within 1000 m of the floor", height)
	}
	r, err := measureRays(c, cameraPoses, func(m *scene.Map, kernel *raycast.Kernel) (*raybench.Bench, error) {
		return raybench.NewCamera(m, pinhole, height, c.Float64("range"), kernel), nil
	})
	if err != nil {
		return err
	}
	if !c.Bool("json") {
		return r.print(c.App.Writer, "camera", fmt.Sprint(pinhole.Width, " by ", pinhole.Height), "frames", "depth")
	}
	return json.NewEncoder(c.App.Writer).Encode(struct {
		rayResult
		Frames    int64   `json:"frames"`
		MeanDepth float64 `json:"mean_depth"`
	}{r, r.casts, r.mean})
}

// pinholeOfFlags holds them to the limits of a robot's depth camera.
func pinholeOfFlags(c *cli.Context) (p raycast.Pinhole, err error) {
	spec, _ := sensor.NewSpec("depth") // That is a kind.
	camera := spec.(*sensor.Camera)
	width, height, _ := strings.Cut(strings.ToLower(c.String("size")), "x")
	if camera.Width, err = strconv.Atoi(width); err == nil {
		camera.Height, err = strconv.Atoi(height)
	}
	if err != nil {
		return p, fmt.Errorf("--size is %.40q, but must be a width and a height, as in 640x480", c.String("size"))
	}
	angle, inDegrees := strings.CutSuffix(c.String("fov"), "deg")
	if camera.FieldOfView, err = strconv.ParseFloat(angle, 64); err != nil {
		return p, fmt.Errorf("--fov is %.40q, but must be an angle, as in 1.5 or 87deg", c.String("fov"))
	} else if inDegrees {
		camera.FieldOfView *= math.Pi / 180
	}
	camera.RangeMin, camera.RangeMax = 0, c.Float64("range")
	if _, err := sensor.Describe(camera); err != nil {
		return p, fmt.Errorf("--size, --fov or --range: %w", err)
	}
	return camera.Pinhole(), nil
}
