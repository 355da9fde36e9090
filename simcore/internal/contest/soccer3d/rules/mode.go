package rules

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Side is a team's half of the field.
type Side int

// The left team defends -x.
const (
	Left Side = iota
	Right
	nobody Side = -1
)

// Other returns the opponents' side.
func (s Side) Other() Side { return 1 - s }

// Sign is the sign of x in the side's own half.
func (s Side) Sign() float64 { return float64(2*s - 1) }

// Beam turns the pose that one of the side's agents asks for into its own half. The
// league's server mirrors x and the heading for the right team, but not y.
func (s Side) Beam(asked geom.Pose) geom.Pose {
	return geom.Pose{X: s.Sign() * math.Abs(asked.X), Y: asked.Y, Theta: asked.Theta + geom.Mul(float64(s), math.Pi)}
}

func (s Side) String() string { return [...]string{"nobody", "Left", "Right"}[s+1] }

// ID identifies a player.
type ID struct {
	Side   Side
	Number int
}

var noPlayer = ID{Side: nobody}

// Mode is a play mode. Its value is its index in the monitor stream.
type Mode int

// A mode that belongs to a team is the left team's; see [Mode.For].
const (
	BeforeKickOff  Mode = 0
	KickOff        Mode = 1
	PlayOn         Mode = 3
	KickIn         Mode = 4
	CornerKick     Mode = 6
	GoalKick       Mode = 8
	GameOver       Mode = 12
	Goal           Mode = 13
	FreeKick       Mode = 15
	DirectFreeKick Mode = 17
)

// ModeNames lists every mode of the protocol by index, with those that are never entered.
var ModeNames = [...]string{
	"BeforeKickOff", "KickOff_Left", "KickOff_Right", "PlayOn", "KickIn_Left", "KickIn_Right",
	"corner_kick_left", "corner_kick_right", "goal_kick_left", "goal_kick_right", "offside_left", "offside_right",
	"GameOver", "Goal_Left", "Goal_Right", "free_kick_left", "free_kick_right",
	"direct_free_kick_left", "direct_free_kick_right", "penalty_kick_left", "penalty_kick_right",
	"penalty_shoot_left", "penalty_shoot_right",
}

func (m Mode) String() string { return ModeNames[m] }

// For returns the mode in which the given side takes the restart, or has scored.
func (m Mode) For(side Side) Mode { return m + Mode(side) }

// split undoes For.
func (m Mode) split() (Mode, Side) {
	for _, kind := range [...]Mode{KickOff, KickIn, CornerKick, GoalKick, Goal, FreeKick, DirectFreeKick} {
		if m == kind || m == kind+1 {
			return kind, Side(m - kind)
		}
	}
	return m, nobody
}

// awaitsTouch reports whether the mode ends when anyone touches the ball.
func (m Mode) awaitsTouch() bool {
	kind, _ := m.split()
	return kind == KickOff || kind == KickIn || kind == CornerKick || kind == FreeKick || kind == DirectFreeKick
}

// AllowsBeam reports whether play is stopped, so that agents may place their robots.
func (m Mode) AllowsBeam() bool {
	kind, _ := m.split()
	return kind == BeforeKickOff || kind == Goal
}

// live reports whether the ball is in play or about to be.
func (m Mode) live() bool { return !m.AllowsBeam() && m != GameOver }
