package raycast

import "math"

// maxNeighbours bounds the search at a point where very many segments meet.
const maxNeighbours = 8

// joints knows which segments share an end. It numbers the ends of segment i as 2i and 2i+1.
type joints struct {
	segments []segment
	ring     []int32 // for each end, the next in a circular list of the ends at the same point
	used     []bool  // by segment
}

func jointsOf(segments []segment) joints {
	j := joints{segments: segments, ring: make([]int32, 2*len(segments)), used: make([]bool, len(segments))}
	firstAt := make(map[uint64]int32, len(segments))
	for end := range int32(len(j.ring)) {
		p := j.at(end)
		key := uint64(math.Float32bits(p[0]))<<32 | uint64(math.Float32bits(p[1]))
		if first, ok := firstAt[key]; ok {
			j.ring[end], j.ring[first] = j.ring[first], end
		} else {
			firstAt[key], j.ring[end] = end, end
		}
	}
	return j
}

func (j *joints) at(end int32) point { return j.segments[end/2][end%2] }

// follow finds the first unused segment that joins an end and whose far end is accepted.
// It marks that segment as used, and returns its far end.
func (j *joints) follow(end int32, accept func(to point) bool) (far int32, ok bool) {
	for other, tried := j.ring[end], 0; other != end && tried < maxNeighbours; other, tried = j.ring[other], tried+1 {
		if !j.used[other/2] && accept(j.at(other^1)) {
			j.used[other/2] = true
			return other ^ 1, true
		}
	}
	return 0, false
}
