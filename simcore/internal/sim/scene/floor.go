package scene

import (
	"maps"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

const (
	// A face is flat if it leans by less than about 6 degrees.
	flatCosine = 0.995
	// Flat faces within this many millimetres of each other are one level, as a scanned floor is uneven.
	levelSpread = 10
	// A level further above a slab's underside, in metres, is a ceiling.
	maxSlabThickness = 2.01
	// A building's slab rises at most this many metres from the ground around it.
	maxStep = 0.6
	// What is lower than this, in metres, does not show where the building is.
	minWallHeight = 0.5
	// Walls that enclose fewer square metres are furniture.
	minBuildingArea = 6
	// A block of more square metres is a floor, however small a part of the map it is.
	maxCrateArea = 50
)

// level is a cluster of horizontal faces at about one height.
type level struct {
	z, area float64
	upward  bool // Its largest face looks up.
}

// findFloor returns the top of the lowest large slab or, if there is none, the map's lowest point.
func findFloor(m *Map) float64 {
	levels := findLevels(m.Triangles)
	footprint := geom.Mul(m.Max.X-m.Min.X, m.Max.Y-m.Min.Y)
	largest := 0.0
	for _, l := range levels {
		largest = max(largest, l.area)
	}
	first := slices.IndexFunc(levels, func(l level) bool { return l.area >= max(largest/4, footprint/20) })
	if first < 0 {
		return m.Min.Z
	}
	base := levels[first]
	building, below, above := measureWalls(m.Triangles, base.z)
	if base.z-m.Min.Z > maxStep && below > above {
		return m.Min.Z // Most of the walls are below it, so it is a ceiling.
	}
	floor := base.z
	for _, l := range levels[first+1:] {
		rise := l.z - floor
		// Only the two outer faces of one solid may be more than a step apart.
		if rise > maxStep && (floor != base.z || base.upward || !l.upward) {
			continue
		}
		// The top of a crate or of a low maze also matches its underside, but is small or carries nothing.
		// So does the ceiling of a room that is one box, but it is high for its width.
		wide := l.area >= footprint/2 && (rise <= max(maxStep, math.Sqrt(l.area)/10) || m.Max.Z-l.z >= minWallHeight)
		corridor := l.area >= min(footprint/4, maxCrateArea) && rise <= maxStep && m.Max.Z-l.z >= minWallHeight
		topOfBase := l.area >= 0.8*base.area && l.z-base.z <= maxSlabThickness && (wide || corridor)
		// A building's own slab may lie on a far larger ground plane.
		underBuilding := rise <= maxStep && building >= minBuildingArea && l.area >= 0.6*building
		if topOfBase || underBuilding {
			floor = l.z
		}
	}
	return floor
}

// findLevels lists the levels from the lowest up.
func findLevels(triangles []geom.Triangle) []level {
	type bin struct {
		level
		millimetres int
		largestFace float64
	}
	bins := map[int]*bin{} // By height in millimetres.
	for i := range triangles {
		t := &triangles[i]
		area, flat := measure(t)
		if !flat {
			continue
		}
		z := (float64(t[0][2]) + float64(t[1][2]) + float64(t[2][2])) / 3
		key := int(math.Round(geom.Mul(z, 1000)))
		b := bins[key]
		if b == nil {
			b = &bin{millimetres: key}
			bins[key] = b
		}
		b.area += area
		if area > b.largestFace {
			b.largestFace, b.z, b.upward = area, z+0, normal(t).Z > 0 // The sum turns -0 into 0.
		}
	}
	sorted := slices.SortedFunc(maps.Values(bins), func(a, b *bin) int { return a.millimetres - b.millimetres })
	var levels []level
	for i, b := range sorted {
		var total, peak float64
		for _, near := range sorted[max(i-levelSpread, 0):min(i+levelSpread+1, len(sorted))] {
			if apart := near.millimetres - b.millimetres; max(apart, -apart) <= levelSpread {
				total, peak = total+near.area, max(peak, near.area)
			}
		}
		// Markings lie close to the floor, but are far smaller than it.
		if b.area >= 0.8*peak {
			levels = append(levels, level{b.z, total, b.upward})
		}
	}
	return levels
}

// measure returns a triangle's area, and whether it lies flat.
func measure(t *geom.Triangle) (area float64, flat bool) {
	n := normal(t)
	length := n.Len()
	return geom.Mul(length, 0.5), math.Abs(n.Z) > flatCosine*length
}

// normal points out of a triangle's front, and is twice as long as its area.
func normal(t *geom.Triangle) geom.Vec3 {
	return t[1].Vec3().Sub(t[0].Vec3()).Cross(t[2].Vec3().Sub(t[0].Vec3()))
}

// measureWalls returns the ground area of the box around the walls that rise from height z,
// and how much wall lies below and above that height, all in square metres.
func measureWalls(triangles []geom.Triangle, z float64) (building, below, above float64) {
	least, most := geom.Vec2{X: math.Inf(1), Y: math.Inf(1)}, geom.Vec2{X: math.Inf(-1), Y: math.Inf(-1)}
	for i := range triangles {
		t := &triangles[i]
		area, flat := measure(t)
		if flat {
			continue
		}
		low, high := float64(min(t[0][2], t[1][2], t[2][2])), float64(max(t[0][2], t[1][2], t[2][2]))
		if z-low > high-z {
			below += area
		} else {
			above += area
		}
		if high < z+maxStep+minWallHeight {
			continue
		}
		for _, v := range t {
			p := v.Vec3()
			least, most = geom.Vec2{X: min(least.X, p.X), Y: min(least.Y, p.Y)}, geom.Vec2{X: max(most.X, p.X), Y: max(most.Y, p.Y)}
		}
	}
	return geom.Mul(max(0, most.X-least.X), max(0, most.Y-least.Y)), below, above
}
