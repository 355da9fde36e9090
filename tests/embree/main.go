// Embree runs Paddock side by side with other programs, and prints their speeds as Markdown tables:
// rays beside Embree, and on request a whole fleet beside Gazebo.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/tests/embree/fleet"
)

var peers = []string{"embree", "gazebo"}

func main() {
	os.Exit(command.Main(&cli.App{
		Name:      "embree",
		Usage:     "compare Paddock's rays with Embree's, and its fleets with Gazebo's",
		UsageText: "go run ./tests/embree [options] [MAP...]",
		Description: "A MAP is for Embree: a file, or a kind that `simcore map generate` makes. With none, every kind is run.\n" +
			"That comparison needs a C compiler, and Embree 4 under $EMBREE_ROOT.\n" +
			"The one with Gazebo needs Linux, conda-forge's gz-sim and ruby on the PATH, Xvfb and Mesa.",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "peer", Value: cli.NewStringSlice("embree"), Usage: "compare with `P`: embree or gazebo; may be repeated"},
			&cli.StringFlag{Name: "simcore", TakesFile: true, Usage: "measure the binary `FILE`", DefaultText: "one built from this tree"},
			&cli.StringSliceFlag{Category: "Embree", Name: "sensor", Aliases: []string{"lidar"}, Value: cli.NewStringSlice(defaultSensors()...),
				Usage: "compare the lidar or camera `S`; may be repeated"},
			&cli.IntFlag{Category: "Embree", Name: "triangles", Value: 1_000_000, Usage: "generate maps of `N` triangles"},
			&cli.StringFlag{Category: "Gazebo", Name: "world", TakesFile: true, Usage: "load the SDF world in `FILE`", DefaultText: "a small room"},
			&cli.IntFlag{Category: "Gazebo", Name: "robots", Value: 10, Usage: "drive `N` robots"},
			&cli.DurationFlag{Category: "Gazebo", Name: "duration", Value: 20 * time.Second, Usage: "measure each simulator for at least this `DURATION` of wall time"},
			&cli.DurationFlag{Category: "Gazebo", Name: "step", Value: fleet.Tick, Usage: "step Gazebo's physics by this `DURATION`; the default is Paddock's tick"},
			&cli.StringFlag{Category: "Gazebo", Name: "renderer", Value: "ogre", Usage: "render Gazebo's lidars with `R`: ogre, the faster on Mesa, or ogre2, its default"},
		},
		Action: command.Finite(compareAll),
	}, os.Args))
}

func compareAll(c *cli.Context) error {
	chosen := c.StringSlice("peer")
	for _, peer := range chosen {
		if !slices.Contains(peers, peer) {
			return fmt.Errorf("--peer %q is not known: give %s", peer, strings.Join(peers, " or "))
		}
	}
	if c.Args().Present() && !slices.Contains(chosen, "embree") {
		return fmt.Errorf("%q would be a map for Embree: give Gazebo's world with --world", c.Args().First())
	}
	options := fleet.Options{
		World: c.String("world"), Robots: c.Int("robots"), Duration: c.Duration("duration"), Step: c.Duration("step"), Renderer: c.String("renderer"),
	}
	if err := options.Check(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "paddock-embree")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	simcore := c.String("simcore")
	if simcore == "" {
		if simcore, err = buildSimcore(c.Context, dir); err != nil {
			return err
		}
	}

	// A peer that is missing or fails does not keep the other from being measured.
	var failures []error
	for i, peer := range chosen {
		if i > 0 {
			fmt.Println()
		}
		if peer == "embree" {
			err = compareWithEmbree(c.Context, dir, simcore, rayOptions{Maps: c.Args().Slice(), Sensors: c.StringSlice("sensor"), Triangles: c.Int("triangles")})
		} else {
			err = compareWithGazebo(c.Context, dir, simcore, options)
		}
		if c.Err() != nil {
			return c.Err()
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func buildSimcore(ctx context.Context, dir string) (string, error) {
	simcore := filepath.Join(dir, "simcore")
	build := exec.CommandContext(ctx, "go", "build", "-o", simcore, "paddock/simcore")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building simcore: %w: %s", err, output)
	}
	return simcore, nil
}
