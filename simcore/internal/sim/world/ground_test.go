package world

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

const degree = math.Pi / 180

func mapOf(t testing.TB, parts ...[]geom.Triangle) *scene.Map {
	t.Helper()
	m, err := floorplan.NewMap("test", slices.Concat(parts...))
	must(t, err)
	return m
}

// slope is a face of no thickness that goes from z0 at x0 to z1 at x1.
func slope(x0, y0, x1, y1, z0, z1 float64) []geom.Triangle {
	v := func(x, y, z float64) geom.Vertex { return geom.Vertex{float32(x), float32(y), float32(z)} }
	return []geom.Triangle{{v(x0, y0, z0), v(x1, y0, z1), v(x1, y1, z1)}, {v(x0, y0, z0), v(x1, y1, z1), v(x0, y1, z0)}}
}

// rampHall has a ramp from x = 2 to 6, and a platform from there to a wall at x = 12.
func rampHall(t testing.TB, angle float64) (m *scene.Map, rise float64) {
	rise = 4 * math.Tan(angle)
	return sharedMap(t, "test", slices.Concat(block(-12, -5, -0.1, 12, 5, 0), slope(2, -2, 6, 2, 0, rise), block(6, -2, 0, 12, 2, rise), wall(12, -5, 12, 5, 0, 4), wall(-12, -5, -12, 5, 0, 4))), rise
}

func TestTheFloorsEdgeStopsARobot(t *testing.T) {
	for _, c := range []struct {
		gap     float64
		ground  scene.Ground
		stopsAt float64
	}{{3, 0, 2}, {0.4, 0, 2}, {0.25, 0, 9}, {0.01, 0, 9}, {3, scene.FlatGround, 0}, {3, scene.PlaneGround, 0}} {
		m := mapOf(t, block(-5, -5, -0.1, 2, 5, 0), block(2+c.gap, -5, -0.1, 9, 5, 0))
		m.Ground = c.ground
		w := newWorld(t, m, Setup{})
		r := addAt(t, w, "", 0, 0, 0.05)
		contact := hold(t, w, r, forward, 12)
		if c.stopsAt == 0 {
			if contact || r.Pose.X < 11 {
				t.Errorf("an endless floor stopped it at %v", r.Pose)
			}
			continue
		}
		near(t, "where its front stops", r.Pose.X+0.22, c.stopsAt+0.025, 0.03)
		if !strings.Contains(r.Obstacle(), "edge") {
			t.Errorf("gap %g: it hit %q", c.gap, r.Obstacle())
		}
		if hold(t, w, r, geom.Twist{Linear: -1}, 1); r.Pose.X > c.stopsAt-0.7 {
			t.Errorf("gap %g: it cannot back away from %v", c.gap, r.Pose)
		}
	}
}

func TestTheEndOfAVastPlaneStopsARobot(t *testing.T) {
	w := newWorld(t, mapOf(t, slope(-400, -400, 400, 400, 0, 0), block(0, 0, 0, 1, 1, 1)), Setup{})
	if r := addAt(t, w, "", 398, 0, 0); !hold(t, w, r, forward, 4) || r.Pose.X > 400 || !strings.Contains(r.Obstacle(), "edge") {
		t.Errorf("it is at %v, after %q", r.Pose, r.Obstacle())
	}
}

func TestARugInAModelOfWallsIsNoIsland(t *testing.T) {
	w := newWorld(t, mapOf(t, block(-1, -1, 0, 1, 1, 0.01), wall(-8, -8, 8, -8, 0, 2), wall(-8, 8, 8, 8, 0, 2)), Setup{})
	if r := addAt(t, w, "", 0, 0, 0); hold(t, w, r, forward, 4) || r.Stance() != (geom.Stance{}) {
		t.Errorf("it stopped at %v, %v", r.Pose, r.Stance())
	}
}

func TestARobotFollowsARamp(t *testing.T) {
	const angle = 5 * degree
	m, rise := rampHall(t, angle)
	w := newWorld(t, m, Setup{})
	r := addAt(t, w, "", 0, 0, 0)
	r.Listen |= ListenToTruth
	pitched := 0.0 // by the gyroscope
	for r.Pose.X < 4 && !r.Contact {
		hold(t, w, r, forward, dt)
		pitched += float64(decode(t, r).Imu.AngularY) * dt
	}
	near(t, "the pitch", r.Stance().Pitch, -angle, 1e-4)
	near(t, "the gyroscope's sum", pitched, -angle, 1e-3)
	near(t, "the height", r.Stance().Z, (r.Pose.X-2)*math.Tan(angle), 1e-4)
	near(t, "gravity along the body", decode(t, r).Imu.LinearX, 9.81*math.Sin(angle), 0.01)
	near(t, "gravity through it", decode(t, r).Imu.LinearZ, 9.81*math.Cos(angle), 0.01)

	// The lidar is 0.2 m up the tilted body. Ahead it sees the far wall, and behind it the floor.
	hold(t, w, r, geom.Twist{}, 1)
	scan, sin, cos := nextScan(t, w, r), math.Sin(angle), math.Cos(angle)
	near(t, "the range ahead", scan[180], (12-r.Pose.X+0.2*sin)/cos, 1e-3)
	near(t, "the range behind", scan[0], (r.Stance().Z+0.2*cos)/sin, 0.01)
	near(t, "the true pitch", decode(t, r).GroundTruth.Pitch, -angle, 1e-4)
	near(t, "the true height", decode(t, r).GroundTruth.Z, r.Stance().Z, 1e-6)

	if hold(t, w, r, forward, 4) || r.Stance().Tilted() || !r.onPlateau {
		t.Errorf("on the platform it has %v, after %d collisions", r.Stance(), r.Collisions)
	}
	near(t, "the platform's height", r.Stance().Z, rise, 1e-6)
	near(t, "what the wheels rolled in excess", r.Odom.X-r.Pose.X, 4/cos-4, 2e-3)

	// With the slope rising to its left it leans to the right, which is a positive roll.
	must(t, w.Apply(Input{Move: &Move{Robot: r.ID, Pose: geom.Pose{X: 5, Theta: -math.Pi / 2}}}))
	near(t, "the roll", r.Stance().Roll, angle, 1e-4)
	if hold(t, w, r, forward, 4); !strings.Contains(r.Obstacle(), "edge") || r.Pose.Y < -2+0.15 {
		t.Errorf("at the ramp's side it is at %v, after %q", r.Pose, r.Obstacle())
	}
}

func TestAModelsLimitsDecideWhatItClimbs(t *testing.T) {
	nimble := variant("nimble", func(m *model.Model) { m.Drive.MaxStep, m.Drive.MaxSlope = new(0.025), new(12*degree) })
	steep, _ := rampHall(t, 12*degree)
	limit, _ := rampHall(t, 10*degree)
	for name, c := range map[string]struct {
		m   *scene.Map
		cut string // for the default model
	}{
		"a sill of 20 mm":      {room(t, block(2, -5, 0, 2.1, 5, 0.02)), ""},
		"a sill of 25 mm":      {room(t, block(2, -5, 0, 2.1, 5, 0.025)), "a sill of 25 mm"},
		"a thin sill":          {room(t, block(2.01, -5, 0, 2.03, 5, 0.025)), "a sill of 25 mm"},
		"a step of 25 mm":      {room(t, block(2, -5, 0, 5, 5, 0.025)), "a sill of 25 mm"},
		"two steps of 15 mm":   {room(t, block(2, -5, 0, 5, 5, 0.015), block(2.3, -5, 0, 5, 5, 0.03)), ""},
		"a slope at the limit": {limit, ""},
		"a slope of 12":        {steep, "a slope of 12.0 degrees"},
	} {
		w := newWorld(t, c.m, Setup{Models: []*model.Model{model.Default(), nimble}})
		plain, able := addAt(t, w, "", 0, -1, 0), addAt(t, w, "nimble", 0, 1, 0)
		hold(t, w, plain, forward, 4)
		if hold(t, w, able, forward, 4) || len(able.terrain.Cuts) > 0 {
			t.Errorf("%s stops the nimble robot at %v; cuts: %v", name, able.Pose, able.terrain.Cuts)
		}
		if stopped := plain.Collisions > 0; stopped != (c.cut != "") || stopped && plain.Pose.X > 2 {
			t.Errorf("%s: the default robot is at %v, after %d collisions", name, plain.Pose, plain.Collisions)
		}
		if cuts := plain.terrain.Cuts; len(cuts) != min(len(c.cut), 1) || c.cut != "" && cuts[0].String() != c.cut {
			t.Errorf("%s: the cuts are %v", name, cuts)
		}
	}
}

// garage has a deck at 3 m from x = 20 to 40, and a ramp up to it that passes over the floor.
func garage(t testing.TB) *scene.Map {
	return sharedMap(t, "test", slices.Concat(block(-5, -8, -0.2, 40, 8, 0), slope(0, -2, 20, 2, 0, 3), block(20, -8, 2.8, 40, 8, 3), wall(40, -8, 40, 8, 0, 6)))
}

func TestARampJoinsLevelsOnWhichRobotsDoNotMeet(t *testing.T) {
	w := newWorld(t, garage(t), Setup{})
	climber, below, across := addAt(t, w, "", -2, 0, 0), addAt(t, w, "", 25, 0, 0), addAt(t, w, "", 8, -4, math.Pi/2)
	if hold(t, w, across, forward, 8) || across.Pose.Y < 3 || across.Stance().Z != 0 {
		t.Errorf("under the ramp one stops at %v, %v", across.Pose, across.Stance())
	}
	goal := geom.Pose{X: 25, Level: 1}
	must(t, w.CheckGoal(below, goal, Tolerance{}, below.Pose))
	must(t, w.Apply(Input{SetGoal: &SetGoal{Robot: below.ID, Pose: &goal}}))
	if hold(t, w, climber, forward, 32) || climber.Pose.Level != 1 || climber.Pose.X < 29 || climber.Stance() != (geom.Stance{Z: 3}) {
		t.Errorf("the climber is at %v, %v, after %d collisions", climber.Pose, climber.Stance(), climber.Collisions)
	}
	if below.Collisions > 0 || below.GoalsReached > 0 {
		t.Error("the robot below was hit, or reached a goal above it")
	}
	if behind := nextScan(t, w, climber)[0]; !math.IsInf(float64(behind), 1) {
		t.Errorf("it sees something on the level below, at %v", behind)
	}
	if hold(t, w, climber, geom.Twist{Linear: -1}, 33) || climber.Pose.Level != 0 || climber.Stance() != (geom.Stance{}) {
		t.Errorf("back down it is at %v, %v", climber.Pose, climber.Stance())
	}
	if _, err := w.AddRobot(AddRobot{Pose: &geom.Pose{Level: 2}}); err == nil || !strings.Contains(err.Error(), "levels 0 to 1") {
		t.Errorf("a level that is not there gives %v", err)
	}
}

// field is 8 by 6 m of free cells with a wall at x = 7, specks of unknown, and unknown beyond y = 4.
func field(t testing.TB, origin geom.Vec2, floor float64) *scene.Map {
	g := &scene.Grid{Width: 160, Height: 120, Resolution: 0.05, Origin: origin, Cells: make([]int8, 160*120)}
	for i := range g.Cells {
		switch x, y := i%160, i/160; {
		case x == 140:
			g.Cells[i] = scene.Occupied
		case y >= 80 || x%20 > 17 && x < 130 && y%10 > 6 && y < 70:
			g.Cells[i] = scene.Unknown
		}
	}
	m, err := scene.FromGrid("field", g, floor, scene.GridWalls)
	must(t, err)
	return m
}

func TestAGridsBorderIsAnEdgeAndItsUnknownCellsAreNot(t *testing.T) {
	w := newWorld(t, field(t, geom.Vec2{}, 0), Setup{})
	r := addAt(t, w, "", 0.95, 0.425, math.Pi/2)
	for !hold(t, w, r, forward, dt) && r.Pose.Y < 7 {
		if r.OffKnownFloor() != (r.Pose.Y >= 4) {
			t.Fatalf("at %v it is off the known floor: %v", r.Pose, r.OffKnownFloor())
		}
	}
	if near(t, "where it stops", r.Pose.Y, 6-0.22, 1e-3); !strings.Contains(r.Obstacle(), "edge") {
		t.Errorf("it hit %q", r.Obstacle())
	}
	if err := w.CheckGoal(r, geom.Pose{X: 1, Y: 5}, Tolerance{}, r.Pose); !errors.Is(err, ErrBlocked) {
		t.Errorf("a goal on unknown cells gives %v", err)
	}
}

func TestWanderersKeepToTheKnownFloor(t *testing.T) {
	w := newWorld(t, field(t, geom.Vec2{}, 0), Setup{})
	for range 5 {
		_, err := w.AddRobot(AddRobot{Wanders: true})
		must(t, err)
	}
	for range ticks(120) {
		w.Step()
		if i := slices.IndexFunc(w.robots, (*Robot).OffKnownFloor); i >= 0 {
			t.Fatalf("one is at %v", w.robots[i].Pose)
		}
	}
}

func TestAMapFarOutIsAsExactAsAtTheOrigin(t *testing.T) {
	var scans [2][]float32
	var ends [2]geom.Vec2
	for i, origin := range []geom.Vec2{{X: 0.3, Y: 0.7}, {X: 432_100.3, Y: 5_412_300.7}} {
		w := newWorld(t, field(t, origin, 0), Setup{Models: mixedModels()})
		r := addAt(t, w, "", origin.X+2.013, origin.Y+1.007, 0.1)
		addAt(t, w, "", origin.X+3, origin.Y+2, 0)
		addAt(t, w, "car", origin.X+1, origin.Y+3, 0.4)
		scans[i] = nextScan(t, w, r)
		hold(t, w, r, forward, 6)
		ends[i] = r.Pose.Position().Sub(origin)
	}
	near(t, "how far apart they stop at the wall", ends[0].Sub(ends[1]).Len(), 0, 1e-4)
	for beam, want := range scans[0] {
		if got := scans[1][beam]; got != want {
			near(t, "a range", got, float64(want), 1e-4)
		}
	}
}

func TestALidarAboveAGridsWallsSeesThem(t *testing.T) {
	mast := variant("mast", func(m *model.Model) { m.Body.Height, m.Lidars[0].Mount.Z = 2.6, 2.5 })
	w := newWorld(t, field(t, geom.Vec2{}, 0), Setup{Models: []*model.Model{mast}})
	near(t, "the range ahead", nextScan(t, w, addAt(t, w, "", 2, 1, 0))[180], 5, 1e-4)
}

func TestARefusalAboveASteepRampNamesTheRamp(t *testing.T) {
	solid, _ := rampHall(t, 15*degree)
	rise := 4 * math.Tan(15*degree)
	deck := mapOf(t, block(-5, -2, -0.1, 2, 2, 0), slope(2, -2, 6, 2, 0, rise), block(6, -2, rise-0.1, 12, 2, rise))
	for _, m := range []*scene.Map{solid, deck} {
		w := newWorld(t, m, Setup{})
		r, top := addAt(t, w, "", 0, 0, 0), geom.Pose{X: 10}
		_, refused := w.AddRobot(AddRobot{Pose: &top})
		for _, err := range []error{refused, w.CheckGoal(r, top, Tolerance{}, r.Pose)} {
			if err == nil || !strings.Contains(err.Error(), "a slope of 15.0 degrees") {
				t.Errorf("the top of the ramp gives %v", err)
			}
		}
	}
}
