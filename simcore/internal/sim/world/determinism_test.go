package world

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"testing"

	"paddock/simcore/internal/sim/geom"
)

// crowd is a world that uses every feature, with enough robots to wake the threads.
func crowd(t *testing.T, seed uint64, threads int) *World {
	t.Helper()
	setup := Setup{Seed: seed, Noise: true, Models: mixedModels(), Patrol: true, Things: busyThings()[2:]}
	setup.Things[0].Route = setup.Things[0].Route[:1]
	w, err := New(warehouse, setup, threads)
	must(t, err)
	t.Cleanup(w.Close)
	for i := range 300 {
		r, err := w.AddRobot(AddRobot{Model: setup.Models[i%10%3].Name, Wanders: i > 0})
		must(t, err)
		r.Listen = ListenToSensors | ListenToTruth
	}
	return w
}

func TestThreadsChangeNeitherStateNorSensorBytes(t *testing.T) {
	sums := func(seed uint64, threads int) (sums [2]uint64) {
		w, packets := crowd(t, seed, threads), crc32.NewIEEE()
		for range 40 {
			w.Step()
			for _, r := range w.robots {
				_, _ = packets.Write(r.Packet)
			}
		}
		if w.pool.rays < parallelRays || len(w.robots) < parallelRobots {
			t.Fatal("too little work for several threads")
		}
		return [2]uint64{w.Hash(), uint64(packets.Sum32())}
	}
	one, two, seven, reseeded := sums(1, 1), sums(1, 2), sums(1, 7), sums(2, 1)
	if one != two || one != seven || one[0] == reseeded[0] || one[1] == reseeded[1] {
		t.Errorf("1 thread %x, 2 threads %x, 7 threads %x, another seed %x", one, two, seven, reseeded)
	}
}

func TestADistantRobotChangesNoNoise(t *testing.T) {
	stream := func(distant bool) (packets []byte) {
		w := newWorld(t, warehouse.Map(), Setup{Seed: 1, Noise: true})
		r := addAt(t, w, "", 0, 0, 0)
		if distant {
			addAt(t, w, "", 20, 0, 0)
		}
		for range ticksPerSecond {
			hold(t, w, r, geom.Twist{Linear: 0.5, Angular: 0.3}, dt)
			packets = append(packets, r.Packet...)
		}
		return packets
	}
	if isolation := stream(false); len(isolation) < 15_000 || !bytes.Equal(isolation, stream(true)) {
		t.Error("the packets differ")
	}
}

func TestASnapshotGoesOnAsTheOriginalDoes(t *testing.T) {
	original, restored := crowd(t, 1, 1), crowd(t, 1, 1)
	for _, r := range original.robots {
		r.Listen = 0
	}
	run(original, 2)
	must(t, original.Apply(Input{SetFaults: &SetFaults{Robot: 1, Faults: Faults{Delay: 0.2}}}))
	must(t, original.Drive(original.robots[0], forward))
	stored, err := json.Marshal(original.Snapshot())
	must(t, err)
	var snapshot Snapshot
	must(t, json.Unmarshal(stored, &snapshot))
	must(t, restored.Restore(snapshot))
	for range 2 * ticksPerSecond {
		if original.Hash() != restored.Hash() {
			t.Fatalf("the runs part at %v", original.Time())
		}
		original.Step()
		restored.Step()
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	w := crowd(t, 1, 2)
	run(w, 0.5)
	if allocations := testing.AllocsPerRun(20, w.Step); allocations != 0 {
		t.Errorf("%v allocations in a tick", allocations)
	}
}

func TestWanderersKeepMovingAndSeldomTouch(t *testing.T) {
	w := newWorld(t, warehouse.Map(), Setup{Seed: 1})
	for range 50 {
		_, err := w.AddRobot(AddRobot{Wanders: true})
		must(t, err)
	}
	travelled := make([]float64, len(w.robots))
	for range 60 * ticksPerSecond {
		w.Step()
		for i, r := range w.robots {
			travelled[i] += max(r.Wheels.Linear, 0) * dt
		}
	}
	for i, distance := range travelled {
		if distance < 15 {
			t.Errorf("robot %d drove only %.1f m in a minute, and is at %v", i+1, distance, w.robots[i].Pose)
		}
	}
	if w.Totals().Collisions > 10 {
		t.Errorf("%d collisions in a minute", w.Totals().Collisions)
	}
}

// It is for the race detector: no thread may read the goal of a robot that another is moving.
func TestGoalsAreReachedOnSeveralThreads(t *testing.T) {
	w, err := New(warehouse, Setup{LooseGoals: true}, 2)
	must(t, err)
	defer w.Close()
	for range parallelRobots + 50 {
		_, err := w.AddRobot(AddRobot{})
		must(t, err)
	}
	const rounds = 200
	for range rounds {
		for _, r := range w.robots {
			must(t, w.Apply(Input{SetGoal: &SetGoal{Robot: r.ID, Pose: new(r.Pose)}}))
			r.Goal.Resting = settleTicks
		}
		w.Step()
	}
	for _, r := range w.robots {
		if r.GoalsReached != rounds {
			t.Fatalf("%s reached %d goals of %d", r.Name, r.GoalsReached, rounds)
		}
	}
}
