package sdf

import (
	"cmp"
	"hash/fnv"
	"math"
	"math/rand/v2"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/sim/geom"
)

// distribution returns how many copies a population has, and where each in turn stands in its frame. Gazebo
// draws other random places each time. Ours follow from the population's name, so that a world is always the same.
func (r *reader) distribution(e *xmlfile.Element) (count float64, position func(i int) geom.Vec3) {
	spec := e.Child("distribution")
	kind := cmp.Or(spec.Value("type"), "random")
	if kind == "grid" {
		rows, columns := max(0, math.Floor(r.Float(spec.Child("rows"), 1))), max(0, math.Floor(r.Float(spec.Child("cols"), 1)))
		step := vector(r.Floats(spec.Child("step"), 0.5, 0.5, 0))
		return rows * columns, func(i int) geom.Vec3 {
			return geom.Vec3{X: geom.Mul(step.X, float64(i%int(columns))-geom.Mul(columns-1, 0.5)), Y: geom.Mul(step.Y, float64(i/int(columns))-geom.Mul(rows-1, 0.5))}
		}
	}
	count = math.Floor(r.Float(e.Child("model_count"), 1))
	name := fnv.New64a()
	name.Write([]byte(e.Attr("name")))
	random := rand.New(rand.NewPCG(name.Sum64(), 0))
	// Each share is from 0 to 1, along an axis of the region.
	share, known := map[string]func(i float64) geom.Vec3{
		"random": func(float64) geom.Vec3 {
			return geom.Vec3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}
		},
		"uniform": func(i float64) geom.Vec3 { // a Fibonacci lattice
			return geom.Vec3{X: (i + 0.5) / count, Y: math.Mod(geom.Mul(i, math.Phi)+0.5, 1), Z: 0.5}
		},
		"linear-x": func(i float64) geom.Vec3 { return geom.Vec3{X: i / count, Y: 0.5, Z: 0.5} },
		"linear-y": func(i float64) geom.Vec3 { return geom.Vec3{X: 0.5, Y: i / count, Z: 0.5} },
		"linear-z": func(i float64) geom.Vec3 { return geom.Vec3{X: 0.5, Y: 0.5, Z: i / count} },
	}[kind]
	box, cylinder := e.Child("box"), e.Child("cylinder")
	switch {
	case !known:
		r.Fail(spec.Errorf("the distribution %.40q is not random, uniform, grid, linear-x, linear-y or linear-z", kind))
	case box != nil: // which is centred on the pose
		size := spatial.Scaling(vector(r.Floats(box.Child("size"), 1, 1, 1)))
		return count, func(i int) geom.Vec3 { return size.Point(share(float64(i)).Sub(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})) }
	case cylinder != nil: // which stands on the pose
		radius, length := r.Float(cylinder.Child("radius"), 1), r.Float(cylinder.Child("length"), 1)
		return count, func(i int) geom.Vec3 {
			s := share(float64(i))
			at := geom.Vec2{X: radius * math.Sqrt(s.X)}.Rotate(geom.SinCos(2 * math.Pi * s.Y))
			return geom.Vec3{X: at.X, Y: at.Y, Z: length * s.Z}
		}
	default:
		r.Fail(e.Errorf("a <population> needs a <box> or a <cylinder> to fill"))
	}
	return 0, nil
}
