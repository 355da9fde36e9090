package navigator

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/planner"
	"paddock/simcore/internal/sim/scene"
)

// Lengths are metres.
const (
	pathSpacing = 0.1
	// A path keeps minClearance round the body.
	minClearance = 0.12
	// mapTolerance is how far from a mapped obstacle a hit still belongs to it.
	mapTolerance = 0.15
)

// router puts the built-in robots' planner to work on an exported map, and on what the lidars have seen.
type router struct {
	grid    *scene.Grid
	floor   *floorplan.Plan
	roadmap *planner.Roadmap
	radius  float64
	seen    []planner.Obstacle
	edges   []geom.Segment
}

func newRouter(grid *scene.Grid, radius float64) (*router, error) {
	const height = 1 // m; any will do, since the map was exported for this body
	m, err := scene.FromGrid("the core's map", grid, 0, height)
	if err != nil {
		return nil, err
	}
	body := floorplan.DefaultBody(height)
	body.KnownFloorOnly = true
	terrain, room := floorplan.NewTerrain(m, body), radius+minClearance-planner.Margin-grid.Resolution/2
	return &router{grid: grid, floor: terrain.Level(0), radius: radius, roadmap: planner.NewRoadmap(terrain, planner.Body{HalfWidth: room, Radius: room})}, nil
}

func (r *router) nearMap(at geom.Vec2, distance float64) bool {
	return r.grid.At(at) != scene.Free || !planner.Sweeps(r.floor, geom.Segment{A: at, B: at}, distance, &r.edges)
}

func (r *router) onMap(hit geom.Vec2) bool { return r.nearMap(hit, mapTolerance) }

// setObstacles sets the obstacles that the map lacks, for hasRoom and plan.
func (r *router) setObstacles(seen obstacles) {
	r.seen = r.seen[:0]
	for _, at := range seen {
		r.seen = append(r.seen, planner.Obstacle{Segment: geom.Segment{A: at.XY(), B: at.XY()}, Radius: r.grid.Resolution / 2})
	}
	slices.SortFunc(r.seen, func(a, b planner.Obstacle) int { return cmp.Or(cmp.Compare(a.A.X, b.A.X), cmp.Compare(a.A.Y, b.A.Y)) })
}

// hasRoom reports whether a path may end at a place.
func (r *router) hasRoom(at geom.Vec2) bool {
	room := r.radius + minClearance
	return !r.nearMap(at, room) && !slices.ContainsFunc(r.seen, func(o planner.Obstacle) bool { return o.Distance(at) < room })
}

// plan returns the way to the goal as points that are close together, or nil if there is none.
func (r *router) plan(from, goal geom.Vec2) (points []geom.Vec2) {
	query := planner.Query{From: planner.Place{At: from, Plan: r.floor}, Bodies: r.seen}
	for _, corner := range r.roadmap.Route(&query, planner.Place{At: goal, Plan: r.floor}) {
		way := corner.Sub(from)
		for i, count := 1.0, math.Floor(way.Len()/pathSpacing)+1; i <= count; i++ {
			points = append(points, from.Add(way.Scale(i/count)))
		}
		from = corner.Vec2
	}
	return points
}
