package traffic

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"paddock/simcore/internal/sim/pilot"
)

// tabled is how many incidents of each kind a table shows.
const tabled = 3

// Table returns the report as lines of text, each after an indent.
func (r Report) Table(indent string) string {
	var table strings.Builder
	row := func(title, format string, args ...any) {
		fmt.Fprintf(&table, "%s%-13s%s\n", indent, title, fmt.Sprintf(format, args...))
	}
	row("robots", "%d, over %.1f simulated seconds", r.Robots, r.Seconds)
	row("tasks", "%d, or %.1f an hour: %d goals and %d orders, with %d loads dropped", r.Tasks, r.TasksPerHour, r.Goals, r.Orders, r.LoadsDropped)
	row("distance", "%.1f m", r.Distance)
	row("busy", "%.1f s, %.1f%% of the robots' time", r.BusySeconds, percent(r.BusySeconds, r.RobotSeconds))
	row("waiting", "%.1f s, %.1f%% of the busy time%s", r.WaitingSeconds, percent(r.WaitingSeconds, r.BusySeconds), r.describeCauses())
	for _, cell := range r.Hotspots[:min(len(r.Hotspots), tabled)] {
		row("", "%.1f s at %v", cell.Seconds, cell.Spot)
	}
	for _, kind := range []struct {
		title string
		count int
		worst []Incident
	}{{"standstills", r.Standstills, r.WorstStandstills}, {"deadlocks", r.Deadlocks, r.WorstDeadlocks}, {"near misses", r.NearMisses, r.WorstNearMisses}} {
		row(kind.title, "%d", kind.count)
		for _, incident := range kind.worst[:min(len(kind.worst), tabled)] {
			row("", "%s", incident.Describe())
		}
	}
	row("collisions", "%d", r.Collisions)
	return table.String()
}

func percent(part, whole float64) float64 { return 100 * part / cmp.Or(whole, 1) }

func (r Report) describeCauses() (text string) {
	causes := slices.SortedFunc(maps.Keys(r.WaitingFor), func(a, b pilot.WaitKind) int {
		return cmp.Or(cmp.Compare(r.WaitingFor[b], r.WaitingFor[a]), cmp.Compare(a, b))
	})
	separator := ": "
	for _, cause := range causes {
		text, separator = text+fmt.Sprintf("%s%s %.1f s", separator, cause, r.WaitingFor[cause]), ", "
	}
	return text
}

func (s Spot) String() string {
	text := fmt.Sprintf("(%.1f, %.1f)", s.X, s.Y)
	if s.Level != 0 {
		text += fmt.Sprintf(" on level %d", s.Level)
	}
	if s.Near != "" {
		text += fmt.Sprintf(" near %q", s.Near)
	}
	return text
}

// Describe says it in one line.
func (i Incident) Describe() string {
	who := strings.Join(i.Who, ", ")
	if i.Seconds == 0 {
		return fmt.Sprintf("%s: %.2f m apart at %.1f s, at %v", who, i.Gap, i.Time, i.Spot)
	}
	text := fmt.Sprintf("%s: %.1f s from %.1f s, at %v", who, i.Seconds, i.Time, i.Spot)
	if wait := i.WaitsFor; wait != nil && wait.Kind != Other {
		text += ", " + wait.Describe()
	}
	if i.Ongoing {
		text += "; not over"
	}
	return text
}
