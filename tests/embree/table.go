package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

var (
	kinds  = []string{"depot", "offices", "rotated", "cluttered"}
	lidars = []string{"2d-360", "2d-1080", "vlp16"}
)

const fleetSize = 2000

// rayOptions say what to compare.
type rayOptions struct {
	// Maps are files, or kinds that `simcore map generate` makes. With none, every kind is run.
	Maps []string
	// Sensors are lidar presets, or cameras such as depth-640x480.
	Sensors []string
	// Triangles is the size of a generated map.
	Triangles int
}

// defaultSensors returns the sensors of the manual's tables.
func defaultSensors() []string { return append(slices.Clone(lidars), "depth-640x480") }

// compareWithEmbree measures the program simcore and Embree, with its files in dir, and prints each row as it is done.
func compareWithEmbree(ctx context.Context, dir, simcore string, options rayOptions) error {
	r := rig{dir: dir, simcore: simcore, seconds: 1}
	if err := r.buildPeer(ctx); err != nil {
		return err
	}
	maps := options.Maps
	if len(maps) == 0 {
		maps = kinds
	}
	fmt.Println("Speeds are in million rays a second.")
	fmt.Println("\n| Map | Triangles | Sensor | Paddock | Embree | Ratio | Portable kernel | Within 1 mm | Embree's best mode |")
	fmt.Println("|---|--:|---|--:|--:|--:|--:|--:|---|")
	var fleets []string
	for _, name := range maps {
		mapFile, err := r.mapFile(ctx, name, options.Triangles)
		if err != nil {
			return err
		}
		for _, lidar := range options.Sensors {
			ours, theirs, err := r.compare(ctx, mapFile, lidar)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", name, lidar, err)
			}
			// The portable kernel is slow enough to be measured in fewer rounds.
			rounds := "10"
			if !strings.HasPrefix(lidar, "2d") {
				rounds = "1"
			}
			portable, err := r.paddock(ctx, mapFile, lidar, "--kernel", "portable", "--repeat", rounds)
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %d | %s | %.1f | %.1f | %.1f | %.1f | %.4f%% | %s: %s |\n", filepath.Base(name), ours.Triangles, lidar,
				ours.RaysPerSecond/1e6, theirs.RaysPerSecond/1e6, ours.RaysPerSecond/theirs.RaysPerSecond,
				portable.RaysPerSecond/1e6, 100*theirs.Agreement, theirs.Version, theirs.Mode)
			if name == "depot" && lidar == "2d-360" {
				if fleets, err = r.fleetRows(ctx, mapFile, theirs); err != nil {
					return err
				}
			}
		}
	}
	if fleets != nil {
		fmt.Printf("\n| Threads | Real-time factor, %d robots in the depot | Rays delivered | Ratio to Embree's bare rays on one thread |\n", fleetSize)
		fmt.Println("|--:|--:|--:|--:|\n" + strings.Join(fleets, "\n"))
	}
	return nil
}

// fleetRows sets a whole simulation, in which every robot has a 2d-360, against Embree's bare rays.
func (r rig) fleetRows(ctx context.Context, mapFile string, embree result) (rows []string, err error) {
	for _, threads := range []string{"1", "2"} {
		fleet, err := measure(ctx, r.simcore, "bench", "fleet", "--json", "--map", mapFile,
			"--robots", fmt.Sprint(fleetSize), "--seconds", "10", "--threads", threads)
		if err != nil {
			return nil, err
		}
		rows = append(rows, fmt.Sprintf("| %s | %.2f | %.1f | %.1f |",
			threads, fleet.RealTimeFactor, fleet.RaysPerSecond/1e6, fleet.RaysPerSecond/embree.RaysPerSecond))
	}
	return rows, nil
}
