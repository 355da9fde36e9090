package seedcup

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest/seedcup/rules"
	"paddock/simcore/internal/contest/seedcup/wire"
)

type transcriptLine struct {
	Game, Conn, Len int
	Dir             string
	Config, Body    json.RawMessage
}

// response is a packet from the server, as a client decodes it.
type response struct {
	Type int
	Data struct {
		PlayerID  int `json:"player_id"`
		Round     int
		WinnerIDs []int `json:"winner_ids"`
		Map       []struct {
			Objs []struct {
				Type     int
				Property struct {
					PlayerID  int        `json:"player_id"`
					BlockID   int        `json:"block_id"`
					Item      rules.Item `json:"item_type"`
					Removable bool
				}
			}
		}
	}
}

// TestTranscript replays two games recorded from the original server, and expects its packets byte for byte.
func TestTranscript(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "protocols/seedcup-transcript.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	games := map[int][]transcriptLine{}
	for text := range bytes.Lines(data) {
		var line transcriptLine
		if err := json.Unmarshal(text, &line); err != nil {
			t.Fatal(err)
		}
		games[line.Game] = append(games[line.Game], line)
	}
	for number, maps := range map[int]int{1: 38, 2: 16} {
		g := replayTranscript(t, games[number])
		if g.state.Round != maps+1 || !g.state.Over() {
			t.Errorf("game %d stopped in round %d", number, g.state.Round)
		}
	}
}

func replayTranscript(t *testing.T, lines []transcriptLine) *game {
	config, _ := Preset("")
	if notes, err := config.parse(lines[0].Config); err != nil || notes != nil {
		t.Fatal(notes, err)
	}
	start := setup{Version: setupVersion, Settings: config.Settings}
	for seat, line := range lines[1 : 1+config.Players] {
		request, _ := new(wire.Parser).Parse(line.Body)
		start.Entrants = append(start.Entrants, rules.Entrant{Name: request.Name, Start: seat})
	}
	g, err := start.open()
	if err != nil {
		t.Fatal(err)
	}
	if config.CustomMap == nil {
		copyBoard(t, g.state, lines)
	}
	encoder := wire.NewEncoder(g.state)
	var input []byte
	for _, line := range lines[1+config.Players:] {
		if line.Dir == "c2s" {
			request, err := new(wire.Parser).Parse(line.Body)
			if err != nil {
				t.Fatal(err)
			}
			input = appendActions(input, line.Conn, request.Actions)
			continue
		}
		if err := g.Step(input); err != nil {
			t.Fatal(err)
		}
		input = nil
		got := encoder.Map(g.state.Players[0])
		if g.state.Over() {
			got = encoder.GameOver()
		}
		if want := append(binary.LittleEndian.AppendUint64(nil, uint64(line.Len)), line.Body...); !bytes.Equal(got, want) {
			t.Fatalf("game %d, round %d:\ngot  %s\nwant %s", line.Game, g.state.Round, got, want)
		}
	}
	return g
}

// copyBoard takes blocks and starts from the first map, and hidden items from the maps that reveal them.
func copyBoard(t *testing.T, state *rules.State, lines []transcriptLine) {
	state.Board = rules.NewBoard(state.Size)
	for _, line := range slices.DeleteFunc(slices.Clone(lines), func(l transcriptLine) bool { return l.Dir != "s2c" }) {
		var packet response
		if err := json.Unmarshal(line.Body, &packet); err != nil {
			t.Fatal(err)
		}
		for i, shown := range packet.Data.Map {
			for _, object := range shown.Objs {
				switch cell := &state.Cells[i]; {
				case object.Type == 4:
					cell.Hidden = object.Property.Item
				case packet.Data.Round > 1:
				case object.Type == 1:
					state.Players[object.Property.PlayerID].At = state.Point(i)
				case object.Type == 3 && object.Property.Removable:
					cell.Block, cell.BlockID = rules.Mud, object.Property.BlockID
				case object.Type == 3:
					cell.Block, cell.BlockID = rules.Wall, object.Property.BlockID
				}
			}
		}
	}
}
