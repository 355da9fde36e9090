package rules

import (
	"math"
	"time"

	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

// The limits of release 0.2.1. Lengths are in metres, and were chosen for the T1.
const (
	goalie           = 1 // the number that may use its hands, and has twice as long to get up
	doubleTouchGrace = time.Second

	lyingHeight    = 0.15 // of the torso
	lyingLimit     = 15 * time.Second
	standingHeight = 0.25
	downLimit      = 30 * time.Second
	recoveryTime   = 500 * time.Millisecond
	touchLineSlack = 0.1 // robots further out than this may lie for as long as they like

	maxDefenders  = 2
	crowdedCycles = 5

	fallenCamera = 0.45  // height below which a robot counts as fallen
	armReachX    = 0.165 // from the torso's centre
	armReachY    = 0.25
	armReachUp   = 0.2 // when fallen
)

// record holds the timers by which the referee finds one player's fouls.
type record struct {
	lying, down, up time.Duration // each since its count began
	defending       int           // cycles in its own goalie area
}

func (r *Referee) checkHands() {
	if !r.options.Fouls || !r.Mode.live() {
		return
	}
	field, ball := r.options.Field, r.pitch.Ball()
	area := field.PenaltyArea
	if area.Depth == 0 {
		area = field.GoalieArea
	}
	for _, player := range r.pitch.Players() {
		if player.Handling && (player.Number != goalie || !field.inArea(area, player.Side, ball)) {
			r.callFoul(player.ID, HandBall)
			r.restart(DirectFreeKick, player.Side.Other(), ball.XY())
			return
		}
	}
}

func (r *Referee) checkIncapable() {
	for _, player := range r.pitch.Players() {
		timers := r.records[player.ID]
		switch {
		case math.Abs(player.Pos.Y) > r.options.Field.Width/2+touchLineSlack:
			timers.lying, timers.down = 0, 0
		case player.Pos.Z < standingHeight:
			timers.up, timers.down = 0, timers.down+Cycle
			if timers.lying > 0 || player.Pos.Z < lyingHeight {
				timers.lying += Cycle
			}
		default:
			timers.lying, timers.up = 0, min(timers.up+Cycle, recoveryTime)
			if timers.up == recoveryTime {
				timers.down = 0
			}
		}
		r.records[player.ID] = timers
		allowance := time.Duration(1)
		if player.Number == goalie {
			allowance = 2
		}
		if timers.lying > allowance*lyingLimit || timers.down > allowance*downLimit {
			r.penalise(player.ID, Incapable)
		}
	}
}

func (r *Referee) checkDefence() {
	field := r.options.Field
	for _, side := range [...]Side{Left, Right} {
		defenders, newest := 0, noPlayer
		for _, player := range r.pitch.Players() {
			if player.Side != side {
				continue
			}
			timers := r.records[player.ID]
			if field.inArea(field.GoalieArea, side, player.Pos) {
				timers.defending++
				defenders++
				if newest == noPlayer || timers.defending <= r.records[newest].defending {
					newest = player.ID
				}
			} else {
				timers.defending = 0
			}
			r.records[player.ID] = timers
		}
		r.crowded[side]++
		if defenders <= maxDefenders {
			r.crowded[side] = 0
		} else if r.crowded[side] >= crowdedCycles {
			r.penalise(newest, IllegalDefence)
		}
	}
}

// Posture is the part of a robot's pose that decides whether an arm is extended.
type Posture struct {
	Torso        space.Pose  // the centre of the torso's box
	Head         space.Solid // a sphere
	CameraHeight float64
}

// Extended reports whether a forearm or hand with the given centre makes the robot larger.
func (p Posture) Extended(centre geom.Vec3) bool {
	local, headRadius := p.Torso.Local(centre), p.Head.Size[0]
	if p.CameraHeight >= fallenCamera {
		return centre.Z > p.Head.Pos.Z+headRadius || math.Abs(local.X) > armReachX || math.Abs(local.Y) > armReachY
	}
	onASide := math.Abs(p.Torso.Rot.Rotate(geom.Vec3{Y: 1}).Z) > math.Sqrt2/2
	return centre.Z > p.Torso.Pos.Z+armReachUp || onASide && local.Z > p.Torso.Local(p.Head.Pos).Z+headRadius
}
