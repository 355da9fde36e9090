package raycast

import "paddock/simcore/internal/sim/geom"

// mergeTolerance is how far merging may move an outline, in metres. It is just
// above float32's rounding on a map 100 m across.
const mergeTolerance = 1e-5

// mergeCollinear joins segments that continue each other in a straight line. Every
// flat quad of a map is cut into two such pieces.
func mergeCollinear(segments []segment) []segment {
	m := merger{joints: jointsOf(segments)}
	var merged []segment
	for i := range int32(len(segments)) {
		if !m.used[i] {
			m.used[i], m.moved = true, 0
			b := m.extend(segments[i][0], 2*i+1)
			merged = append(merged, segment{m.extend(b, 2*i), b})
		}
	}
	return merged
}

type merger struct {
	joints
	moved float64 // a bound on how far the growing segment is from its pieces
}

// extend continues the line from anchor through end over collinear segments, and returns its last point.
func (m *merger) extend(anchor point, end int32) point {
	for {
		next, ok := m.follow(end, func(to point) bool {
			longer := geom.Segment{A: anchor.vec2(), B: to.vec2()}
			moved := m.moved + longer.Distance(m.at(end).vec2())
			if moved <= mergeTolerance {
				m.moved = moved
			}
			return moved <= mergeTolerance
		})
		if !ok {
			return m.at(end)
		}
		end = next
	}
}
