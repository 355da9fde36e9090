package planner

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// Move is an arc, a straight line or a turn on the spot.
type Move struct {
	// Length (m) is negative in reverse.
	Length float64 `json:"length"`
	Turn   float64 `json:"turn"`
	// Heading is the one that it ends with.
	Heading float64 `json:"heading"`
}

// From returns where a share of the move leads from a pose.
func (m Move) From(pose geom.Pose, share float64) geom.Pose {
	return geom.Advance(pose, geom.Twist{Linear: m.Length, Angular: m.Turn}.Scale(share))
}

// Manoeuvre asks for a few moves to a pose nearby, for a body that cannot simply turn towards it.
type Manoeuvre struct {
	From, To geom.Pose
	// AnyHeading leaves out that of To. With Roughly it is enough to come near and to point about that way.
	AnyHeading, Roughly bool
	// Suits, if set, takes the place of To: the nearest pose that suits will do.
	Suits func(geom.Pose) bool
	// Curvature (1/m) is the tightest. Spins says that it also turns on the spot.
	Curvature       float64
	Spins, Reverses bool
	// Radius (m) bounds the body, and Fits reports whether it has room at a pose.
	Radius float64
	Fits   func(geom.Pose) bool
	// Starts, if set, reports whether the body can begin with a move. Fits is tried too seldom to know that of one that all but touches.
	Starts func(Move) bool
	// Budget is the most poses to go on from.
	Budget int
}

// Plan is hybrid A*. It returns nil if it finds no moves within the budget.
func (q *Manoeuvre) Plan() []Move {
	const headings = 32
	type state struct {
		pose   geom.Pose
		move   Move
		cost   float64
		parent int32
	}
	stride := min(max(mul(q.Radius, 0.35), 0.1), 0.4/q.Curvature)
	moves := q.primitives(stride)
	states, seen := []state{{pose: q.From, parent: none}}, map[[3]int]bool{}
	var open frontier
	open.push(0, 0)
	for budget := q.Budget; budget > 0 && len(open) > 0; budget-- {
		_, i := open.pop()
		here := states[i]
		if last, found := q.finish(here.pose, i > 0); found {
			var all []Move
			for ; i > 0; i = states[i].parent {
				all = append(all, states[i].move)
			}
			slices.Reverse(all)
			return q.merge(append(all, last...))
		}
		for _, move := range moves {
			pose := move.From(here.pose, 1)
			cell := pose.Position().Sub(q.From.Position()).Scale(1.5 / stride)
			key := [3]int{int(math.Floor(cell.X)), int(math.Floor(cell.Y)), int(mul(pose.Theta+math.Pi, headings/(2*math.Pi)))}
			if seen[key] || !q.passes(here.pose, move) {
				continue
			}
			seen[key] = true
			cost := here.cost + stride
			if move.Length < 0 {
				cost += mul(stride, 0.25)
			}
			if i > 0 && move != here.move { // it stops between two moves
				cost += stride
			}
			states = append(states, state{pose, move, cost, i})
			open.push(int32(min(mul(cost+mul(2, q.estimate(pose)), perMetre), math.MaxInt32)), int32(len(states)-1))
		}
	}
	return nil
}

func (q *Manoeuvre) estimate(from geom.Pose) float64 {
	distance := q.To.Position().Sub(from.Position()).Len()
	switch {
	case q.Suits != nil:
		return 0
	case q.AnyHeading:
		return distance
	}
	return distance + math.Abs(geom.WrapAngle(q.To.Theta-from.Theta))/q.Curvature
}

func (q *Manoeuvre) directions() []float64 {
	if q.Reverses {
		return []float64{1, -1}
	}
	return []float64{1}
}

func (q *Manoeuvre) primitives(stride float64) (moves []Move) {
	for _, direction := range q.directions() {
		for _, side := range [...]float64{0, 1, -1} {
			moves = append(moves, Move{Length: mul(direction, stride), Turn: mul(side, mul(stride, q.Curvature))})
		}
	}
	if q.Spins {
		moves = append(moves, Move{Turn: math.Pi / 8}, Move{Turn: -math.Pi / 8})
	}
	return moves
}

// passes reports whether the body fits all along the moves.
func (q *Manoeuvre) passes(from geom.Pose, moves ...Move) bool {
	const spacing = 0.12 // m that a corner moves between two tests
	if q.Starts != nil && from == q.From && !q.Starts(moves[0]) {
		return false
	}
	for _, move := range moves {
		tests := math.Floor((math.Abs(move.Length)+mul(math.Abs(move.Turn), q.Radius))/spacing) + 1
		for i := tests; i > 0; i-- {
			if !q.Fits(move.From(from, i/tests)) {
				return false
			}
		}
		from = move.From(from, 1)
	}
	return true
}

// finish returns the moves that lead straight from a pose to the end, if there are any.
func (q *Manoeuvre) finish(from geom.Pose, moved bool) (moves []Move, found bool) {
	if q.Suits != nil {
		return nil, moved && q.Suits(from)
	}
	way := q.To.Position().Sub(from.Position())
	if q.Roughly && moved && way.Len() < mul(q.Radius, 0.5) && (q.AnyHeading || math.Abs(geom.WrapAngle(q.To.Theta-from.Theta)) < 0.4) {
		return nil, true
	}
	for _, direction := range q.directions() {
		if q.Spins {
			heading := geom.Atan2(mul(direction, way.Y), mul(direction, way.X))
			moves = []Move{{Turn: geom.WrapAngle(heading - from.Theta)}, {Length: mul(direction, way.Len())}}
			if !q.AnyHeading {
				moves = append(moves, Move{Turn: geom.WrapAngle(q.To.Theta - heading)})
			}
			if q.passes(from, moves...) {
				return moves, true
			}
		}
		moves = q.arcs(from, direction)
		tight := func(m Move) bool { return !(math.Abs(m.Turn) <= min(mul(math.Abs(m.Length), q.Curvature), 2.5)) }
		if !slices.ContainsFunc(moves, tight) && q.passes(from, moves...) {
			return moves, true
		}
	}
	return nil, false
}

// arcs returns one arc to the end's position, or the biarc to its pose. Where there is none, the moves hold NaN.
func (q *Manoeuvre) arcs(from geom.Pose, direction float64) []Move {
	end := q.To.Position()
	if q.AnyHeading {
		return []Move{arcTo(from, end, direction)}
	}
	first, last := geom.Vec2{X: direction}.Rotate(geom.SinCos(from.Theta)), geom.Vec2{X: direction}.Rotate(geom.SinCos(q.To.Theta))
	way := end.Sub(from.Position())
	along := way.Dot(first.Add(last))
	// Both arcs have tangents of this length.
	tangent := way.Dot(way) / (along + math.Sqrt(mul(along, along)+mul(mul(2, max(0, 1-first.Dot(last))), way.Dot(way))))
	if !(tangent > 0 && tangent < 100) {
		return []Move{{Turn: math.NaN()}}
	}
	arc := arcTo(from, from.Position().Add(end).Add(first.Sub(last).Scale(tangent)).Scale(0.5), direction)
	return []Move{arc, arcTo(arc.From(from, 1), end, direction)}
}

func arcTo(from geom.Pose, to geom.Vec2, direction float64) Move {
	chord := to.Sub(from.Position()).Rotate(geom.SinCos(-from.Theta)).Scale(direction)
	half, length := geom.Atan2(chord.Y, chord.X), chord.Len()
	if sin, _ := geom.SinCos(half); math.Abs(half) > 1e-6 {
		length = mul(length, half/sin)
	}
	return Move{Length: mul(direction, length), Turn: mul(2, half)}
}

// merge joins moves along one circle, and fills in the headings.
func (q *Manoeuvre) merge(moves []Move) (merged []Move) {
	heading := q.From.Theta
	for _, move := range moves {
		heading = geom.WrapAngle(heading + move.Turn)
		if last := len(merged) - 1; last >= 0 {
			before := merged[last]
			if math.Abs(mul(before.Turn, move.Length)-mul(move.Turn, before.Length)) < 1e-4 && mul(before.Length, move.Length) > 0 {
				move.Length, move.Turn, merged = move.Length+before.Length, move.Turn+before.Turn, merged[:last]
			}
		}
		move.Heading = heading
		merged = append(merged, move)
	}
	return merged
}
