package stream

import (
	"bytes"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
)

func TestControlFramesNeverSplitAFrameThatWasBegun(t *testing.T) {
	c := start(t, 1, inLockstep)
	socket := c.stream()
	const robots, periods = 10, 5
	_, _, err := socket.ReadMessage() // the Welcome
	must(t, err)
	c.post(func() { // as if the socket were always nearly full
		if o := c.connections[0].frameWriter.Load(); o.tryWrite != nil {
			tryWrite := o.tryWrite
			o.tryWrite = func(frame []byte) int { return tryWrite(frame[:len(frame)/2]) }
		}
	})
	for range robots {
		write(t, socket, &simproto.ClientMessage{Body: &simproto.ClientMessage_Join{Join: &simproto.Join{}}})
	}
	pongs := 0
	socket.SetPongHandler(func(string) error { pongs++; return nil })
	packets := 0
	for range periods {
		write(t, socket, &simproto.ClientMessage{Body: &simproto.ClientMessage_Commands{}})
		for awaiting := false; !awaiting; {
			must(t, socket.WriteControl(websocket.PingMessage, []byte("there?"), time.Time{}))
			_, frame, err := socket.ReadMessage()
			must(t, err)
			message := &simproto.ServerMessage{}
			must(t, proto.Unmarshal(frame, message))
			packets += len(message.GetBatch().GetPackets())
			awaiting = message.GetBatch().GetAwaiting()
		}
	}
	if packets != robots*periods*10 || pongs == 0 {
		t.Errorf("%d packets and %d pongs", packets, pongs)
	}
}

func TestFrameHeadersAtEachChangeOfForm(t *testing.T) {
	c := start(t, 1, nil)
	socket := c.stream()
	_, _, err := socket.ReadMessage() // the Welcome
	must(t, err)
	for _, size := range []int{1, 125, 126, 65535, 65536, 3 << 20} {
		c.post(func() { c.connections[0].sendFrame(make([]byte, size), false) })
		if _, frame, err := socket.ReadMessage(); err != nil || len(frame) != size {
			t.Fatalf("%d bytes came as %d: %v", size, len(frame), err)
		}
	}
}

func TestWorkersWriteToTheConnectionsBeyondTheInlineOnes(t *testing.T) {
	c := start(t, 0.2, nil) // never so hurried that the writers take over
	sockets := make([]*websocket.Conn, inlineConnections+10)
	for i := range sockets {
		sockets[i], _ = c.Bare("")
	}
	for _, socket := range sockets {
		if first, second := readPacket(t, socket), readPacket(t, socket); second.SimTimestamp <= first.SimTimestamp {
			t.Errorf("%v came after %v", second, first)
		}
	}
}

// capture is a connection that keeps what is written to it.
type capture struct {
	net.Conn
	written bytes.Buffer
}

func (c *capture) Write(data []byte) (int, error) { return c.written.Write(data) }

func TestNoDataFollowsACloseFrame(t *testing.T) {
	var queued, sent atomic.Int64
	wire := &capture{}
	o := &frameWriter{Conn: wire, queue: newQueue(&queued), sent: &sent}
	o.tryWrite = func([]byte) int { return 0 } // a full socket, which leaves a frame begun
	for _, data := range []string{"a", "b", "c"} {
		o.queue.push(&entry{data: []byte(data), message: true})
	}
	o.offer()
	_, err := o.Write([]byte{0x88, 0})
	must(t, err)
	o.offer()
	must(t, o.send())
	if got, want := wire.written.String(), "\x82\x01a\x88\x00"; got != want {
		t.Errorf("sent %q, want %q", got, want)
	}
}
