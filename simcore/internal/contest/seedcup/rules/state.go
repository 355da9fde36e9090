package rules

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
)

// Player is a player's state. The dead stay listed, but are off the board.
type Player struct {
	ID         int
	Name       string
	At         Point
	HP         int
	Score      int
	Shield     int // rounds left
	Invincible int // rounds left
	Range      int
	MaxBombs   int
	BombsOut   int
	Speed      int
	Gloves     bool
	Arrival    int // ranks the players by when they entered their cells, the latest highest

	actionsUsed int
}

// Alive reports whether the player is still on the board.
func (p *Player) Alive() bool { return p.HP > 0 }

// Bomb is a bomb on the board.
type Bomb struct {
	ID     int
	Owner  *Player
	At     Point
	Range  int
	Motion Action // Wait while at rest
	Placed int    // the round of the last map that lacked it

	fuse   int // secret, so that no bot can read it
	queued bool
}

// IDs are the next ids to hand out. They count on from game to game.
type IDs struct {
	Player int `json:"player"`
	Bomb   int `json:"bomb"`
	Block  int `json:"block"`
}

// Entrant is a player about to start.
type Entrant struct {
	Name  string `json:"name"`
	Start int    `json:"start"` // which of the board's starts it takes
}

// EventKind is something worth announcing.
type EventKind uint8

// The events. Wounded, Shielded and Killed have a culprit.
const (
	PickedUp EventKind = iota
	Shielded
	Wounded
	Killed
)

// Event is something that happened to a player.
type Event struct {
	Kind       EventKind
	Player, By *Player
	Item       Item
}

// State is a game in progress. Others may read it; only Act and Resolve change it.
type State struct {
	Board
	Settings Settings
	Round    int
	Players  []*Player // in joining order
	Bombs    []*Bomb   // oldest first
	Next     IDs
	Winners  []*Player // nil until the game is over
	// OnEvent, if set, is called with each event as it happens.
	OnEvent func(Event)

	random   random
	arrivals int
}

// New starts a game on the board that the settings and seed give.
func New(settings Settings, seed uint64, entrants []Entrant, next IDs) (*State, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	if len(entrants) != settings.Players {
		return nil, fmt.Errorf("the game has %d players, but player_num is %d", len(entrants), settings.Players)
	}
	s := &State{Settings: settings, Next: next, random: random{*rand.NewPCG(seed, 2023)}}
	if settings.CustomMap == nil {
		s.Board = generateBoard(settings, &s.random)
	} else {
		s.Board, _ = customBoard(settings.CustomMap, settings.Size) // Check has accepted it
	}
	for i := range s.Cells {
		if s.Cells[i].Block != NoBlock {
			s.Cells[i].BlockID = s.Next.Block
			s.Next.Block++
		}
	}
	for seat, entrant := range entrants {
		if entrant.Start < 0 || entrant.Start >= MaxPlayers {
			return nil, fmt.Errorf("player %q has start %d: it must be from 0 to %d", entrant.Name, entrant.Start, MaxPlayers-1)
		}
		s.Players = append(s.Players, &Player{
			ID: s.Next.Player, Name: entrant.Name,
			HP: settings.HP, Range: 1, MaxBombs: settings.Bombs, Speed: settings.Speed,
		})
		s.Next.Player++
		s.enter(s.Players[seat], s.Starts[entrant.Start])
	}
	return s, nil
}

// Over reports whether the game has been decided.
func (s *State) Over() bool { return s.Winners != nil }

func (s *State) announce(event Event) {
	if s.OnEvent != nil {
		s.OnEvent(event)
	}
}

// Hash covers all that changes in play, including what players are not shown.
func (s *State) Hash() uint64 {
	data, _ := s.random.AppendBinary(make([]byte, 0, 4096)) // never fails
	add := func(values ...int) {
		for _, value := range values {
			data = binary.AppendVarint(data, int64(value))
		}
	}
	add(s.Round, len(s.Bombs), len(s.Winners), s.Next.Bomb)
	for _, c := range s.Cells {
		add(int(c.Block)|int(c.Item)<<2|int(c.Hidden)<<5, c.LastBlast)
	}
	for _, p := range s.Players {
		gloves := 0
		if p.Gloves {
			gloves = 1
		}
		add(p.ID, p.At.X, p.At.Y, p.HP, p.Score, p.Shield, p.Invincible, p.Range, p.MaxBombs, p.BombsOut, p.Speed, gloves, p.Arrival, p.actionsUsed)
	}
	for _, b := range s.Bombs {
		add(b.ID, b.Owner.ID, b.At.X, b.At.Y, b.Range, int(b.Motion), b.Placed, b.fuse)
	}
	hash := fnv.New64a()
	hash.Write(data)
	return hash.Sum64()
}
