package main

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/resource"
	"paddock/internal/rosconv"
	"paddock/internal/xmlfile"
	"paddock/rosbridge/internal/bridge"
	"paddock/rosbridge/internal/core"
)

const modelUsage = "a preset or a model of the world by `NAME`, a URDF, SDF or xacro file, or robot_description for the stack's own"

// descriptionFlags go with a --model that is a description.
func descriptionFlags() []cli.Flag {
	const category = "With a robot in URDF or SDF:"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "urdf", EnvVars: []string{"ROBOT_URDF"}, TakesFile: true, Usage: "take the frames of a robot in SDF from the URDF in `FILE`, or from robot_description", DefaultText: "the .urdf of its name beside it"},
		&cli.StringFlag{Category: category, Name: "topic-list", EnvVars: []string{"ROBOT_TOPIC_LIST"}, TakesFile: true, Usage: "name its topics as the ros_gz_bridge YAML in `FILE` does"},
		&cli.StringFlag{Category: category, Name: "controllers", EnvVars: []string{"ROBOT_CONTROLLERS"}, TakesFile: true, Usage: "take its drive from the ros2_control parameters in `FILE`", DefaultText: "those that its plugin names"},
		&cli.StringFlag{Category: category, Name: "resource-path", EnvVars: []string{"ROBOT_RESOURCE_PATH"}, TakesFile: true, Usage: "also look for Gazebo models and ROS packages in these `FOLDERS`, with colons between"},
		&cli.GenericFlag{Category: category, Name: "xacro-arg", EnvVars: []string{"ROBOT_XACRO_ARGS"}, Value: new(resource.XacroArgs), Usage: "give xacro the argument `NAME:=VALUE`; repeat it for more"},
	}
}

func ownerFlags() []cli.Flag {
	const category = "Who publishes what (auto is the bridge until the stack does; or give bridge or stack):"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "frames", EnvVars: []string{"BRIDGE_FRAMES"}, Value: "auto", Usage: "`WHO` publishes the frames within the robot"},
		&cli.StringFlag{Category: category, Name: "odom-tf", EnvVars: []string{"BRIDGE_ODOM_TF"}, Value: "auto", Usage: "`WHO` publishes the transform from odom"},
		&cli.StringFlag{Category: category, Name: "description", EnvVars: []string{"BRIDGE_DESCRIPTION"}, Value: "auto", Usage: "`WHO` publishes robot_description"},
	}
}

func owners(c *cli.Context) (o bridge.Owners, err error) {
	choices := map[string]rosconv.Owner{"": rosconv.OwnerAuto, "auto": rosconv.OwnerAuto, "bridge": rosconv.OwnerRobot, "stack": rosconv.OwnerStack}
	for flag, owner := range map[string]*rosconv.Owner{"frames": &o.Frames, "odom-tf": &o.Odom, "description": &o.Description} {
		var known bool
		if *owner, known = choices[strings.ToLower(c.String(flag))]; !known {
			return o, fmt.Errorf("--%s is %q: give auto, bridge or stack", flag, c.String(flag))
		}
	}
	return o, nil
}

// modelSource is what --model and descriptionFlags ask for.
type modelSource struct {
	// name is that of a model in the core, if there is no description.
	name string
	// topic is where the stack has the URDF, or empty.
	topic    string
	resolver *resource.Resolver
	robot    resource.Robot // but for what comes from the topic
}

func isDescriptionTopic(name string) bool { return path.Base(name) == rosconv.DescriptionTopic.Name }

// newModelSource reads the files at once, so that a fault in them comes before any waiting.
func newModelSource(c *cli.Context) (s modelSource, err error) {
	paths := resource.RobotPaths{Robot: c.String("model"), URDF: c.String("urdf"), Topics: c.String("topic-list"), Controllers: c.String("controllers")}
	switch {
	case isDescriptionTopic(paths.Robot):
		s.topic, paths.Robot = paths.Robot, ""
	case resource.IsDescription(paths.Robot):
	case paths.URDF+paths.Topics+paths.Controllers != "":
		return s, errors.New("--urdf, --topic-list and --controllers go with a robot's description; give that to --model")
	default:
		return modelSource{name: paths.Robot}, nil
	}
	if isDescriptionTopic(paths.URDF) {
		s.topic, paths.URDF = paths.URDF, ""
	}
	s.resolver = resource.New(resource.Options{Paths: filepath.SplitList(c.String("resource-path")), XacroArgs: *c.Generic("xacro-arg").(*resource.XacroArgs)})
	if s.robot, err = s.resolver.ReadRobot(paths); err != nil {
		return s, fmt.Errorf("--model: %w", err)
	}
	return s, nil
}

// description returns nil for a model by name. If the stack has it, this waits on a node that lasts only so long.
func (s modelSource) description(ctx context.Context, g *graph) (*core.Description, error) {
	if s.resolver == nil {
		return nil, nil
	}
	if s.topic != "" {
		node, err := g.startListener()
		if err != nil {
			return nil, err
		}
		name := g.names.Resolve(s.topic)
		text, err := bridge.AwaitDescription(ctx, node, name)
		if err := errors.Join(err, node.Close()); err != nil {
			return nil, err
		}
		if s.robot.URDF, err = xmlfile.Parse(name, []byte(text)); err != nil {
			return nil, err
		}
		if s.robot.Robot == nil || s.robot.Robot.Name == "robot" {
			s.robot.Robot, s.robot.URDF = s.robot.URDF, nil
		}
	}
	return core.NewDescription(s.robot, s.resolver), nil
}
