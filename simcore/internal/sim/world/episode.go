package world

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
)

// goalTries is how many random places are tried for a goal before all are looked at.
const goalTries = 256

// Episode makes a robot's noise independent of the world's seed and of when it came. The zero value is for a robot without one.
type Episode struct {
	Key rng.Key `json:"key"`
	// Since is the tick in which it began.
	Since int64 `json:"since"`
}

func (w *World) newEpisode(seed *uint64) Episode {
	if seed == nil {
		return Episode{}
	}
	return Episode{Key: rng.NewKey(*seed, "") | 1, Since: w.tick} // the set bit tells it from the zero value
}

func (w *World) keyOf(state *RobotState) rng.Key {
	if state.Episode.Key != 0 {
		return state.Episode.Key
	}
	return rng.NewKey(w.setup.Seed, state.Name)
}

// pilotStep is the count of steps as a robot's pilot sees it. In an episode it is that since the restart, so that earlier ones leave no trace.
func (w *World) pilotStep(r *Robot) int64 {
	if r.Episode.Key != 0 {
		return w.tick
	}
	return w.steps
}

// Restart removes every robot, turns time back to zero, puts things as the setup has them, and adds
// a crowd that the seed draws. Nothing that follows depends on what went before.
type Restart struct {
	Seed  uint64 `json:"seed"`
	Crowd int    `json:"crowd,omitempty"`
	// KeepClear are the only places that none of the crowd starts on.
	KeepClear []Place `json:"keep_clear,omitempty"`
}

func (w *World) restart(request Restart) error {
	before, setup := w.Snapshot(), w.setup
	for _, r := range w.robots {
		r.collider.removed = true
	}
	w.resetThings()
	w.setup.Seed, w.setup.Crowd = request.Seed, request.Crowd
	w.setup.Spawns, w.setup.Places, w.setup.KeepClear = nil, nil, request.KeepClear
	err := w.addCrowd()
	w.setup = setup // the next restart must not find this crowd in it
	if err != nil {
		w.putBack(before)
		return err
	}
	for _, r := range slices.Backward(slices.Clone(w.robots)) {
		w.removeRobot(r, "the world was restarted")
	}
	// People and navigators decide by the count of steps, which must not fall.
	period := int64(decisionTicks)
	w.steps, w.tick, w.lastID = (w.steps+period-1)/period*period, 0, 0
	return nil
}

// DrawStart returns a free pose for a robot of the named model: at the named spawn point or place, or with
// any heading in the named zone, or for "" anywhere on the main open floor.
func (w *World) DrawStart(modelName, spawn string, key rng.Key) (pose geom.Pose, err error) {
	r, err := w.newRobot(RobotState{ModelName: modelName, Episode: Episode{Key: key | 1}})
	if err != nil {
		return pose, err
	}
	if spawn == "" {
		pose, err = w.spawnOnOpenFloor(r, key)
	} else {
		pose, err = w.findSpawn(r, spawn, true)
	}
	if _, fixed := w.setup.Place(spawn); !fixed {
		pose.Theta = geom.WrapAngle(geom.Mul(key.With(1).Uniform(), 2*math.Pi))
	}
	return pose, err
}

// DrawGoal returns a place on the open floor that the map lets a robot reach, from least to most metres away.
// It keeps clear of all bodies as they stand, and of other robots' goals, where those may stop for good.
func (w *World) DrawGoal(r *Robot, least, most float64, tolerance Tolerance, key rng.Key) (geom.Pose, error) {
	spots := r.compiled.spots(r.compiled.goalSpots, r.Pose.Level)
	goalAt := func(at geom.Vec2) geom.Pose { return geom.Pose{X: at.X, Y: at.Y, Level: r.Pose.Level} }
	suits := func(at geom.Vec2) bool {
		distance := at.Sub(r.Pose.Position()).Len()
		taken := func(other *Robot) bool {
			return other.Goal != nil && other.Goal.Pose.Position().Sub(at).Len() < r.compiled.boundingRadius+other.compiled.boundingRadius+tolerance.Radius()
		}
		return distance >= least && distance <= most && !slices.ContainsFunc(w.robots, taken) && w.liftAt(at, r.Pose.Level) == nil &&
			w.bodyOverlapping(r.collider.disc(at, r.compiled.boundingRadius+minGap), &r.collider) == nil &&
			w.CheckGoal(r, goalAt(at), tolerance, r.Pose) == nil
	}
	for try := range min(goalTries, len(spots)) {
		if at := spots[key.With(uint64(try)).Index(len(spots))]; suits(at) {
			return goalAt(at), nil
		}
	}
	var suitable []geom.Vec2
	for _, at := range spots {
		if suits(at) {
			suitable = append(suitable, at)
		}
	}
	if len(suitable) == 0 {
		return geom.Pose{}, Refuse(ErrBlocked, "the robot at (%.2f, %.2f) can reach no open floor that is %g to %g m away: widen the goal's distance", r.Pose.X, r.Pose.Y, least, most)
	}
	return goalAt(suitable[key.Index(len(suitable))]), nil
}
