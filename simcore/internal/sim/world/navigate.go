package world

import (
	"cmp"
	"errors"
	"math"
	"slices"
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

func (w *World) newNetwork() *planner.Network {
	if len(w.setup.Lanes.Edges) == 0 {
		return nil
	}
	return planner.NewNetwork(w.setup.Lanes)
}
