package raycast

import (
	"math"
	"slices"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

// echo is what a beam has met. Its triangle is an index in the mesh's list, Miss, or onBody.
type echo struct {
	distance  float32
	triangle  int32
	intensity uint8
}

const onBody = -2

// echoes scans a sector with each kernel, and requires the same from all.
func (s setup) echoes(t *testing.T, first, count int, mesh *Mesh, reflectance []uint8, addBodies func(*Scanner)) (all []echo) {
	t.Helper()
	beams, err := NewBeams(s.Pattern)
	if err != nil {
		t.Fatal(err)
	}
	for _, kernel := range Kernels() {
		scanner, intensities := &Scanner{Kernel: kernel, Identify: true}, make([]byte, count*s.Rings)
		scanner.BeginSector(beams, first, count, s.Origin, s.MaxRange)
		scanner.Mesh(mesh)
		addBodies(scanner)
		scanner.Intensities(intensities, count, mesh.Surfaces(reflectance))
		own := make([]echo, len(intensities))
		for beam, distance := range scanner.Ranges() {
			ring, column := beam/count, beam%count
			scanner.setBand(ring / bandRings * bandRings)
			own[beam] = echo{distance, Miss, intensities[beam]}
			switch hit := scanner.walk.hits[column/width*len(scanner.walk.rings)+ring%bandRings][column%width]; {
			case distance == inf || distance == 0:
			case hit&bodyHit != 0:
				own[beam].triangle = onBody
			default:
				own[beam].triangle = mesh.order[hit]
			}
			if all != nil && own[beam] != all[beam] {
				t.Fatalf("%+v, beam %d: %s gives %+v, %s gives %+v", s, beam, kernel.name, own[beam], fastest.name, all[beam])
			}
		}
		all = own
	}
	return all
}

func (d generator) reflectances(count int) []uint8 {
	all := make([]uint8, count)
	for i := range all {
		all[i] = oneOf(d, Retroreflective, MostDiffuse, uint8(10+d.IntN(90)))
	}
	return all
}

func noBodies(*Scanner) {}

func TestSectorsMatchBruteForceAndMeasureWhatTheyMeet(t *testing.T) {
	forSeeds(t, 40, func(d generator) (hits int) {
		middle := d.place()
		tris, s := d.clutter(middle), d.anyLidar(middle.Add(d.offset(3)))
		first, shapes, reflectance := d.IntN(s.Columns), facesOf(tris), d.reflectances(len(tris))
		count := 1 + d.IntN(s.Columns-first)
		echoes := s.echoes(t, first, count, NewMesh(tris), reflectance, noBodies)
		s.Columns, s.AngleMin = count, s.AngleMin+float64(first)*s.AngleStep
		ranges := make([]float32, len(echoes))
		for beam, e := range echoes {
			if ranges[beam] = e.distance; (e.triangle == Miss) != (e.intensity == 0) {
				t.Fatalf("%+v, beam %d: %+v", s, beam, e)
			}
			if e.triangle == Miss || beam%(len(echoes)/150+1) != 0 {
				continue
			}
			met, direction := shapes[e.triangle].(face), s.direction(beam)
			law := func(cosine float64) float64 { return float64(reflectance[e.triangle]) * cosine }
			if reflectance[e.triangle] == Retroreflective {
				law = func(cosine float64) float64 { return 100.5 + 154*math.Sqrt(max(cosine, 0)) }
			}
			cosine, got := math.Abs(met.normal().Dot(direction)), float64(e.intensity)
			if met.distance(s.At.Add(direction.Scale(float64(e.distance)))) > margin || got < law(cosine-0.007)-0.5 || got > max(law(cosine+0.007)+0.5, 1) {
				t.Fatalf("%+v, beam %d: %+v does not fit a reflectance of %d at a cosine of %v", s, beam, e, reflectance[e.triangle], cosine)
			}
		}
		return s.judge(t, ranges, shapes)
	})
}

func countMet(echoes []echo) int {
	return len(slices.DeleteFunc(echoes, func(e echo) bool { return e.triangle == Miss }))
}

func TestOfCoincidentTrianglesEveryKernelNamesTheSame(t *testing.T) {
	forSeeds(t, 20, func(d generator) int {
		at := d.place().Add(d.offset(1))
		s, tris := d.anyLidar(at), d.clutter(at)
		return countMet(s.echoes(t, 0, s.Columns, NewMesh(slices.Concat(tris, tris, tris)), d.reflectances(3*len(tris)), noBodies))
	})
}

func TestBodiesIntensitiesFollowTheirSurfaces(t *testing.T) {
	forSeeds(t, 30, func(d generator) int {
		at := d.place().Add(d.offset(1))
		s, bodies := d.anyLidar(at), d.crowd(at)[:1]
		p, shapes := d.star(at)
		shapes = append(shapes, drumsRound(at, bodies)...)
		echoes := s.echoes(t, 0, s.Columns, NewMesh(nil), nil, func(sc *Scanner) {
			sc.Cylinders(bodies)
			sc.Prism(p.corners, p.bottom, p.top)
		})
		for beam := 0; beam < len(echoes); beam += len(echoes)/300 + 1 {
			e, direction := echoes[beam], s.direction(beam)
			end := at.Add(direction.Scale(float64(e.distance)))
			fits := func(x shape) bool {
				var normals []geom.Vec3
				if c, isDrum := x.(drum); isDrum {
					normals = append(normals, upright, unit(geom.Vec3{X: end.X - float64(c.X), Y: end.Y - float64(c.Y)}))
				} else {
					normals = append(normals, x.(face).normal())
				}
				return x.distance(end) < margin && slices.ContainsFunc(normals, func(n geom.Vec3) bool {
					return math.Abs(max(ofBody*math.Abs(n.Dot(direction)), 1)-float64(e.intensity)) < 0.6
				})
			}
			if e.triangle != Miss && !slices.ContainsFunc(shapes, fits) {
				t.Fatalf("%+v, beam %d: %+v fits no surface", s, beam, e)
			}
		}
		return countMet(echoes)
	})
}

func TestABodysIntensityFallsWithTheAngle(t *testing.T) {
	s := setup{Pattern: Pattern{Columns: 2, AngleStep: math.Pi / 2, Rings: 1}, MaxRange: 10}
	got := s.echoes(t, 0, 2, NewMesh(nil), nil, func(sc *Scanner) {
		sc.Cylinders([]Cylinder{{X: 3, Y: 0.6, Radius: 1, Bottom: -1, Top: 1}})
		sc.Prism([]geom.Vec2{{X: -1, Y: 2}, {X: 1, Y: 4}, {X: -1, Y: 4}}, -1, 1)
	})
	if want := []echo{{2.2, onBody, 40}, {3, onBody, 35}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
