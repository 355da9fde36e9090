package traffic

import (
	"cmp"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/world"
)

const (
	// A robot stands while it keeps within standRadius (m) of one point, so that turning or
	// twitching there is no progress. After standstillSamples with somewhere to go, that is a standstill.
	standRadius       = 0.25
	standstillSamples = 10 * samplesPerSecond
	// A near miss is a gap of less than nearMissGap (m) at more than nearMissSpeed (m/s).
	nearMissGap, nearMissSpeed = 0.1, 0.3
	// encounterSamples without one end a pair's near miss.
	encounterSamples = samplesPerSecond
	// listed is how many incidents of each kind are kept.
	listed = 20
)

// log counts the incidents of one kind, and keeps the worst.
type log struct {
	count int
	worst []Incident
}

// keep puts the longest first, and of near misses the nearest.
func (l *log) keep(incident Incident) {
	i, _ := slices.BinarySearchFunc(l.worst, incident, func(a, b Incident) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Gap, b.Gap), cmp.Compare(a.Time, b.Time), slices.Compare(a.Who, b.Who))
	})
	if i < listed {
		l.worst = slices.Insert(l.worst[:min(len(l.worst), listed-1)], i, incident)
	}
}

// stand is a robot's stay at one point. Only a move or a finished task ends it, so that a goal which
// is taken away and given again does not hide it.
type stand struct {
	at geom.Vec3
	// first is the first of the samples in which it had somewhere to go, and pose is from the latest.
	first, samples int64
	pose           geom.Pose
	// waits is what it waits for now, and cause the latest that it has named, first in the sample causeSince.
	waits, cause pilot.Wait
	causeSince   int64
	deadlock     *deadlock
}

func (m *Meter) extendStand(t *track) {
	s := &t.stand
	s.first, s.samples, s.pose = cmp.Or(s.first, m.samples), s.samples+1, t.robot.Pose
	if s.waits.Kind != "" && s.waits != s.cause {
		s.cause, s.causeSince = s.waits, m.samples
		m.endDeadlock(s.deadlock)
	}
	if m.longestStop = max(m.longestStop, s.samples); s.samples == standstillSamples {
		m.standstillLog.count++
	}
}

func (t *track) standstill() Incident {
	s := &t.stand
	return Incident{Who: []string{t.robot.Name}, Time: seconds(s.first - 1), Seconds: seconds(s.samples), Spot: spotOf(s.pose), WaitsFor: new(causeOf(s.cause))}
}

func (m *Meter) endStand(t *track) {
	if t.stand.samples >= standstillSamples {
		m.standstillLog.keep(t.standstill())
	}
	m.endDeadlock(t.stand.deadlock)
	t.stand = stand{at: t.at}
}

func (m *Meter) endDeadlock(d *deadlock) {
	if d != nil && !d.over {
		d.over = true
		m.deadlockLog.keep(m.describe(d))
	}
}

// deadlock is a ring of robots at a standstill, of which each has waited that long for the next.
// It lasts until one of them gets on, waits for something else, or has nowhere to go.
type deadlock struct {
	Incident
	first int64
	over  bool
}

func (m *Meter) describe(d *deadlock) Incident {
	incident := d.Incident
	incident.Time, incident.Seconds = seconds(d.first-1), seconds(m.samples-d.first+1)
	return incident
}

// findDeadlocks follows each stuck robot's chain of waiting once.
func (m *Meter) findDeadlocks() {
	m.deadlocks = slices.DeleteFunc(m.deadlocks, func(d *deadlock) bool { return d.over })
	if len(m.stuck) < 2 {
		return
	}
	seen := make(map[int]bool, len(m.stuck))
	for _, i := range m.stuck {
		var chain []int
		for ; i >= 0 && !seen[i]; i = m.awaited(i) {
			seen[i], chain = true, append(chain, i)
		}
		if start := slices.Index(chain, i); start >= 0 && len(chain)-start >= 2 {
			m.addDeadlock(chain[start:])
		}
	}
}

// awaited returns the track of the robot that one at a standstill waits for, or -1. One that is in a deadlock already has none.
func (m *Meter) awaited(i int) int {
	s := &m.tracks[i].stand
	if s.samples < standstillSamples || m.samples-s.causeSince < standstillSamples || s.waits.Kind != pilot.ForRobot || s.deadlock != nil && !s.deadlock.over {
		return -1
	}
	if other, known := m.index[m.world.RobotNamed(s.waits.Name)]; known {
		return other
	}
	return -1
}

func (m *Meter) addDeadlock(ring []int) {
	d := new(deadlock)
	var sum geom.Vec2
	for _, i := range ring {
		t := &m.tracks[i]
		t.stand.deadlock, d.first, d.Who, sum = d, max(d.first, t.stand.causeSince), append(d.Who, t.robot.Name), sum.Add(t.at.XY())
	}
	middle := sum.Scale(1 / float64(len(ring)))
	d.Spot = spotOf(geom.Pose{X: middle.X, Y: middle.Y, Level: m.tracks[ring[0]].robot.Pose.Level})
	m.deadlocks = append(m.deadlocks, d)
	m.deadlockLog.count++
}

// pair is two bodies. Of two robots, the one with the lower id comes first.
type pair struct {
	robot *world.Robot
	other world.Mover
}

// encounter is a near miss that is not over, and may yet be a collision.
type encounter struct {
	Incident
	latest int64 // sample
	// step is the world's, a sample before it began.
	step int64
}

func (m *Meter) lookRound(r *world.Robot) {
	for other, gap := range m.world.MoversNear(r, nearMissGap) {
		key := pair{r, other}
		if other.Robot != nil && other.Robot.ID < r.ID {
			key = pair{other.Robot, world.Mover{Robot: r}}
		}
		e := m.encounters[key]
		if e == nil {
			e = &encounter{Incident: Incident{Who: []string{key.robot.Name, key.other.Name()}, Gap: nearMissGap}, step: m.world.Steps() - sampleTicks}
			m.encounters[key] = e
		}
		if e.latest = m.samples; gap < e.Gap {
			e.Time, e.Spot, e.Gap = seconds(m.samples), spotOf(r.Pose), gap
		}
	}
}

// closeEncounters may take them in any order, since the log has its own.
func (m *Meter) closeEncounters() {
	for key, e := range m.encounters {
		if m.samples-e.latest < encounterSamples {
			continue
		}
		delete(m.encounters, key)
		if !key.robot.TouchedSince(e.step) || key.other.Robot != nil && !key.other.Robot.TouchedSince(e.step) {
			m.nearMissLog.count++
			m.nearMissLog.keep(e.Incident)
		}
	}
}
