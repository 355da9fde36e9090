package viewer

import (
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

func TestOneOfManyWorlds(t *testing.T) {
	core := testenv.StartCore(t, "worlds", "--map", room(t), "--noise=false")
	request := &simproto.OpenWorlds{Worlds: 3, GoalDistance: &simproto.Interval{Low: 2, High: 8}}
	worlds, err := client.OpenWorlds(t.Context(), core.Address, request, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer worlds.Close()
	if err := worlds.Watch(t.Context(), 2); err != nil {
		t.Fatal(err)
	}
	p := open(t, core)
	p.awaitText("#robots", "robot_0")
	p.click("#robots li")
	// It stays chosen through resets, and each has a scan although no step follows.
	for x, ahead := range map[float64]string{-2: `Ahead\s+6\.00 m`, 0: `Ahead\s+4\.00 m`, 1: `Ahead\s+3\.00 m`} {
		if _, err := worlds.Step(t.Context(), make([]client.Twist, 3), &simproto.ResetWorld{World: 2, Start: &simproto.Pose{X: x}}); err != nil {
			t.Fatal(err)
		}
		p.awaitText("#scan-facts", ahead)
	}
}
