package raycast

import (
	"math"
	"math/bits"

	"paddock/simcore/internal/sim/geom"
)

// solid is the body that a scan of three dimensions is meeting, relative to the origin. Recordings depend on its being float64.
type solid struct {
	axes        [3]geom.Vec3 // the lidar's, in the world's frame
	bottom, top float64
	// A cylinder's clearance is the square of its centre's distance, less that of its radius.
	// Lid is the height of the end that faces the origin, or NaN if neither does.
	centre         geom.Vec2
	clearance, lid float64
	// A prism's corners have the last one first, too.
	corners []geom.Vec2
	// The beams that may meet it, and how near it comes.
	firstGroup, lastGroup int
	rings                 uint32
	distance              float32
}

const miss = math.MaxFloat64

var upright = geom.Vec3{Z: 1}

func drawCylinderPortable(w *walk) { w.drawSolid((*solid).meetCylinder) }
func drawPrismPortable(w *walk)    { w.drawSolid((*solid).meetPrism) }

// drawSolid gives meet each beam's direction in the world. That returns how many of those lie before
// the body, which is miss or negative if the beam meets none, and the normal there, of any length.
func (w *walk) drawSolid(meet func(b *solid, direction geom.Vec3) (t float64, normal geom.Vec3)) {
	b := &w.solid
	for lap := b.firstGroup; lap <= b.lastGroup; lap++ {
		group := w.unwrap(int32(lap*width)) / width
		for lane := range width {
			outwards := b.axes[0].Scale(float64(w.groups[group].cos[lane])).Add(b.axes[1].Scale(float64(w.groups[group].sin[lane])))
			for rings := b.rings; rings != 0; rings &= rings - 1 {
				r := bits.TrailingZeros32(rings)
				at := group*len(w.rings) + r
				if w.depth[at][lane] <= b.distance {
					continue
				}
				direction := outwards.Add(b.axes[2].Scale(float64(w.rings[r].tan)))
				t, normal := meet(b, direction)
				if lowers(&w.depth[at][lane], float32(min(t, 2*maxCoordinate)*float64(w.rings[r].sec))) && w.hits != nil {
					cosine := direction.Dot(normal) / math.Sqrt(geom.Mul(direction.Dot(direction), normal.Dot(normal)))
					w.hits[at][lane] = bodyHit | math.Float32bits(float32(cosine))
				}
			}
		}
	}
}

func (b *solid) meetCylinder(d geom.Vec3) (float64, geom.Vec3) {
	level, along := d.XY().Dot(d.XY()), d.XY().Dot(b.centre)
	discriminant := geom.Mul(along, along) - geom.Mul(level, b.clearance)
	if discriminant < 0 {
		return miss, upright
	}
	root := math.Sqrt(discriminant)
	enter, leave := (along-root)/level, (along+root)/level
	if z := geom.Mul(enter, d.Z); enter >= 0 && b.bottom <= z && z <= b.top {
		return enter, geom.Vec3{X: geom.Mul(enter, d.X) - b.centre.X, Y: geom.Mul(enter, d.Y) - b.centre.Y}
	}
	if t := b.lid / d.Z; enter <= t && t <= leave {
		return t, upright
	}
	return miss, upright
}

// meetPrism follows the beam's line across the polygon. Each crossing is a hit if it
// is at the prism's height, and an end is hit if an odd number of crossings lie before it.
func (b *solid) meetPrism(d geom.Vec3) (float64, geom.Vec3) {
	nearest, normal, level := miss, upright, d.XY().Dot(d.XY())
	ends, inside := [2]float64{b.bottom / d.Z, b.top / d.Z}, [2]bool{}
	for i, to := range b.corners[1:] {
		from := b.corners[i]
		if sideA, sideB := d.XY().Cross(from), d.XY().Cross(to); (sideA < 0) != (sideB < 0) {
			t := d.XY().Dot(from.Add(to.Sub(from).Scale(sideA/(sideA-sideB)))) / level
			if z := geom.Mul(t, d.Z); t >= 0 && b.bottom <= z && z <= b.top && t < nearest {
				nearest, normal = t, geom.Vec3{X: to.Y - from.Y, Y: from.X - to.X}
			}
			inside = [2]bool{inside[0] != (t < ends[0]), inside[1] != (t < ends[1])}
		}
	}
	for i, t := range ends {
		if inside[i] && t >= 0 && t < nearest {
			nearest, normal = t, upright
		}
	}
	return nearest, normal
}
