package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"slices"
	"strconv"

	"paddock/simcore/internal/contest/seedcup/rules"
)

const mapHead = `{"data":{"map":[`

// Encoder writes one game's packets byte for byte as the original does: compact, with keys
// in alphabetical order. It keeps one map packet, and rewrites only the cells that change.
type Encoder struct {
	state    *rules.State
	players  []namedPlayer
	packet   []byte
	cellsEnd int // in packet; what follows differs between receivers
	cells    []writtenCell
	round    int // that the cells were written for
	scratch  []byte
}

// writtenCell is what the packet shows of a cell.
type writtenCell struct {
	rules.Cell
	length int32 // of its text
	static bool  // it holds no player or bomb, so its text lasts as long as Cell does
}

type namedPlayer struct {
	*rules.Player
	quotedName []byte
}

// NewEncoder returns an encoder that follows state.
func NewEncoder(state *rules.State) *Encoder {
	e := &Encoder{state: state, round: -1, cells: make([]writtenCell, len(state.Cells))}
	e.packet = append(make([]byte, prefixSize), mapHead...)
	for _, p := range state.Players {
		var name bytes.Buffer
		quoter := json.NewEncoder(&name)
		quoter.SetEscapeHTML(false)
		_ = quoter.Encode(p.Name) // a string always encodes
		e.players = append(e.players, namedPlayer{p, bytes.TrimSpace(name.Bytes())})
	}
	return e
}

// Map returns the packet, prefix included, that shows a player the round just resolved.
// It is valid until the next call.
func (e *Encoder) Map(receiver *rules.Player) []byte {
	if e.round != e.state.Round {
		e.round = e.state.Round
		e.updateCells()
	}
	e.packet = appendInt(e.packet[:e.cellsEnd], `],"player_id":`, receiver.ID)
	e.packet = append(appendInt(e.packet, `,"round":`, e.round), `},"type":3}`...)
	return withPrefix(e.packet)
}

// GameOver returns the packet, prefix included, that ends the game.
func (e *Encoder) GameOver() []byte {
	out := append(make([]byte, prefixSize), `{"data":{"scores":[`...)
	for _, p := range e.state.Players {
		out = appendInt(out, `{"player_id":`, p.ID)
		out = append(appendInt(out, `,"score":`, p.Score), "},"...)
	}
	out = append(trimComma(out), `],"winner_ids":[`...)
	for _, p := range e.state.Winners {
		out = append(appendInt(out, "", p.ID), ',')
	}
	return withPrefix(append(trimComma(out), `]},"type":4}`...))
}

func (e *Encoder) updateCells() {
	// In a shared cell the original lists the latest to arrive first.
	slices.SortFunc(e.players, func(a, b namedPlayer) int { return b.Arrival - a.Arrival })
	e.invalidatePlayerCells()
	at := prefixSize + len(mapHead)
	for i := range e.cells {
		written, cell := &e.cells[i], &e.state.Cells[i]
		if !written.static || written.Cell != *cell {
			e.scratch = e.appendCell(e.scratch[:0], i)
			e.packet = slices.Replace(e.packet, at, at+int(written.length), e.scratch...)
			*written = writtenCell{*cell, int32(len(e.scratch)), cell.Bomb == nil}
		}
		at += int(written.length)
	}
	e.invalidatePlayerCells() // so that these cells are rewritten after the players move
	e.cellsEnd = at
}

func (e *Encoder) invalidatePlayerCells() {
	for _, p := range e.players {
		e.cells[e.state.Index(p.At)].static = false
	}
}

func (e *Encoder) appendCell(out []byte, i int) []byte {
	if i > 0 {
		out = append(out, ',')
	}
	cell, at := &e.state.Cells[i], e.state.Point(i)
	out = append(appendInt(out, `{"last_bomb_round":`, cell.LastBlast), `,"objs":[`...)
	out = e.appendPlayers(out, at)
	if bomb := cell.Bomb; bomb != nil {
		out = appendInt(out, `{"property":{"bomb_id":`, bomb.ID)
		out = appendInt(out, `,"bomb_range":`, bomb.Range)
		out = appendInt(out, `,"bomb_status":`, int(bomb.Motion))
		out = append(appendInt(out, `,"player_id":`, bomb.Owner.ID), `},"type":2},`...)
	}
	if cell.Block != rules.NoBlock {
		out = append(appendInt(out, `{"property":{"block_id":`, cell.BlockID), `,"removable":`...)
		out = append(strconv.AppendBool(out, cell.Block == rules.Mud), `},"type":3},`...)
	}
	if cell.Item != rules.NoItem {
		out = append(appendInt(out, `{"property":{"item_type":`, int(cell.Item)), `},"type":4},`...)
	}
	out = appendInt(trimComma(out), `],"x":`, at.X)
	return append(appendInt(out, `,"y":`, at.Y), '}')
}

func (e *Encoder) appendPlayers(out []byte, at rules.Point) []byte {
	for _, p := range e.players {
		if p.At != at || !p.Alive() {
			continue
		}
		out = appendInt(out, `{"property":{"alive":true,"bomb_max_num":`, p.MaxBombs)
		out = appendInt(out, `,"bomb_now_num":`, p.BombsOut)
		out = appendInt(out, `,"bomb_range":`, p.Range)
		out = strconv.AppendBool(append(out, `,"has_gloves":`...), p.Gloves)
		out = appendInt(out, `,"hp":`, p.HP)
		out = appendInt(out, `,"invincible_time":`, p.Invincible)
		out = appendInt(out, `,"player_id":`, p.ID)
		out = append(append(out, `,"player_name":`...), p.quotedName...)
		out = appendInt(out, `,"score":`, p.Score)
		out = appendInt(out, `,"shield_time":`, p.Shield)
		out = append(appendInt(out, `,"speed":`, p.Speed), `},"type":1},`...)
	}
	return out
}

func appendInt(out []byte, before string, value int) []byte {
	return strconv.AppendInt(append(out, before...), int64(value), 10)
}

func trimComma(out []byte) []byte {
	if out[len(out)-1] == ',' {
		return out[:len(out)-1]
	}
	return out
}

// withPrefix fills in a packet's prefix.
func withPrefix(packet []byte) []byte {
	binary.LittleEndian.PutUint64(packet, uint64(len(packet)-prefixSize))
	return packet
}
