package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/proto/client"
)

func mapCommand() *cli.Command {
	return &cli.Command{
		Name:        "map",
		Usage:       "wait for the core, and save its map as map.yaml and map.pgm for map_server",
		ArgsUsage:   "FOLDER",
		Description: "Examples:\n  rosbridge map maps\n  rosbridge map --model turtlebot4 --force maps",
		Flags: append(coreFlags(),
			&cli.StringFlag{Name: "model", EnvVars: []string{"ROBOT_MODEL"}, Usage: "mark what the body of the model `NAME` would meet"},
			&cli.BoolFlag{Name: "force", EnvVars: []string{"BRIDGE_MAP_FORCE"}, Usage: "replace a map that is already there"}),
		Action: command.Finite(saveMap),
	}
}

func saveMap(c *cli.Context) error {
	if c.NArg() != 1 {
		return errors.New("give one folder for the map (see rosbridge map --help)")
	}
	folder := c.Args().First()
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: name a folder, in which map.yaml and map.pgm go", folder)
	}
	descriptionPath, imagePath := filepath.Join(folder, "map.yaml"), filepath.Join(folder, "map.pgm")
	for _, path := range []string{descriptionPath, imagePath} {
		if _, err := os.Lstat(path); err == nil && !c.Bool("force") {
			return fmt.Errorf("%s exists: choose another folder, or replace it with --force", path)
		}
	}
	address, err := coreAddress(c)
	if err != nil {
		return err
	}
	var description, image []byte
	conn, err := address.Connect(c.Context, func(*client.Conn) (err error) {
		defer command.NewProgress("fetching the map").Close()
		description, image, err = address.API().Map(c.Context, c.String("model"))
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
	if err := os.WriteFile(imagePath, image, 0o644); err != nil {
		return err
	}
	if err := os.WriteFile(descriptionPath, description, 0o644); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, descriptionPath)
	return err
}
