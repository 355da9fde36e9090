package rules

import (
	"slices"

	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/sim/geom"
)

// placement is a restart while its two teams are being corrected.
type placement struct {
	Scene
	Verdict
	team    Colour // the one being corrected
	keepers [2]int
	moved   [2][physics.TeamSize]bool
}

// predicate is a condition on one robot of the team being corrected.
type predicate = func(robot int) bool

func allBut(exempt ...int) predicate {
	return func(robot int) bool { return !slices.Contains(exempt, robot) }
}

func (p *placement) position(robot int) geom.Vec2 { return p.Teams[p.team][robot].Position() }

// footprint treats a moved robot as axis-aligned, though it keeps its rotation.
func (p *placement) footprint(team Colour, robot int) physics.Square {
	pose := p.Teams[team][robot]
	if p.moved[team][robot] {
		pose.Theta = 0
	}
	return footprint(pose.Position(), pose.Theta)
}

func (p *placement) move(robot int, to geom.Vec2) {
	pose := &p.Teams[p.team][robot]
	pose.X, pose.Y, p.moved[p.team][robot] = to.X, to.Y, true
}

func (p *placement) in(r region) predicate {
	return func(robot int) bool { return r.overlaps(p.footprint(p.team, robot)) }
}

func (p *placement) out(robot int) bool { return !p.in(wholeField)(robot) }

func (p *placement) coversBall(robot int) bool { return p.footprint(p.team, robot).Covers(p.Ball) }

func (p *placement) inCircle(robot int) bool {
	// A robot that covers the centre spot has all of its corners in the circle.
	corners := p.footprint(p.team, robot).Corners()
	return slices.ContainsFunc(corners[:], func(corner geom.Vec2) bool { return corner.Len() < CircleRadius })
}

func (p *placement) touchesMate(robot int) bool {
	return p.touches(p.footprint(p.team, robot), p.team, robot)
}

func (p *placement) touchesOpponent(robot int) bool {
	return p.touches(p.footprint(p.team, robot), p.team.Other(), nobody)
}

func (p *placement) touches(square physics.Square, team Colour, except int) bool {
	return lowest(func(i int) bool { return i != except && square.Touches(p.footprint(team, i)) }) != nobody
}

// evict moves each of the subject robots that has any of the faults to a free slot.
func (p *placement) evict(subject predicate, faults ...predicate) {
	for robot := range physics.TeamSize {
		if subject(robot) && slices.ContainsFunc(faults, func(fault predicate) bool { return fault(robot) }) {
			p.move(robot, p.freeSlot())
		}
	}
}

// freeSlot returns the first slot that touches no robot. When all are taken it
// returns the last, and the physics makes room.
func (p *placement) freeSlot() geom.Vec2 {
	var slot geom.Vec2
	for _, xy := range p.slots() {
		slot = geom.Vec2{X: xy[0], Y: xy[1]}
		if p.Kick == PlaceKick || p.Kick == GoalKick {
			slot = p.team.own(slot.X, slot.Y)
		}
		if square := footprint(slot, 0); !p.touches(square, Blue, nobody) && !p.touches(square, Yellow, nobody) {
			break
		}
	}
	return slot
}

func (p *placement) slots() *slotList {
	if p.Kick == PenaltyKick && p.Actor == Yellow {
		return &yellowPenaltySlots
	}
	return &slots[p.Kick]
}

type slotList [10][2]float64

// slots are the original's, irregularities included. Those of a kick-off and a goal
// kick are blue's; the others serve both teams.
var slots = [...]slotList{
	PlaceKick:           {{32, 0}, {32, 15}, {32, -15}, {32, 30}, {32, -30}, {32, 45}, {32, -45}, {32, 60}, {32, -60}, {45, 0}},
	GoalKick:            {{10, 0}, {10, 15}, {10, -15}, {10, 30}, {10, -30}, {10, 45}, {10, -45}, {10, 60}, {10, -60}, {25, 0}},
	PenaltyKick:         {{5, -6}, {5, -16}, {5, -26}, {5, -36}, {5, -46}, {5, 6}, {5, 16}, {5, 26}, {5, 36}, {5, 46}},
	FreeBallRightTop:    {{10, -10}, {-10, 65}, {40, -10}, {-10, 35}, {70, -10}, {-10, 80}, {25, -10}, {-10, 50}, {45, -10}, {-10, 20}},
	FreeBallRightBottom: {{10, 10}, {-10, -65}, {40, 10}, {-10, -35}, {70, 10}, {-10, -80}, {25, 10}, {-10, -50}, {55, 10}, {-10, -20}},
	FreeBallLeftTop:     {{-80, -10}, {10, 65}, {-50, -10}, {10, 35}, {-20, -10}, {10, 80}, {-65, -10}, {10, 50}, {-35, -10}, {10, 20}},
	FreeBallLeftBottom:  {{-10, 10}, {10, -65}, {-40, 10}, {10, -35}, {-70, 10}, {10, -80}, {-25, 10}, {10, -50}, {-55, 10}, {10, -20}},
}

var yellowPenaltySlots = slotList{{-5, -5}, {-5, -20}, {-5, -35}, {-5, -50}, {-5, -65}, {-5, 5}, {-5, 20}, {-5, 35}, {-5, 50}, {-5, 65}}
