package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/resource"
	"paddock/simcore/internal/format/robotfile"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/sim/model"
)

// descriptionFlags name the files that go with a robot in URDF or SDF.
func descriptionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "urdf", TakesFile: true, Usage: "take the frames of a robot in SDF from the URDF in `FILE`", DefaultText: "the .urdf of its name beside it"},
		&cli.StringFlag{Name: "topic-list", TakesFile: true, Usage: "name the robot's topics as the ros_gz_bridge YAML in `FILE` does"},
		&cli.StringFlag{Name: "controllers", TakesFile: true, Usage: "take the robot's drive from the ros2_control parameters in `FILE`", DefaultText: "those that its plugin names"},
	}
}

// resourceFlags say how to read SDF, URDF and xacro.
func resourceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "resource-path", TakesFile: true, Usage: "also look for Gazebo models and ROS packages in these `FOLDERS`, with colons between"},
		&cli.GenericFlag{Name: "xacro-arg", Value: new(resource.XacroArgs), Usage: "give xacro the argument `NAME:=VALUE`; repeat it for more"},
	}
}

func resourceOptions(c *cli.Context) resource.Options {
	options := resource.Options{Paths: filepath.SplitList(c.String("resource-path"))}
	if args, ok := c.Generic("xacro-arg").(*resource.XacroArgs); ok {
		options.XacroArgs = *args
	}
	return options
}

// loadRobot reads a description with descriptionFlags.
func loadRobot(c *cli.Context, path string, options resource.Options) (*model.Model, error) {
	paths := resource.RobotPaths{Robot: path, URDF: c.String("urdf"), Topics: c.String("topic-list"), Controllers: c.String("controllers")}
	return command.Await(c.Context, "loading the robot", func() (*model.Model, error) { return robotfile.Load(paths, options) })
}

// applyModelFlag makes the default model the one that --model names, or reads from a file.
func applyModelFlag(c *cli.Context, file *worldfile.File) error {
	name := c.String("model")
	switch {
	case resource.IsDescription(name) && file.SetDefaultModel(name) != nil:
		m, err := loadRobot(c, name, file.Resources)
		if err != nil {
			return fmt.Errorf("--model: %w", err)
		}
		file.AddModel(m)
		name = m.Name
	case c.String("urdf")+c.String("topic-list")+c.String("controllers") != "":
		return errors.New("--urdf, --topic-list and --controllers go with a robot's description; give its file to --model")
	case name == "":
		return nil
	}
	if err := file.SetDefaultModel(name); err != nil {
		return fmt.Errorf("--model: %w", err)
	}
	return nil
}

// logNotes says what was left out of the default model, or assumed.
func logNotes(m *model.Model) {
	if m.Description != nil {
		for _, note := range m.Description.Notes {
			slog.Warn(note, "model", m.Name)
		}
	}
}
