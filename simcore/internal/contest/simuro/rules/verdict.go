package rules

import (
	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/sim/geom"
)

// Phase is a part of a match.
type Phase int

// Overtime and the shoot-out are played only while the score is level.
const (
	FirstHalf Phase = iota
	SecondHalf
	Overtime
	Shootout
)

func (p Phase) String() string {
	return [...]string{"first half", "second half", "overtime", "shoot-out"}[p]
}

// Action is what a tick is used for.
type Action int

// The actions.
const (
	PlayOn    Action = iota // both teams give wheel commands
	Restart                 // both teams place their robots
	NextPhase               // the phase is over, and the match goes on
	EndMatch
)

// Kick is a way to restart play.
type Kick int

// A free ball is named after its quadrant: right is +x and top is +y.
const (
	PlaceKick Kick = iota
	GoalKick
	PenaltyKick
	FreeBallRightTop
	FreeBallRightBottom
	FreeBallLeftTop
	FreeBallLeftBottom
)

func (k Kick) String() string {
	return [...]string{"kick-off", "goal kick", "penalty kick", "free ball"}[min(k, FreeBallRightTop)]
}

// inQuadrant mirrors a point at +x, +y into the quadrant of a free ball.
func (k Kick) inQuadrant(x, y float64) geom.Vec2 {
	if k == FreeBallLeftTop || k == FreeBallLeftBottom {
		x = -x
	}
	if k == FreeBallRightBottom || k == FreeBallLeftBottom {
		y = -y
	}
	return geom.Vec2{X: x, Y: y}
}

func (k Kick) quadrant() region {
	return region{b: k.inQuadrant(physics.HalfLength, physics.HalfWidth)}
}

// Verdict is the referee's decision for one tick. The fields after Action belong to
// Restart alone.
type Verdict struct {
	Action Action
	Kick   Kick
	Actor  Colour // who takes the kick
	Reason string
}

func restart(kick Kick, actor Colour, reason string) Verdict {
	return Verdict{Action: Restart, Kick: kick, Actor: actor, Reason: reason}
}

// FirstPlacer returns who places first at a restart.
func (v Verdict) FirstPlacer() Colour {
	if v.Kick == PlaceKick || v.Kick == GoalKick {
		return v.Actor
	}
	return v.Actor.Other()
}
