// Package wire is SeedCup's packet format: JSON behind an 8-byte little-endian length.
package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"paddock/simcore/internal/contest/seedcup/rules"
)

const (
	prefixSize = 8
	// MaxBody is the longest body that the original accepts, in bytes.
	MaxBody = 65534
	// maxName, in bytes, keeps a map with four names within what the C++ clients can read.
	maxName = 256

	typeInit   = 1
	typeAction = 2
)

// ErrOversized means that a length prefix exceeds MaxBody. The stream cannot be read further.
var ErrOversized = errors.New("oversized packet")

// ReadBody reads one packet and returns its body, reusing the memory of buffer.
func ReadBody(r io.Reader, buffer []byte) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], prefixSize)[:prefixSize]
	if _, err := io.ReadFull(r, buffer); err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint64(buffer)
	if length > MaxBody {
		return nil, fmt.Errorf("%w: its prefix says %d bytes and the limit is %d; send the length first, as 8 little-endian bytes", ErrOversized, length, MaxBody)
	}
	buffer = slices.Grow(buffer[:0], int(length))[:length]
	_, err := io.ReadFull(r, buffer)
	return buffer, err
}

// Request is a packet from a player. It asks to join under Name, or else holds actions.
type Request struct {
	Join    bool
	Name    string
	Actions []rules.Action
}

func parseRequest(body []byte) (Request, error) {
	var packet struct {
		Type int             `json:"type"`
		Data json.RawMessage `json:"data"`
	}
	if err := json.Unmarshal(body, &packet); err != nil {
		return Request{}, fmt.Errorf(`not a JSON object {"type": number, "data": ...}: %w`, err)
	}
	switch packet.Type {
	case typeInit:
		return parseInit(packet.Data)
	case typeAction:
		return parseActions(packet.Data)
	}
	return Request{}, fmt.Errorf("packet type %d is not a request: send 1 to join and 2 to act", packet.Type)
}

func parseInit(data []byte) (Request, error) {
	var init struct {
		Name string `json:"player_name"`
	}
	// Clients from before names were introduced send no data, or null.
	if len(data) > 0 && json.Unmarshal(data, &init) != nil {
		return Request{}, errors.New(`the data of packet type 1 must be {"player_name": string}`)
	}
	return Request{Join: true, Name: strings.ToValidUTF8(init.Name[:min(len(init.Name), maxName)], "")}, nil
}

func parseActions(data []byte) (Request, error) {
	type action struct {
		Type float64 `json:"actionType"`
	}
	var list []action
	var err error
	if bytes.HasPrefix(data, []byte("{")) {
		list = make([]action, 1)
		err = json.Unmarshal(data, &list[0])
	} else {
		err = json.Unmarshal(data, &list)
	}
	if err != nil {
		return Request{}, errors.New(`the data of packet type 2 must be {"actionType": number} or an array of those`)
	}
	request := Request{Actions: make([]rules.Action, len(list))}
	for i, a := range list {
		if a.Type >= 0 && a.Type <= float64(rules.PlaceBomb) { // the rest stay waits
			request.Actions[i] = rules.Action(a.Type)
		}
	}
	return request, nil
}
