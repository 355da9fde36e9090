package core_test

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

func TestGatheredPacketsAreTheSameAndNoScanOrContactWaits(t *testing.T) {
	t.Parallel()
	var runs [2][]*simproto.SensorPacket
	for i, gather := range []bool{false, true} {
		core := testenv.StartCore(t)
		core.Call("PATCH", "/api/v1/time", `{"paused": true}`, nil)
		core.Call("POST", "/api/v1/reset", `{"time": true}`, nil)
		core.Call("PUT", "/api/v1/things/crate", `{"x": 0.52, "y": 0}`, nil)
		conn, err := client.Dial(t.Context(), core.Address, client.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		if _, err = conn.Join(t.Context(), &simproto.Join{Name: "ada", Pose: &simproto.Pose{}}); err != nil {
			t.Fatal(err)
		}
		if _ = conn.Subscribe(&simproto.Subscribe{Gather: gather}); conn.Observe(t.Context(), &simproto.Observe{}) != nil { // whose reply shows that both have arrived
			t.Fatal("the core refused")
		}
		core.Call("PUT", "/api/v1/robots/ada/command", `{"linear": 0.5}`, nil)
		for tick := range 60 {
			core.Call("POST", "/api/v1/time/step", `{"ticks": 1}`, nil)
			if gather && runs[0][tick].Lidar == nil && runs[0][tick].Collision == runs[0][max(tick-1, 0)].Collision && tick != 9 { // which is the first beat
				continue
			}
			// No further tick runs, so this ends only if the packet has been sent.
			for len(runs[i]) <= tick {
				message, err := conn.Next(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				packets := message.GetBatch().GetPackets()
				if gather && tick < 10 && len(packets) > 0 && packets[len(packets)-1].Lidar == nil && len(runs[i])+len(packets) != 10 {
					t.Errorf("tick %d was sent for nothing", len(runs[i])+len(packets))
				}
				for _, packet := range packets {
					runs[i] = append(runs[i], proto.CloneOf(packet))
				}
			}
		}
	}
	touches := func(p *simproto.SensorPacket) bool { return p.Collision }
	if len(runs[1]) <= 50 || !slices.ContainsFunc(runs[1], touches) || !slices.EqualFunc(runs[0][:len(runs[1])], runs[1], func(a, b *simproto.SensorPacket) bool { return proto.Equal(a, b) }) {
		t.Errorf("%d gathered packets differ from the %d plain ones, or have no contact", len(runs[1]), len(runs[0]))
	}
}
