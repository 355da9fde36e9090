package stream

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/simcore/internal/serve/servetest"
	"paddock/simcore/internal/sim/world"
)

func commandsMessage(count int) *simproto.ClientMessage {
	commands := make([]*simproto.TwistCommand, count)
	for i := range commands {
		commands[i] = &simproto.TwistCommand{RobotId: int32(i + 1), Linear: 1, Angular: 1, Lateral: 1}
	}
	return &simproto.ClientMessage{RequestId: 1, Body: &simproto.ClientMessage_Commands{Commands: &simproto.Commands{Commands: commands}}}
}

func TestFieldsAreCountedBeforeAFrameIsDecoded(t *testing.T) {
	encode := func(count int) []byte {
		frame, err := proto.Marshal(commandsMessage(count))
		must(t, err)
		return frame
	}
	if full := encode(world.MaxRobots); hasTooManyFields(full) || len(full) > maxFrame {
		t.Error("a command for each robot is refused")
	}
	split := bytes.Repeat(encode(1000), 51) // which the decoder would merge
	if allocations := testing.AllocsPerRun(1, func() {
		if !hasTooManyFields(split) {
			t.Error("51,000 commands pass")
		}
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
	socket := start(t, 1, nil).stream()
	must(t, socket.WriteMessage(websocket.BinaryMessage, split))
	if reason := servetest.CloseReason(socket); !strings.Contains(reason, "1009") || !strings.Contains(reason, "more than 50000") {
		t.Error(reason)
	}
}

func TestAFrameIsRefusedByItsHeaderAlone(t *testing.T) {
	socket := start(t, 1, nil).stream()
	const finalBinary, maskedAndLong = 0x82, 0xff
	_, err := socket.NetConn().Write(append(binary.BigEndian.AppendUint64([]byte{finalBinary, maskedAndLong}, 1<<40), 0, 0, 0, 0))
	must(t, err)
	if reason := servetest.CloseReason(socket); !strings.Contains(reason, "1009") {
		t.Error(reason)
	}
}

func TestARefusalDoesNotQuoteMegabytes(t *testing.T) {
	c := start(t, 1, nil)
	_, err := c.Dial("").Join(c.Ctx, &simproto.Join{Model: strings.Repeat("é", 500_000)})
	if err == nil || len(err.Error()) > maxExplanation || !strings.HasPrefix(err.Error(), "there is no robot model") {
		t.Errorf("%.100v", err)
	}
}

// This test and the next demand only a least time, which a busy machine cannot undercut.
func TestAFloodOfCommandsIsReadSlowly(t *testing.T) {
	c := start(t, 1, nil)
	socket, _ := c.Bare("")
	began := time.Now()
	const commands = 20 * (baseAllowance + allowancePerRobot + 1)
	for range commands {
		write(t, socket, &simproto.TwistCommand{RobotId: 99}) // which is counted as refused
	}
	testenv.Eventually(t, "every command", func() bool { return c.traffic.refusedCommands.Load() == commands })
	if took := time.Since(began); took < 5*world.Tick {
		t.Errorf("twenty ticks' allowance was read in %v", took)
	}
}

func TestCostlyRequestsMakeTheirConnectionBackOff(t *testing.T) {
	c := start(t, 1, nil)
	gate, sender := newRequestGate(), &connection{}
	const cost = 20 * time.Millisecond
	gate.submit(c.Hub, sender, func() { time.Sleep(cost) })
	c.now() // which waits its turn behind it
	began := time.Now()
	gate.submit(c.Hub, sender, func() {})
	if rest := time.Since(began); rest < backoffFactor*cost {
		t.Errorf("a request of %v earned a rest of %v", cost, rest)
	}
}
