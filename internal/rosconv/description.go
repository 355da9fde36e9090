package rosconv

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strings"

	"paddock/msgs"
	simproto "paddock/proto"
)

const (
	// panelThickness, in metres, is that of the walls that draw a polygon body.
	panelThickness = 0.01

	bodyColour  = `<material name="body"><color rgba="0.2 0.45 0.8 0.7"/></material>`
	partsColour = `<material name="parts"><color rgba="0.1 0.1 0.1 1"/></material>`
)

// urdf describes the same tree as the transforms do, in primitives, so that it needs no files.
func urdf(model *simproto.RobotModel) string {
	if text := model.GetDescription().GetUrdf(); text != "" {
		return text
	}
	var b strings.Builder
	fmt.Fprintf(&b, "<?xml version=\"1.0\"?>\n<robot name=\"%s\">\n", html.EscapeString(cmp.Or(model.GetName(), "robot")))
	if d := model.GetDescription(); d != nil {
		writeDescribed(&b, d, bodyShapes(model.GetBody(), d.RootHeight))
	} else {
		writePreset(&b, model)
	}
	return b.String() + "</robot>\n"
}

// writeDescribed serves a robot that came as SDF alone.
func writeDescribed(b *strings.Builder, d *simproto.Description, body string) {
	writeLink(b, d.RootFrame, body)
	for _, j := range d.Joints {
		o, kind := j.GetOrigin(), "fixed"
		details := origin(msgs.Vector3{X: o.GetX(), Y: o.GetY(), Z: o.GetZ()}, o.GetRoll(), o.GetPitch(), o.GetYaw())
		if j.GetKind() == simproto.Joint_KIND_REVOLUTE && len(j.Axis) == 3 {
			kind, details = "continuous", details+fmt.Sprintf(`<axis xyz="%.9g %.9g %.9g"/>`, j.Axis[0], j.Axis[1], j.Axis[2])
		}
		writeLink(b, j.GetChild(), "")
		writeJoint(b, j.GetName(), kind, j.GetParent(), j.GetChild(), details)
	}
}

func writePreset(b *strings.Builder, model *simproto.RobotModel) {
	fmt.Fprintf(b, "  <link name=\"%s\"/>\n", FootprintFrame)
	for _, l := range presetLinks(model) {
		shapes := ""
		if l.name == BaseFrame {
			shapes = bodyShapes(model.GetBody(), model.GetBaseLinkHeight())
		} else if l.lidar {
			shapes = shape(origin(msgs.Vector3{}, 0, 0, 0), cylinder(0.035, 0.04), partsColour)
		}
		writeLink(b, l.name, shapes)
		writeJoint(b, l.name+"_joint", "fixed", l.parent, l.name, origin(l.at, l.roll, l.pitch, l.yaw))
	}
	drive := model.GetDrive()
	for _, j := range presetJoints(model) {
		at := origin(j.at, 0, 0, 0)
		if j.steers {
			writeLink(b, j.child, "")
			writeJoint(b, j.name, "revolute", j.parent, j.child, at+fmt.Sprintf(
				`<axis xyz="0 0 1"/><limit lower="%g" upper="%g" effort="0" velocity="0"/>`, -drive.MaxSteeringAngle, drive.MaxSteeringAngle))
			continue
		}
		writeLink(b, j.child, shape(origin(msgs.Vector3{}, math.Pi/2, 0, 0), cylinder(drive.WheelRadius, drive.WheelRadius/2), partsColour))
		writeJoint(b, j.name, "continuous", j.parent, j.child, at+`<axis xyz="0 1 0"/>`)
	}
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
