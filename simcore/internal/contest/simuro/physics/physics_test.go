package physics

import (
	"math"
	"math/rand/v2"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

// bench is a world whose robots wait along the bottom wall, but for the one under test.
type bench struct {
	World
	engine Engine
	wheels [2][TeamSize]Wheels
	robot  *Robot
}

func newBench(pose geom.Pose) *bench {
	b := &bench{}
	for i := range 2 * TeamSize {
		b.Robots[i/TeamSize][i%TeamSize] = RobotAt(geom.Pose{X: float64(10*i - 50), Y: -85})
	}
	b.Ball.Position = geom.Vec2{X: 70, Y: -80}
	b.robot = &b.Robots[0][0]
	*b.robot = RobotAt(pose)
	return b
}

func (b *bench) run(ticks int, left, right float64) {
	b.wheels[0][0] = Wheels{left, right}
	for range ticks {
		b.engine.Tick(&b.World, &b.wheels)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.6f, want %.6f", what, got, want)
	}
}

func TestRunFromRestMatchesThePublishedFigures(t *testing.T) {
	for _, want := range []struct {
		ticks           int
		speed, distance float64
	}{{1, 19.49, 0.30}, {5, 86.35, 4.09}, {10, 149.56, 13.62}, {33, 281.14, 94.96}, {66, 317.04, 247.65}} {
		start := geom.Pose{X: -95, Y: -78, Theta: math.Atan2(156, 190)} // only a diagonal is long enough
		start.X, start.Y = start.X-2, start.Y-1.6
		b := newBench(start)
		b.run(want.ticks, 125, 125)
		near(t, "speed", b.robot.Velocity.Len(), want.speed, 0.006)
		near(t, "distance", b.robot.Position.Sub(start.Position()).Len(), want.distance, 0.006)
	}
}

func TestSteadySpeedAndTurn(t *testing.T) {
	var robot Robot
	for range 400 {
		robot.Roll(Wheels{125, 125})
	}
	near(t, "top speed", robot.Velocity.X, 322.3, 0.05)
	near(t, "speed per unit", robot.Velocity.X/125, 2.5783, 0.00005)

	b := newBench(geom.Pose{})
	b.run(100, -125, 125)
	near(t, "turn rate per unit", b.robot.Spin/250, 0.306698, 0.000001)
	near(t, "degrees per tick", geom.WrapAngle(b.robot.Heading-b.robot.Before.Theta)*180/math.Pi, 66.6, 0.05)
}

func TestEachCaseOfTheDriveModel(t *testing.T) {
	for name, c := range map[string]struct {
		wheels           Wheels
		slid             float64
		keep, side, turn float64
	}{
		"both turning":                 {Wheels{10, 30}, 1, 0.939532, 0.181957, 0},
		"both stopped":                 {Wheels{}, 1, 0.363775, 0.363775, 0},
		"left stopped, right back":     {Wheels{0, -30}, 0.5, 0.363775, 0.363775, 20.3389 * 0.5},
		"right stopped, left back":     {Wheels{-30, 0}, 0.5, 0.363775, 0.363775, -20.3389 * 0.5},
		"left stopped and not sliding": {Wheels{0, -30}, 0.0005, 0.939532, 0.939532, 0},
		"left stopped, right forward":  {Wheels{0, 30}, 1, 0.939532, 0.939532, 0},
	} {
		robot := Robot{Body: Body{Velocity: geom.Vec2{X: 100, Y: 50}, Spin: 2}, Before: geom.Pose{X: -c.slid}}
		robot.drive(c.wheels)
		near(t, name+": forward", robot.Velocity.X, 100*c.keep+0.0779524*(c.wheels.Left+c.wheels.Right), 1e-9)
		near(t, name+": sideways", robot.Velocity.Y, 50*c.side, 1e-9)
		near(t, name+": spin", robot.Spin, 2*0.723136+0.0849137*(c.wheels.Right-c.wheels.Left)+c.turn, 1e-9)
	}
}

func TestBallBounces(t *testing.T) {
	for name, c := range map[string]struct{ from, velocity, want geom.Vec2 }{
		"free, with no drag":     {geom.Vec2{}, geom.Vec2{X: 30, Y: 40}, geom.Vec2{X: 30, Y: 40}},
		"side wall, no friction": {geom.Vec2{Y: 80}, geom.Vec2{X: 40, Y: 100}, geom.Vec2{X: 40, Y: -45.5}},
		"end wall":               {geom.Vec2{X: -100, Y: 50}, geom.Vec2{X: -100}, geom.Vec2{X: 45.5}},
		"cut corner":             {geom.Vec2{X: 94, Y: 74}, geom.Vec2{X: 100, Y: 100}, geom.Vec2{X: -45.5, Y: -45.5}},
		"back of the goal":       {geom.Vec2{X: 105}, geom.Vec2{X: 100}, geom.Vec2{X: -45.5}},
		"side of the goal":       {geom.Vec2{X: 118}, geom.Vec2{Y: -100}, geom.Vec2{Y: 45.5}},
		"post":                   {geom.Vec2{X: 100, Y: 10}, geom.Vec2{X: 100, Y: 100}, geom.Vec2{X: -45.5, Y: -45.5}},
		"too slow to bounce":     {geom.Vec2{Y: 87.4}, geom.Vec2{Y: 1.9}, geom.Vec2{}},
	} {
		b := newBench(geom.Pose{X: -50})
		b.Ball = Body{Position: c.from, Velocity: c.velocity}
		b.run(20, 0, 0)
		near(t, name, b.Ball.Velocity.Sub(c.want).Len(), 0, 1e-6)
	}
}

func TestRobotBouncesOffWallsAlone(t *testing.T) {
	const speed = 125 * 2 * DriveGain / (1 - RollingKeep)
	charge := func(y float64, arrange func(*bench)) *bench {
		b := newBench(geom.Pose{Y: y, Theta: math.Pi / 2})
		b.robot.Velocity.Y = speed
		arrange(b)
		b.run(1, 125, 125)
		return b
	}
	b := charge(84, func(*bench) {})
	near(t, "speed off a wall", b.robot.Velocity.Y, -0.455*speed, 0.05)
	b = charge(0, func(b *bench) { b.Ball.Position = geom.Vec2{Y: 8} })
	near(t, "speed of the ball", b.Ball.Velocity.Y, speed*10/10.95, 0.05)
	near(t, "speed behind the ball", b.robot.Velocity.Y, speed*10/10.95, 0.05)
	b = charge(0, func(b *bench) { b.Robots[1][0] = RobotAt(geom.Pose{Y: 9}) })
	near(t, "speed of a rammed robot", b.Robots[1][0].Velocity.Y, speed/2, 0.05)
}

// boundary is the walls as a polygon, written apart from the engine's own.
var boundary = func() (walls []geom.Segment) {
	quarter := []geom.Vec2{{X: 125}, {X: 125, Y: 20}, {X: 110, Y: 20}, {X: 110, Y: 78}, {X: 98, Y: 90}, {Y: 90}}
	for _, sign := range []geom.Vec2{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
		for i, b := range quarter[1:] {
			a := quarter[i]
			walls = append(walls, geom.Segment{A: geom.Vec2{X: a.X * sign.X, Y: a.Y * sign.Y}, B: geom.Vec2{X: b.X * sign.X, Y: b.Y * sign.Y}})
		}
	}
	return walls
}()

// clearance is the distance to the nearest wall, negative outside the field.
func clearance(p geom.Vec2) float64 {
	least := math.Inf(1)
	for _, wall := range boundary {
		least = min(least, wall.Distance(p))
	}
	x, y := math.Abs(p.X), math.Abs(p.Y)
	if (x < 110 && y < 90 && x+y < 188) || (x < 125 && y < 20) {
		return least
	}
	return -least
}

// worstOverlap measures by brute force, at points along each robot's outline.
func worstOverlap(w *World) float64 {
	depthIn := func(r *Robot, p geom.Vec2) float64 { // negative outside
		local := p.Sub(r.Position).Rotate(math.Sincos(-r.Heading))
		x, y := math.Abs(local.X)-RobotSide/2, math.Abs(local.Y)-RobotSide/2
		return -math.Hypot(max(x, 0), max(y, 0)) - min(max(x, y), 0)
	}
	worst := BallRadius - clearance(w.Ball.Position)
	for i := range 2 * TeamSize {
		robot := &w.Robots[i/TeamSize][i%TeamSize]
		worst = max(worst, BallRadius+depthIn(robot, w.Ball.Position))
		for n := range 9 {
			point := robot.Pose().Apply(geom.Vec2{X: float64(n%3 - 1), Y: float64(n/3 - 1)}.Scale(RobotSide / 2))
			worst = max(worst, -clearance(point))
			for j := range 2 * TeamSize {
				if other := &w.Robots[j/TeamSize][j%TeamSize]; j != i && other.Position.Sub(point).Len() < 6 {
					worst = max(worst, depthIn(other, point))
				}
			}
		}
	}
	return worst
}

func TestNothingTunnelsInAScrum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, start := range []geom.Vec2{{X: 100, Y: 80}, {X: -120, Y: 15}, {X: 106, Y: -22}, {Y: 86}} {
		b := newBench(geom.Pose{})
		b.Ball.Position = start
		for tick := range 700 {
			for i := range 2 * TeamSize { // all ram the ball, and now and then spin
				robot := &b.Robots[i/TeamSize][i%TeamSize]
				way := b.Ball.Position.Sub(robot.Position)
				turn := 60 * geom.WrapAngle(math.Atan2(way.Y, way.X)-robot.Heading)
				if (tick/20+i)%9 == 0 {
					turn = 400 * random.Float64()
				}
				b.wheels[i/TeamSize][i%TeamSize] = Wheels{125 - turn, 125 + turn}.Clamp()
			}
			if tick < 100 && worstOverlap(&b.World) < 0.02 {
				b.Ball.Velocity = start.Sub(b.Ball.Position).Scale(20) // keep it there until they arrive
			}
			b.engine.Tick(&b.World, &b.wheels)
			if overlap := worstOverlap(&b.World); !(overlap < 0.1) {
				t.Fatalf("ball from %v, tick %d: bodies overlap by %.3f cm", start, tick, overlap)
			}
		}
	}
}

func TestVeryFastBallPassesThroughNothing(t *testing.T) {
	b := newBench(geom.Pose{})
	b.Ball = Body{Position: geom.Vec2{X: -30}, Velocity: geom.Vec2{X: 10000}}
	b.run(1, 0, 0)
	if b.Ball.Position.X > b.robot.Position.X {
		t.Errorf("the ball at %v has passed the robot at %v", b.Ball.Position, b.robot.Position)
	}
	for angle := 0.0; angle < 7; angle += 0.05 {
		b.Ball = Body{Position: geom.Vec2{X: 60, Y: 30}, Velocity: Direction(angle).Scale(10000)}
		b.run(2, 0, 0)
		if c := clearance(b.Ball.Position); c < BallRadius-0.02 {
			t.Fatalf("a shot at %.2f rad ends %.3f cm from a wall", angle, c)
		}
	}
}

func TestOverlappingPlacementsArePushedApartGently(t *testing.T) {
	for _, at := range []geom.Vec2{{}, {X: 42, Y: 42}, {X: 113, Y: 93}, {X: -112, Y: 50}, {X: 120, Y: 24}, {X: 124}, {X: 110, Y: -20}} {
		for _, stacked := range []int{1, 2, 5} {
			b := newBench(geom.Pose{})
			for i := range stacked {
				b.Robots[0][i] = RobotAt(geom.Pose{X: at.X, Y: at.Y, Theta: 0.4 * float64(i/2)})
			}
			b.Ball.Position = at
			b.run(3, 0, 0)
			if overlap := worstOverlap(&b.World); !(overlap < 0.02) {
				t.Errorf("%d robots on the ball at %v still overlap by %.3f cm", stacked, at, overlap)
			}
			if moved := b.robot.Position.Sub(at).Len(); moved > BallRadius-min(clearance(at), 0)+float64(stacked)*RobotSide || b.Ball.Velocity.Len() > 0 {
				t.Errorf("%d robots at %v: one moved %.1f cm, and the ball has the velocity %v", stacked, at, moved, b.Ball.Velocity)
			}
		}
	}
}
