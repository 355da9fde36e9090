package world

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unsafe"

	"paddock/simcore/internal/sim/cache"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/planner"
)

// sighting is a body, and how far its bounding circle is.
type sighting struct {
	*collider
	distance float64
}

// Neighbours implements [pilot.Traffic] for the worker's subject.
func (k *worker) Neighbours(at geom.Vec2, distance float64) []pilot.Neighbour {
	self := &k.subject.collider
	k.sightings = k.sightings[:0]
	for _, body := range k.near(at, distance, self) {
		if gap := body.at.Sub(at).Len() - body.boundingRadius; gap < distance && !body.apart(&self.footprint) {
			k.sightings = append(k.sightings, sighting{body, gap})
		}
	}
	slices.SortFunc(k.sightings, func(a, b sighting) int {
		if a.distance != b.distance {
			return cmp.Compare(a.distance, b.distance)
		}
		return cmp.Or(cmp.Compare(a.at.X, b.at.X), cmp.Compare(a.at.Y, b.at.Y), strings.Compare(a.String(), b.String()))
	})
	for _, body := range k.sightings {
		if body.robot != nil && body.robot.Pilot.Navigation != nil {
			cache.PrefetchPart(body.robot.Pilot.Navigation, 0, unsafe.Offsetof(pilot.Navigation{}.Pose))
		}
	}
	k.neighbours = resize(k.neighbours, len(k.sightings))
	for i, body := range k.sightings {
		n := &k.neighbours[i]
		*n = pilot.Neighbour{At: body.at, Radius: body.boundingRadius, Corners: body.corners}
		if body.robot != nil {
			body.robot.describe(n)
		} else {
			k.describeThing(body.thing, n)
		}
	}
	return k.neighbours
}

func (r *Robot) describe(n *pilot.Neighbour) {
	n.Wait, n.ID, n.Braking, n.Peer = pilot.Wait{Kind: pilot.ForRobot, Name: r.Name}, r.ID, r.compiled.model.Drive.Deceleration(), r.peer()
	n.Stranger = r.navigator == nil && (r.Goal != nil || r.Wheels != geom.Twist{})
	if planar := r.Wheels.Planar(); planar != (geom.Vec2{}) {
		n.Velocity = planar.Rotate(geom.SinCos(r.Pose.Theta))
	}
	if len(n.Corners) > 0 {
		n.Swerve = geom.Mul(math.Abs(r.Wheels.Angular), n.Radius)
	}
}

// peer returns the memory of a navigator that is free to give way, or nil.
func (r *Robot) peer() *pilot.Navigation {
	if n := r.Pilot.Navigation; n != nil && r.Pilot.Yield == 0 && r.Drained < 1 && !r.charging() {
		return n
	}
	return nil
}

// A thing stops at once, but only when it would touch. This figure (m/s²) leaves it room for the time that a robot takes to stop.
const thingsBraking = 1

// describeDoor shows a leaf that moves, or soon may, as all the floor that it moves over, so that a robot waits outside that.
func (k *worker) describeDoor(t *Thing, n *pilot.Neighbour) {
	r, timed := k.subject, t.Door.Period > 0 && t.Hold == NoHold
	moving := t.Openness > 0 && t.Openness < 1
	n.Shut = t.Openness < 1
	passage := 2 + (n.Radius+geom.Mul(4, r.compiled.boundingRadius))/r.compiled.model.Drive.MaxSpeed // s
	if moving || n.Shut && (timed || t.Door.Lift != "") || t.Open && k.world.turnsWithin(t, passage) {
		if n.At, n.Radius = t.sweep.at, t.sweep.boundingRadius; !r.collider.overlaps(&t.sweep) {
			n.Corners, n.Shut = t.sweep.corners, true
		} else {
			k.describeLeaf(t, n, moving)
		}
	}
	switch {
	case !n.Shut: // Waiting would not move it out of the way.
	case t.Door.Lift != "":
		n.Wait = pilot.Wait{Kind: pilot.ForLift, Name: t.Door.Lift}
	default:
		n.Kind = pilot.ForDoor
	}
}

// describeLeaf is for a robot that is on the floor that the door moves over.
func (k *worker) describeLeaf(t *Thing, n *pilot.Neighbour, moving bool) {
	const warning = 1 // s
	speed := (math.Abs(t.Door.Slide) + geom.Mul(math.Abs(t.Door.Swing), t.collider.boundingRadius)) / t.Door.Duration
	if n.Braking, n.Threatens = thingsBraking, n.Shut; moving {
		n.Swerve = speed
	}
	// A leaf follows a robot that edges away, and may come round its corner. One on a timer will turn back, so standing is safer.
	if t.Door.Period > 0 && t.Door.Sense == 0 && t.Hold == NoHold && (moving || k.world.turnsWithin(t, warning)) {
		n.Pace = speed
	}
}

func (k *worker) describeThing(t *Thing, n *pilot.Neighbour) {
	n.Wait = pilot.Wait{Kind: pilot.ForThing, Name: t.Name}
	switch {
	case t.Kind == Door:
		k.describeDoor(t, n)
	case t.collider.mobile():
		if t.Kind == Person && len(t.Route) > 1 {
			n.Pace = t.Speed
		}
		if n.Braking = thingsBraking; t.Pausing == 0 && len(t.Route) > 1 {
			n.Swerve = geom.Mul(t.Speed, 0.3)
			if t.Walking || t.Kind == Vehicle && k.drivesOn(t) {
				n.Velocity = geom.Vec2{X: t.Speed}.Rotate(geom.SinCos(t.Now.Theta))
			}
		}
	}
}

// drivesOn reports whether a vehicle is neither turning on the spot nor waiting for a body.
func (p *collisionQuery) drivesOn(t *Thing) bool {
	way, ahead := t.Route[t.Waypoint].Sub(t.collider.at), t.Now.Apply(geom.Vec2{X: vehicleGap})
	p.trial.try(&t.collider, geom.Pose{X: ahead.X, Y: ahead.Y, Theta: t.Now.Theta})
	return math.Abs(geom.WrapAngle(geom.Atan2(way.Y, way.X)-t.Now.Theta)) < 0.1 && p.bodyOverlapping(&p.trial, &t.collider) == nil
}

// opens reports whether a door is open, or will be for a robot that waits before it.
func (t *Thing) opens() bool {
	return t.Door.Lift != "" || t.ToldOpen() || t.Hold == NoHold && (t.Door.Sense > 0 || t.Door.Period > 0)
}

// Peer implements [pilot.Traffic].
func (k *worker) Peer(id int32) *pilot.Navigation {
	if r := k.world.byID[id]; r != nil {
		return r.peer()
	}
	return nil
}

// Lifts implements [pilot.Traffic].
func (k *worker) Lifts() []pilot.Lift { return k.world.navigation.lifts }

// Fixtures implements [pilot.Traffic] for the worker's subject.
func (k *worker) Fixtures() []planner.Obstacle {
	x, height := &k.world.navigation, k.subject.collider.height
	x.finding.Lock()
	defer x.finding.Unlock()
	found := x.fixtures[height]
	if found.step == k.world.steps && found.revision == k.world.revision {
		return found.obstacles
	}
	found = fixtures{k.world.steps, k.world.revision, found.obstacles[:0]}
	add := func(body *footprint) {
		if len(body.corners) == 0 {
			found.obstacles = append(found.obstacles, planner.Obstacle{Segment: geom.Segment{A: body.at, B: body.at}, Radius: body.boundingRadius, Z: body.ground})
		}
		for i := range body.corners {
			found.obstacles = append(found.obstacles, planner.Obstacle{Segment: geom.Edge(body.corners, i), Z: body.ground})
		}
	}
	for _, t := range k.world.things {
		switch {
		case t.collider.mobile() || t.collider.removed:
		case t.Kind == Door && t.opens():
			k.trial.try(&t.collider, t.doorPose(1))
			add(&k.trial)
		case height <= t.collider.underside:
			for i := range t.legs {
				add(&t.legs[i].footprint)
			}
		default:
			add(&t.collider.footprint)
		}
	}
	x.fixtures[height] = found
	return found.obstacles
}
