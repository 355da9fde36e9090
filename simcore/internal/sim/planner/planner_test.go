package planner_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/planner"
	"paddock/simcore/internal/sim/scene"
)

const radius = 0.22

// room is 8 m square, with boxes given by opposite corners.
func room(t *testing.T, boxes ...[4]float64) (*floorplan.Plan, *planner.Roadmap) {
	triangles := scene.AppendBox(nil, geom.Vec3{X: -4, Y: -4, Z: -0.1}, geom.Vec3{X: 4, Y: 4})
	for _, b := range append(boxes, [][4]float64{{-4, -4, 4, -3.9}, {-4, 3.9, 4, 4}, {-4, -4, -3.9, 4}, {3.9, -4, 4, 4}}...) {
		triangles = scene.AppendBox(triangles, geom.Vec3{X: b[0], Y: b[1]}, geom.Vec3{X: b[2], Y: b[3], Z: 2})
	}
	m, err := floorplan.NewMap("room", triangles)
	if err != nil {
		t.Fatal(err)
	}
	terrain := floorplan.NewTerrain(m, floorplan.DefaultBody(0.4))
	return terrain.Level(0), planner.NewRoadmap(terrain, planner.Body{HalfWidth: radius, Radius: radius})
}

// clearance tries every edge at every centimetre of a path.
func clearance(from geom.Vec2, path planner.Path, edges []geom.Segment) float64 {
	least := math.Inf(1)
	for _, corner := range path {
		way := corner.Sub(from)
		for done := 0.0; done < way.Len(); done += 0.01 {
			for _, edge := range edges {
				least = min(least, edge.Distance(from.Add(way.Scale(done/way.Len()))))
			}
		}
		from = corner.Vec2
	}
	return least
}

func TestARouteFindsAnyGapThatIsWideEnough(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	from, to := geom.Vec2{X: -3, Y: -3}, geom.Vec2{X: 3, Y: -3}
	for i := range 4 {
		y, gap := 4*random.Float64()-2, []float64{0.56, 0.43}[i%2]
		plan, roadmap := room(t, [4]float64{0, -4, 0.05, y}, [4]float64{0, y + gap, 0.05, 4})
		path := roadmap.Route(&planner.Query{From: planner.Place{At: from, Plan: plan}}, planner.Place{At: to, Plan: plan})
		if least := clearance(from, path, plan.Edges()); (path != nil) != (gap > 2*radius) || least < radius {
			t.Errorf("a gap of %g m at %.3f gives %v, which passes at %.3f m", gap, y, path, least)
		}
	}
}

func TestARouteKeepsClearOfObstacles(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	plan, roadmap := room(t, [4]float64{-1, -1, 1, 1})
	from, to, found := geom.Vec2{X: -3.3, Y: -3}, geom.Vec2{X: 3.3, Y: 3}, 0
	for range 30 {
		query, edges := planner.Query{From: planner.Place{At: from, Plan: plan}}, slices.Clone(plan.Edges())
		for range 5 {
			point := func() geom.Vec2 { return geom.Vec2{X: 5*random.Float64() - 2.5, Y: 8*random.Float64() - 4} }
			edge := geom.Segment{A: point(), B: point()}
			query.Fixtures, edges = append(query.Fixtures, planner.Obstacle{Segment: edge}), append(edges, edge)
		}
		path := roadmap.Route(&query, planner.Place{At: to, Plan: plan})
		// Obstacles are tested at the lattice's nodes, so a line between two may pass a little nearer.
		if least := clearance(from, path, edges); least < 0.75*radius {
			t.Errorf("%v passes %v at %.3f m", path, query.Fixtures, least)
		}
		found += min(len(path), 1)
	}
	if found < 15 {
		t.Errorf("only %d of 30 have a way", found)
	}
}

func TestACarTurnsRoundInAStreet(t *testing.T) {
	const curvature = 1.2
	fits := func(p geom.Pose) bool { return max(math.Abs(p.Y), math.Abs(p.Apply(geom.Vec2{X: 0.6}).Y)) < 0.6 }
	q := planner.Manoeuvre{To: geom.Pose{X: -1, Theta: math.Pi}, Curvature: curvature, Reverses: true, Radius: 0.7, Fits: fits, Budget: 2000}
	pose := q.From
	for _, move := range q.Plan() {
		if pose = move.From(pose, 1); !fits(pose) || math.Abs(move.Turn) > curvature*math.Abs(move.Length)+1e-9 {
			t.Errorf("%+v leads to %v", move, pose)
		}
	}
	if pose.Position().Sub(q.To.Position()).Len() > 1e-3 || math.Abs(geom.WrapAngle(pose.Theta-math.Pi)) > 1e-3 {
		t.Errorf("it ends at %v", pose)
	}
	if q.Reverses = false; q.Plan() != nil {
		t.Error("it turns with no reverse gear")
	}
}

func TestTheQuickestLanesAreNotTheShortest(t *testing.T) {
	network := planner.NewNetwork(lanes.Graph{
		Nodes: []lanes.Node{{X: -2}, {}, {X: 10}, {X: 5, Y: 5}, {X: 12}},
		Edges: []lanes.Edge{{From: 0, To: 1}, {From: 1, To: 2, Speed: 0.5}, {From: 1, To: 3}, {From: 3, To: 2}, {From: 2, To: 4}},
	})
	journey := planner.Journey{
		From: geom.Pose{X: -2}, To: geom.Pose{X: 12},
		Sees: func(geom.Pose, lanes.Edge, geom.Vec2) bool { return true }, Delay: func(lanes.Edge) float64 { return 0 },
	}
	for speed, corners := range map[float64]int{1: 5, 0.5: 4} {
		journey.Speed = speed
		if leg, _ := network.Route(&journey); len(leg.Path) != corners {
			t.Errorf("at %g m/s the way is %v", speed, leg.Path)
		}
	}
	journey.From, journey.To = journey.To, journey.From
	if leg, served := network.Route(&journey); leg.Path != nil || !served {
		t.Errorf("against the lanes the way is %v, and served is %v", leg.Path, served)
	}
}
