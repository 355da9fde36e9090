package cli

import "github.com/urfave/cli/v2"

func benchCommand() *cli.Command {
	return &cli.Command{
		Name:  "bench",
		Usage: "measure the simulator's speed",
		Description: `Examples:
  simcore bench lidar --lidar 2d-360
  simcore bench fleet --robots 500`,
		Subcommands: []*cli.Command{benchLidarCommand(), benchCameraCommand(), benchFleetCommand(), benchLoadCommand()},
	}
}
