package rules

import (
	"cmp"
	"fmt"
	"time"
)

// keptCalls is more than the referee can make between two messages of the monitor stream.
const keptCalls = 64

// Foul is an offence. Its value is its type in the monitor stream.
type Foul int

// The offences. The stream has no type for Misplaced.
const (
	NoFoul         Foul = 0
	Misplaced      Foul = -1
	IllegalDefence Foul = 2
	Incapable      Foul = 4
	DoubleTouch    Foul = 9
	HandBall       Foul = 10
)

var foulNames = map[Foul]string{
	Misplaced: "Out of position", IllegalDefence: "Illegal defence", Incapable: "Incapable",
	DoubleTouch: "Double touch", HandBall: "Hand ball",
}

// Call is a decision that is shown to spectators.
type Call struct {
	Serial   int // counts a match's calls from 1
	PlayTime time.Duration
	Foul     Foul
	Player   ID // the offender; for other calls only the side, if any
	what     string
}

// Text describes the call, given the teams' names.
func (c Call) Text(teams [2]string) string {
	if c.Player.Side == nobody {
		return c.what
	}
	team := cmp.Or(teams[c.Player.Side], c.Player.Side.String())
	if c.Foul == NoFoul {
		return c.what + " for " + team
	}
	return fmt.Sprintf("%s: %s %d", c.what, team, c.Player.Number)
}

// Calls returns the latest calls, oldest first. They are valid until the next decision.
func (r *Referee) Calls() []Call { return r.calls }

func (r *Referee) announce(what string) { r.announceFor(nobody, what) }

func (r *Referee) announceFor(side Side, what string) {
	r.log(Call{Player: ID{Side: side}, what: what})
}

func (r *Referee) callFoul(player ID, foul Foul) {
	r.log(Call{Foul: foul, Player: player, what: foulNames[foul]})
}

func (r *Referee) log(call Call) {
	call.Serial, call.PlayTime = 1, r.PlayTime
	if len(r.calls) > 0 {
		call.Serial += r.calls[len(r.calls)-1].Serial
	}
	r.calls = append(r.calls[max(0, len(r.calls)+1-keptCalls):], call)
}
