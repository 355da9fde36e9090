package bulk

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
)

func withEachKernel(t *testing.T, test func(*rand.Rand)) {
	t.Helper()
	defer func(usual *Kernel) { kernel = usual }(kernel)
	for _, kernel = range append(nativeKernels(), portable) {
		t.Log("kernel", kernel.name)
		test(rand.New(rand.NewPCG(1, 2)))
	}
}

func TestArcsHaveTheBitsOfAdvance(t *testing.T) {
	bits := func(p geom.Pose) [3]uint64 {
		return [3]uint64{math.Float64bits(p.X), math.Float64bits(p.Y), math.Float64bits(p.Theta)}
	}
	withEachKernel(t, func(random *rand.Rand) {
		b := new(Arcs)
		some := func(sizes ...float64) float64 {
			if size := sizes[random.IntN(len(sizes))]; random.IntN(4) > 0 {
				return size * random.NormFloat64()
			}
			return sizes[0] * float64(random.IntN(9)-4)
		}
		for range 3000 {
			poses, travels := make([]geom.Pose, 1+random.IntN(MaxArcs)), make([]geom.Twist, MaxArcs)
			for i := range poses {
				poses[i] = geom.Pose{X: some(0, 100), Y: some(0, 100), Theta: some(math.Pi/4, 1000), Level: i}
				travels[i] = geom.Twist{Linear: some(0.01), Lateral: some(0, 0.01), Angular: some(0.02, 0, 1)}
				b.SetArc(i, poses[i].Theta, travels[i])
			}
			b.Trace(len(poses))
			for i, pose := range poses {
				if got, want := b.Advance(pose, i), geom.Advance(pose, travels[i]); bits(got) != bits(want) || got.Level != i {
					t.Fatalf("%s: %v by %v gives %v, want %v", kernel.name, pose, travels[i], got, want)
				}
			}
		}
	})
}

func TestDrawsAreTheKeysQuantiles(t *testing.T) {
	withEachKernel(t, func(random *rand.Rand) {
		b := new(Draws)
		for _, count := range []int{1, 7, 8, 360, MaxDraws} {
			key, first := rng.Key(random.Uint64()), 4*random.IntN(1000)
			draws := b.Draw(key, first, count)
			for i := range count {
				if want := rng.Quantile(key.With(uint64(first+i&^3)) >> (i % 4 * 16)); draws[i] != want {
					t.Fatalf("%s: draw %d of %d is %v, want %v", kernel.name, i, count, draws[i], want)
				}
			}
		}
	})
}

func TestEachKernelEncodesTheSameIMUs(t *testing.T) {
	withEachKernel(t, func(random *rand.Rand) {
		some := func() float64 { return float64(random.IntN(2)) * random.NormFloat64() } // Half are zeros, of either sign.
		triple := func() Triple { return Triple{some(), some(), some(), some()} }
		for range 500 {
			got, count := new(IMUs), 1+random.IntN(MaxIMUs)
			for i := range count {
				got.Each[i] = IMU{
					Rates: triple(), Force: geom.Vec3{X: some(), Y: some(), Z: some()}, AccelerationNoise: some(), TurnRateNoise: some(),
					Axes: &Axes{triple(), triple(), triple()}, Bias: &Bias{triple(), triple()},
				}
				rng.Key(random.Uint64()).Series(got.Each[i].Keys[:], 0, 1)
			}
			want := &IMUs{Each: got.Each, count: count}
			readIMUsPortable(want)
			if got.Read(count); got.Each != want.Each {
				t.Fatalf("%s gives %v, want %v", kernel.name, got.Each, want.Each)
			}
		}
	})
}

func TestCountedArcsHaveTheBitsOfCount(t *testing.T) {
	withEachKernel(t, func(random *rand.Rand) {
		b := new(Arcs)
		some := func() float64 { return float64(random.IntN(2)) * random.NormFloat64() / 50 } // Half are zeros, of either sign.
		for range 1000 {
			want := make([]geom.Twist, 1+random.IntN(MaxArcs))
			for i := range want {
				travel, drift := geom.Twist{Linear: some(), Lateral: some(), Angular: some()}, Drift{some(), some(), some()}
				robot, tick := rng.Key(random.Uint64()), random.Int64()>>random.IntN(63)
				b.SetArc(i, 0, travel)
				b.SetDrift(i, drift, robot, tick)
				want[i] = drift.Count(travel, robot.With(rng.OdometryDrift).With(uint64(tick)))
			}
			b.TraceCounted(len(want))
			for i := range want {
				if got := b.travel(i); fmt.Sprint(got) != fmt.Sprint(want[i]) || b.Advance(geom.Pose{}, i) != geom.Advance(geom.Pose{}, got) {
					t.Fatalf("%s counts %v, want %v", kernel.name, got, want[i])
				}
			}
		}
	})
}
