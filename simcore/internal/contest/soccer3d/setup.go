package soccer3d

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/soccer3d/physics"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/sense"
	"paddock/simcore/internal/contest/soccer3d/wire"
)

const (
	setupVersion = 1
	maxSeconds   = 1e6 // of any setting, which keeps sums of them within a time.Duration
)

// Kind opens recorded matches again.
var Kind = contest.Kind{Name: "soccer3d", Engine: 1, Heavy: true, Open: reopen}

// Setup is all that a match depends on besides its inputs. Errors name a field by its flag.
type Setup struct {
	Rules string `json:"rules"`
	Field string `json:"field"` // empty for the rule book's
	Seed  uint64 `json:"seed"`

	Fouls       bool        `json:"fouls"`
	Phase       rules.Phase `json:"phase"`
	HalfTime    float64     `json:"half_time"`  // seconds; 0 for the rule book's
	StartTime   *float64    `json:"start_time"` // play time in seconds; nil for the phase's
	Scores      [2]int      `json:"scores"`
	AutoPlayers int         `json:"auto_players"` // see rules.Options
	// FreeSides lets a new team take the side of one that has left before the first kick-off.
	FreeSides bool `json:"free_sides"`

	TorqueLimit physics.Limits `json:"torque_limit"` // empty for that of the release which had the rule book

	Dialect     wire.Dialect `json:"dialect"`
	VisionEvery int          `json:"vision_every"` // cycles
	Vision      sense.Vision `json:"vision"`
}

// DefaultSetup is the league's server with no flags.
func DefaultSetup() Setup {
	return Setup{Rules: "ssim", Seed: 1, FreeSides: true, Dialect: wire.League, VisionEvery: 2}
}

// storedSetup is the form that recordings hold.
type storedSetup struct {
	Version int    `json:"version"`
	MuJoCo  string `json:"mujoco"`
	Setup
}

func reopen(encoded []byte) (contest.Game, error) {
	var stored storedSetup
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return nil, fmt.Errorf("the match's setup is damaged: %w", err)
	}
	if stored.Version != setupVersion {
		return nil, fmt.Errorf("the match's setup has version %d and this simcore reads %d: use the simcore that recorded it", stored.Version, setupVersion)
	}
	version, err := physics.Version()
	if err != nil {
		return nil, err
	}
	if stored.MuJoCo != version {
		return nil, fmt.Errorf("the match was played on MuJoCo %.20q and this build has %s, which would play it differently: build with that version", stored.MuJoCo, version)
	}
	game, err := Open(stored.Setup)
	if err != nil {
		return nil, err
	}
	return game, nil
}

func (s Setup) encode() ([]byte, error) {
	version, err := physics.Version()
	if err != nil {
		return nil, err
	}
	return json.Marshal(storedSetup{setupVersion, version, s})
}

// options checks the setup and works out the referee's part of it.
func (s Setup) options() (rules.Options, error) {
	o := rules.Options{Fouls: s.Fouls, Phase: s.Phase, Scores: s.Scores, AutoPlayers: s.AutoPlayers}
	var err error
	o.Book, err = rules.FindBook(s.Rules)
	if err != nil {
		return o, fmt.Errorf("--rules: %w", err)
	}
	o.Field, err = rules.FindField(cmp.Or(s.Field, o.Book.Field))
	if err != nil {
		return o, fmt.Errorf("--field: %w", err)
	}
	if err := s.Dialect.Check(); err != nil {
		return o, fmt.Errorf("--dialect: %w", err)
	}
	if s.TorqueLimit != "" && s.TorqueLimit != physics.LimitSum && s.TorqueLimit != physics.LimitTerms {
		return o, fmt.Errorf("--torque-limit: %q is neither %s nor %s", s.TorqueLimit, physics.LimitSum, physics.LimitTerms)
	}
	err = cmp.Or(
		within("--phase", s.Phase, rules.FirstHalf, rules.Penalties),
		within("--half-time", s.HalfTime, 0, maxSeconds),
		within("--score-left", s.Scores[rules.Left], 0, 1e6),
		within("--score-right", s.Scores[rules.Right], 0, 1e6),
		within("--players", s.AutoPlayers, 0, o.Book.TeamSize),
		within("--vision-every", s.VisionEvery, 1, 1e6),
	)
	if err != nil {
		return o, err
	}
	if s.HalfTime > 0 {
		o.Book.Half = max(wholeCycles(s.HalfTime), rules.Cycle)
	}
	start, end := o.Book.Span(s.Phase)
	if s.StartTime != nil {
		start, err = wholeCycles(*s.StartTime), within("--time", *s.StartTime, 0, (end-rules.Cycle).Seconds())
	}
	o.Start = start
	return o, err
}

func (s Setup) limits(book rules.Book) physics.Limits {
	if book.Legacy {
		return cmp.Or(s.TorqueLimit, physics.LimitTerms)
	}
	return cmp.Or(s.TorqueLimit, physics.LimitSum)
}

func wholeCycles(seconds float64) time.Duration {
	return time.Duration(seconds * float64(time.Second)).Round(rules.Cycle)
}

func within[T cmp.Ordered](flag string, value, least, most T) error {
	if least <= value && value <= most {
		return nil
	}
	return fmt.Errorf("%s: %v is out of range: give a value from %v to %v", flag, value, least, most)
}
