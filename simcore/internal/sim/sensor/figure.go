package sensor

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Figure is a robot or a thing as a camera sees it: an upright solid of one colour.
type Figure struct {
	Label  int32
	Colour scene.Colour
	// At is relative to the map's offset. Radius is that of a cylinder, or else bounds the corners.
	At                  geom.Vec2
	Radius, Bottom, Top float64

	from, to int // its corners
}

// Figures collects those of a shot.
type Figures struct {
	list    []Figure
	corners []geom.Vec2
}

// Add takes a cylinder, or with corners a prism. They are in the world's frame, from which offset is taken.
func (f *Figures) Add(figure Figure, corners []geom.Vec2, offset geom.Vec2) {
	figure.At, figure.from, figure.to = figure.At.Sub(offset), len(f.corners), len(f.corners)+len(corners)
	for _, corner := range corners {
		f.corners = append(f.corners, corner.Sub(offset))
	}
	f.list = append(f.list, figure)
}

// AddPlane takes the endless plane that carries robots in some maps, out to a range from a point.
func (f *Figures) AddPlane(m *scene.Map, at geom.Vec2, maxRange float64) {
	// It lies just under the map's own floor, if there is one, so that this shows. Farther out, float32 would be too coarse for that.
	const under, farthest = 0.0001, 1000 // m
	half := min(maxRange, farthest)
	plane := Figure{Label: UnnamedLabel, Colour: scene.Plain, At: at, Radius: 2 * half, Bottom: m.Floor - under, Top: m.Floor - under}
	f.Add(plane, []geom.Vec2{{X: at.X - half, Y: at.Y - half}, {X: at.X + half, Y: at.Y - half}, {X: at.X + half, Y: at.Y + half}, {X: at.X - half, Y: at.Y + half}}, m.Offset)
}

// circle holds the corners of the finest cylinder, whose sides lie within a thousandth of its radius.
var circle = func() (corners [64]geom.Vec2) {
	for i := range corners {
		corners[i].Y, corners[i].X = geom.SinCos(geom.Mul(float64(i), 2*math.Pi/64))
	}
	return corners
}()

// floorGap (m) lifts a figure that is seen from below, or its underside would show through a floor that has no thickness.
const floorGap = 0.002

// meshFigures makes the triangles of those that may be in view.
func (r *Renderer) meshFigures(shot *Shot) {
	r.triangles, r.owners = r.triangles[:0], r.owners[:0]
	lens, frame := shot.Camera.lens, shot.origin.Frame()
	left, up := lens.Ray(0, 0)
	beyond := func(side, depth, slope, radius float64) bool {
		return math.Abs(side)-geom.Mul(depth, slope) > geom.Mul(radius, geom.Vec2{X: 1, Y: slope}.Len())
	}
	for i, f := range shot.figures.list {
		half := geom.Mul(f.Top-f.Bottom, 0.5)
		middle, bound := geom.Vec3{X: f.At.X, Y: f.At.Y, Z: f.Bottom + half}.Sub(shot.origin.At), geom.Vec2{X: f.Radius, Y: half}.Len()
		depth := middle.Dot(frame.X)
		if depth < -bound || depth-bound > shot.Camera.RangeMax ||
			beyond(middle.Dot(frame.Y), depth, float64(left), bound) || beyond(middle.Dot(frame.Z), depth, float64(up), bound) {
			continue
		}
		r.ring = append(r.ring[:0], shot.figures.corners[f.from:f.to]...)
		if f.from == f.to {
			// A far one gets a quarter or a half of the sides, while those keep within a tenth of a pixel.
			stride, pixels := 4, geom.Mul(f.Radius, lens.FocalX)/max(depth-bound, 0.01)
			for stride > 1 && geom.Mul(pixels, geom.Mul(float64(stride*stride), 0.0012)) > 0.1 {
				stride /= 2
			}
			for k := 0; k < len(circle); k += stride {
				r.ring = append(r.ring, f.At.Add(circle[k].Scale(f.Radius)))
			}
		}
		if shot.origin.At.Z < f.Bottom {
			f.Bottom = min(f.Bottom+floorGap, f.Top)
		}
		r.addPrism(f.Bottom, f.Top, shot.origin.At.Z, f.from == f.to)
		for len(r.owners) < len(r.triangles) {
			r.owners = append(r.owners, int32(i))
		}
	}
}

// addPrism adds the sides round the ring, and the end that can be seen from that height, if any. It uses up the ring.
func (r *Renderer) addPrism(bottom, top, eye float64, convex bool) {
	at := func(p geom.Vec2, z float64) geom.Vertex { return geom.Vertex{float32(p.X), float32(p.Y), float32(z)} }
	area := 0.0
	for i := range r.ring {
		side := geom.Edge(r.ring, i)
		area += side.A.Sub(r.ring[0]).Cross(side.B.Sub(r.ring[0]))
		r.triangles = append(r.triangles,
			geom.Triangle{at(side.A, bottom), at(side.B, bottom), at(side.B, top)}, geom.Triangle{at(side.A, bottom), at(side.B, top), at(side.A, top)})
	}
	end := min(max(eye, bottom), top)
	if end == eye {
		return
	}
	// Ears are clipped from the ring's end, which for a convex one gives a fan.
	turn := func(a, b, c geom.Vec2) float64 { return geom.Mul(b.Sub(a).Cross(c.Sub(a)), area) }
	for tip := len(r.ring) - 1; tip >= 0 && len(r.ring) >= 3; tip-- {
		a, b, c := r.ring[(tip+len(r.ring)-1)%len(r.ring)], r.ring[tip], r.ring[(tip+1)%len(r.ring)]
		inside := func(p geom.Vec2) bool {
			return p != a && p != b && p != c && min(turn(a, b, p), turn(b, c, p), turn(c, a, p)) >= 0
		}
		if convex || turn(a, b, c) >= 0 && !slices.ContainsFunc(r.ring, inside) {
			r.triangles = append(r.triangles, geom.Triangle{at(a, end), at(b, end), at(c, end)})
			r.ring = slices.Delete(r.ring, tip, tip+1)
			tip = len(r.ring)
		}
	}
}
