package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/world"
)

// applyFleetFlag lets --fleet take the place of a world file's fleet.
func applyFleetFlag(c *cli.Context, file *worldfile.File) error {
	file.Fleet.Pilot = fleetPilot(c)
	if !c.IsSet("fleet") {
		return nil
	}
	count := c.Int("fleet")
	if count < 0 || count > world.MaxRobots {
		return fmt.Errorf("--fleet: %d is out of range: give 0 to %d robots", count, world.MaxRobots)
	}
	file.Fleet.Groups = []worldfile.FleetGroup{{Count: count}}
	return nil
}

// fleetPilot names the one that drives the fleet's robots.
func fleetPilot(c *cli.Context) string {
	if c.String("mqtt") != "" {
		return pilot.GuidedName
	}
	return pilot.NavigatorName
}

func addFleet(c *cli.Context, file *worldfile.File, w *world.World) error {
	if len(file.Fleet.Groups) == 0 {
		return nil
	}
	defer command.NewProgress("placing the fleet").Close()
	return file.Fleet.AddTo(c.Context, w)
}
