package rules

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// A penalised robot takes the first free place of a row beside the field, in metres.
const (
	benchSpacing   = 2
	benchClearance = 1
)

// checkPositions penalises the players who stand where a restart forbids.
func (r *Referee) checkPositions() {
	kind, taking := r.Mode.split()
	field, ball := r.options.Field, r.pitch.Ball().XY()
	excused := noPlayer
	if kind == KickOff && r.options.Fouls {
		excused = r.kickOffTaker(taking)
	}
	for _, player := range r.pitch.Players() {
		opponent, misplaced := player.Side != taking, false
		switch {
		case kind == KickOff:
			misplaced = player.overHalfway() && player.ID != excused || opponent && player.Pos.XY().Len() < field.Circle
		case kind == GoalKick:
			misplaced = opponent && field.inArea(field.GoalieArea, taking, player.Pos)
		case kind.awaitsTouch():
			misplaced = opponent && player.Pos.XY().Sub(ball).Len() < field.Circle
		}
		if misplaced {
			r.penalise(player.ID, Misplaced)
		}
	}
}

func (p Player) overHalfway() bool { return p.Side.Sign()*p.Pos.X < 0 }

// kickOffTaker is the one player who may be over the halfway line, within the circle.
func (r *Referee) kickOffTaker(side Side) ID {
	taker, nearest := noPlayer, r.options.Field.Circle
	for _, player := range r.pitch.Players() {
		if distance := player.Pos.XY().Len(); player.Side == side && player.overHalfway() && distance <= nearest {
			taker, nearest = player.ID, distance
		}
	}
	return taker
}

// penalise sets a player beside its own half, across the field from the ball.
func (r *Referee) penalise(id ID, foul Foul) {
	field := r.options.Field
	at := geom.Pose{Y: field.Width/2 + field.Border, Theta: -math.Pi / 2}
	if r.pitch.Ball().Y > 0 {
		at.Y, at.Theta = -at.Y, -at.Theta
	}
	blocks := func(other Player) bool {
		return other.ID != id && other.Pos.XY().Sub(at.Position()).Len() < benchClearance
	}
	for taken := true; taken; taken = slices.ContainsFunc(r.pitch.Players(), blocks) {
		at.X += id.Side.Sign() * benchSpacing
	}
	r.pitch.PlacePlayer(id, at)
	r.Forget(id)
	r.callFoul(id, foul)
}
