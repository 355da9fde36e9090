// Package monitor writes the monitor stream, RSMP 1.0, which RoboViz reads.
package monitor

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/contest/soccer3d/wire"
)

const (
	// Interval is the simulated time between messages.
	Interval = 2 * rules.Cycle

	fullInterval = 250 * rules.Cycle
	fieldHeight  = 40 // m of sky that a viewer allows for
)

// Snapshot is one moment of a match.
type Snapshot struct {
	Now time.Duration
	rules.State
	Teams   [2]string
	Calls   []rules.Call
	Ball    space.Pose
	Figures []robot.Figure
}

// Stream encodes a match for readers that get every message since a full one.
type Stream struct {
	field       rules.Field
	environment string

	lastFull time.Duration
	lastCall int
	roster   []rosterEntry // as of the latest full message
	teams    [2]string
	graph    graph
}

// rosterEntry is what a full message says of a robot, and a diff cannot.
type rosterEntry struct {
	id    rules.ID
	model *robot.Model
}

// NewStream returns a stream whose first message will be full.
func NewStream(field rules.Field, book rules.Book) *Stream {
	return &Stream{field: field, environment: describeEnvironment(field, book), lastFull: -fullInterval}
}

// Append writes the next message's body. It is a full one if asked for, or if due.
func (s *Stream) Append(out []byte, now Snapshot, full bool) []byte {
	roster := make([]rosterEntry, len(now.Figures))
	for i, figure := range now.Figures {
		roster[i] = rosterEntry{figure.ID, figure.Model}
	}
	full = full || now.Now-s.lastFull >= fullInterval || now.Teams != s.teams || !slices.Equal(roster, s.roster)
	if full {
		s.lastFull, s.roster, s.teams = now.Now, roster, now.Teams
	}
	out = wire.AppendFixed(append(out, "((RSMP 1 0)((gt 1 0)"...), now.Now.Milliseconds(), 3)
	out = s.graph.write(append(out, ")((sg 1 0)"...), s.field, now, full)
	out = s.appendState(append(out, ")((gs 1 0)"...), now, full)
	if full {
		out = append(append(out, ")((ge 1 0)"...), s.environment...)
	}
	return append(out, "))"...)
}

func (s *Stream) appendState(out []byte, now Snapshot, full bool) []byte {
	out = wire.AppendFixed(append(out, "(time "...), now.PlayTime.Milliseconds(), 3)
	out = fmt.Appendf(out, ")(half %d)(score_left %d)(score_right %d)(play_mode %d)",
		now.Phase%2+1, now.Scores[rules.Left], now.Scores[rules.Right], now.Mode)
	for side, key := range [2]string{"team_left", "team_right"} {
		if full && now.Teams[side] != "" {
			out = fmt.Appendf(out, "(%s %s)", key, now.Teams[side])
		}
	}
	for _, call := range now.Calls {
		if call.Serial > s.lastCall && call.Foul > rules.NoFoul && now.PlayTime-call.PlayTime <= Interval {
			out = fmt.Appendf(out, "(foul %d %d %d)", call.Foul, call.Player.Side+1, call.Player.Number)
		}
		s.lastCall = max(s.lastCall, call.Serial)
	}
	return out
}

func describeEnvironment(f rules.Field, book rules.Book) string {
	var text strings.Builder
	for _, entry := range []struct {
		key   string
		value float64
	}{
		{"FieldLength", f.Length}, {"FieldWidth", f.Width}, {"FieldHeight", fieldHeight},
		{"GoalWidth", f.Goal.Width}, {"GoalDepth", f.Goal.Depth}, {"GoalHeight", f.GoalHeight},
		{"BorderSize", f.Border}, {"FreeKickDistance", f.Circle}, {"BallRadius", rules.BallRadius},
		{"RuleGoalPauseTime", rules.GoalPause.Seconds()}, {"RuleHalfTime", book.Half.Seconds()},
		{"CenterCircleRadius", f.Circle},
		{"CorderAreaRadius", f.CornerArc}, // as the protocol's draft spells it
		{"CornerAreaRadius", f.CornerArc}, // as RoboViz 2.1 does
		{"GoalieAreaLength", f.GoalieArea.Depth}, {"GoalieAreaWidth", f.GoalieArea.Width}, {"PenaltySpotDistance", f.Spot},
		{"PenaltyAreaLength", f.PenaltyArea.Depth}, {"PenaltyAreaWidth", f.PenaltyArea.Width},
	} {
		fmt.Fprintf(&text, "(%s %v)", entry.key, entry.value)
	}
	return text.String() + "(play_modes " + strings.Join(rules.ModeNames[:], " ") + ")"
}
