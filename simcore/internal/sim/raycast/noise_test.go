package raycast

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNoiseIsAddedWithinTheRangeByEveryKernel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise, lens := Noise{Sigma: 0.3, Least: 1, Most: 4}, NewLens(Pinhole{1, 1, 1, 1})
	distances, draws := make([]float32, 203), make([]float32, 203)
	for i := range draws {
		distances[i], draws[i] = 5*random.Float32(), float32(random.NormFloat64())
	}
	copy(distances, []float32{inf, 0, 1, 4})
	var first []float32
	for _, kernel := range Kernels() {
		t.Log("kernel", kernel.name)
		ranges, depths, camera := slices.Clone(distances), slices.Clone(distances), Camera{Kernel: kernel}
		(&Scanner{Kernel: kernel}).AddNoise(ranges, draws, noise)
		camera.Begin(lens, Origin{}, 1, false)
		camera.AddNoise(depths, draws, noise, true)
		for i, d := range distances {
			for got, scale := range map[float32]float32{ranges[i]: 1, depths[i]: d * d} {
				want := min(max(d+0.3*draws[i]*scale, 1), 4)
				if d < 1 || d > 4 {
					want = float32(math.Copysign(math.Inf(1), float64(d-1)))
				}
				if got != want && !(abs(got-want) < 1e-5) {
					t.Fatalf("%s: %v with the draw %v becomes %v, want %v", kernel.name, d, draws[i], got, want)
				}
			}
		}
		if both := slices.Concat(ranges, depths); first == nil {
			first = both
		} else if !slices.Equal(first, both) {
			t.Errorf("%s gives other bits", kernel.name)
		}
	}
}
