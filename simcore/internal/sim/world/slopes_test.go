package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// openRamp has room beneath it. In its own frame it rises from x = 0 to length, where a deck or a closed platform begins.
type openRamp struct {
	frame                            geom.Pose
	length, width, height, thickness float64
	closed                           bool
}

func randomOpenRamp(seed uint64) openRamp {
	random := rand.New(rand.NewPCG(seed, 22))
	between := func(least, most float64) float64 { return least + (most-least)*random.Float64() }
	o := openRamp{width: between(1.6, 3), height: between(0.3, 3), thickness: float64(seed%2) * between(0.02, 0.2), closed: seed%4 < 2}
	o.length = o.height / math.Tan(between(7, 9.5)*degree)
	o.frame = geom.Pose{X: random.Float64(), Y: random.Float64(), Theta: float64(seed%3) * between(0, math.Pi)}
	return o
}

func (o openRamp) build(t testing.TB) *scene.Map {
	underside := max(o.height-0.15, 0)
	if o.closed {
		underside = 0
	}
	y, end := o.width/2, o.length+5
	triangles := slices.Concat(block(-5, -6, -0.2, end+1, 6, 0), slope(0, -y, o.length, y, 0, o.height), block(o.length, -3, underside, end, 3, o.height), wall(-5, -6, -5, 6, 0, 2))
	if o.thickness > 0 {
		for _, face := range slope(0, -y, o.length, y, -o.thickness, o.height-o.thickness) {
			triangles = append(triangles, geom.Triangle{face[0], face[2], face[1]})
		}
	}
	for i := range triangles {
		for k, corner := range triangles[i] {
			at := o.frame.Apply(corner.Vec3().XY())
			triangles[i][k] = geom.Vertex{float32(at.X), float32(at.Y), corner[2]}
		}
	}
	return mapOf(t, triangles)
}

func (o openRamp) pose(x, y, theta float64, level int) geom.Pose {
	at := o.frame.Apply(geom.Vec2{X: x, Y: y})
	return geom.Pose{X: at.X, Y: at.Y, Theta: o.frame.Theta + theta, Level: level}
}

func TestARampsUpperHalfIsOnTheLevelAbove(t *testing.T) {
	w := newWorld(t, garage(t), Setup{})
	below := addAt(t, w, "", 8, -3, 0)
	if err := w.CheckGoal(below, geom.Pose{X: 11}, Tolerance{}, below.Pose); err == nil || !strings.Contains(err.Error(), "counts as level 1") {
		t.Errorf("a goal past the ramp's middle gives %v", err)
	}
	if spots := below.compiled.spots(below.compiled.spawnSpots, 0); slices.ContainsFunc(spots, func(at geom.Vec2) bool { return below.terrain.Level(0).Height(at) > 1.5 }) {
		t.Error("robots for level 0 may spawn past the ramp's middle")
	}
}

func TestANavigatorBacksAwayFromACornerThatItAllButTouches(t *testing.T) {
	o := randomOpenRamp(163)
	w := newWorld(t, o.build(t), Setup{Models: fleetModels()})
	r := addNavigator(t, w, "turtlebot3_waffle", geom.Pose{X: -0.743, Y: 0.653, Theta: 0.02})
	send(t, w, r, o.pose(1.5, 0, 0, 0), Tolerance{})
	arrive(t, w, 60)
}

func TestRobotsGoUpAndUnderRampsThatHaveRoomBeneath(t *testing.T) {
	for seed := range uint64(10) {
		o := randomOpenRamp(seed)
		name := []string{"default", "omni", "car", "turtlebot3_waffle", "long"}[seed%5]
		t.Run(fmt.Sprint(seed, name), func(t *testing.T) {
			m := o.build(t)
			w := newWorld(t, m, Setup{Models: fleetModels()})
			r := addNavigator(t, w, name, o.pose(o.length, -4.5, 0, 0))
			visit := func(goal geom.Pose, z float64) {
				t.Helper()
				must(t, w.CheckGoal(r, goal, Tolerance{}, r.Pose))
				send(t, w, r, goal, Tolerance{})
				if arrive(t, w, 400); math.Abs(r.Stance().Z-z) > 0.1 || t.Failed() {
					t.Fatalf("%+v: it is %.2f m up for a goal at %.2f m", o, r.Stance().Z, z)
				}
			}
			visit(o.pose(o.length+2.5, 0, 0, len(m.LevelHeights())-1), o.height)
			visit(o.pose(o.length-1, 4.5, 0, 0), 0)
			// A place on the ramp's lower half means the ramp, and not the floor under it.
			visit(o.pose(0.45*o.length, 0, 0, 0), 0.45*o.height)
			must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))

			first := (r.Model().Body.Height+o.thickness)/o.height*o.length + r.compiled.boundingRadius + 0.3
			for x := first; x < o.length-1; x += 2 {
				start := o.pose(x, -2.7, math.Pi/2, 0)
				below, err := w.AddRobot(AddRobot{Model: name, Pose: &start})
				must(t, err)
				speed := r.Model().Drive.MaxSpeed
				if hold(t, w, below, geom.Twist{Linear: speed}, 5.5/speed) || below.Stance().Z != 0 {
					t.Fatalf("%+v: crossing at x = %.2f, it meets %s at %v, %v", o, x, below.Obstacle(), below.Pose, below.Stance())
				}
				must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: below.ID}}))
			}
		})
	}
}
