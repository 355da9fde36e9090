package raycast

import (
	"fmt"
	"math"

	"paddock/simcore/internal/sim/geom"
)

const (
	// maxColumns lets both ends of a run, which may go round twice, fit in 16 bits each.
	maxColumns = 32000
	maxRings   = 1024
	maxBeams   = 1 << 22
	// minStep, in radians, is about the finest angle that float32 directions can tell apart.
	minStep = 1e-7
	// stepRounding (rad) is the tolerance for a pattern whose limits were written with few digits.
	stepRounding = 5e-6
	// bandRings is how many rings are walked together: one bit each of a uint32.
	bandRings = 32
	// steepTan is the slope beyond which pierce, which measures horizontal distance, loses precision.
	steepTan = 1
)

// Pattern lays out a lidar's beams, in radians. Columns run counter-clockwise over at
// most a full turn, and rings run upwards. One ring at elevation 0 is a 2D lidar.
// A step is ignored if its count is 1.
type Pattern struct {
	Columns                     int
	AngleMin, AngleStep         float64
	Rings                       int
	ElevationMin, ElevationStep float64
}

// Beams is a pattern made ready for scanning. It is immutable, so scanners may share it.
type Beams struct {
	pattern    Pattern
	groups     []columnGroup
	rings      []ring
	ringGroups []ringGroup
	steepRings []uint32 // a mask for each band
}

// columnGroup holds the directions of eight neighbouring columns, with column 0 along +X.
type columnGroup struct{ cos, sin lanes }

// ring holds the rise and the length of a beam for each metre of horizontal distance.
type ring struct {
	tan, sec  float32
	tolerance float32 // edgeTolerance for a beam of that length
	toCosine  float32 // turns the product of such a beam and a stored normal into their cosine
}

// ringGroup repeats eight neighbouring rings side by side.
type ringGroup struct{ tan, tolerance lanes }

// NewBeams checks a pattern and prepares it.
func NewBeams(p Pattern) (*Beams, error) {
	if p.Columns == 1 {
		p.AngleStep = 1
	}
	if p.Rings == 1 {
		p.ElevationStep = 1
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	b := &Beams{pattern: p, groups: make([]columnGroup, blocksFor(p.Columns)), rings: make([]ring, p.Rings)}
	b.ringGroups, b.steepRings = make([]ringGroup, blocksFor(p.Rings)), make([]uint32, (p.Rings-1)/bandRings+1)
	for column := range p.Columns {
		sin, cos := geom.SinCos(geom.Mul(float64(column), p.AngleStep))
		group := &b.groups[column/width]
		group.cos[column%width], group.sin[column%width] = float32(cos), float32(sin)
	}
	for i := range b.rings {
		sin, cos := geom.SinCos(p.elevation(i))
		cos = max(cos, minStep) // keeps a vertical beam's tangent finite
		b.rings[i] = ring{tan: float32(sin / cos), sec: float32(1 / cos), tolerance: float32(edgeTolerance / cos), toCosine: float32(cos / normalUnit)}
		group := &b.ringGroups[i/width]
		group.tan[i%width], group.tolerance[i%width] = b.rings[i].tan, b.rings[i].tolerance
		if abs(b.rings[i].tan) > steepTan {
			b.steepRings[i/bandRings] |= 1 << (i % bandRings)
		}
	}
	return b, nil
}

func (p Pattern) elevation(ring int) float64 {
	return p.ElevationMin + geom.Mul(float64(ring), p.ElevationStep)
}

// check validates the pattern. Each condition is written so that NaN fails it.
func (p Pattern) check() error {
	within := func(x, low, high float64) bool { return low <= x && x <= high }
	const steepest = math.Pi/2 + stepRounding
	switch {
	case p.Columns < 1 || p.Columns > maxColumns:
		return fmt.Errorf("a lidar has 1 to %d beams in a ring, not %d", maxColumns, p.Columns)
	case p.Rings < 1 || p.Rings > maxRings:
		return fmt.Errorf("a lidar has 1 to %d rings, not %d", maxRings, p.Rings)
	case p.Columns*p.Rings > maxBeams:
		return fmt.Errorf("a lidar has at most %d beams, not %d rings of %d", maxBeams, p.Rings, p.Columns)
	case !within(p.AngleMin, -4*math.Pi, 4*math.Pi):
		return fmt.Errorf("a lidar's first beam must be within two turns of ahead, not at %g rad", p.AngleMin)
	case !within(p.AngleStep, minStep, 2*math.Pi+stepRounding):
		return fmt.Errorf("a lidar's beams must be from %g rad to a turn apart, not %g rad", minStep, p.AngleStep)
	case float64(p.Columns-1)*p.AngleStep > 2*math.Pi+stepRounding:
		return fmt.Errorf("%d beams %g rad apart cover more than a full turn", p.Columns, p.AngleStep)
	case !within(p.ElevationStep, minStep, 2*steepest):
		return fmt.Errorf("a lidar's rings must be from %g rad to half a turn apart, not %g rad", minStep, p.ElevationStep)
	case !within(p.ElevationMin, -steepest, steepest) || p.elevation(p.Rings-1) > steepest:
		return fmt.Errorf("a lidar's rings must lie between -pi/2 and pi/2, not from %g to %g rad", p.ElevationMin, p.elevation(p.Rings-1))
	}
	return nil
}
