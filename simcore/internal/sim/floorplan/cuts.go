package floorplan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// Cut is a sill or a slope that parts two pieces of a level for a body, though a nimbler one would cross.
type Cut struct {
	// At is where it is easiest to cross, and Level the level there.
	At    geom.Vec2
	Level int
	// Step (m) is how high it is, or else Slope (rad) is how steep. The other is zero.
	Step, Slope float64
	// Area (m²) is that of the smaller piece.
	Area float64
}

// String says what it is, such as "a sill of 25 mm".
func (c Cut) String() string {
	if c.Slope > 0 {
		return fmt.Sprintf("a slope of %.1f degrees", geom.Mul(c.Slope, 180/math.Pi))
	}
	return fmt.Sprintf("a sill of %.0f mm", geom.Mul(c.Step, 1000))
}

const (
	// A step of more than maxSill (m), or a slope whose tangent is more than maxRampTangent, is not meant for wheels.
	maxSill, maxRampTangent = 0.12, 0.6
	// maxCutLength (m) is how far it may be from one piece to the other.
	maxCutLength = 40
	// A piece of less than minCutArea (m²) is not missed.
	minCutArea = 4
	maxCuts    = 20
)

// findCuts walks straight on from the border of each large patch, until it comes to another or to something too high.
func (a *atlas) findCuts() (cuts []Cut, heights []float64) {
	type pair struct{ first, second int32 }
	type crossing struct {
		cut    Cut
		height float64
		effort float64
		count  int // Of those that are as easy, and of which At is the sum.
	}
	easiest := map[pair]*crossing{}
	var pairs []pair
	for _, p := range a.ground {
		if p.area < minCutArea {
			continue
		}
		id := a.patchOf[p.nodes[0].sample]
		for _, n := range p.ends {
			other, cut := a.cross(n.node, n.way)
			if other <= 0 || other == id {
				continue
			}
			q := a.patches[other-1]
			if q.area < minCutArea || cut.Slope == 0 && !slices.Contains(a.ground, q) {
				continue
			}
			cut.Area = min(p.area, q.area)
			key, effort := pair{min(id, other), max(id, other)}, cut.Step+cut.Slope
			if easiest[key] == nil {
				pairs = append(pairs, key)
			}
			if best := easiest[key]; best == nil || effort < best.effort-1e-3 {
				easiest[key] = &crossing{cut, a.z(n.sample), effort, 1}
			} else if effort < best.effort+1e-3 && cut.At.Sub(best.cut.At.Scale(1/float64(best.count))).Len() < 2 {
				best.cut.At, best.count = best.cut.At.Add(cut.At), best.count+1
			}
		}
	}
	slices.SortStableFunc(pairs, func(p, q pair) int { return cmp.Compare(easiest[q].cut.Area, easiest[p].cut.Area) })
	for _, key := range pairs[:min(len(pairs), maxCuts)] {
		c := easiest[key]
		c.cut.At = c.cut.At.Scale(1 / float64(c.count))
		cuts, heights = append(cuts, c.cut), append(heights, c.height)
	}
	return cuts, heights
}

// cross returns the number of the patch that lies beyond a node, or 0, and what the body cannot take on the way.
func (a *atlas) cross(from node, d direction) (patch int32, cut Cut) {
	x, y, z := int(from.cell)%a.width, int(from.cell)/a.width, a.z(from.sample)
	cut.At = a.centre(x+d.x, y+d.y)
	var step, tangent, steepRise float64
	for range a.cellsIn(maxCutLength) {
		if x, y = x+d.x, y+d.y; x < 0 || y < 0 || x == a.width || y == a.height {
			break
		}
		cell := y*a.width + x
		i := a.highest(cell, z-maxSill, z+maxSill)
		if i < 0 || a.headroom(cell, i) <= a.body.Height || a.wall(i) > maxSill {
			break
		}
		slope, rise := a.slope(i).Len(), math.Abs(a.z(i)-z)
		if slope > a.tangent && slope <= maxRampTangent {
			tangent, steepRise = max(tangent, slope), steepRise+rise
		} else {
			step = max(step, rise, a.wall(i))
		}
		if z = a.z(i); a.patchOf[i] <= 0 || a.patches[a.patchOf[i]-1].area < minCutArea {
			continue
		}
		switch {
		case steepRise > max(step, a.step):
			cut.Slope = geom.Atan2(tangent, 1)
		case step > a.step:
			cut.Step = step
		default:
			return 0, cut
		}
		return a.patchOf[i], cut
	}
	return 0, cut
}
