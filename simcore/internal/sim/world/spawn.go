package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/scene"
)

const (
	// minGap (m) is the room that an automatic spawn always leaves round the body.
	minGap = 0.05
	// spawnTries is how many random places are tried before asking for less room.
	spawnTries = 48
	// MaxCoordinate (m) bounds a pose in any map.
	MaxCoordinate = scene.MaxOffset + scene.MaxCoordinate
)

// spawnGaps (m) is the room that an automatic spawn would like, then settles for.
var spawnGaps = [...]float64{1, 0.5, 0.2, minGap}

var (
	errOnTheMap  = errors.New("the body would overlap a wall or another part of the map")
	errOnTheEdge = errors.New("the body would reach over the edge of the floor")
)

func checkPose(pose geom.Pose) error {
	if !geom.Finite(pose.X, pose.Y, pose.Theta) || max(math.Abs(pose.X), math.Abs(pose.Y)) > MaxCoordinate {
		return fmt.Errorf("the pose (%g, %g, %g) must be finite and within %d m of the origin", pose.X, pose.Y, pose.Theta, MaxCoordinate)
	}
	return nil
}

// checkPlace refuses a pose that is on no level of the map, or too far from it.
func (w *World) checkPlace(pose geom.Pose) error {
	from := w.Map().Offset
	if !geom.Finite(pose.X, pose.Y, pose.Theta) || max(math.Abs(pose.X-from.X), math.Abs(pose.Y-from.Y)) > scene.MaxCoordinate {
		origin := "the origin"
		if from != (geom.Vec2{}) {
			origin = fmt.Sprintf("the map, which is at (%.0f, %.0f)", from.X, from.Y)
		}
		return fmt.Errorf("the pose (%g, %g, %g) must be finite and within %d m of %s", pose.X, pose.Y, pose.Theta, scene.MaxCoordinate, origin)
	}
	return w.checkLevels(pose.Level)
}

func (w *World) checkLevels(levels ...int) error {
	for _, level := range levels {
		if _, err := w.Map().LevelHeight(level); err != nil {
			return err
		}
	}
	return nil
}

// checkMap says why the map leaves no room at pose on one of a terrain's plans for a body, and leaves its footprint there in w.trial.
func (w *World) checkMap(k *compiledModel, terrain *floorplan.Terrain, plan *floorplan.Plan, pose geom.Pose) error {
	w.trial.set(&k.model.Body, k.boundingRadius, pose)
	stance, _ := plan.Stance(pose, k.wheels)
	w.trial.ground, w.trial.height = stance.Z, k.model.Body.Height
	// Only a level's own plan knows what is hollow.
	judge := terrain.Level(pose.Level)
	if !judge.Shares(plan, pose.Position()) {
		judge = plan
	}
	reason := cmp.Or(judge.Check(pose.Position()), w.checkShafts(pose))
	switch {
	case w.meetsSolid(&w.trial, plan):
		return errOnTheMap
	case reason == nil && w.meetsMap(&w.trial, plan):
		return errOnTheEdge
	}
	return withRemedy(reason, terrain, pose.Level)
}

// checkFree says why a robot cannot stand at pose.
func (w *World) checkFree(r *Robot, pose geom.Pose) error {
	var obstacle *collider
	reason := w.checkMap(r.compiled, r.terrain, r.planNear(r.terrain, pose, onTheSpot), pose)
	if !errors.Is(reason, errOnTheMap) {
		if obstacle = w.bodyOverlapping(&w.trial, &r.collider); obstacle != nil {
			reason = fmt.Errorf("the body would overlap %s", obstacle)
		}
	}
	if reason != nil {
		return Refuse(blockedBy(obstacle), "the pose (%g, %g) is blocked: %v", pose.X, pose.Y, reason)
	}
	return nil
}

// CheckSpawn says why the map leaves no room at pose for a robot of the default model.
// One that only reaches over the floor's edge is refused when it comes, so that a file with such a spawn point opens.
func (w *World) CheckSpawn(pose geom.Pose) error {
	k, err := w.compile("")
	if err = cmp.Or(err, w.checkPlace(pose)); err != nil {
		return err
	}
	if err := w.checkMap(k, k.terrain, planAt(k.terrain, pose), pose); !errors.Is(err, errOnTheEdge) {
		return err
	}
	return nil
}

// nearestFreePose returns pose if a robot can stand there. If not, and nearby is set, it
// returns the nearest free place on the open floor of that level.
func (w *World) nearestFreePose(r *Robot, pose geom.Pose, nearby bool) (geom.Pose, error) {
	if err := w.checkPlace(pose); err != nil {
		return pose, err
	}
	pose.Theta = geom.WrapAngle(pose.Theta)
	err := w.checkFree(r, pose)
	if err == nil || !nearby {
		return pose, err
	}
	wanted, least := pose.Position(), math.Inf(1)
	for _, spot := range r.compiled.spots(r.compiled.spawnSpots, pose.Level) {
		if distance := spot.Sub(wanted).Len(); distance < least && w.roomAt(r, spot, pose.Level, minGap) {
			pose.X, pose.Y, least, err = spot.X, spot.Y, distance, nil
		}
	}
	return pose, err
}

// roomAt reports whether a robot could turn on the spot there, outside any lift, and keep gap to everything.
func (w *World) roomAt(r *Robot, at geom.Vec2, level int, gap float64) bool {
	plan := planAt(r.terrain, geom.Pose{X: at.X, Y: at.Y, Level: level})
	circle := r.collider.disc(at, r.compiled.boundingRadius+gap)
	circle.ground = plan.Height(at)
	return !plan.SurelyWithin(at, circle.boundingRadius) && !w.meetsMap(circle, plan) && w.bodyOverlapping(circle, &r.collider) == nil && w.liftAt(at, level) == nil
}

// findSpawn picks a free pose in the named spawn point, place or zone, or anywhere for "".
// The pick depends on the seed and the robot's name, so other robots seldom change it.
func (w *World) findSpawn(r *Robot, name string, nearby bool) (geom.Pose, error) {
	if place, found := w.setup.Place(name); found {
		return w.nearestFreePose(r, place.Pose, nearby)
	}
	key := r.key.With(rng.Spawn)
	if name != "" {
		i := slices.IndexFunc(w.setup.Zones, func(zone Zone) bool { return zone.Name == name })
		if i < 0 {
			return geom.Pose{}, fmt.Errorf("the world has no spawn point, place or zone named %q", name)
		}
		if pose, found := w.spawnInZone(r, w.setup.Zones[i], key); found {
			return pose, nil
		}
		return geom.Pose{}, Refuse(ErrBlocked, "zone %q has no room left for a robot", name)
	}

	for _, spawn := range w.setup.Spawns {
		if pose, err := w.nearestFreePose(r, spawn.Pose, false); err == nil {
			return pose, nil
		}
	}
	for _, zone := range w.setup.Zones {
		if !zone.Spawn {
			continue
		}
		if pose, found := w.spawnInZone(r, zone, key); found {
			return pose, nil
		}
	}
	if pose, found := w.spawnOnLanes(r, key); found {
		return pose, nil
	}
	return w.spawnOnOpenFloor(r, key)
}

func (w *World) spawnInZone(r *Robot, zone Zone, key rng.Key) (geom.Pose, bool) {
	least, most := geom.Bounds(zone.Polygon)
	size, level := most.Sub(least), *cmp.Or(zone.Level, new(0))
	for _, gap := range spawnGaps {
		for range 16 * spawnTries { // a zone may be mostly shelves
			key = key.With(0)
			at := least.Add(geom.Vec2{X: geom.Mul(size.X, key.With(1).Uniform()), Y: geom.Mul(size.Y, key.With(2).Uniform())})
			if geom.Inside(zone.Polygon, at) && w.roomAt(r, at, level, gap) && r.terrain.Level(level).Check(at) == nil {
				return faceOpenFloor(r.compiled, at, level, key), true
			}
		}
	}
	return geom.Pose{}, false
}

func (w *World) spawnOnOpenFloor(r *Robot, key rng.Key) (geom.Pose, error) {
	spots := r.compiled.spots(r.compiled.spawnSpots, 0)
	for _, gap := range spawnGaps {
		for range min(spawnTries, len(spots)) {
			key = key.With(0)
			if at := spots[key.Index(len(spots))]; w.roomAt(r, at, 0, gap) {
				return faceOpenFloor(r.compiled, at, 0, key), nil
			}
		}
	}
	for _, at := range spots {
		if w.roomAt(r, at, 0, minGap) {
			return faceOpenFloor(r.compiled, at, 0, key), nil
		}
	}
	if len(spots) == 0 {
		return geom.Pose{}, Refuse(ErrBlocked, "%s has no room for a robot of model %q: %s", w.Map().Name, r.compiled.model.Name, explainNoRoom(w.Map()))
	}
	return geom.Pose{}, Refuse(ErrBlocked, "the open floor of %s has no room for another robot of model %q beside the %d there: use a larger map, or ask for a pose",
		w.Map().Name, r.compiled.model.Name, len(w.robots))
}

// explainNoRoom gives the likeliest cause for a map with no open floor at all, and its remedy.
func explainNoRoom(m *scene.Map) string {
	if m.Grid == nil {
		return "no open floor is wide and high enough; see it with simcore map picture, and check --map-scale, --map-up and --map-floor"
	}
	if _, free, _ := m.Grid.Count(); free == 0 {
		return "it has no free cell; check negate and free_thresh in its YAML file"
	}
	return "its free cells are nowhere wide enough; check its resolution, or choose a smaller model"
}

// faceOpenFloor turns a robot so that its first metres are as free as can be.
func faceOpenFloor(k *compiledModel, at geom.Vec2, level int, key rng.Key) geom.Pose {
	const headings = 8
	best, most := geom.Pose{}, -1.0
	first := key.With(3).Index(headings)
	for i := range headings {
		pose := geom.Pose{X: at.X, Y: at.Y, Theta: geom.WrapAngle(geom.Mul(float64(first+i), 2*math.Pi/headings)), Level: level}
		free := 0.0
		for free < 3 && k.terrain.Level(level).Clearance(pose.Apply(geom.Vec2{X: free + 0.25})) > k.boundingRadius {
			free += 0.25
		}
		if free > most {
			best, most = pose, free
		}
	}
	return best
}
