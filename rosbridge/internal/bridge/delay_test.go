package bridge

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/fake"
)

func TestScansFollowTheirTransformByOneTick(t *testing.T) {
	var got []string
	delay := newSensorDelay(func(p *simproto.SensorPacket, stamp time.Duration) {
		got = append(got, fmt.Sprint(stamp, " odom ", p.Odom != nil, " scan ", p.Lidar != nil))
	})
	defer delay.alarm.Close()
	delay.push(packet(1, 0, 0), time.Second)
	delay.limit(maxSensorDelay)
	got = append(got, "tick")
	delay.push(packet(2, 0, 0), 2*time.Second)
	delay.limit(maxSensorDelay)
	<-delay.overdue // the world is paused
	delay.flush()
	delay.flush()
	want := []string{"1s odom true scan false", "tick", "1s odom false scan true", "2s odom true scan false", "2s odom false scan true"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeldTimeHasATransform(t *testing.T) {
	r := start(t, Config{})
	tf := r.node.Topic("/tf").AddPeer()
	r.Send(&simproto.Batch{Packets: []*simproto.SensorPacket{packet(101, 5, 5)}, Time: 101.01, Awaiting: true})
	if got := fake.Published[*msgs.TFMessage](t, tf, 2)[1].Transforms[0].Header.Stamp; got != (msgs.Time{Sec: 101, Nanosec: 1e7}) {
		t.Errorf("the last transform is at %v, want 101.01 s", got)
	}
}
