package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/outfile"
	"paddock/proto/client"
	"paddock/rosbridge/internal/ros"
)

func mapCommand(rosArgs ros.Args) *cli.Command {
	return &cli.Command{
		Name:        "map",
		Usage:       "wait for simcore, and save its map as map.yaml and map.pgm for map_server",
		ArgsUsage:   "FOLDER",
		Description: "Examples:\n  rosbridge map maps\n  rosbridge map --model turtlebot4 --force maps",
		Flags: append(slices.Concat(coreFlags(), descriptionFlags(), graphFlags()),
			&cli.StringFlag{Name: "model", EnvVars: []string{"ROBOT_MODEL"}, TakesFile: true, Usage: "mark what this robot's body would meet: " + modelUsage},
			&cli.IntFlag{Name: "level", EnvVars: []string{"BRIDGE_MAP_LEVEL"}, Usage: "save the map of storey `N`; the main floor is 0"},
			&cli.BoolFlag{Name: "force", EnvVars: []string{"BRIDGE_MAP_FORCE"}, Usage: "replace a map that is already there"}),
		Action: command.Finite(func(c *cli.Context) error { return saveMap(c, rosArgs) }),
	}
}

func saveMap(c *cli.Context, rosArgs ros.Args) error {
	if c.NArg() != 1 {
		return errors.New("give one folder for the map (see rosbridge map --help)")
	}
	folder := c.Args().First()
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: name a folder, in which map.yaml and map.pgm go", folder)
	}
	image := outfile.File{Path: filepath.Join(folder, "map.pgm"), Kind: outfile.MapPGM}
	description := outfile.File{Path: filepath.Join(folder, "map.yaml"), Kind: outfile.MapYAML}
	for _, f := range []outfile.File{description, image} {
		occupied, err := outfile.Check(f.Path, f.Kind)
		if err != nil {
			return err
		}
		if occupied && !c.Bool("force") {
			return fmt.Errorf("%s exists: choose another folder, or replace it with --force", f.Path)
		}
	}
	address, err := coreAddress(c)
	if err != nil {
		return err
	}
	source, err := newModelSource(c)
	var graph *graph
	if err == nil && source.topic != "" {
		graph, err = newGraph(c, rosArgs, "paddock_map")
	}
	if err != nil {
		return err
	}
	robot, err := source.description(c.Context, graph)
	if err != nil {
		return err
	}
	conn, err := address.Connect(c.Context, func(conn *client.Conn) error {
		defer command.NewProgress("fetching the map").Close()
		model, err := robot.Offer(c.Context, conn, source.name)
		if err == nil {
			description.Data, image.Data, err = address.API().Map(c.Context, model, c.Int("level"))
		}
		return err
	})
	if err != nil {
		return err
	}
	conn.Close()
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	// The description goes last, so that whoever sees it finds the image too.
	if err := outfile.Write(image, description); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, description.Path)
	return err
}
