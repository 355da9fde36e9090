package world

import (
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/rng"
)

const (
	// A crowd's routes are straight, and from shortestWalk to longestWalk (m) long.
	shortestWalk, longestWalk = 2, 15
	// reservedRadius (m) leaves room for a robot to start beside a person.
	reservedRadius = 1.5
	// routeTries is how many random routes are tried for each person.
	routeTries = 2000
)

// DefaultPerson returns an adult at walking pace, with no name or route yet.
func DefaultPerson() ThingSpec {
	return ThingSpec{Kind: Person, Body: model.Body{Radius: 0.25, Height: 1.7}, Speed: 1.2}
}

// addCrowd turns the setup's crowd into people like any other.
func (w *World) addCrowd() error {
	count, person := w.setup.Crowd, DefaultPerson()
	if count == 0 {
		return nil
	}
	if count < 0 || count > MaxThings-len(w.things) {
		return Refuse(ErrLimit, "a crowd of %d is out of range: there is room for 0 to %d more things", count, MaxThings-len(w.things))
	}
	w.setup.Crowd, w.setup.Things = 0, slices.Clone(w.setup.Things)
	spots := w.site.OpenSpots(w.RoutePlan(&person), person.Body.Radius+personalSpace)
	spots = withoutReserved(spots, slices.Concat(w.setup.Spawns, w.setup.Places, w.setup.KeepClear))
	for number := 1; count > 0; number++ {
		if person.Name = fmt.Sprintf("person_%d", number); w.Thing(person.Name) != nil {
			continue
		}
		if !w.findWalk(&person, spots) {
			return Refuse(ErrBlocked, "%s has no free walk of %d m left for %s: make the crowd smaller", w.Map().Name, shortestWalk, person.Name)
		}
		w.setup.Things = append(w.setup.Things, person)
		count--
	}
	return nil
}

// withoutReserved returns the spots that are near none of the places. It leaves spots, which the site owns, as it is.
func withoutReserved(spots []geom.Vec2, places []Place) []geom.Vec2 {
	if len(places) == 0 {
		return spots
	}
	// Each place is listed in the cells round it, which are wider than reservedRadius.
	nearby := map[[2]int][]geom.Vec2{}
	for _, place := range places {
		for i := range 9 {
			cell := [2]int{cellOf(place.Pose.X) + i%3 - 1, cellOf(place.Pose.Y) + i/3 - 1}
			nearby[cell] = append(nearby[cell], place.Pose.Position())
		}
	}
	return slices.DeleteFunc(slices.Clone(spots), func(spot geom.Vec2) bool {
		return slices.ContainsFunc(nearby[[2]int{cellOf(spot.X), cellOf(spot.Y)}], func(at geom.Vec2) bool { return at.Sub(spot).Len() < reservedRadius })
	})
}

// findWalk gives a person a route between two of the spots, and adds it to the world.
func (w *World) findWalk(person *ThingSpec, spots []geom.Vec2) bool {
	key := rng.NewKey(w.setup.Seed, person.Name)
	for tries := 0; tries < routeTries && len(spots) > 0; tries++ {
		key = key.With(0)
		from := spots[key.With(1).Index(len(spots))]
		length := shortestWalk + geom.Mul(longestWalk-shortestWalk, key.With(2).Uniform())
		to := from.Add(geom.Vec2{X: length}.Rotate(geom.SinCos(geom.Mul(key.With(3).Uniform(), 2*math.Pi))))
		person.Route = []geom.Vec2{from, to}
		if w.keepsToTheFloor(person) && w.replaceThing(nil, *person) == nil {
			return true
		}
	}
	return false
}

// keepsToTheFloor reports whether a straight route ends on the floor, and crosses none of its edges.
func (w *World) keepsToTheFloor(person *ThingSpec) bool {
	plan, walk := w.RoutePlan(person), geom.Edge(person.Route, 0)
	return plan.Check(walk.B) == nil && !slices.ContainsFunc(plan.Brinks(), walk.Touches)
}
