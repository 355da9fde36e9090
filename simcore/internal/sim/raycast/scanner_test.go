package raycast

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

var (
	room   = scene.AppendBox(nil, geom.Vec3{X: -4, Y: -4, Z: -4}, geom.Vec3{X: 4, Y: 4, Z: 4})
	square = []geom.Vec2{{X: 1, Y: 1}, {X: 2, Y: 1}, {X: 2, Y: 2}, {X: 1, Y: 2}}
	vlp16  = Pattern{1800, -math.Pi, math.Pi / 900, 16, -math.Pi / 12, math.Pi / 90}
)

func TestBadPatternsAreRefused(t *testing.T) {
	for want, p := range map[string]Pattern{
		"beams in a ring, not 0":     {Rings: 1},
		"beams in a ring, not 40000": {Columns: 40000, Rings: 1},
		"rings, not 0":               {Columns: 1},
		"not 1000 rings of 30000":    {Columns: 30000, Rings: 1000},
		"not at NaN rad":             {Columns: 1, Rings: 1, AngleMin: math.NaN()},
		"apart, not -0.1 rad":        {Columns: 9, Rings: 1, AngleStep: -0.1},
		"more than a full turn":      {Columns: 9, Rings: 1, AngleStep: 1},
		"half a turn apart, not 0":   {Columns: 1, Rings: 2},
		"not from 1 to 2 rad":        {Columns: 1, Rings: 2, ElevationMin: 1, ElevationStep: 1},
	} {
		if _, err := NewBeams(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", p, err, want)
		}
	}
}

func TestAHitAtTheLimitCounts(t *testing.T) {
	slice := NewSlice(room, 0)
	for limit, want := range map[float64]float32{4: 4, 3.9999: inf, math.Inf(1): 4} {
		s := setup{Pattern{Columns: 1, Rings: 1}, Origin{}, limit}
		if got := s.scan(t, func(sc *Scanner) { sc.Slice(slice) }); got[0] != want {
			t.Errorf("with a range of %v: got %v, want %v", limit, got[0], want)
		}
	}
}

func TestNonsenseIsNotSeen(t *testing.T) {
	slice, mesh, nan := NewSlice(room, 0), NewMesh(room), math.NaN()
	for _, pattern := range []Pattern{fullCircle(360), vlp16} {
		allMiss := func(s setup, add func(*Scanner)) {
			if ranges := s.scan(t, add); slices.Min(ranges) != inf {
				t.Errorf("%+v saw something at %v", s, slices.Min(ranges))
			}
		}
		for _, s := range []setup{
			{pattern, Origin{At: geom.Vec3{X: nan}}, 10}, {pattern, Origin{At: geom.Vec3{Y: 1e300}}, 10},
			{pattern, Origin{Yaw: math.Inf(1)}, 10}, {pattern, Origin{}, nan}, {pattern, Origin{}, -1},
		} {
			allMiss(s, func(sc *Scanner) {
				sc.Slice(slice)
				sc.Mesh(mesh)
				sc.Cylinders([]Cylinder{{2, 0, 1, -1, 1}})
				sc.Prism(square, -1, 1)
			})
		}
		allMiss(setup{pattern, Origin{}, 10}, func(sc *Scanner) {
			nan32 := float32(nan)
			sc.Cylinders([]Cylinder{{nan32, 0, 1, -1, 1}, {inf, 0, 1, -1, 1}, {2, 0, nan32, -1, 1}, {2, 0, inf, -1, 1}, {2, 0, -1, -1, 1}, {2, 0, 1, 1, -1}, {2, 0, 1, nan32, 1}})
			sc.Prism(nil, -1, 1)
			sc.Prism(square, nan, 1)
			sc.Prism([]geom.Vec2{{X: 1}, {X: nan}, {Y: 1}}, -1, 1)
		})
	}
}

func TestAWarmScannerAllocatesNothing(t *testing.T) {
	slice, mesh, crowd := NewSlice(room, 0), NewMesh(room), generator{rand.New(rand.NewPCG(1, 1))}.crowd(geom.Vec3{})
	flat, _ := NewBeams(fullCircle(360))
	round, _ := NewBeams(vlp16)
	for _, s := range scanners {
		allocations := testing.AllocsPerRun(3, func() {
			for _, beams := range []*Beams{flat, round} {
				s.Begin(beams, Origin{}, 12)
				if beams == flat {
					s.Slice(slice)
				}
				s.Mesh(mesh)
				s.Cylinders(crowd)
				s.Prism(square, -1, 1)
				s.Ranges()
			}
		})
		if allocations != 0 {
			t.Errorf("the %s kernel allocates %v times", s.Kernel.Name(), allocations)
		}
	}
}

func TestSlackCoversTheArctangent(t *testing.T) {
	for i := range 100_000 {
		turns := float64(i)/100_000 - 0.5
		sin, cos := math.Sincos(2 * math.Pi * turns)
		if off := math.Abs(float64(azimuth(float32(sin), float32(cos))) - turns); off > 0.8*slack {
			t.Fatalf("at %v turns the error is %v", turns, off)
		}
	}
}
