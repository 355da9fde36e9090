package geom

import (
	"cmp"
	"slices"
)

// Hull returns the corners of the smallest convex polygon round the points, counter-clockwise. It reorders them.
func Hull(points []Vec2) (hull []Vec2) {
	slices.SortFunc(points, func(a, b Vec2) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	for range 2 { // Andrew's monotone chain: the lower half, then the upper
		start := len(hull)
		for _, p := range points {
			for len(hull) >= start+2 && (Segment{hull[len(hull)-2], hull[len(hull)-1]}).side(p) <= 0 {
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:max(len(hull)-1, 0)]
		slices.Reverse(points)
	}
	return hull
}
