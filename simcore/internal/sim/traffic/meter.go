// Package traffic measures how well a world's robots get on: their tasks, their waiting and where
// they are stuck. It only reads the world, so a replay of a run gives the run's figures.
package traffic

import (
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/world"
)

const (
	// Robots are looked at once in sampleTicks.
	sampleTicks      = 10
	samplesPerSecond = 10.0
	// A robot that has somewhere to go waits while it is slower than this, in m/s and rad/s.
	waitingSpeed = 0.05
	// settlingTicks at rest are part of reaching a goal, and so are no waiting.
	settlingTicks = 100
	// CellSize (m) is that of the squares in which waiting is summed, and maxCells limits their number.
	CellSize = 1
	maxCells = 250_000
)

// Other is the cause of waiting for which a robot's pilot gives none, or which has no pilot.
const Other pilot.WaitKind = "other"

// Meter follows one world, on its goroutine.
type Meter struct {
	world  *world.World
	step   int64   // the world's, when it was last observed
	tracks []track // one for each robot, in the world's order
	index  map[*world.Robot]int
	ticks  int64
	// samples counts the times that it has looked, and the other three are summed over robots.
	samples, present, busy, waiting int64

	counts     counts
	distance   float64
	causes     map[pilot.WaitKind]int64
	heat       map[cell]int64
	stuck      []int // the tracks that are at a standstill, in the present sample
	deadlocks  []*deadlock
	encounters map[pair]*encounter
	// longestStop is the longest stand so far, in samples.
	longestStop int64

	standstillLog, deadlockLog, nearMissLog log
}

type cell struct{ column, row, level int }

type counts struct{ goals, orders, drops, collisions int }

func countsOf(r *world.Robot) counts {
	return counts{r.GoalsReached, r.OrdersDone, r.LoadsDropped, r.Collisions}
}

// add adds what a robot has counted between two moments.
func (c *counts) add(now, before counts) {
	c.goals += max(now.goals-before.goals, 0)
	c.orders += max(now.orders-before.orders, 0)
	c.drops += max(now.drops-before.drops, 0)
	c.collisions += max(now.collisions-before.collisions, 0)
}

// track is what is kept of one robot between samples.
type track struct {
	robot  *world.Robot
	counts counts
	at     geom.Vec3
	stand  stand
}

// NewMeter starts to measure, for as long as the world lasts.
func NewMeter(w *world.World) *Meter {
	m := &Meter{world: w}
	m.Restart()
	w.Subscribe(m.onEvent)
	return m
}

// Restart forgets all that has been measured.
func (m *Meter) Restart() {
	*m = Meter{
		world: m.world, step: m.world.Steps(),
		index: map[*world.Robot]int{}, causes: map[pilot.WaitKind]int64{}, heat: map[cell]int64{}, encounters: map[pair]*encounter{},
	}
	m.enrol()
}

func positionOf(r *world.Robot) geom.Vec3 {
	return geom.Vec3{X: r.Pose.X, Y: r.Pose.Y, Z: r.Stance().Z}
}

func newTrack(r *world.Robot) track {
	return track{robot: r, counts: countsOf(r), at: positionOf(r), stand: stand{at: positionOf(r)}}
}

// onEvent follows a new robot from where it starts, and keeps a jump out of the distance.
func (m *Meter) onEvent(event world.Event) {
	switch i, known := m.index[event.Robot]; {
	case event.Kind == world.Added && !known:
		m.index[event.Robot], m.tracks = len(m.tracks), append(m.tracks, newTrack(event.Robot))
	case (event.Kind == world.Moved || event.Kind == world.Kidnapped) && known:
		m.tracks[i].at = positionOf(event.Robot)
	}
}

// enrol brings the tracks into line with the world's robots.
func (m *Meter) enrol() {
	robots := m.world.Robots()
	same := len(robots) == len(m.tracks)
	for i := 0; same && i < len(robots); i++ {
		same = robots[i] == m.tracks[i].robot
	}
	if same {
		return
	}
	tracks, index := make([]track, len(robots)), make(map[*world.Robot]int, len(robots))
	for i, r := range robots {
		tracks[i], index[r] = newTrack(r), i
		if old, known := m.index[r]; known {
			tracks[i] = m.tracks[old]
		}
	}
	for i := range m.tracks {
		if _, stays := index[m.tracks[i].robot]; !stays {
			m.count(&m.tracks[i])
			m.endStand(&m.tracks[i])
		}
	}
	m.tracks, m.index = tracks, index
}

// Observe is called after each of the world's steps.
func (m *Meter) Observe() {
	if m.step == m.world.Steps() { // as at the end of a replay
		return
	}
	m.step = m.world.Steps()
	if m.ticks++; m.ticks%sampleTicks != 0 {
		return
	}
	m.enrol()
	m.samples, m.present, m.stuck = m.samples+1, m.present+int64(len(m.tracks)), m.stuck[:0]
	for i := range m.tracks {
		m.sample(i)
	}
	m.findDeadlocks()
	m.closeEncounters()
}

// count takes over what a robot has counted since the last call, and ends its stand if that is a task.
func (m *Meter) count(t *track) {
	now, before := countsOf(t.robot), t.counts
	if now == before {
		return
	}
	t.counts = now
	m.counts.add(now, before)
	if now.goals > before.goals || now.orders > before.orders {
		m.endStand(t)
	}
}

func (m *Meter) sample(i int) {
	t := &m.tracks[i]
	r := t.robot
	at := positionOf(r)
	way := at.Sub(t.at)
	t.at, m.distance = at, m.distance+way.XY().Len()
	if m.count(t); at.Sub(t.stand.at).Len() > standRadius {
		m.endStand(t)
	}
	speed := r.Velocity().Planar().Len()
	if speed > nearMissSpeed {
		m.lookRound(r)
	}
	status := r.Status()
	if t.stand.waits = status.Waits; !status.Busy {
		m.endDeadlock(t.stand.deadlock)
		return
	}
	m.busy++
	if m.extendStand(t); t.stand.samples >= standstillSamples {
		m.stuck = append(m.stuck, i)
	}
	// The height changes in a lift.
	moves := max(speed, math.Abs(r.Velocity().Angular), geom.Mul(math.Abs(way.Z), samplesPerSecond)) >= waitingSpeed
	if moves || settles(r) {
		return
	}
	m.waiting++
	m.causes[causeOf(status.Waits).Kind]++
	here := cell{int(math.Floor(at.X / CellSize)), int(math.Floor(at.Y / CellSize)), r.Pose.Level}
	if len(m.heat) < maxCells || m.heat[here] > 0 {
		m.heat[here]++
	}
}

func settles(r *world.Robot) bool {
	goal := r.Goal
	return goal != nil && goal.Resting <= settlingTicks && goal.Pose.Level == r.Pose.Level &&
		goal.Pose.Position().Sub(r.Pose.Position()).Len() <= goal.Tolerance.Radius()
}

func causeOf(wait pilot.Wait) pilot.Wait {
	if wait.Kind == "" {
		return pilot.Wait{Kind: Other}
	}
	return wait
}

func seconds(samples int64) float64 { return float64(samples) / samplesPerSecond }
