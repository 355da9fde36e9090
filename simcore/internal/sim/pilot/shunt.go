package pilot

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/planner"
)

// shuntRange (m) is how far ahead a manoeuvre ends.
func (d *driver) shuntRange() float64 {
	if d.car {
		return d.Radius + 2/d.curvature
	}
	return 0.5 + mul(2, d.Radius)
}

func (d *driver) resting() bool { return d.speed < 0.04 && math.Abs(d.velocity.Angular) < 0.06 }

func (d *driver) askToShunt() { d.Shunt = d.view.Step >= d.ShuntAt }

// shunt stops, plans a manoeuvre and makes its moves. It stops between them too, which keeps them exact.
func (d *driver) shunt(t *Track, nearest geom.Vec2, left float64) geom.Twist {
	const exact, topSpeed = 0.002, 0.6 // m or rad, and m/s
	resting := d.resting()
	if d.Shunt {
		if !resting {
			return geom.Twist{}
		}
		d.Shunt, d.Moves, d.Moved, d.ShuntAt = false, d.planMoves(t, nearest, left), 0, d.view.Step+3*second
	}
	for ; len(d.Moves) > 0; d.Moves, d.Moved = d.Moves[1:], 0 {
		move := d.Moves[0]
		if move.Length == 0 {
			if turn := move.Turn - d.Moved; math.Abs(turn) > exact || !resting {
				return geom.Twist{Angular: d.turnRate(turn)}
			}
			continue
		}
		gear := math.Copysign(1, move.Length)
		remaining := mul(gear, move.Length-d.Moved)
		if remaining < exact {
			if resting {
				continue
			}
			return geom.Twist{}
		}
		curvature := move.Turn / math.Abs(move.Length)
		bend := max(math.Abs(curvature), 1e-9)
		// The turn rate must keep up with the speed, as it rises and as it falls.
		gain := mul(0.7, d.drive.MaxTurnAcceleration) / bend
		speed := min(topSpeed, d.drive.MaxSpeed, d.speedFor(remaining, 0)+0.005, math.Sqrt(mul(gain, remaining)), d.speed+mul(gain, period), mul(0.8, d.drive.MaxTurnRate)/bend)
		if limit := t.Path[0].Speed; limit > 0 {
			speed = min(speed, limit)
		}
		if gear < 0 {
			speed = min(speed, d.drive.ReverseSpeed())
		}
		curvature += mul(4, geom.WrapAngle(move.Heading-mul(curvature, remaining)-d.Pose.Theta))
		if d.car {
			curvature = clamp(curvature, d.curvature)
		}
		return geom.Twist{Linear: mul(gear, speed), Angular: mul(curvature, speed)}
	}
	d.Moves = nil
	return geom.Twist{}
}

// manoeuvre starts to ask for one from where it stands, among all that stands near. Gap (m) is the room that it keeps, which the caller may lower.
func (d *driver) manoeuvre() (q planner.Manoeuvre, gap *float64) {
	const touching = 1e-4 // m; a door stops only just short of a body
	d.neighbours, d.fenced = d.view.Traffic.Neighbours(d.at, d.shuntRange()+mul(2, d.Radius)), false
	d.bodies = d.obstacles(d.bodies[:0], (*Neighbour).standing)
	for gap = new(0.06); *gap > touching && !d.fits(d.Pose, d.bodies, *gap); {
		*gap = mul(*gap, 0.7)
	}
	q = planner.Manoeuvre{
		From: d.Pose, Roughly: true, Curvature: mul(0.9, d.curvature), Spins: !d.car, Reverses: d.drive.ReverseSpeed() > 0, Radius: d.Radius, Budget: 300,
		Fits: func(pose geom.Pose) bool { return d.fits(pose, d.bodies, *gap) }, Starts: d.canStart,
	}
	if !d.car {
		q.Curvature = 1 / d.Radius
	}
	if d.Tries > 1 {
		q.Budget *= 4
	}
	d.fenceIn()
	return q, gap
}

// canStart reports whether all that stands lets it creep into a move.
func (d *driver) canStart(move planner.Move) bool {
	const creep = 0.03 // m/s of its fastest corner
	sweep := max(math.Abs(move.Length)+mul(math.Abs(move.Turn), d.Radius), 1e-9)
	f := d.breach(geom.Twist{Linear: move.Length, Angular: move.Turn}.Scale(creep / sweep))
	return f == nil || f.by != nil && !f.by.standing()
}

// shuntAside returns a few moves after which all of the body suits, and where they end.
func (d *driver) shuntAside(suits func(at geom.Vec2, radius float64) bool) (moves []planner.Move, end geom.Pose) {
	q, _ := d.manoeuvre()
	q.Budget, q.Suits = 200, func(pose geom.Pose) bool {
		reach := max(d.halfLength-mul(d.HalfWidth, 0.6), 0)
		return !slices.ContainsFunc([]float64{0, -reach, reach}, func(x float64) bool { return !suits(pose.Apply(geom.Vec2{X: d.middle + x}), d.HalfWidth) })
	}
	moves, end = q.Plan(), d.Pose
	for _, move := range moves {
		end = move.From(end, 1)
	}
	return moves, end
}

// planMoves returns those that bring it onto its track further on, or to the track's end.
func (d *driver) planMoves(t *Track, nearest geom.Vec2, left float64) []planner.Move {
	q, gap := d.manoeuvre()
	if left < d.shuntRange() && t == &d.Route && d.Ride.Lift == "" {
		q.To, q.Roughly, q.AnyHeading = d.destination(), false, d.s.Goal.HeadingWithin == 0
		for !q.AnyHeading && *gap > wallGap && !q.Fits(q.To) {
			*gap = mul(*gap, 0.7)
		}
		if q.AnyHeading || q.Fits(q.To) {
			return q.Plan()
		}
		return nil
	}
	for _, share := range [...]float64{0.7, 1, 1.4, 0.4} {
		at, along, _ := t.ahead(nearest, mul(share, d.shuntRange()))
		if q.To = (geom.Pose{X: at.X, Y: at.Y, Theta: headingOf(along)}); !q.Fits(q.To) {
			continue
		}
		q.AnyHeading = t != &d.Route && left < d.shuntRange()
		if moves := q.Plan(); moves != nil || q.AnyHeading || !q.Reverses || d.Tries == 0 {
			return moves
		}
		// With no room to turn round, it lines up to go on in reverse.
		q.To.Theta = geom.WrapAngle(q.To.Theta + math.Pi)
		return q.Plan()
	}
	return nil
}
