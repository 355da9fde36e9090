package rosconv

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
	"time"

	"paddock/msgs"
	simproto "paddock/proto"
)

// fixedLink is a frame that does not move on the robot.
type fixedLink struct {
	parent, name     string
	at               msgs.Vector3
	roll, pitch, yaw float64
	lidar            bool
}

// fixedLinks lists base_link and the sensors. Sensors that share a frame share a link.
func fixedLinks(model *simproto.RobotModel) []fixedLink {
	height := model.GetBaseLinkHeight()
	links := []fixedLink{{parent: FootprintFrame, name: BaseFrame, at: msgs.Vector3{Z: height}}}
	add := func(frame string, m *simproto.Mount, lidar bool) {
		if frame != "" && frame != FootprintFrame && !slices.ContainsFunc(links, func(l fixedLink) bool { return l.name == frame }) {
			at := msgs.Vector3{X: m.GetX(), Y: m.GetY(), Z: m.GetZ() - height}
			links = append(links, fixedLink{BaseFrame, frame, at, m.GetRoll(), m.GetPitch(), m.GetYaw(), lidar})
		}
	}
	for _, lidar := range model.GetLidars() {
		add(lidar.GetFrame(), lidar.GetMount(), true)
	}
	add(model.GetImu().GetFrame(), model.GetImu().GetMount(), false)
	for _, spec := range model.GetSensors() {
		add(spec.GetFrame(), spec.GetMount(), false)
	}
	return links
}

// StaticTransforms returns the frames that hang rigidly from base_footprint.
func StaticTransforms(model *simproto.RobotModel, prefix string, stamp time.Duration) (transforms []msgs.TransformStamped) {
	for _, l := range fixedLinks(model) {
		transforms = append(transforms, transform(prefix+l.parent, prefix+l.name, l.at, rotation(l.roll, l.pitch, l.yaw), stamp))
	}
	return transforms
}

const (
	// panelThickness, in metres, is that of the walls that draw a polygon body.
	panelThickness = 0.01

	bodyColour  = `<material name="body"><color rgba="0.2 0.45 0.8 0.7"/></material>`
	partsColour = `<material name="parts"><color rgba="0.1 0.1 0.1 1"/></material>`
)

// urdf describes the same tree as the transforms do, in primitives, so that it needs no files.
func urdf(model *simproto.RobotModel) string {
	var b strings.Builder
	fmt.Fprintf(&b, "<?xml version=\"1.0\"?>\n<robot name=\"%s\">\n  <link name=\"%s\"/>\n",
		html.EscapeString(cmp.Or(model.GetName(), "robot")), FootprintFrame)
	for _, l := range fixedLinks(model) {
		shapes := ""
		if l.name == BaseFrame {
			shapes = bodyShapes(model.GetBody(), model.GetBaseLinkHeight())
		} else if l.lidar {
			shapes = shape(origin(msgs.Vector3{}, 0, 0, 0), cylinder(0.035, 0.04), partsColour)
		}
		writeLink(&b, l.name, shapes)
		writeJoint(&b, l.name+"_joint", "fixed", l.parent, l.name, origin(l.at, l.roll, l.pitch, l.yaw))
	}
	drive := model.GetDrive()
	for _, j := range jointsOf(model, "") {
		at := origin(j.at, 0, 0, 0)
		if j.steers {
			writeLink(&b, j.child, "")
			writeJoint(&b, j.name, "revolute", j.parent, j.child, at+fmt.Sprintf(
				`<axis xyz="0 0 1"/><limit lower="%g" upper="%g" effort="0" velocity="0"/>`, -drive.MaxSteeringAngle, drive.MaxSteeringAngle))
			continue
		}
		writeLink(&b, j.child, shape(origin(msgs.Vector3{}, math.Pi/2, 0, 0), cylinder(drive.WheelRadius, drive.WheelRadius/2), partsColour))
		writeJoint(&b, j.name, "continuous", j.parent, j.child, at+`<axis xyz="0 1 0"/>`)
	}
	return b.String() + "</robot>\n"
}

// bodyShapes draws a disc as a cylinder, and a polygon as a panel on each edge.
func bodyShapes(body *simproto.Body, baseHeight float64) (shapes string) {
	centre, corners := msgs.Vector3{Z: body.GetHeight()/2 - baseHeight}, body.GetPolygon()
	if len(corners) == 0 {
		return shape(origin(centre, 0, 0, 0), cylinder(body.GetRadius(), body.GetHeight()), bodyColour)
	}
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		centre.X, centre.Y = (a.X+b.X)/2, (a.Y+b.Y)/2
		box := fmt.Sprintf(`<box size="%g %g %g"/>`, math.Hypot(b.X-a.X, b.Y-a.Y), panelThickness, body.Height)
		shapes += shape(origin(centre, 0, 0, math.Atan2(b.Y-a.Y, b.X-a.X)), box, bodyColour)
	}
	return shapes
}

func origin(at msgs.Vector3, roll, pitch, yaw float64) string {
	return fmt.Sprintf(`<origin xyz="%.9g %.9g %.9g" rpy="%.9g %.9g %.9g"/>`, at.X, at.Y, at.Z, roll, pitch, yaw)
}

func cylinder(radius, length float64) string {
	return fmt.Sprintf(`<cylinder radius="%g" length="%g"/>`, radius, length)
}

func shape(origin, geometry, material string) string {
	return fmt.Sprintf("    <visual>%s<geometry>%s</geometry>%s</visual>\n    <collision>%[1]s<geometry>%[2]s</geometry></collision>\n",
		origin, geometry, material)
}

func writeLink(b *strings.Builder, name, shapes string) {
	fmt.Fprintf(b, "  <link name=\"%s\">\n%s  </link>\n", html.EscapeString(name), shapes)
}

func writeJoint(b *strings.Builder, name, kind, parent, child, details string) {
	fmt.Fprintf(b, "  <joint name=\"%s\" type=\"%s\">\n    <parent link=\"%s\"/><child link=\"%s\"/>\n    %s\n  </joint>\n",
		html.EscapeString(name), kind, html.EscapeString(parent), html.EscapeString(child), details)
}
