package world

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

// randomTerrain is a floor of tiles with holes in it, and ramps, platforms, sills and crates at any angle.
func randomTerrain(random *rand.Rand) (triangles []geom.Triangle) {
	between := func(least, most float64) float64 { return least + (most-least)*random.Float64() }
	for x := -6.0; x < 6; x += 1.5 {
		for y := -6.0; y < 6; y += 1.5 {
			if random.IntN(9) > 0 {
				triangles = append(triangles, block(x, y, -0.1, x+1.5, y+1.5, 0)...)
			}
		}
	}
	for i := range 9 {
		length, width := between(1.5, 5), between(1, 2)
		part := block(0, 0, 0, between(0.02, 1), length, between(0.005, 0.04))
		if rise := length * math.Tan(between(2, 13)*degree); i%3 == 0 {
			part = slices.Concat(slope(0, 0, length, width, 0, rise), block(length, 0, max(0, rise-between(0.05, 1)), length+2, width, rise))
		} else if i%4 == 0 {
			part = block(0, 0, 0, 0.5, width/2, between(0.05, 1))
		}
		frame := geom.Pose{X: between(-4, 4), Y: between(-4, 4), Theta: between(0, 2*math.Pi)}
		for _, t := range part {
			for k, corner := range t {
				at := frame.Apply(corner.Vec3().XY())
				t[k] = geom.Vertex{float32(at.X), float32(at.Y), corner[2]}
			}
			triangles = append(triangles, t)
		}
	}
	return triangles
}

// heightsAt lists the height of every face over a point, by brute force.
func heightsAt(triangles []geom.Triangle, at geom.Vec2) (heights []float64) {
	for _, t := range triangles {
		a, b, c := t[0].Vec3(), t[1].Vec3(), t[2].Vec3()
		area := b.XY().Sub(a.XY()).Cross(c.XY().Sub(a.XY()))
		u, v := at.Sub(a.XY()).Cross(c.XY().Sub(a.XY()))/area, b.XY().Sub(a.XY()).Cross(at.Sub(a.XY()))/area
		if math.Abs(area) > 1e-5 && u >= -1e-6 && v >= -1e-6 && u+v <= 1+1e-6 {
			heights = append(heights, a.Z+u*(b.Z-a.Z)+v*(c.Z-a.Z))
		}
	}
	return heights
}

// nearTo returns the triangles whose bounds come within half a metre of a point.
func nearTo(triangles []geom.Triangle, at geom.Vec2) (near []geom.Triangle) {
	x, y := float32(at.X), float32(at.Y)
	for _, t := range triangles {
		if min(t[0][0], t[1][0], t[2][0]) < x+0.5 && max(t[0][0], t[1][0], t[2][0]) > x-0.5 && min(t[0][1], t[1][1], t[2][1]) < y+0.5 && max(t[0][1], t[1][1], t[2][1]) > y-0.5 {
			near = append(near, t)
		}
	}
	return near
}

// checkStanding wants a face under the body's middle or, over a crack, on both sides of it, and none within the body.
func checkStanding(t *testing.T, triangles []geom.Triangle, r *Robot) {
	t.Helper()
	const tolerance = 0.06 // m: steps under the wheels, and the slope across the body
	z := r.ground.Z
	triangles = nearTo(triangles, r.Pose.Position())
	held := func(offset geom.Vec2) bool {
		return slices.ContainsFunc(heightsAt(triangles, r.Pose.Apply(offset)), func(h float64) bool { return math.Abs(h-z) < tolerance+offset.Len()*0.2 })
	}
	supported := held(geom.Vec2{})
	for i := range 8 {
		way := geom.Vec2{X: 1}.Rotate(geom.SinCos(float64(i) * math.Pi / 4))
		supported = supported || held(way.Scale(0.3)) && held(way.Scale(-0.3))
		inner := way.Scale(r.compiled.innerRadius - 0.01)
		if slices.ContainsFunc(heightsAt(triangles, r.Pose.Apply(inner)), func(h float64) bool { return h > z+tolerance+0.05 && h < z+0.4-tolerance }) {
			t.Fatalf("%s at %v, %v is inside something", r.Name, r.Pose, r.ground)
		}
	}
	if !supported {
		t.Fatalf("%s at %v, %v is off the ground, which is at %v", r.Name, r.Pose, r.ground, heightsAt(triangles, r.Pose.Position()))
	}
}

func TestOnRandomTerrainRobotsStayOnTheGroundAndCanBackAway(t *testing.T) {
	climbed, stopped := 0, 0
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 20))
		triangles := randomTerrain(random)
		w := newWorld(t, mapOf(t, triangles), Setup{Seed: seed, Models: mixedModels()[:2]})
		for trip := range 20 {
			r, err := w.AddRobot(AddRobot{Model: []string{"", "omni"}[trip%2]})
			must(t, err)
			for range 6 {
				command := geom.Twist{Linear: 0.5 + random.Float64()/2, Angular: random.NormFloat64() / 3}
				start, contact := r.Pose, false
				for i := 0; i < 15 && !contact; i++ {
					contact = hold(t, w, r, command, 0.2)
					checkStanding(t, triangles, r)
				}
				if r.ground.Z > 0.1 {
					climbed++
				}
				if at := r.Pose; contact && at.Position().Sub(start.Position()).Len() > 0.5 {
					stopped++
					hold(t, w, r, geom.Twist{}, 0.05)
					at = r.Pose
					if hold(t, w, r, command.Scale(-0.3), 0.4); r.Pose.Position().Sub(at.Position()).Len() < 0.02 {
						t.Fatalf("seed %d: %s cannot back away from %s at %v", seed, r.Name, r.Obstacle(), at)
					}
				}
				hold(t, w, r, geom.Twist{}, 0.5)
				hold(t, w, r, geom.Twist{Angular: 4 * (random.Float64() - 0.5)}, 1)
				hold(t, w, r, geom.Twist{}, 0.7)
			}
			must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
		}
	}
	if t.Logf("%d legs ended on a ramp, and %d at an obstacle", climbed, stopped); climbed < 15 || stopped < 100 {
		t.Error("that proves too little")
	}
}

func TestUnevenGroundGivesTheSameRunOnAnyThreadsAndFromASnapshot(t *testing.T) {
	ground := siteOf(garage(t))
	var hashes []uint64
	for _, threads := range []int{1, 3} {
		w, err := New(ground, Setup{}, threads)
		must(t, err)
		for range 150 {
			r, err := w.AddRobot(AddRobot{Wanders: true})
			must(t, err)
			r.Listen = ListenToSensors
		}
		run(w, 3)
		if threads > 1 {
			stored, err := json.Marshal(w.Snapshot())
			var snapshot Snapshot
			must(t, err)
			must(t, json.Unmarshal(stored, &snapshot))
			must(t, w.Restore(snapshot))
		}
		run(w, 3)
		hashes = append(hashes, w.Hash())
		w.Close()
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the hashes are %x", hashes)
	}
}
