package cli

import (
	"encoding/json"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/run/bench/raybench"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
)

// lidarPoses is far more than a processor's branch predictor can learn.
const lidarPoses = 500

func benchLidarCommand() *cli.Command {
	return &cli.Command{
		Name:  "lidar",
		Usage: "time scans of a bare map: no noise, no robots, no nearest limit",
		Description: "Examples:\n  simcore bench lidar --lidar 2d-360\n" +
			"  simcore bench lidar --map depot.glb --lidar vlp16 --poses poses.csv --repeat 10 --json",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "lidar", Usage: "scan with lidar `L`: " + strings.Join(model.LidarPresetNames(), ", ")},
		}, rayFlags(lidarPoses)...),
		Before: command.NoArguments,
		Action: command.Finite(benchLidar),
	}
}

func benchLidar(c *cli.Context) error {
	name, err := namedChoice(c, "lidar", model.LidarPresetNames(), identity)
	if err != nil {
		return err
	}
	lidar, _ := model.LidarPreset(name)
	r, err := measureRays(c, lidarPoses, func(m *scene.Map, kernel *raycast.Kernel) (*raybench.Bench, error) {
		return raybench.NewLidar(m, lidar, kernel)
	})
	if err != nil {
		return err
	}
	if !c.Bool("json") {
		return r.print(c.App.Writer, "lidar", name, "scans", "range")
	}
	return json.NewEncoder(c.App.Writer).Encode(struct {
		rayResult
		Lidar     string  `json:"lidar"`
		Scans     int64   `json:"scans"`
		MeanRange float64 `json:"mean_range"`
	}{r, name, r.casts, r.mean})
}
