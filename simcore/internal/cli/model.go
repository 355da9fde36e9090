package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

func modelCommand() *cli.Command {
	const examples = "Examples:\n  simcore model info robot.urdf\n  simcore model info --xacro-arg sim:=true --topic-list bridge.yaml robot.urdf.xacro"
	return &cli.Command{
		Name: "model", Usage: "work with robots in URDF or SDF", Description: examples,
		Subcommands: []*cli.Command{{
			Name: "info", Usage: "print what was understood of a robot, and each thing that was left out", ArgsUsage: "FILE", Description: examples,
			Flags:  slices.Concat(descriptionFlags(), resourceFlags(), []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print every figure and frame"}}),
			Action: command.Finite(printModel),
		}},
	}
}

func printModel(c *cli.Context) error {
	if c.NArg() != 1 {
		return errors.New("name one file of URDF, SDF or xacro")
	}
	m, err := loadRobot(c, c.Args().First(), resourceOptions(c))
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(m)
	}
	_, err = fmt.Fprint(c.App.Writer, describeModel(m))
	return err
}

func describeModel(m *model.Model) string {
	var text strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-9s%s\n", label, fmt.Sprintf(format, args...))
	}
	place := func(frame string, at model.Mount) string {
		return fmt.Sprintf("in %q at %.3f m, turned %.3f", frame, [3]float64{at.X, at.Y, at.Z}, [3]float64{at.Roll, at.Pitch, at.Yaw})
	}
	d, drive := m.Description, &m.Drive
	line("name", "%q", m.Name)
	if least, most := geom.Bounds(m.Body.Polygon); len(m.Body.Polygon) > 0 {
		line("body", "%d corners within %.3f by %.3f m, and %.2f m tall", len(m.Body.Polygon), most.X-least.X, most.Y-least.Y, m.Body.Height)
	} else {
		line("body", "a disc of radius %.3f m, and %.2f m tall", m.Body.Radius, m.Body.Height)
	}
	line("drive", "%s, about (%g, %g); wheel radius %.4g m, track %.4g m, wheelbase %.4g m", drive.Kind, drive.Centre.X, drive.Centre.Y, drive.WheelRadius, drive.Track, drive.Wheelbase)
	line("", "%g m/s ahead and %g back, gained at %g m/s^2 and lost at %g; %g rad/s, at %.4g rad/s^2",
		drive.MaxSpeed, drive.ReverseSpeed(), drive.MaxAcceleration, drive.Deceleration(), drive.MaxTurnRate, drive.MaxTurnAcceleration)
	var wheels []string
	for _, joint := range d.Joints {
		if joint.Wheel != nil {
			wheels = append(wheels, joint.Name)
		}
	}
	line("wheels", "%q", wheels)
	line("frames", "%d, from %q, which is %g m above the floor", len(d.Joints)+1, d.RootFrame, d.RootHeight)
	holds := "each holds until the next"
	if drive.CommandTimeout > 0 {
		holds = fmt.Sprintf("each holds for %g s", drive.CommandTimeout)
	}
	if d.Topics.JointCommands != "" {
		line("commands", "by wheel on %s, with feedback on %s; %s", d.Topics.JointCommands, d.Topics.JointFeedback, holds)
	} else {
		line("commands", "%s; %s", d.Topics.Command, holds)
		line("odometry", "%s and %s at %g Hz, from %q to %q", d.Topics.Odom, d.Topics.JointStates, m.Odometry.Rate, d.OdomFrame, d.BaseFrame)
	}
	if d.OmitsOdomTransform {
		line("", "its transform is left to the stack")
	}
	for _, l := range m.Lidars {
		first, _ := l.Angles()
		line("lidar", "%s at %g Hz, %s", l.Name, l.Rate, place(l.Frame, l.Mount))
		line("", "%d by %d beams from %.4g to %.4g rad, %g to %g m, noise %g m", l.Rings, l.Beams, first, first+l.FieldOfView, l.RangeMin, l.RangeMax, l.Noise)
	}
	for _, s := range m.Sensors {
		line(s.Kind, "%s at %g Hz, %s", s.Name, s.Rate, place(s.Frame, s.Mount))
		if s.Topics != nil {
			line("", "on %s", strings.Join(s.Topics, ", "))
		}
	}
	if m.HasIMU() {
		line("imu", "%s at %g Hz, %s", d.Topics.IMU, m.IMU.Rate, place(m.IMU.Frame, m.IMU.Mount))
	}
	for _, note := range d.Notes {
		line("note", "%s", note)
	}
	return text.String()
}
