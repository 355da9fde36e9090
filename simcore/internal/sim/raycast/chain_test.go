package raycast

import (
	"math"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

// fence stands a wall on each link of a curve.
func fence(tris []geom.Triangle, curve []geom.Vec3) []geom.Triangle {
	up := geom.Vec3{Z: 2}
	for i, b := range curve[1:] {
		a := curve[i]
		tris = append(tris,
			geom.Triangle{vertex(a.Sub(up)), vertex(b.Sub(up)), vertex(b.Add(up))},
			geom.Triangle{vertex(a.Sub(up)), vertex(b.Add(up)), vertex(a.Add(up))})
	}
	return tris
}

// arc returns a curve of short links round a centre. Every other point lies deeper by dent.
func arc(centre geom.Vec3, radius, dent, turns float64, links int) (curve []geom.Vec3) {
	for i := range links + 1 {
		sin, cos := math.Sincos(2 * math.Pi * math.Mod(turns*float64(i)/float64(links), 1))
		curve = append(curve, centre.Add(geom.Vec3{X: cos, Y: sin}.Scale(radius-dent*float64(i%2))))
	}
	return curve
}

func TestChainsMatchBruteForce(t *testing.T) {
	chains := 0
	forSeeds(t, 60, func(d generator) int {
		s := d.level(d.offset(1))
		s.At.Z = 0
		tris := d.clutter(geom.Vec3{X: 9})
		for range oneOf(d, 1, 5, 20) {
			links := oneOf(d, minLinks, openLinks, chainPoints-1, chainPoints, chainPoints+1, 100)
			centre := d.offset(oneOf(d, 0.3, 2, 6)).XY()
			curve := arc(geom.Vec3{X: centre.X, Y: centre.Y}, d.between(0.002, 0.02)*float64(links), oneOf(d, 0, 0.02, 0.1), oneOf(d, 1, 1, 0.6), links)
			tris = fence(tris, curve)
		}
		slice := NewSlice(tris, 0)
		chains += len(slice.chains)
		return s.judge(t, s.scan(t, func(sc *Scanner) { sc.Slice(slice) }), facesOf(tris))
	})
	if chains < 200 {
		t.Errorf("the cases held only %d chains", chains)
	}
}

// A zigzag that runs away from the lidar has every link cross every beam, which is the
// most work that a chain can be.
func TestBeamsThatCrossEveryLink(t *testing.T) {
	var tris []geom.Triangle
	for row := range 6 {
		var curve []geom.Vec3
		for i := range openLinks + 1 {
			curve = append(curve, geom.Vec3{X: 2.5 + 0.05*float64(row) + 0.001*float64(i), Y: 0.09 * float64(i%2)})
		}
		tris = fence(tris, curve)
	}
	s := setup{Pattern{Columns: 200, AngleMin: -0.01, AngleStep: 0.036 / 62, Rings: 1}, Origin{}, 12}
	slice := NewSlice(tris, 0)
	if hits := s.judge(t, s.scan(t, func(sc *Scanner) { sc.Slice(slice) }), facesOf(tris)); hits < 25 || len(slice.chains) != 6 {
		t.Errorf("%d hits on %d chains", hits, len(slice.chains))
	}
}

// From inside a ring its run is a whole turn, which crosses the seam and is far longer than a batch.
func TestARingRoundTheLidar(t *testing.T) {
	for _, links := range []int{chainPoints, 3 * chainPoints} {
		tris := fence(nil, arc(geom.Vec3{X: 0.1}, 0.5, 0, 1, links))
		s, slice := setup{Pattern{Columns: 3001, AngleMin: 1, AngleStep: 2 * math.Pi / 3001, Rings: 1}, Origin{}, 12}, NewSlice(tris, 0)
		ranges := s.scan(t, func(sc *Scanner) { sc.Slice(slice) })
		if s.judge(t, ranges, facesOf(tris)); slices.Contains(ranges, inf) || len(slice.blocks) > 0 {
			t.Errorf("%d links give %d blocks of loose segments, and beam %d misses", links, len(slice.blocks), slices.Index(ranges, inf))
		}
	}
}

func TestCoincidentChainsGetALeafEach(t *testing.T) {
	ring := chainOf([]point{{2, -0.1}, {2, 0.1}})
	var slice Slice
	slice.arrange([]chain{ring, ring, ring}, []segment{{{2, -0.1}, {2, 0.1}}})
	ranges := setup{Pattern{Columns: 1, Rings: 1}, Origin{}, 10}.scan(t, func(sc *Scanner) { sc.Slice(&slice) })
	if len(slice.chains) != 3 || len(slice.blocks) != 1 || ranges[0] != 2 {
		t.Errorf("%d chains and %d blocks give %v", len(slice.chains), len(slice.blocks), ranges)
	}
}
