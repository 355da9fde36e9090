package stream

import (
	"math"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/simcore/internal/sim/world"
)

func (c *core) sharer(x float64, topics ...string) *client.Conn {
	conn := c.Dial("")
	c.Join(conn, &simproto.Join{Pose: at(x, 0), SharedTopics: topics})
	return conn
}

func TestBroadcastsReachOtherRobotsOfTheTopicWithinRange(t *testing.T) {
	c := start(t, 1, nil)
	sender, near, far, other := c.sharer(0, "chat"), c.sharer(2, "chat"), c.sharer(-2.1, "chat"), c.sharer(1, "news")
	must(t, sender.Broadcast(&simproto.Broadcast{Topic: "chat", Data: []byte("whisper"), Range: 2}))
	must(t, sender.Broadcast(&simproto.Broadcast{Topic: "chat", Data: []byte("shout")}))
	must(t, sender.Broadcast(&simproto.Broadcast{Topic: "news", Data: []byte("extra")}))
	expect := func(conn *client.Conn, from int32, text string) {
		t.Helper()
		heard := await(c, conn, (*simproto.ServerMessage).GetHeard)
		if string(heard.Broadcast.Data) != text || heard.Broadcast.RobotId != from || heard.RobotIds != nil {
			t.Errorf("heard %v, want %q from robot %d", heard, text, from)
		}
	}
	expect(near, 1, "whisper")
	expect(near, 1, "shout")
	expect(far, 1, "shout")
	expect(other, 1, "extra")
	must(t, far.Broadcast(&simproto.Broadcast{Topic: "chat", Data: []byte("reply")}))
	expect(sender, 3, "reply")
}

func TestAConnectionOfManyRobotsLearnsWhichOfThemHeard(t *testing.T) {
	c := start(t, 1, nil)
	conn := c.Dial("")
	for _, x := range []float64{0, 1, 4, -1} {
		c.Join(conn, &simproto.Join{Pose: at(x, 0), SharedTopics: []string{"chat"}})
	}
	must(t, conn.Broadcast(&simproto.Broadcast{RobotId: 1, Topic: "chat", Range: 2}))
	if heard := await(c, conn, (*simproto.ServerMessage).GetHeard); !slices.Equal(heard.RobotIds, []int32{2, 4}) {
		t.Errorf("robots %v heard, want 2 and 4", heard.RobotIds)
	}
}

func TestTwinsSendAndHearEachMessageOnce(t *testing.T) {
	c := start(t, 1, nil)
	first, second, left, right := c.sharer(-1, "chat"), c.sharer(1, "chat"), c.sharer(-3, "chat"), c.sharer(3, "chat")
	// The answer to a bad message shows that the core has taken the one before.
	send := func(conn *client.Conn, message *simproto.Broadcast) {
		t.Helper()
		must(t, conn.Broadcast(message))
		must(t, conn.Broadcast(&simproto.Broadcast{}))
		await(c, conn, func(m *simproto.ServerMessage) *simproto.Error {
			if m.GetHeard() != nil {
				t.Errorf("also heard %v", m.GetHeard())
			}
			return m.GetError()
		})
	}
	say := func(conn *client.Conn, text string, rangeLimit float64, hearers ...*client.Conn) {
		t.Helper()
		send(conn, &simproto.Broadcast{Topic: "chat", Data: []byte(text), Range: rangeLimit})
		for _, hearer := range hearers {
			if heard := await(c, hearer, (*simproto.ServerMessage).GetHeard); string(heard.Broadcast.Data) != text {
				t.Fatalf("heard %v, want %q", heard, text)
			}
		}
	}
	send(first, simproto.Twins{Own: "a", Others: []string{"gone", "b"}}.Broadcast("chat", 2.5))
	send(second, simproto.Twins{Own: "b"}.Broadcast("chat", 2.5))

	say(second, "the copy", 2.5)
	say(first, "from both positions", 2.5, left, right)
	say(right, "near the second only", 2.5, second)
	say(right, "to all", 0, first, left)
	first.Close()
	testenv.Eventually(t, "the first to be gone", func() (gone bool) {
		must(t, c.Do(c.Ctx, func(*world.World) error {
			gone = len(c.twinsOn("chat")) == 1
			return nil
		}))
		return gone
	})
	say(second, "alone", 2.5, right)
	say(left, "to all again", 0, second, right)
}

func TestBadBroadcastsAreRefused(t *testing.T) {
	c := start(t, 1, nil)
	conn, _ := c.sharer(0), c.sharer(1)
	for want, message := range map[string]*simproto.Broadcast{
		"not this connection's": {RobotId: 2, Topic: "chat"},
		"keys of 1 to 64 bytes": simproto.Twins{}.Broadcast("chat", 0),
		"up to 256 twins":       simproto.Twins{Own: "a", Others: slices.Repeat([]string{"b"}, 257)}.Broadcast("chat", 0),
		"that its Join lists":   simproto.Twins{Own: "a"}.Broadcast("chat", 0),
		"has 0 bytes":           {},
		"has 256 bytes":         {Topic: strings.Repeat("a", 256)},
		"range is NaN":          {Topic: "chat", Range: math.NaN()},
		"range is -1":           {Topic: "chat", Range: -1},
		"over the limit":        {Topic: "chat", Data: make([]byte, simproto.MaxBroadcastBytes)},
	} {
		must(t, conn.Broadcast(message))
		if refusal := await(c, conn, (*simproto.ServerMessage).GetError); !strings.Contains(refusal.Message, want) {
			t.Errorf("got %q, want %q", refusal.Message, want)
		}
	}
	_, err := conn.Join(c.Ctx, &simproto.Join{SharedTopics: slices.Repeat([]string{"chat"}, 65)})
	if err == nil || !strings.Contains(err.Error(), "65 shared topics") {
		t.Errorf("joining with too many topics gave %v", err)
	}
}

func TestAStalledReaderLosesBroadcastsAndKeepsItsConnection(t *testing.T) {
	for size, kept := range map[int]int{1: maxHeardMessages, 500_000: 9} {
		c := start(t, 1, nil)
		c.sharer(0)
		stalled := &connection{queue: newQueue(&c.queuedBytes), closed: make(chan struct{})} // nothing empties its queue
		const sent = 2000
		must(t, c.Do(c.Ctx, func(*world.World) error {
			c.connections = append(c.connections, stalled)
			_, err := c.join(stalled, &simproto.Join{SharedTopics: []string{"chat"}})
			for i := 0; i < min(sent, 10*kept) && err == nil; i++ {
				err = c.broadcast(c.connections[0], &simproto.Broadcast{Topic: "chat", Data: make([]byte, size)})
			}
			return err
		}))
		if dropped := int(c.traffic.droppedBroadcasts.Load()); dropped != min(sent, 10*kept)-kept || stalled.queue.overflowed() {
			t.Errorf("of %d-byte messages %d were dropped, want all but %d", size, dropped, kept)
		}
		for !stalled.queue.hasRoomForBroadcast() {
			if frame, _, _ := stalled.queue.take(nil, false); len(frame) == 0 {
				t.Fatal("an empty queue takes no broadcast")
			}
		}
	}
}
