package world

import (
	"slices"
)

// tour puts robots in an order in which each is near the last. Their scans then read
// much the same part of the map, which is too large for the cache.
type tour struct {
	stops  []uint64 // a place on the tour, and below it a robot's index
	robots []*Robot
}

// through returns the robots in that order. The result is valid until the next call.
func (t *tour) through(robots []*Robot) []*Robot {
	// It goes up and down strips of this width (m).
	const strip = 12
	t.stops, t.robots = t.stops[:0], t.robots[:0]
	for i, r := range robots {
		column, along := uint16(int64(r.collider.at.X/strip+1<<15)), uint16(int64(r.collider.at.Y+1<<15))
		t.stops = append(t.stops, uint64(column)<<48|uint64(along^-(column&1))<<32|uint64(i))
	}
	slices.Sort(t.stops)
	for _, stop := range t.stops {
		t.robots = append(t.robots, robots[uint32(stop)])
	}
	return t.robots
}
