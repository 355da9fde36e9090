package world

import (
	"math"
	"math/bits"
	"testing"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/sensor"
)

func TestLidarSeesOthersButNotItself(t *testing.T) {
	w := newWorld(t, room(t), Setup{Models: mixedModels()})
	r := addAt(t, w, "", 0, 0, math.Pi/2)
	addAt(t, w, "", 0, 1, 0)
	addAt(t, w, "omni", 2, 0, 0)
	must(t, w.Apply(Input{PutBox: &PutBox{Name: "long", Body: model.Box(4, 1, 1), Pose: geom.Pose{Y: -3}}}))
	must(t, w.Apply(Input{PutBox: &PutBox{Name: "low", Body: model.Box(1, 1, 0.15), Pose: geom.Pose{X: -2}}}))
	ranges := nextScan(t, w, r)
	near(t, "ahead, a disc", ranges[180], 0.78, 1e-5)
	near(t, "right, a square", ranges[90], 1.75, 1e-5)
	near(t, "behind, a long box", ranges[0], 2.5, 1e-5)
	near(t, "left, the wall beyond a low box", ranges[270], 5, 1e-5)
}

func TestMountsAndRings(t *testing.T) {
	rig := variant("rig", func(m *model.Model) {
		rear, dome := m.Lidars[0], m.Lidars[0]
		m.Lidars[0].Mount = model.Mount{X: 0.5, Z: 0.2, Roll: math.Pi} // outside the body, upside down
		rear.Name, rear.Frame, rear.Mount.Yaw, rear.Beams, rear.FieldOfView = "rear", "rear", math.Pi, 3, math.Pi
		dome.Name, dome.Frame, dome.Mount.Z, dome.Beams = "points", "dome", 0.5, 4
		dome.Rings, dome.ElevationMin, dome.ElevationMax = 3, -math.Pi/6, math.Pi/6
		m.Lidars = append(m.Lidars, rear, dome)
	})
	w := newWorld(t, room(t, block(-4, -1, 1.5, -1, 3, 1.6)), Setup{Models: []*model.Model{rig}})
	r := addAt(t, w, "", 0, 1, 0)
	front := nextScan(t, w, r)
	near(t, "ahead", front[180], 4.5, 1e-5)
	near(t, "back, through its own body", front[0], 5.5, 1e-5)
	near(t, "its left, which is the robot's right", front[270], 6, 1e-5)

	more := decode(t, r).MoreLidars
	for i, want := range []float64{4, 5, 6} {
		near(t, "a rear beam", more[0].Ranges[i], want, 1e-5)
	}
	near(t, "the floor", more[1].Ranges[2], 1, 1e-5)
	near(t, "the wall", more[1].Ranges[4+2], 5, 1e-5)
	near(t, "the overhang", more[1].Ranges[8], 2, 1e-5)
}

// TestScansSeeTheWholeFleet holds the broadphase, whose cells wrap round, to a search of all robots.
func TestScansSeeTheWholeFleet(t *testing.T) {
	plain, err := floorplan.NewMap("plain", block(-60, -20, -0.2, 60, 20, 0))
	must(t, err)
	w := newWorld(t, plain, Setup{})
	for range 300 {
		_, err := w.AddRobot(AddRobot{Wanders: true})
		must(t, err)
	}
	hits := 0
	for _, r := range w.robots[:12] {
		r.Listen = ListenToSensors
		for beam, got := range nextScan(t, w, r) {
			direction := geom.Vec2{X: 1}.Rotate(math.Sincos(r.Pose.Theta + float64(beam-180)*math.Pi/180))
			want, grazes := math.Inf(1), false
			for _, other := range w.robots {
				offset := other.Pose.Position().Sub(r.Pose.Position())
				along, aside := offset.Dot(direction), math.Abs(offset.Cross(direction))
				if along > 0 && aside < 0.22 {
					want = min(want, along-math.Sqrt(0.22*0.22-aside*aside))
				}
				grazes = grazes || math.Abs(aside-0.22) < 1e-3
			}
			if grazes || want > 11.99 && got > 11.99 {
				continue
			}
			hits++
			near(t, "a range", got, want, 1e-3)
		}
	}
	if hits < 500 {
		t.Errorf("only %d hits, so the test proves little", hits)
	}
}

func TestRatesAreExactAndScansAreSpread(t *testing.T) {
	odd := variant("odd", func(m *model.Model) { m.Lidars[0].Rate, m.IMU.Rate = 15, 30 })
	w := newWorld(t, warehouse.Map(), Setup{Models: []*model.Model{model.Default(), odd}})
	r := addAt(t, w, "odd", 0, 0, 0)
	for range 200 {
		_, err := w.AddRobot(AddRobot{})
		must(t, err)
	}
	counts, busiest := map[sensor.Set]int{}, 0
	for range 10 * ticksPerSecond {
		w.Step()
		for _, kind := range []sensor.Set{sensor.IMU, sensor.Odometry, sensor.Lidars} {
			counts[kind] += bits.OnesCount64(uint64(r.Fired & kind))
		}
		scans := 0
		for _, other := range w.robots {
			if other.Fired&sensor.Lidars != 0 {
				scans++
				if other.Fired&sensor.Odometry == 0 {
					t.Fatalf("%s scanned without odometry", other.Name)
				}
			}
		}
		busiest = max(busiest, scans)
	}
	if counts[sensor.IMU] != 300 || counts[sensor.Lidars] != 150 || counts[sensor.Odometry] < 500 || counts[sensor.Odometry] > 501 || busiest > 35 {
		t.Errorf("in 10 s: %v; the busiest tick has %d scans", counts, busiest)
	}
}
