package floorplan

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

func (p *Plan) flat() bool { return p.sheet == nil || p.sheet.heights == nil }

// Height returns the ground's height at a point.
func (p *Plan) Height(at geom.Vec2) float64 {
	if p.flat() {
		return p.floor
	}
	s := p.sheet
	return s.heightAt(at, float64(s.heights[s.nearest(at)]), s.step+geom.Mul(2, s.climb))
}

// Stance returns how a body stands whose wheels are reach.X before and behind its centre, and reach.Y to each side.
// On level ground its tilt is exactly zero. The incline is nil unless it is tilted, and stands wholly on one of the few large, even slopes.
func (p *Plan) Stance(pose geom.Pose, reach geom.Vec2) (geom.Stance, *geom.Incline) {
	if p.flat() {
		return geom.Stance{Z: p.floor}, nil
	}
	s, at := p.sheet, pose.Position()
	if tile := s.tiles.cell(at); tile >= 0 && !math.IsNaN(float64(s.calm[tile])) && max(reach.X, reach.Y)+s.side < s.tiles.side {
		return geom.Stance{Z: float64(s.calm[tile])}, nil
	}
	centre := float64(s.heights[s.nearest(at)])
	limit := s.step + geom.Mul(s.climb, 2+geom.Mul(max(reach.X, reach.Y), s.perSide))
	sin, cos := geom.SinCos(pose.Theta)
	var wheels [4]geom.Vec3
	for i, offset := range [...]geom.Vec2{{X: reach.X}, {X: -reach.X}, {Y: reach.Y}, {Y: -reach.Y}} {
		wheel := at.Add(offset.Rotate(sin, cos))
		wheels[i] = geom.Vec3{X: wheel.X, Y: wheel.Y, Z: s.heightAt(wheel, centre, limit)}
	}
	var incline *geom.Incline
	if wheels[0].Z != wheels[1].Z || wheels[2].Z != wheels[3].Z {
		incline = s.inclineUnder(&wheels)
	}
	front, back, left, right := wheels[0].Z, wheels[1].Z, wheels[2].Z, wheels[3].Z
	stance := geom.Stance{Z: geom.Mul((front+back)+(left+right), 0.25)}
	if front != back || left != right {
		// A little noise in float32 heights must not cost a scan its slice.
		const level = 1e-5 // rad
		length := geom.Vec2{X: back - front, Y: geom.Mul(2, reach.X)}
		pitch, roll := geom.Atan2(length.X, length.Y), geom.Atan2(geom.Mul(left-right, length.Y/length.Len()), geom.Mul(2, reach.Y))
		if max(pitch, -pitch, roll, -roll) > level {
			stance.Roll, stance.Pitch = roll+0, pitch+0
		}
	}
	return stance, incline
}

// CalmRadius returns how far such a body may go from a point and still stand level, at the same height and on this plan. It is often 0.
func (p *Plan) CalmRadius(at, reach geom.Vec2) float64 {
	s := p.sheet
	if s == nil || s.heights == nil && s.owners == nil {
		return math.Inf(1)
	}
	if tile := s.tiles.cell(at); tile < 0 || math.IsNaN(float64(s.calm[tile])) {
		return 0
	}
	// The tiles round a calm one are as level, so the body may be anywhere in those that its wheels do not leave.
	return max(s.tiles.side-max(reach.X, reach.Y)-geom.Mul(2, s.side), 0)
}

// IsPlateau reports whether z is the height of one of the few large, level parts of the ground.
func (p *Plan) IsPlateau(z float64) bool {
	return z == p.floor || p.sheet != nil && slices.Contains(p.sheet.plateaus, z)
}

// Successor returns the plan that a body should go on with from a point, which is p unless a ramp leads out of it there.
func (p *Plan) Successor(at geom.Vec2) *Plan {
	if p.sheet != nil && p.sheet.owners != nil {
		if owner := p.sheet.owners[p.sheet.nearest(at)]; owner != 0 {
			return p.siblings[owner-1]
		}
	}
	return p
}

// Nearest is Successor, but where a ramp passes over other ground it takes whichever is nearer to a height.
func (p *Plan) Nearest(at geom.Vec2, z float64) *Plan {
	best := p.Successor(at)
	for i := 0; i < len(p.siblings) && p.HasRamps(); i++ {
		other := p.siblings[i]
		if cell := other.sheet.cell(at); cell >= 0 && other.sheet.kinds[cell] == floorCell && !best.Shares(other, at) && math.Abs(other.Height(at)-z) < math.Abs(best.Height(at)-z) {
			best = other.Successor(at)
		}
	}
	return best
}

// Shares reports whether two plans have the same ground at a point, and not one above the other.
func (p *Plan) Shares(other *Plan, at geom.Vec2) bool {
	return p == other || math.Abs(p.Height(at)-other.Height(at)) < geom.Mul(p.height, 0.5)
}

// LevelAt returns the number of the level that a body on this plan is on at that height.
func (p *Plan) LevelAt(z float64) int { return p.lowestLevel + nearestIndex(p.levels, z) }

// Area returns that of the ground, in square metres, with what lies under low things left out.
func (p *Plan) Area() (area float64, ends bool) {
	if p.sheet == nil || p.endless {
		return 0, false
	}
	return p.sheet.area, true
}

// Unsampled reports whether the ground goes on so far that its end is no edge of the plan. [Plan.Supports] then finds it.
func (p *Plan) Unsampled() bool { return p.endless && p.ground != nil }

// Supports reports whether there is ground at a point that no edge keeps a body from.
func (p *Plan) Supports(at geom.Vec2) bool {
	return p.sheet.cell(at) >= 0 || p.flagsAt(at)&hasFloor != 0
}

// OffKnownFloor reports whether a point is on a grid's unknown cells, other than a speck of them.
func (p *Plan) OffKnownFloor(at geom.Vec2) bool {
	if p.source.Grid == nil || p.sheet == nil {
		return false
	}
	cell := p.sheet.cell(at)
	return cell < 0 || p.sheet.kinds[cell] == voidCell
}

// HasRamps reports whether the ground leads on to that of another plan.
func (p *Plan) HasRamps() bool { return p.sheet != nil && p.sheet.owners != nil }
