package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

var forward, backward = geom.Twist{Linear: 1}, geom.Twist{Linear: -1}

func TestTheBodyMeetsTheMapOverItsWholeHeight(t *testing.T) {
	for name, test := range map[string]struct {
		obstacle []geom.Triangle
		stopsAt  float64
	}{
		"a wall of no thickness":   {wall(2, -1, 2, 1, 0, 1), 1.78},
		"a kerb below the lidar":   {block(2, -1, 0, 3, 1, 0.05), 1.78},
		"a shelf above the lidar":  {block(2, -1, 0.35, 3, 1, 0.38), 1.78},
		"a level sheet":            {[]geom.Triangle{{{2, -1, 0.3}, {2, 1, 0.3}, {3, 0, 0.3}}}, 1.78},
		"the end of a thin wall":   {wall(2, 0, 3, 0, 0, 1), 1.78},
		"a floor marking":          {block(2, -1, 0, 3, 1, 0.012), 4.78},
		"a shelf above the robots": {block(2, -1, 0.41, 3, 1, 0.5), 4.78},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, room(t, test.obstacle), Setup{})
			r := addAt(t, w, "", 0, 0, 0)
			hold(t, w, r, forward, 6)
			near(t, "x", r.Pose.X, test.stopsAt, 1e-4)
			if packet := decode(t, r); !packet.Collision || r.Wheels != (geom.Twist{}) || r.Collisions != 1 {
				t.Errorf("collision %v, velocity %v, %d collisions", packet.Collision, r.Wheels, r.Collisions)
			}
			if hold(t, w, r, backward, 1) || r.Pose.X > test.stopsAt-0.7 {
				t.Errorf("reversing did not free the robot: %v", r.Pose)
			}
		})
	}
}

func TestNothingTunnelsAtAnySpeed(t *testing.T) {
	for _, body := range []model.Body{{Radius: 0.01, Height: 0.1}, model.Box(0.02, 0.02, 0.1)} {
		bullet := variant("bullet", func(m *model.Model) { m.Body, m.Drive.MaxSpeed, m.Drive.MaxAcceleration = body, 50, 10_000 })
		w := newWorld(t, room(t, wall(2, -5, 2, 5, 0, 1)), Setup{Models: []*model.Model{bullet}})
		for i := range 20 {
			r := addAt(t, w, "", -3+0.037*float64(i), -4+0.3*float64(i), 0.01*float64(i))
			if !hold(t, w, r, geom.Twist{Linear: 50}, 0.2) || r.Pose.X > 2 || r.Pose.X < 1.98 {
				t.Errorf("robot %d ended at %v", i, r.Pose)
			}
		}
	}
}

func TestRobotsCollideAndPart(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	a, b := addAt(t, w, "", -1, 0, 0), addAt(t, w, "", 1, 0, 0)
	hold(t, w, a, forward, 3)
	near(t, "distance", b.Pose.X-a.Pose.X, 0.44, 1e-4)
	if !a.Contact || !b.Contact || b.Pose != b.Spawn {
		t.Errorf("contact %v and %v; the one that was hit is at %v", a.Contact, b.Contact, b.Pose)
	}
	for range ticksPerSecond { // b drives off while a keeps pushing
		must(t, w.Drive(b, forward))
		hold(t, w, a, forward, dt)
	}
	near(t, "the pushed robot's x", b.Pose.X, 1.8, 1e-6)
}

// TestBodiesNeverOverlap drives a crowd blindly, and checks all pairs by sampling their
// footprints, with none of the broadphase or the contact code.
func TestBodiesNeverOverlap(t *testing.T) {
	divider := geom.Segment{A: geom.Vec2{X: -2, Y: -2}, B: geom.Vec2{X: 2, Y: 2}}
	setup := Setup{Models: mixedModels(), Things: busyThings()}
	w := newWorld(t, room(t, wall(-2, -2, 2, 2, 0, 1)), setup)
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 36 {
		_, err := w.AddRobot(AddRobot{Model: setup.Models[i%3].Name})
		must(t, err)
	}
	for range 60 {
		for _, r := range w.robots {
			must(t, w.Drive(r, geom.Twist{Linear: random.NormFloat64() + 0.5, Lateral: random.NormFloat64(), Angular: random.NormFloat64()}))
		}
		for range 40 {
			before := w.Snapshot()
			w.Step()
			for i, r := range w.robots {
				if divider.Touches(geom.Segment{A: before.Robots[i].Pose.Position(), B: r.Pose.Position()}) {
					t.Fatalf("%s passed through the wall", r.Name)
				}
			}
		}
		for _, r := range w.robots {
			if problem := overlap(w, r); problem != "" {
				t.Fatalf("at %v, %s %s", w.Time(), r.Name, problem)
			}
		}
	}
	if w.Totals().Collisions < 100 {
		t.Errorf("only %d collisions, so the test proves little", w.Totals().Collisions)
	}
}

func overlap(w *World, r *Robot) string {
	contains := func(body model.Body, pose geom.Pose, p geom.Vec2) bool {
		local := p.Sub(pose.Position()).Rotate(math.Sincos(-pose.Theta))
		return local.Len() < body.Radius || geom.Inside(body.Polygon, local)
	}
	for _, point := range rim(r.Model().Body) {
		point = r.Pose.Apply(point.Scale(1 - 1e-9))
		if max(math.Abs(point.X), math.Abs(point.Y)) > 5 {
			return "is in the outer wall"
		}
		for _, other := range w.robots {
			if other != r && other.collider.at.Sub(point).Len() < 1 && contains(other.Model().Body, other.Pose, point) {
				return "overlaps " + other.Name
			}
		}
		for _, thing := range w.things {
			if contains(thing.Body, thing.Now, point) {
				return fmt.Sprintf("overlaps %s %s", thing.Kind, thing.Name)
			}
		}
	}
	return ""
}

func rim(body model.Body) (points []geom.Vec2) {
	for i := range 32 {
		if len(body.Polygon) == 0 {
			points = append(points, geom.Vec2{X: body.Radius}.Rotate(math.Sincos(float64(i)*math.Pi/16)))
			continue
		}
		edge := geom.Edge(body.Polygon, i/8)
		points = append(points, edge.A.Add(edge.B.Sub(edge.A).Scale(float64(i%8)/8)))
	}
	return points
}

func TestReversingAlwaysFreesADisc(t *testing.T) {
	w := newWorld(t, room(t, block(1, 1, 0, 2, 2, 1), wall(-1, -3, -3, 1, 0, 1)), Setup{})
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		r := addAt(t, w, "", 0, 0, random.Float64()*2*math.Pi)
		for command := (geom.Twist{Linear: 1, Angular: random.NormFloat64() / 20}); !r.Contact; {
			hold(t, w, r, command, dt)
		}
		stuck := r.Pose.Position()
		hold(t, w, r, backward, 0.3)
		if moved := r.Pose.Position().Sub(stuck).Len(); moved < 0.1 {
			t.Fatalf("from %v the robot reversed only %v m", stuck, moved)
		}
		must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
	}
}

func TestClearance(t *testing.T) {
	w := newWorld(t, room(t), Setup{Models: mixedModels()})
	disc, square := addAt(t, w, "", 4, 0, 0), addAt(t, w, "omni", 0, 0, math.Pi/4)
	near(t, "disc to wall", w.Clearance(disc, 2), 0.78, 1e-9)
	near(t, "alone", w.Clearance(square, 2), 2, 0)
	addAt(t, w, "", 1, 0, 0)
	near(t, "corner to disc", w.Clearance(square, 2), 0.78-0.25*math.Sqrt2, 1e-9)
}
