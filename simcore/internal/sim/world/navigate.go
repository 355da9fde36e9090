package world

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"paddock/simcore/internal/sim/cache"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/planner"
)

// parallelNavigators is how many must decide in a tick for other threads to be worth waking.
const parallelNavigators = 25

// navigator is the memory that a robot with that pilot decides with, while others read its state. Robots of
// different shifts share one, which so stays in the cache.
type navigator struct {
	memory pilot.Memory
	next   pilot.Navigation
}

// navigation is what a world's navigators share. All of it follows from the state.
type navigation struct {
	// shifts has those that decide in each tick of a round, as of a revision.
	shifts   [pilot.NavigatorTicks][]*Robot
	deciding []*navigator // by the place in a shift
	revision int
	count    int
	lifts    []pilot.Lift // as of the present tick
	// fixtures are by the height of the body that meets them. The first in a tick to need them finds them.
	fixtures map[float64]fixtures
	finding  sync.Mutex
	lanes    func() *planner.Network // returns nil if there are none
}

type fixtures struct {
	step      int64
	revision  int
	obstacles []planner.Obstacle
}

// PrepareNavigators is Prepare for robots with that pilot, which also need a roadmap.
func (w *World) PrepareNavigators(modelName string) {
	if k, err := w.compile(modelName); err == nil {
		k.chassis()
	}
}

func (k *compiledModel) newChassis() *pilot.Chassis {
	return pilot.NewChassis(k.site, k.piloted(), &k.model.Body, &k.model.Drive)
}

func (x *navigation) navigatorAt(place int) *navigator {
	if place == len(x.deciding) {
		x.deciding = append(x.deciding, new(navigator))
	}
	return x.deciding[place]
}

// startNavigator readies a new robot that has that pilot.
func (w *World) startNavigator(r *Robot) error {
	if r.PilotName != pilot.NavigatorName {
		r.Pilot.Navigation = nil
		return nil
	}
	r.compiled.chassis()
	r.navigator = w.navigation.navigatorAt(0)
	r.Pilot.Navigation = cmp.Or(r.Pilot.Navigation, new(pilot.Navigation))
	n := r.Pilot.Navigation
	levels := []int{n.Goal.Level, n.Ride.From, n.Ride.To}
	for _, point := range slices.Concat(n.Route.Path, n.Aside.Track.Path) {
		if levels = append(levels, point.Level); checkPose(geom.Pose{X: point.X, Y: point.Y}) != nil || !(point.Left >= 0 && point.Left < MaxCoordinate) {
			return errors.New("its path is out of range")
		}
	}
	if slices.ContainsFunc(n.Moves, func(m planner.Move) bool {
		return max(math.Abs(m.Length), math.Abs(m.Turn), math.Abs(m.Heading), math.Abs(n.Moved)) > 1e4
	}) {
		return errors.New("its manoeuvre is out of range")
	}
	at := func(p geom.Vec2) geom.Pose { return geom.Pose{X: p.X, Y: p.Y} }
	return cmp.Or(w.checkLevels(levels...), checkPose(n.Pose), checkPose(n.Goal), checkPose(at(n.Route.From)), checkPose(at(n.Aside.Track.From)))
}

// navigate lets the navigators decide whose turn it is. Nothing moves meanwhile, and each sees the others' memory as it was.
func (w *World) navigate() {
	x := &w.navigation
	if x.revision != w.revision {
		x.revision, x.count, x.shifts = w.revision, 0, [pilot.NavigatorTicks][]*Robot{}
		for _, r := range w.robots {
			if shift := &x.shifts[uint32(r.ID)%pilot.NavigatorTicks]; r.navigator != nil {
				r.navigator = x.navigatorAt(len(*shift))
				*shift, x.count = append(*shift, r), x.count+1
			}
		}
	}
	if x.count == 0 {
		return
	}
	w.dispatch()
	shift := x.shifts[uint64(w.steps)%pilot.NavigatorTicks]
	w.pool.eachOf(shift, (*worker).navigateAll, len(shift) >= parallelNavigators)
	for _, r := range shift {
		r.Pilot.Yield, *r.Pilot.Navigation = r.navigator.memory.Yield, r.navigator.next
	}
}

// navigateAll asks for each robot's memory in three steps, since each tells where the next lies.
func (k *worker) navigateAll(batch []*Robot) {
	for i, r := range batch {
		upcoming(batch, i, 3).prefetch()
		second, next := upcoming(batch, i, 2), upcoming(batch, i, 1)
		cache.Prefetch(second.Pilot.Navigation)
		cache.Prefetch(second.Goal)
		if path := next.Pilot.Navigation.Route.Path; len(path) > 0 {
			cache.PrefetchPart(&path[0], 0, 2*unsafe.Sizeof(path[0]))
			cache.Prefetch(&path[len(path)-1])
		}
		next.plan.PrefetchClearance(next.Pose.Position())
		k.navigate(r)
	}
}

func (k *worker) navigate(r *Robot) {
	w, n := k.world, r.navigator
	n.next, n.memory = *r.Pilot.Navigation, pilot.Memory{Yield: r.Pilot.Yield, Navigation: &n.next}
	if !r.pilot.Due(&n.memory, 0) {
		return
	}
	k.subject, k.bodies = r, &w.broadphase
	v := &k.view
	v.ID, v.Step, v.Velocity, v.Z, v.Chassis, v.Lanes, v.Traffic = r.ID, w.pilotStep(r), r.Wheels, r.ground.Z, r.compiled.chassis(), w.navigation.lanes(), k
	k.situation = pilot.Situation{Key: r.key, Pose: r.Pose, Plan: r.plan, View: v}
	if dock := w.dockNamed(n.next.Dock); dock != nil {
		k.situation.HasGoal, k.situation.Goal = true, pilot.Goal{Pose: dock.Pose, Within: dock.Tolerance / 2, HeadingWithin: dock.HeadingTolerance / 20}
	} else if r.Goal != nil {
		k.situation.HasGoal, k.situation.Goal = true, r.Goal.forPilot(w.setup.LooseGoals)
	}
	k.situation.HasGoal = k.situation.HasGoal && r.Drained < 1
	r.Command, r.CommandLeft = r.pilot.Steer(&n.memory, &k.situation), max(r.compiled.timeout, pilot.NavigatorTicks+1)
}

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
	if moving || n.Shut && (timed || t.Door.Lift != "") || k.world.shutsWithin(t, passage) {
		if n.At, n.Radius = t.sweep.at, t.sweep.boundingRadius; !r.collider.overlaps(&t.sweep) {
			n.Corners, n.Shut = t.sweep.corners, true
		} else if n.Braking, n.Threatens = thingsBraking, n.Shut; moving {
			n.Swerve = (math.Abs(t.Door.Slide) + geom.Mul(math.Abs(t.Door.Swing), t.collider.boundingRadius)) / t.Door.Duration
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

func (w *World) newNetwork() *planner.Network {
	if len(w.setup.Lanes.Edges) == 0 {
		return nil
	}
	return planner.NewNetwork(w.setup.Lanes)
}
