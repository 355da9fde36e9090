package rosconv

import (
	"bytes"
	"slices"

	"google.golang.org/protobuf/proto"

	"paddock/msgs"
	simproto "paddock/proto"
)

var (
	robotColour   = msgs.ColorRGBA{R: 0.2, G: 0.5, B: 0.9, A: 1}
	contactColour = msgs.ColorRGBA{R: 0.9, G: 0.15, B: 0.15, A: 1}
	parkedColour  = msgs.ColorRGBA{R: 0.55, G: 0.55, B: 0.55, A: 1}
	thingColour   = msgs.ColorRGBA{R: 0.85, G: 0.6, B: 0.2, A: 1}
	headingColour = msgs.ColorRGBA{R: 1, G: 1, B: 1, A: 1}
	nameColour    = msgs.ColorRGBA{R: 0.1, G: 0.1, B: 0.1, A: 1}
	goalColour    = msgs.ColorRGBA{R: 0.1, G: 0.7, B: 0.3, A: 1}
)

// nameHeight is that of a name's letters, in metres.
const nameHeight = 0.25

// MarkedRobot is what Markers draws of a robot.
type MarkedRobot struct {
	ID   int32
	Name string
	// Frame is the one that follows its true pose.
	Frame string
	Body  *simproto.Body
}

// ThingFrame keeps the name as it is: a frame, unlike a topic, may have any.
func ThingFrame(name string) string { return "things/" + name }

// Markers locks each body to its frame. rviz then moves it by tf, and the markers
// need sending only when SameMarkers says so. The update may be nil.
func Markers(robots []MarkedRobot, things []*simproto.Roster_Thing, update *simproto.Fleet) *msgs.MarkerArray {
	markers := []msgs.Marker{{Header: msgs.Header{FrameID: MapFrame}, Action: msgs.MarkerDeleteall}}
	add := func(m msgs.Marker, group string, id int32, frame string, colour msgs.ColorRGBA) {
		m.Ns, m.ID, m.Header.FrameID, m.Color, m.FrameLocked = group, id, frame, colour, true
		markers = append(markers, m)
	}
	for i, r := range robots {
		body := r.Body
		add(bodyMarker(body), "robots", r.ID, r.Frame, colourOf(update.GetRobotFlags(), i))
		add(arrow(above(body.GetHeight()), body.GetRadius()), "headings", r.ID, r.Frame, headingColour)
		name := msgs.Marker{Kind: msgs.MarkerTextViewFacing, Text: r.Name, Pose: above(body.GetHeight() + nameHeight), Scale: msgs.Vector3{Z: nameHeight}}
		name.Pose.Position.Y = body.GetRadius() + nameHeight // clear of the body when seen from above
		add(name, "names", r.ID, r.Frame, nameColour)
	}
	for i, thing := range things {
		add(bodyMarker(thing.GetBody()), "things", int32(i), ThingFrame(thing.GetName()), thingColour)
	}
	for _, goal := range update.GetGoals() {
		at := goal.GetPose()
		pose := msgs.Pose{Position: msgs.Point{X: at.GetX(), Y: at.GetY(), Z: 0.05}, Orientation: Yaw(at.GetTheta())}
		add(arrow(pose, 0.5), "goals", goal.GetRobotId(), MapFrame, goalColour)
	}
	return &msgs.MarkerArray{Markers: markers}
}

// SameMarkers reports whether two updates of one roster give the same Markers.
func SameMarkers(a, b *simproto.Fleet) bool {
	return bytes.Equal(a.GetRobotFlags(), b.GetRobotFlags()) &&
		slices.EqualFunc(a.GetGoals(), b.GetGoals(), func(a, b *simproto.Goal) bool { return proto.Equal(a, b) })
}

func colourOf(flags []byte, index int) msgs.ColorRGBA {
	switch {
	case index >= len(flags):
	case flags[index]&byte(simproto.Fleet_FLAG_CONTACT) != 0:
		return contactColour
	case flags[index]&byte(simproto.Fleet_FLAG_PARKED) != 0:
		return parkedColour
	}
	return robotColour
}

func above(height float64) msgs.Pose {
	return msgs.Pose{Position: msgs.Point{Z: height}, Orientation: msgs.Quaternion{W: 1}}
}

func arrow(from msgs.Pose, length float64) msgs.Marker {
	return msgs.Marker{Kind: msgs.MarkerArrow, Pose: from, Scale: msgs.Vector3{X: length, Y: length / 5, Z: length / 5}}
}

func bodyMarker(body *simproto.Body) msgs.Marker {
	height, corners := body.GetHeight(), body.GetPolygon()
	if len(corners) < 3 {
		width := 2 * body.GetRadius()
		return msgs.Marker{Kind: msgs.MarkerCylinder, Pose: above(height / 2), Scale: msgs.Vector3{X: width, Y: width, Z: height}}
	}
	m := msgs.Marker{Kind: msgs.MarkerTriangleList, Pose: above(0), Scale: msgs.Vector3{X: 1, Y: 1, Z: 1}}
	at := func(corner *simproto.Point, z float64) msgs.Point {
		return msgs.Point{X: corner.GetX(), Y: corner.GetY(), Z: z}
	}
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		m.Points = append(m.Points, at(a, 0), at(b, 0), at(b, height), at(a, 0), at(b, height), at(a, height))
	}
	for _, corner := range triangulate(corners) {
		m.Points = append(m.Points, at(corner, height))
	}
	return m
}

// triangulate cuts a counter-clockwise polygon, which may be concave, into triangles by clipping ears.
func triangulate(polygon []*simproto.Point) (triangles []*simproto.Point) {
	left := func(a, b, p *simproto.Point) bool { return (b.X-a.X)*(p.Y-a.Y) >= (b.Y-a.Y)*(p.X-a.X) }
	corners := slices.Clone(polygon)
	for i := 0; i < len(corners) && len(corners) >= 3; i++ {
		a, b, c := corners[(i+len(corners)-1)%len(corners)], corners[i], corners[(i+1)%len(corners)]
		inside := func(p *simproto.Point) bool {
			return p != a && p != b && p != c && left(a, b, p) && left(b, c, p) && left(c, a, p)
		}
		if left(a, b, c) && !slices.ContainsFunc(corners, inside) {
			triangles = append(triangles, a, b, c)
			corners, i = slices.Delete(corners, i, i+1), -1
		}
	}
	return triangles
}
