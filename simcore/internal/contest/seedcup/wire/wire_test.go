package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"paddock/simcore/internal/contest/seedcup/rules"
)

func framed(body string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(body))), body...)
}

var requests = map[string]*Request{ // nil means refused
	`{"type": 1, "data": {"player_name": "zoë"}}`:               {Join: true, Name: "zoë"},
	`{"type":1,"data":null}`:                                    {Join: true},
	`{"data":{"actionType":5,"playerID":7},"type":2}`:           {Actions: []rules.Action{5}},
	`{"type":2,"data": [{"actionType":1},{"actionType":4.0}] }`: {Actions: []rules.Action{1, 4}},
	`{"type":2,"data":[{"actionType":261},{"actionType":-1}]}`:  {Actions: []rules.Action{0, 0}},
	`{"type":2,"data":[]}`:                                      {Actions: []rules.Action{}},
	`{"type":2,"data":{"actionType":"up"}}`:                     nil,
	`{"type":1,"data":{"player_name":5}}`:                       nil,
	`{"type":3,"data":{}}`:                                      nil,
	`{"type":2`:                                                 nil,
	``:                                                          nil,
}

func TestParseRequest(t *testing.T) {
	for body, want := range requests {
		got, err := parseRequest([]byte(body))
		if (err != nil) != (want == nil) || want != nil && !cmp.Equal(got, *want) {
			t.Errorf("%s: got %+v, %v; want %+v", body, got, err, want)
		}
	}
}

func TestLengthLimit(t *testing.T) {
	if body, err := ReadBody(bytes.NewReader(framed(strings.Repeat(" ", 65534))), nil); err != nil || len(body) != 65534 {
		t.Errorf("the longest packet: %d bytes, %v", len(body), err)
	}
	for _, length := range []uint64{65535, 1 << 32, 1<<64 - 1} {
		if _, err := ReadBody(bytes.NewReader(binary.LittleEndian.AppendUint64(nil, length)), nil); !errors.Is(err, ErrOversized) {
			t.Errorf("length %d: got %v", length, err)
		}
	}
}

func TestLargestMapFitsTheClientsBuffer(t *testing.T) {
	settings := rules.Stock()
	settings.Size, settings.Players, settings.MudCount = 21, 4, 441
	name := strings.Repeat("\x01", maxName) // each byte takes six when escaped
	state, err := rules.New(settings, 1, []rules.Entrant{{Name: name}, {Name: name}, {Name: name}, {Name: name}}, rules.IDs{Block: 1e9})
	if err != nil {
		t.Fatal(err)
	}
	body, err := ReadBody(bytes.NewReader(NewEncoder(state).Map(state.Players[0])), nil)
	if err != nil || !json.Valid(body) {
		t.Errorf("got %v and %.200s", err, body)
	}
}

// FuzzStream checks that a stream reads the same however it is split, and that
// whatever is accepted is safe to play and to send on.
func FuzzStream(f *testing.F) {
	for body := range requests {
		f.Add([]byte(body))
		f.Add(append(framed(body), framed(body)...))
	}
	f.Add(framed(`{"type":1,"data":{"player_name":"` + strings.Repeat("种", 100) + `"}}`))
	readAll := func(r io.Reader) (list []Request) {
		var parser Parser
		for body, err := ReadBody(r, nil); err == nil; body, err = ReadBody(r, body) {
			if request, err := parser.Parse(body); err == nil {
				list = append(list, request)
			}
		}
		return list
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole := readAll(bytes.NewReader(stream))
		if diff := cmp.Diff(whole, readAll(iotest.OneByteReader(bytes.NewReader(stream)))); diff != "" {
			t.Fatal(diff)
		}
		twice := readAll(bytes.NewReader(bytes.Repeat(framed(string(stream)), 2)))
		if len(twice) > 0 && !cmp.Equal(twice[0], twice[1]) {
			t.Fatalf("one body meant %+v", twice)
		}
		for _, request := range append(whole, twice...) {
			if len(request.Name) > maxName || !utf8.ValidString(request.Name) {
				t.Fatalf("name %q", request.Name)
			}
			for _, action := range request.Actions {
				if action > rules.PlaceBomb {
					t.Fatalf("action %d", action)
				}
			}
		}
	})
}

func TestSharedCellListsTheLatestArrivalFirst(t *testing.T) {
	settings := rules.Stock()
	settings.Size, settings.CustomMap = 5, []string{"0_1__", "_____", "_____", "_____", "_____"}
	state, err := rules.New(settings, 1, []rules.Entrant{{Name: "early"}, {Name: "late", Start: 1}}, rules.IDs{})
	if err != nil {
		t.Fatal(err)
	}
	state.Act(state.Players[0], rules.Right)
	state.Act(state.Players[1], rules.Left)
	packet := string(NewEncoder(state).Map(state.Players[0]))
	if _, rest, _ := strings.Cut(packet, `"late"`); !strings.Contains(rest, `"early"`) {
		t.Errorf("got %s", packet)
	}
}
