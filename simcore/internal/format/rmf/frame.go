package rmf

import (
	"math"
	"slices"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// maxFiducials limits a level's, every pair of which is compared.
const maxFiducials = 200

// frame takes a level's coordinates to metres.
type frame struct {
	// flip is -1 for an image, whose rows run downwards, and otherwise 1.
	flip, scale, turn float64
	shift             geom.Vec2
}

func (f frame) apply(p geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: p.X, Y: geom.Mul(p.Y, f.flip)}.Rotate(geom.SinCos(f.turn)).Scale(f.scale).Add(f.shift)
}

// locateLevels finds each level's frame, and its vertices in metres.
func (b *Building) locateLevels(system string, at yamlfile.Value, reference *level) (err error) {
	switch system {
	case "cartesian_meters":
		reference.frame = frame{flip: 1, scale: 1}
	case "reference_image":
		if reference.frame, err = reference.measure(); err != nil {
			return err
		}
	default:
		return at.Errorf("%.40q is not supported; use reference_image or cartesian_meters", system)
	}
	for _, l := range b.levels {
		if l.frame = reference.frame; l != reference && system == "reference_image" {
			if l.frame, err = l.align(reference); err != nil {
				return err
			}
		}
		for i, v := range l.Vertices {
			p := l.frame.apply(v.position)
			if !(max(math.Abs(p.X), math.Abs(p.Y)) <= world.MaxCoordinate) {
				return l.at.Key("vertices").Index(i).Errorf("it comes to (%g, %g), past the limit of %d m from the origin; check the measurements", p.X, p.Y, world.MaxCoordinate)
			}
			l.points = append(l.points, p)
		}
	}
	return nil
}

// measure takes the mean of the scales that the measurements give.
func (l *level) measure() (frame, error) {
	if len(l.Measurements) == 0 {
		return frame{}, l.at.Errorf("the reference level has no measurement, so the size of a pixel is unknown; add one in the traffic editor")
	}
	sum := 0.0
	for _, m := range l.Measurements {
		pixels := l.Vertices[m.end].position.Sub(l.Vertices[m.start].position).Len()
		if !(pixels > 0 && m.keys.Distance.value > 0) {
			return frame{}, m.at.Errorf("a measurement needs two different points, and a distance above zero")
		}
		sum += m.keys.Distance.value / pixels
	}
	return frame{flip: -1, scale: sum / float64(len(l.Measurements))}, nil
}

// align lays a level over the reference by the fiducials that they share: the lines between
// them give the mean turn and scale, and their centre gives the shift.
func (l *level) align(reference *level) (frame, error) {
	if max(len(l.Fiducials), len(reference.Fiducials)) > maxFiducials {
		return frame{}, l.at.Errorf("it or the reference level has more than the limit of %d fiducials", maxFiducials)
	}
	var own, theirs []geom.Vec2
	for _, mark := range reference.Fiducials {
		if i := slices.IndexFunc(l.Fiducials, func(f fiducial) bool { return f.name == mark.name }); i >= 0 {
			own, theirs = append(own, l.Fiducials[i].position), append(theirs, reference.frame.apply(mark.position))
		}
	}
	if len(own) < 2 {
		return frame{}, l.at.Errorf("it shares %d fiducials with the reference level %.40q, so where it lies is unknown; add two or more of the same names to both", len(own), reference.name)
	}
	f := frame{flip: -1, scale: 1}
	var turns geom.Vec2
	pixelsPerMetre, pairs := 0.0, 0.0
	for i := range own {
		for k := range i {
			from, to := f.apply(own[i].Sub(own[k])), theirs[i].Sub(theirs[k])
			if from.Len() == 0 || to.Len() == 0 {
				return f, l.at.Key("fiducials").Errorf("two fiducials have one name or one place, here or on the reference level; give each its own")
			}
			turns = turns.Add(geom.Vec2{X: from.Dot(to), Y: from.Cross(to)}.Scale(1 / geom.Mul(from.Len(), to.Len())))
			pixelsPerMetre, pairs = pixelsPerMetre+from.Len()/to.Len(), pairs+1
		}
	}
	f.scale, f.turn = pairs/pixelsPerMetre, geom.Atan2(turns.Y, turns.X)
	var shifts geom.Vec2
	for i := range own {
		shifts = shifts.Add(theirs[i].Sub(f.apply(own[i])))
	}
	f.shift = shifts.Scale(1 / float64(len(own)))
	return f, nil
}
