package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
)

const (
	// minGap (m) is the room that an automatic spawn always leaves round the body.
	minGap = 0.05
	// spawnTries is how many random places are tried before asking for less room.
	spawnTries = 48
	// MaxCoordinate (m) keeps poses where the float32 of meshes and scans is good to a centimetre.
	MaxCoordinate = 100_000
)

// spawnGaps (m) is the room that an automatic spawn would like, then settles for.
var spawnGaps = [...]float64{1, 0.5, 0.2, minGap}

var errOnTheMap = errors.New("the body would overlap a wall or another part of the map")

func checkPose(pose geom.Pose) error {
	if !geom.Finite(pose.X, pose.Y, pose.Theta) || max(math.Abs(pose.X), math.Abs(pose.Y)) > MaxCoordinate {
		return fmt.Errorf("the pose (%g, %g, %g) must be finite and within %d m of the origin", pose.X, pose.Y, pose.Theta, MaxCoordinate)
	}
	return nil
}

// checkFree says why a robot cannot stand at pose.
func (w *World) checkFree(r *Robot, pose geom.Pose) error {
	reason := r.compiled.plan.Check(pose.Position())
	obstacle, blocked := w.obstacleAt(&r.collider, pose, r.compiled.plan)
	if obstacle != nil {
		reason = fmt.Errorf("the body would overlap %s", obstacle)
	} else if blocked {
		reason = errOnTheMap
	}
	if reason != nil {
		return Refuse(blockedBy(obstacle), "the pose (%g, %g) is blocked: %v", pose.X, pose.Y, reason)
	}
	return nil
}

// CheckSpawn says why the map leaves no room at pose for a robot of the default model.
func (w *World) CheckSpawn(pose geom.Pose) error {
	k, err := w.compile("")
	if err = cmp.Or(err, checkPose(pose)); err != nil {
		return err
	}
	w.trial.set(&k.model.Body, k.boundingRadius, pose)
	if w.meetsMap(&w.trial, k.plan) {
		return errOnTheMap
	}
	return k.plan.Check(pose.Position())
}

// nearestFreePose returns pose if a robot can stand there. If not, and nearby is set, it
// returns the nearest free place on the open floor.
func (w *World) nearestFreePose(r *Robot, pose geom.Pose, nearby bool) (geom.Pose, error) {
	if err := checkPose(pose); err != nil {
		return pose, err
	}
	pose.Theta = geom.WrapAngle(pose.Theta)
	err := w.checkFree(r, pose)
	if err == nil || !nearby {
		return pose, err
	}
	wanted, least := pose.Position(), math.Inf(1)
	for _, spot := range r.compiled.spawnSpots {
		if distance := spot.Sub(wanted).Len(); distance < least && w.roomAt(r, spot, minGap) {
			pose.X, pose.Y, least, err = spot.X, spot.Y, distance, nil
		}
	}
	return pose, err
}

// roomAt reports whether a robot could turn on the spot there and keep gap to everything.
func (w *World) roomAt(r *Robot, at geom.Vec2, gap float64) bool {
	circle := footprint{at: at, boundingRadius: r.compiled.boundingRadius + gap}
	return !w.meetsMap(&circle, r.compiled.plan) && w.bodyOverlapping(&circle, &r.collider) == nil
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
	return w.spawnOnOpenFloor(r, key)
}

func (w *World) spawnInZone(r *Robot, zone Zone, key rng.Key) (geom.Pose, bool) {
	least, most := geom.Bounds(zone.Polygon)
	size := most.Sub(least)
	for _, gap := range spawnGaps {
		for range 16 * spawnTries { // a zone may be mostly shelves
			key = key.With(0)
			at := least.Add(geom.Vec2{X: geom.Mul(size.X, key.With(1).Uniform()), Y: geom.Mul(size.Y, key.With(2).Uniform())})
			if geom.Inside(zone.Polygon, at) && w.roomAt(r, at, gap) && r.compiled.plan.Check(at) == nil {
				return faceOpenFloor(r.compiled, at, key), true
			}
		}
	}
	return geom.Pose{}, false
}

func (w *World) spawnOnOpenFloor(r *Robot, key rng.Key) (geom.Pose, error) {
	spots := r.compiled.spawnSpots
	for _, gap := range spawnGaps {
		for range min(spawnTries, len(spots)) {
			key = key.With(0)
			if at := spots[key.Index(len(spots))]; w.roomAt(r, at, gap) {
				return faceOpenFloor(r.compiled, at, key), nil
			}
		}
	}
	for _, at := range spots {
		if w.roomAt(r, at, minGap) {
			return faceOpenFloor(r.compiled, at, key), nil
		}
	}
	return geom.Pose{}, Refuse(ErrBlocked, "the open floor of %s has no room for another robot of model %q beside the %d there: use a larger map, or ask for a pose",
		w.Map().Name, r.compiled.model.Name, len(w.robots))
}

// faceOpenFloor turns a robot so that its first metres are as free as can be.
func faceOpenFloor(k *compiledModel, at geom.Vec2, key rng.Key) geom.Pose {
	const headings = 8
	best, most := geom.Pose{}, -1.0
	first := key.With(3).Index(headings)
	for i := range headings {
		pose := geom.Pose{X: at.X, Y: at.Y, Theta: geom.WrapAngle(geom.Mul(float64(first+i), 2*math.Pi/headings))}
		free := 0.0
		for free < 3 && k.plan.Clearance(pose.Apply(geom.Vec2{X: free + 0.25})) > k.boundingRadius {
			free += 0.25
		}
		if free > most {
			best, most = pose, free
		}
	}
	return best
}
