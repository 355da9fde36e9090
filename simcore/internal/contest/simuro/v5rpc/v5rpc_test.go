package v5rpc

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"math"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest/simuro/v5rpc/v5pb"
)

// exchanges returns the recorded requests and replies.
func exchanges(t testing.TB) (requests, replies [][]byte) {
	text, err := os.ReadFile("testdata/exchanges.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		packet, _ := hex.DecodeString(strings.Join(strings.Fields(line)[1:], ""))
		switch line[0] {
		case '>':
			requests = append(requests, packet)
		case '<':
			replies = append(replies, packet)
		}
	}
	return requests, replies
}

// serve answers the nth datagram, from 0, with what answer returns.
func serve(t *testing.T, timeout time.Duration, answer func(n int, request []byte) [][]byte) *Client {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for n := 0; ; n++ {
			buffer := make([]byte, 1024)
			size, from, err := conn.ReadFrom(buffer)
			if err != nil {
				return
			}
			for _, packet := range answer(n, buffer[:size]) {
				_, _ = conn.WriteTo(packet, from)
			}
		}
	}()
	client, err := Dial(conn.LocalAddr().String(), timeout)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close(); conn.Close(); <-done })
	return client
}

func reply(request, payload []byte) []byte {
	packet := requestPacket(requestID(request[4:20]), payload)
	packet[flagsAt] = replyFlag
	return packet
}

func marshal(t *testing.T, message proto.Message) []byte {
	payload, err := proto.Marshal(message)
	if err != nil {
		t.Fatal(err)
	}
	return payload
}

func defaultField(tick int32) *Field {
	field := &Field{Tick: tick}
	for i, r := range [][3]float32{{102.5, 0, -90}, {81.2, -48, 180}, {81.2, 48, 180}, {29.8, -48, 180}, {29.8, 48, 180}} {
		field.Self[i] = Robot{Position: Vector{r[0], r[1]}, Rotation: r[2]}
		field.Opponents[i] = field.Self[i].Mirror()
	}
	return field
}

func TestRealExchangesReproduceByteForByte(t *testing.T) {
	requests, replies := exchanges(t)
	client := serve(t, testenv.Timeout, func(_ int, request []byte) [][]byte {
		n := request[19] - 1
		if !bytes.Equal(request, requests[n]) {
			t.Errorf("request %d:\n got %x\nwant %x", n+1, request, requests[n])
		}
		return replies[n : n+1]
	})
	client.id = requestID{}
	ctx := t.Context()

	if info, err := client.TeamInfo(ctx); err != nil || info != (TeamInfo{"Python Strategy Server", Version11}) {
		t.Errorf("team info: %v, %v", info, err)
	}
	for _, event := range []Event{{Type: MatchStart}, {JudgeResult, GoalKick, Opponent, "demo"}} {
		if err := client.Event(ctx, event); err != nil {
			t.Error(err)
		}
	}
	robot := Robot{Position: Vector{42, 42}, Rotation: 180}
	if got, err := client.Placement(ctx, defaultField(1)); err != nil || got != (Placement{Robots: [5]Robot{robot, robot, robot, robot, robot}}) {
		t.Errorf("placement: %v, %v", got, err)
	}
	if got, err := client.Instruction(ctx, defaultField(2)); err != nil || got != (Instruction{Wheels: [5]Wheel{{20, -20}, {10, 10}}}) {
		t.Errorf("instruction: %v, %v", got, err)
	}
}

var stopped = bytes.Repeat([]byte{0x0a, 0}, 5)

func TestBothVersions(t *testing.T) {
	if info, err := decodeTeamInfo([]byte("\x0a\x08\x0a\x06蓝队")); err != nil || info != (TeamInfo{"蓝队", Version10}) {
		t.Errorf("version 1.0: %v, %v", info, err)
	}
	if info, err := decodeTeamInfo([]byte("\x0a\x04\x0a\x02\xc0\xb6")); err != nil || info.Name != "\xc0\xb6" {
		t.Errorf("a name in GBK: %v, %v", info, err)
	}
	for command, reset := range map[string]bool{"": false, "\x12\x00": false, "\x12\x02\x08\x01": true, "\x48\x01": false} {
		if got, err := decodeInstruction(slices.Concat(stopped, []byte(command))); err != nil || got.Reset != reset {
			t.Errorf("with the command %x: %v, %v", command, got, err)
		}
	}
}

func TestMirrorSwapsOppositeQuadrants(t *testing.T) {
	for from, to := range map[ResultType]ResultType{
		PlaceKick: PlaceKick, GoalKick: GoalKick, PenaltyKick: PenaltyKick, FreeKickRightTop: FreeKickLeftBot, FreeKickRightBot: FreeKickLeftTop,
	} {
		if from.Mirror() != to || to.Mirror() != from {
			t.Errorf("%d and %d do not swap", from, to)
		}
	}
}

func TestCallIsResentUntilItsOwnReplyComes(t *testing.T) {
	var first []byte
	client := serve(t, testenv.Timeout, func(n int, request []byte) [][]byte {
		if n == 0 {
			first = request
			return nil
		}
		if !bytes.Equal(request, first) {
			t.Errorf("resent %x after %x", request, first)
		}
		if n < 3 {
			return [][]byte{reply(make([]byte, headerSize), stopped), request, []byte("noise"), reply(request, []byte{0xff})}
		}
		return [][]byte{reply(request, slices.Concat(stopped, []byte{0x12, 2, 8, 1}))}
	})
	if got, err := client.Instruction(t.Context(), &Field{}); err != nil || !got.Reset {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestNonsenseIsExplained(t *testing.T) {
	nan := marshal(t, &v5pb.InstructionReply{Wheels: []*v5pb.Wheel{{Left: float32(math.NaN())}}})
	for want, answer := range map[string]func(request []byte) []byte{
		"lacks the V5RPC header":           func([]byte) []byte { return []byte("hello") },
		"not marked as a reply":            func(r []byte) []byte { return r },
		"declares 10 bytes and holds 9":    func(r []byte) []byte { return reply(r, stopped)[:headerSize+9] },
		"not a protobuf message":           func(r []byte) []byte { return reply(r, []byte{0x0a, 0x7f}) },
		"wheels for 4 robots instead of 5": func(r []byte) []byte { return reply(r, stopped[2:]) },
		"robot 4 is not a number":          func(r []byte) []byte { return reply(r, slices.Concat(stopped[2:], nan)) },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			client := serve(t, time.Second, func(_ int, request []byte) [][]byte { return [][]byte{answer(request)} })
			if _, err := client.Instruction(t.Context(), &Field{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the error is %v", err)
			}
		})
	}
}

func TestSilenceEndsInATimeoutOrWithTheContext(t *testing.T) {
	silent := func(int, []byte) [][]byte { return nil }
	var timeout *TimeoutError
	if _, err := serve(t, 120*time.Millisecond, silent).TeamInfo(t.Context()); !errors.As(err, &timeout) || timeout.BadReply != nil {
		t.Errorf("the error is %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := serve(t, time.Hour, silent).TeamInfo(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
}

func FuzzReply(f *testing.F) {
	_, replies := exchanges(f)
	for _, packet := range replies {
		f.Add(packet)
		if _, payload, err := parseReply(packet); err == nil {
			f.Add(payload) // without a length to keep right, mutations reach further
		}
	}
	f.Fuzz(func(t *testing.T, packet []byte) {
		_, payload, err := parseReply(packet)
		if err != nil {
			payload = packet
		}
		_, _ = decodeTeamInfo(payload)
		// Whatever is accepted must survive being written and read again.
		if got, err := decodeInstruction(payload); err == nil {
			var again v5pb.InstructionReply
			for _, wheel := range got.Wheels {
				again.Wheels = append(again.Wheels, &v5pb.Wheel{Left: wheel.Left, Right: wheel.Right})
			}
			if second, err := decodeInstruction(marshal(t, &again)); err != nil || second.Wheels != got.Wheels {
				t.Errorf("%v came back as %v, %v", got, second, err)
			}
		}
		if got, err := decodePlacement(payload); err == nil {
			again := &v5pb.PlacementReply{Placement: &v5pb.Placement{Robots: encodeTeam(got.Robots)}}
			if second, err := decodePlacement(marshal(t, again)); err != nil || second.Robots != got.Robots {
				t.Errorf("%v came back as %v, %v", got, second, err)
			}
		}
	})
}
