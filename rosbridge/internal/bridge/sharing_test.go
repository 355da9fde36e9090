package bridge

import (
	"fmt"
	"testing"

	simproto "paddock/proto"
	"paddock/rosbridge/internal/fake"
)

func TestTheOutboxDropsItsOldestMessages(t *testing.T) {
	var outbox broadcastQueue
	for id := range int32(10) {
		if dropped := outbox.push(&simproto.Broadcast{RobotId: id, Data: make([]byte, maxWaitingBytes/4)}); dropped != (id >= 3) {
			t.Errorf("message %d: dropped is %v", id, dropped)
		}
	}
	if first := outbox.pop(); first.RobotId != 7 || outbox.pop() == nil || outbox.pop() == nil || outbox.pop() != nil || outbox.bytes != 0 {
		t.Errorf("message %d came first, and %d bytes are left", first.RobotId, outbox.bytes)
	}
}

func TestOnlyValidMessagesOfSharedTopicsArePublished(t *testing.T) {
	const sound = "std_msgs/msg/String"
	r := &topicSharer{sharing: Sharing{Encoding: "cdr"}, node: new(fake.Node), local: map[string]string{"chat": "/chat"}, relays: map[relayKey]*relay{}}
	for name, message := range map[string]*simproto.Broadcast{
		"no message":       nil,
		"another topic":    {Topic: "cmd_vel", Encoding: "cdr", Type: sound},
		"another encoding": {Topic: "chat", Encoding: "ros1", Type: sound},
		"no type":          {Topic: "chat", Encoding: "cdr"},
		"a bad hash":       {Topic: "chat", Encoding: "cdr", Type: sound, TypeHash: "x;y=z"},
	} {
		if r.receive(message); len(r.relays) > 0 {
			t.Fatalf("%s got a publisher", name)
		}
	}
	for i := range 2 * maxHeardTypes {
		r.receive(&simproto.Broadcast{Topic: "chat", Encoding: "cdr", Type: fmt.Sprint(sound, i)})
	}
	if len(r.relays) != maxHeardTypes {
		t.Errorf("%d publishers, want %d", len(r.relays), maxHeardTypes)
	}
}
