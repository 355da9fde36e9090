package sdfworld

import (
	"cmp"
	"slices"
	"strings"

	"paddock/internal/resource"
	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/geom"
)

// The limits on a world's actors, and on the waypoints of all of them.
const (
	maxActors    = 1000
	maxWaypoints = 100_000
)

// Person is an actor. One with a single point in its route stands there.
type Person struct {
	Name  string
	Route []geom.Vec2
	// Speed (m/s) is the mean while it walks, or 0 if it never does. Pause (s) shares its rests among the waypoints.
	Speed, Pause float64
}

// isClassic tells a world for Gazebo Classic by its version, and by having none of the systems that today's Gazebo needs.
func isClassic(root *xmlfile.Element) bool {
	isSystem := func(e *xmlfile.Element) bool { return strings.Contains(e.Attr("name"), "::systems::") }
	return resource.MinorVersion(root) < 8 && !slices.ContainsFunc(root.Child("world").All("plugin"), isSystem)
}

// addActor follows its script. Classic has the waypoints in the world's frame, and today's Gazebo in the actor's.
func (b *builder) addActor(actor sdf.Actor, pose spatial.Transform) {
	const samePlace = 0.05 // m
	person, frame := Person{Name: actor.Name}, pose
	if b.classic {
		frame = spatial.Identity
	}
	var length, walking, resting float64
	for _, trajectory := range actor.Element.Child("script").All("trajectory") {
		waypoints := trajectory.All("waypoint")
		b.waypoints += len(waypoints)
		if b.waypoints > maxWaypoints {
			break
		}
		when := func(e *xmlfile.Element) float64 { return b.Float(e.Child("time"), 0) }
		slices.SortStableFunc(waypoints, func(p, q *xmlfile.Element) int { return cmp.Compare(when(p), when(q)) })
		for i, waypoint := range waypoints {
			at, duration := frame.Point(sdf.ReadPose(&b.Numbers, waypoint.Child("pose")).Origin).XY(), when(waypoint)-when(waypoints[max(i-1, 0)])
			if len(person.Route) == 0 {
				person.Route = append(person.Route, at)
			} else if leg := at.Sub(person.Route[len(person.Route)-1]).Len(); leg < samePlace {
				resting += duration
			} else {
				person.Route, length, walking = append(person.Route, at), length+leg, walking+duration
			}
		}
	}
	switch last := len(person.Route) - 1; {
	case last < 0:
		person.Route = []geom.Vec2{pose.Origin.XY()}
	case last > 1 && person.Route[last].Sub(person.Route[0]).Len() < 10*samePlace:
		person.Route = person.Route[:last]
	case last > 1: // Gazebo would jump back to the start, which a body cannot.
		back := slices.Clone(person.Route[1:last])
		slices.Reverse(back)
		person.Route = append(person.Route, back...)
	}
	if walking > 0 {
		person.Speed, person.Pause = length/walking, resting/float64(len(person.Route))
	}
	b.People = append(b.People, person)
	if len(b.People) > maxActors || b.waypoints > maxWaypoints {
		b.Fail(actor.Element.Errorf("this is past the limit of %d actors, or of %d waypoints in all", maxActors, maxWaypoints))
	}
}
