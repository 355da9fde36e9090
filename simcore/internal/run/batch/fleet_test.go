package batch

import (
	"slices"
	"testing"

	simproto "paddock/proto"
	"paddock/simcore/internal/format/worldfile"
	"paddock/simcore/internal/sim/geom"
)

func TestAFleetPatrolsEachWorldAsItsSeedSays(t *testing.T) {
	t.Parallel()
	server := newRoomServer(t)
	server.options.Fleet.Groups = []worldfile.FleetGroup{{Count: 3}}
	b := &batch{server: server}
	must(t, b.open(t.Context(), &simproto.OpenWorlds{Worlds: 2, Ticks: 107}))
	defer b.close()
	// episode returns where the fleet starts and ends, while the learner's robot stands.
	episode := func(index uint32, seed uint64) (poses []geom.Pose) {
		note := func() {
			for _, r := range b.worlds[index].Robots()[1:] {
				poses = append(poses, r.Pose)
			}
		}
		must(t, b.step(t.Context(), &simproto.StepWorlds{Resets: []*simproto.ResetWorld{{World: index, Seed: seed}}}))
		note()
		for range 8 {
			must(t, b.step(t.Context(), &simproto.StepWorlds{Commands: make([]byte, 2*commandBytes)}))
		}
		note()
		return poses
	}
	want := episode(0, 42)
	if len(want) != 6 || want[0].Position().Sub(want[3].Position()).Len() < 1 {
		t.Fatalf("the fleet's starts and ends are %v", want)
	}
	if slices.Equal(episode(1, 43), want) {
		t.Error("another seed gives the same episode")
	}
	if got := episode(1, 42); !slices.Equal(got, want) {
		t.Errorf("a used world gives %v, and a fresh one %v", got, want)
	}
}
