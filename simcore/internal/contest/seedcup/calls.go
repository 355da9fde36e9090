package seedcup

import (
	"fmt"
	"strings"

	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/contest/seedcup/rules"
)

// maxCalls is how many of the latest calls a picture carries.
const maxCalls = 8

func (g *game) callEvent(e rules.Event) {
	name := g.names[g.seat(e.Player)]
	var text string
	switch {
	case e.Kind == rules.PickedUp:
		text = name + " picks up " + itemLooks[e.Item].name
	case e.Kind == rules.Shielded:
		text = name + " loses its shield"
	case e.Kind == rules.Wounded:
		text = name + " loses a life"
	case e.By == e.Player:
		text = name + " blows itself up"
	default:
		text = g.names[g.seat(e.By)] + " kills " + name
	}
	g.calls = append(g.calls, picture.Call{Text: text})
}

// closeCalls adds the verdict, if any, and dates the round's calls, which start at first.
func (g *game) closeCalls(first int) {
	if g.state.Over() {
		var winners []string
		for _, p := range g.state.Winners {
			winners = append(winners, g.names[g.seat(p)])
		}
		verb := " wins, "
		if len(winners) > 1 {
			verb = " tie, "
		}
		g.calls = append(g.calls, picture.Call{Text: strings.Join(winners, " and ") + verb + g.ending()})
	}
	for i := first; i < len(g.calls); i++ {
		g.calls[i].Clock = fmt.Sprintf("round %d", g.shownRound())
	}
	g.calls = g.calls[max(len(g.calls)-maxCalls, 0):]
}

// ending says what decided a finished game.
func (g *game) ending() string {
	alive := 0
	for _, p := range g.state.Players {
		if p.Alive() {
			alive++
		}
	}
	switch alive {
	case 0:
		return "on points with nobody left"
	case 1:
		return "last one standing"
	}
	return "on points at the time limit"
}

// shownRound hides the extra round that is resolved after the last map.
func (g *game) shownRound() int { return min(g.state.Round, g.state.Settings.MaxRound) }
