package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"paddock/internal/spatial"
	"paddock/simcore/internal/run/bench/scenegen"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

// rangeAmong returns how far a ray goes before it meets a triangle, by brute force.
// It shares no memory, and the race detector would slow it tenfold.
//
//go:norace
//go:nocheckptr
func rangeAmong(triangles []geom.Triangle, from, along geom.Vec3) float64 {
	nearest := math.Inf(1)
	for _, t := range triangles {
		a, b, c := t[0].Vec3().Sub(from), t[1].Vec3().Sub(from), t[2].Vec3().Sub(from)
		u, v, w := along.Dot(b.Cross(c)), along.Dot(c.Cross(a)), along.Dot(a.Cross(b))
		if distance := a.Dot(b.Cross(c)) / (u + v + w); (min(u, v, w) >= 0 || max(u, v, w) <= 0) && distance > 0 {
			nearest = min(nearest, distance)
		}
	}
	return nearest
}

func scanNow(t *testing.T, w *World, r *Robot) []float32 {
	t.Helper()
	for _, r.Packet = range w.ScanNow(slices.Values([]*Robot{r})) {
		return decode(t, r).Lidar.Ranges
	}
	t.Fatal("it has no scan")
	return nil
}

func TestScansFromRampsMatchBruteForce(t *testing.T) {
	models := []*model.Model{
		model.Default(),
		variant("askew", func(m *model.Model) { m.Lidars[0].Mount = model.Mount{X: 0.15, Y: -0.1, Z: 0.33, Yaw: 1} }),
		variant("hanging", func(m *model.Model) { m.Lidars[0].Mount = model.Mount{X: -0.1, Z: 0.12, Roll: math.Pi} }),
	}
	sliced, others := 0, 0
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 21))
		triangles := slices.Concat(randomTerrain(random), wall(-7, -7, 7, -6.5, 0, 3), wall(7, -7, 6.5, 7, 0, 3), wall(-7, 7, 7, 7, 0.5, 1.5))
		m := mapOf(t, triangles)
		m.Offset = geom.Vec2{X: 500_000, Y: 5_400_000}.Scale(float64(seed % 2))
		w := newWorld(t, m, Setup{Models: models})
		for try := range 400 {
			at := geom.Vec2{X: 12*random.Float64() - 6, Y: 12*random.Float64() - 6}
			r, err := w.AddRobot(AddRobot{Model: models[try%3].Name, Pose: &geom.Pose{X: at.X + m.Offset.X, Y: at.Y + m.Offset.Y, Theta: 6 * random.Float64()}})
			if err != nil {
				continue
			}
			if r.ground.Tilted() {
				if r.incline != nil {
					sliced++
				} else {
					others++
				}
				spec, body := &r.Model().Lidars[0], spatial.Rigid(geom.Vec3{X: at.X, Y: at.Y, Z: r.ground.Z}, r.ground.Roll, r.ground.Pitch, r.Pose.Theta)
				lidar := body.Mul(spec.Mount.Transform())
				first, step := spec.Angles()
				for i, got := range scanNow(t, w, r) {
					sin, cos := math.Sincos(first + step*float64(i))
					want := rangeAmong(triangles, lidar.Origin, lidar.Direction(geom.Vec3{X: cos, Y: sin}))
					if want > spec.RangeMin && want < spec.RangeMax && !(math.Abs(float64(got)-want) < 1e-3) || want > spec.RangeMax && !math.IsInf(float64(got), 1) {
						t.Fatalf("seed %d, %s at %v: beam %d reads %v, want %v", seed, r.Model().Name, at, i, got, want)
					}
				}
			}
			must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
		}
	}
	if t.Logf("%d scans of a slice, and %d of the mesh", sliced, others); sliced < 50 || others < 20 {
		t.Error("that proves too little")
	}
}

func TestARampsSliceShowsBodiesAsTheMeshDoes(t *testing.T) {
	m, _ := rampHall(t, 5*degree)
	w := newWorld(t, m, Setup{Models: mixedModels()})
	onRamp := []*Robot{addAt(t, w, "", 3, -1, 1), addAt(t, w, "omni", 4, 1, -2), addAt(t, w, "car", 5, -1, 3)}
	alone := slices.Clone(scanNow(t, w, onRamp[0]))
	addAt(t, w, "", 1, 0, 0)
	addAt(t, w, "omni", 7, 0, 0)
	if slices.Equal(alone, scanNow(t, w, onRamp[0])) {
		t.Error("it does not see the robots at the ramp's ends")
	}
	for _, r := range onRamp {
		if r.incline == nil {
			t.Fatalf("%s has no incline", r.Name)
		}
		sliced := scanNow(t, w, r)
		r.incline = nil
		for i, want := range scanNow(t, w, r) {
			if sliced[i] != want {
				near(t, fmt.Sprint(r.Name, "'s beam ", i), sliced[i], float64(want), 1e-3)
			}
		}
	}
}

// arch is a ramp of the same ends as slope's, whose incline grows from 3 to 7 degrees in steps too short to be worth a slice.
func arch(x0, y0, x1, y1, z0, z1 float64) (triangles []geom.Triangle) {
	const pieces = 40
	at := func(i int) (x, z float64) {
		share := float64(i) / pieces
		return x0 + (x1-x0)*share, z0 + (z1-z0)*share*(0.6+0.4*share)
	}
	for i := range pieces {
		from, low := at(i)
		to, high := at(i + 1)
		triangles = append(triangles, slope(from, y0, to, y1, low, high)...)
	}
	return triangles
}

// fleetWithRamp has 500 robots in a map, of which some stand on its ramp from x = -12 to -2.
func fleetWithRamp(b *testing.B, triangles []geom.Triangle, onRamp int) *World {
	w, tilted := newWorld(b, mapOf(b, triangles), Setup{Noise: true}), 0
	for spot := 0; tilted < onRamp; spot++ {
		if spot == 19*5 {
			b.Fatalf("the ramp has room for only %d", tilted)
		}
		if r, err := w.AddRobot(AddRobot{Pose: &geom.Pose{X: -11.5 + 0.5*float64(spot%19), Y: -1 + 0.5*float64(spot/19)}}); err == nil && r.ground.Tilted() {
			tilted++
		}
	}
	for len(w.robots) < 500 {
		r, err := w.AddRobot(AddRobot{})
		if must(b, err); r.ground.Tilted() {
			must(b, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
		}
	}
	for _, r := range w.robots {
		r.Listen = ListenToSensors
	}
	run(w, 0.1) // The first scans wait for what the map has yet to prepare.
	return w
}

// The ramp is beside the built-in warehouse, or in an aisle of the depot. It rises by 5 degrees on average.
func BenchmarkFleetWithRamps(b *testing.B) {
	depot, err := scenegen.Generate("depot", 1_000_000, 1)
	must(b, err)
	even, curved := slope(-12, -1.6, -2, 1.6, 0, 0.875), arch(-12, -1.6, -2, 1.6, 0, 0.875)
	b.Run("built-in/even", func(b *testing.B) { compareFleets(b, scene.Builtin().Triangles, even) })
	b.Run("built-in/curved", func(b *testing.B) { compareFleets(b, scene.Builtin().Triangles, curved) })
	b.Run("depot/even", func(b *testing.B) { compareFleets(b, depot, even) })
	b.Run("depot/curved", func(b *testing.B) { compareFleets(b, depot, curved) })
}

// The robots turn on the spot. The two fleets take turns of a simulated second, so that both meet the same load on the machine.
func compareFleets(b *testing.B, flat, ramp []geom.Triangle) {
	worlds, took := [2]*World{fleetWithRamp(b, flat, 0), fleetWithRamp(b, slices.Concat(flat, ramp), 50)}, [2]time.Duration{}
	for b.Loop() {
		for i, w := range worlds {
			start := time.Now()
			for range ticksPerSecond {
				for _, r := range w.robots {
					r.obey(geom.Twist{Angular: 1})
				}
				w.Step()
			}
			took[i] += time.Since(start)
		}
	}
	tilted := slices.DeleteFunc(slices.Clone(worlds[1].robots), func(r *Robot) bool { return !r.ground.Tilted() })
	b.ReportMetric(float64(len(tilted)), "tilted")
	b.ReportMetric(took[0].Seconds()*1e6/float64(worlds[0].steps), "flat-µs/tick")
	b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "times-as-long")
}
