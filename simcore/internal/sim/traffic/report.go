package traffic

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/world"
)

// Report is all that has been measured. Its times are simulated seconds since the measuring began.
type Report struct {
	Totals
	// WaitingFor splits WaitingSeconds by cause.
	WaitingFor map[pilot.WaitKind]float64 `json:"waiting_for"`
	// Hotspots are the cells with the most waiting.
	Hotspots []Cell `json:"hotspots"`
	// These list the worst first.
	WorstStandstills []Incident `json:"worst_standstills"`
	WorstDeadlocks   []Incident `json:"worst_deadlocks"`
	WorstNearMisses  []Incident `json:"worst_near_misses"`
}

// Totals are the figures of a report.
type Totals struct {
	Seconds float64 `json:"seconds"`
	Robots  int     `json:"robots"`
	// Tasks are goals reached and orders done.
	Tasks        int     `json:"tasks"`
	TasksPerHour float64 `json:"tasks_per_hour"`
	Goals        int     `json:"goals"`
	Orders       int     `json:"orders"`
	LoadsDropped int     `json:"loads_dropped"`
	// Distance (m) and these seconds are summed over robots. One is busy while it has somewhere to go.
	Distance       float64 `json:"distance"`
	RobotSeconds   float64 `json:"robot_seconds"`
	BusySeconds    float64 `json:"busy_seconds"`
	WaitingSeconds float64 `json:"waiting_seconds"`
	// LongestStop (s) is the longest that a busy robot has kept to one point, even if too briefly for a standstill.
	LongestStop float64 `json:"longest_stop"`
	Standstills int     `json:"standstills"`
	// Standing counts the robots that are at a standstill now.
	Standing   int `json:"standing"`
	Deadlocks  int `json:"deadlocks"`
	NearMisses int `json:"near_misses"`
	Collisions int `json:"collisions"`
}

// Spot is where something happened.
type Spot struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Level int     `json:"level"`
	// Near names the nearest place, spawn point or node, if there is one within 3 m.
	Near string `json:"near,omitempty"`
}

// Cell is a square of CellSize, by its middle, with the waiting in it.
type Cell struct {
	Spot
	Seconds float64 `json:"seconds"`
}

// Incident is a standstill, a deadlock or a near miss.
type Incident struct {
	Who  []string `json:"who"`
	Time float64  `json:"time"`
	Spot
	// Seconds is how long a standstill or deadlock lasted, and Ongoing says that it has not ended.
	Seconds float64 `json:"seconds,omitempty"`
	Ongoing bool    `json:"ongoing,omitempty"`
	// WaitsFor is the cause of a standstill.
	WaitsFor *pilot.Wait `json:"waits_for,omitempty"`
	// Gap (m) is that of a near miss.
	Gap float64 `json:"gap,omitempty"`
}

func spotOf(pose geom.Pose) Spot { return Spot{X: pose.X, Y: pose.Y, Level: pose.Level} }

// Totals returns the figures so far.
func (m *Meter) Totals() Totals {
	const secondsPerHour = 3600
	counts := m.counts
	for i := range m.tracks {
		t := &m.tracks[i]
		counts.add(countsOf(t.robot), t.counts)
	}
	totals := Totals{
		Seconds: float64(m.ticks) / (sampleTicks * samplesPerSecond), Robots: len(m.world.Robots()),
		Tasks: counts.goals + counts.orders, Goals: counts.goals, Orders: counts.orders, LoadsDropped: counts.drops, Collisions: counts.collisions,
		Distance: m.distance, RobotSeconds: seconds(m.present), BusySeconds: seconds(m.busy), WaitingSeconds: seconds(m.waiting), LongestStop: seconds(m.longestStop),
		Standstills: m.standstillLog.count, Standing: len(m.stuck), Deadlocks: m.deadlockLog.count, NearMisses: m.nearMissLog.count,
	}
	if m.ticks > 0 {
		totals.TasksPerHour = float64(totals.Tasks*secondsPerHour) / totals.Seconds
	}
	return totals
}

// Report returns one that shares no memory that changes.
func (m *Meter) Report() Report {
	const hotspots = 5
	standstills, deadlocks := log{worst: slices.Clone(m.standstillLog.worst)}, log{worst: slices.Clone(m.deadlockLog.worst)}
	for i := range m.tracks {
		if t := &m.tracks[i]; t.stand.samples >= standstillSamples {
			incident := t.standstill()
			incident.Ongoing = t.robot.Status().Busy
			standstills.keep(incident)
		}
	}
	for _, d := range m.deadlocks {
		if incident := m.describe(d); !d.over {
			incident.Ongoing = true
			deadlocks.keep(incident)
		}
	}
	report := Report{
		Totals: m.Totals(), WaitingFor: map[pilot.WaitKind]float64{}, Hotspots: m.hottest(hotspots, func(int) bool { return true }),
		WorstStandstills: m.locate(standstills), WorstDeadlocks: m.locate(deadlocks), WorstNearMisses: m.locate(m.nearMissLog),
	}
	for cause, samples := range m.causes {
		report.WaitingFor[cause] = seconds(samples)
	}
	for i := range report.Hotspots {
		report.Hotspots[i].name(m.world.Setup())
	}
	return report
}

// Waiting returns the cells of a level in which robots have waited most, up to a number of them.
func (m *Meter) Waiting(level, most int) []Cell {
	return m.hottest(most, func(other int) bool { return other == level })
}

func (m *Meter) hottest(most int, wanted func(level int) bool) []Cell {
	cells := []Cell{}
	order := func(a, b Cell) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Level, b.Level), cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
	}
	// Trimming on the way spares sorting them all.
	least := 0.0
	for at, samples := range m.heat {
		if seconds(samples) >= least && wanted(at.level) {
			cells = append(cells, Cell{Spot{X: (float64(at.column) + 0.5) * CellSize, Y: (float64(at.row) + 0.5) * CellSize, Level: at.level}, seconds(samples)})
		}
		if len(cells) > 2*most {
			slices.SortFunc(cells, order)
			cells, least = cells[:most], cells[most].Seconds
		}
	}
	slices.SortFunc(cells, order)
	return cells[:min(len(cells), most)]
}

func (m *Meter) locate(l log) []Incident {
	incidents := append([]Incident{}, l.worst...)
	for i := range incidents {
		incidents[i].name(m.world.Setup())
	}
	return incidents
}

func (s *Spot) name(setup world.Setup) {
	least := 3.0 // m
	try := func(name string, at geom.Pose) {
		if distance := math.Hypot(at.X-s.X, at.Y-s.Y); at.Level == s.Level && distance < least {
			s.Near, least = name, distance
		}
	}
	for _, place := range slices.Concat(setup.Places, setup.Spawns) {
		try(place.Name, place.Pose)
	}
	for _, node := range setup.Lanes.Nodes {
		try(node.Name, node.Pose())
	}
}
