package rules

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// PlacementRequest is where a team would like its robots, and the ball, at a restart.
type PlacementRequest struct {
	Robots Lineup
	Ball   geom.Vec2
}

// Preview returns what the second placer of the coming restart is shown: the first
// placer's corrected robots, the ball on its spot, and its own old positions.
func (m *Match) Preview(first PlacementRequest) Scene { return m.placeFirst(first).Scene }

func (m *Match) placeFirst(request PlacementRequest) *placement {
	p := &placement{Scene: m.Scene(), Verdict: m.Verdict, keepers: m.keepers}
	p.Ball = ballSpot(m.Verdict, request.Ball)
	p.correct(m.Verdict.FirstPlacer(), request)
	return p
}

func ballSpot(v Verdict, request geom.Vec2) geom.Vec2 {
	switch v.Kick {
	case PlaceKick:
		return geom.Vec2{}
	case GoalKick:
		if GoalArea.contains(v.Actor, request, 0) {
			return request
		}
		if v.Actor == Yellow {
			return geom.Vec2{X: -98, Y: 20}
		}
		return geom.Vec2{X: 98, Y: -20}
	case PenaltyKick:
		return v.Actor.Other().own(PenaltySpot, 0)
	}
	return v.Kick.inQuadrant(FreeBallX, FreeBallY)
}

// correct takes one team's request, and moves every robot that may not stand where it does.
func (p *placement) correct(team Colour, request PlacementRequest) {
	p.team, p.Teams[team] = team, request.Robots
	acts := team == p.Actor
	switch {
	case p.Kick == PlaceKick && acts:
		taker := p.chooseTaker(p.inCircle, geom.Vec2{Y: 12})
		p.evict(allBut(taker), p.inCircle, p.in(team.Other().half()), p.out)
		p.evict(allBut(), p.touchesMate)
	case p.Kick == PlaceKick:
		p.evict(allBut(), p.inCircle, p.in(team.Other().half()), p.out)
		p.evict(allBut(), p.touchesMate)
	case p.Kick == GoalKick && acts:
		keeper := p.chooseKeeper(0, 105)
		for _, y := range [...]float64{0, -12, 12} {
			if p.coversBall(keeper) {
				p.move(keeper, team.own(105, y))
			}
		}
		p.evict(allBut(keeper), p.out, p.touchesMate)
	case p.Kick == GoalKick:
		p.evict(allBut(), p.in(p.Actor.half()), p.out, p.touchesMate, p.touchesOpponent)
	case p.Kick == PenaltyKick && acts:
		taker := p.chooseTaker(p.in(team.Other().half()), team.own(-50, 0))
		p.evict(allBut(taker), p.in(team.Other().half()), p.out, p.touchesOpponent)
		p.evict(allBut(), p.touchesMate)
	case p.Kick == PenaltyKick:
		keeper := p.chooseKeeper(0, 106)
		if at := p.position(keeper); team.depth(at) <= 106 || team.depth(at) >= 120 {
			p.move(keeper, team.own(106, at.Y))
		}
		p.evict(allBut(keeper), p.in(team.half()), p.out)
		p.evict(allBut(), p.touchesMate)
	case acts:
		contestant := p.chooseContestant(p.Teams[team].keeper(team, p.keepers[team]))
		substitute := 0
		if contestant == 0 {
			substitute = 1
		}
		keeper := p.chooseKeeper(substitute, 102.5)
		p.bringNear(contestant, p.Kick.inQuadrant(85, FreeBallY))
		p.evict(allBut(keeper, contestant), p.in(p.Kick.quadrant()), p.out, p.touchesMate, p.touchesOpponent)
	default:
		contestant := p.chooseContestant(nobody)
		p.bringNear(contestant, p.Kick.inQuadrant(25, FreeBallY))
		p.evict(allBut(contestant), p.in(p.Kick.quadrant()), p.out, p.touchesMate)
	}
}

// chooseTaker returns the lowest index that is ready, or else robot 1. A taker that
// was not ready, or that covers the ball, goes to the spot.
func (p *placement) chooseTaker(ready predicate, spot geom.Vec2) int {
	taker := lowest(ready)
	if taker == nobody {
		taker = 1
		p.move(taker, spot)
	} else if p.coversBall(taker) {
		p.move(taker, spot)
	}
	return taker
}

// chooseKeeper returns the keeper. If there is none, the substitute goes in front of
// the goal, at the given depth.
func (p *placement) chooseKeeper(substitute int, depth float64) int {
	keeper := p.Teams[p.team].keeper(p.team, p.keepers[p.team])
	if keeper == nobody {
		keeper = substitute
		p.move(keeper, p.team.own(depth, 0))
	}
	p.keepers[p.team] = keeper
	return keeper
}

func (p *placement) chooseContestant(keeper int) int {
	contestant := lowest(func(i int) bool { return i != keeper && p.Kick.quadrant().contains(p.position(i)) })
	if contestant == nobody {
		return 1
	}
	return contestant
}

func (p *placement) bringNear(robot int, spot geom.Vec2) {
	const tolerance = 0.1
	if off := p.position(robot).Sub(spot); math.Abs(off.X) > tolerance || math.Abs(off.Y) > tolerance {
		p.move(robot, spot)
	}
}
