package world

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
)

// rangesNow returns the first lidar's ranges, or nil if ScanNow skips the robot.
func rangesNow(t *testing.T, w *World, r *Robot) []float32 {
	t.Helper()
	packet := &simproto.SensorPacket{}
	for _, encoded := range w.ScanNow(slices.Values([]*Robot{r})) {
		must(t, proto.Unmarshal(encoded, packet))
	}
	return packet.GetLidar().GetRanges()
}

func TestScanNowRepeatsTheScanOfItsTick(t *testing.T) {
	setup := Setup{Seed: 3, Noise: true, Crowd: 4}
	w := newWorld(t, room(t), setup)
	r := addAt(t, w, "", 1, 2, 0.3)
	run(w, 1)
	taken := nextScan(t, w, r)
	if !slices.Equal(rangesNow(t, w, r), taken) {
		t.Error("it differs from the scan that the robot took")
	}
	restored := newWorld(t, room(t), setup)
	must(t, restored.Restore(w.Snapshot()))
	if !slices.Equal(rangesNow(t, restored, restored.Robot(r.ID)), taken) {
		t.Error("after a restore it differs from the scan that the robot took")
	}
}

func TestScanNowSeesInputsSinceTheLastStep(t *testing.T) {
	w := newWorld(t, room(t), Setup{})
	r := addAt(t, w, "", 0, 0, 0)
	ahead := func() float32 { return rangesNow(t, w, r)[180] }
	near(t, "the wall", ahead(), 5, 1e-4)
	must(t, w.Apply(Input{Move: &Move{Robot: r.ID, Pose: geom.Pose{X: -3}}}))
	near(t, "the wall after a move", ahead(), 8, 1e-4)
	other := addAt(t, w, "", 1, 0, 0)
	near(t, "a new robot", ahead(), 4-other.Model().Body.Radius, 1e-4)
	must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: other.ID}}))
	near(t, "the wall behind a removed robot", ahead(), 8, 1e-4)
	must(t, w.Apply(Input{SetFaults: &SetFaults{Robot: r.ID, Faults: Faults{LidarOff: true}}}))
	if rangesNow(t, w, r) != nil {
		t.Error("a lidar that is off gave a scan")
	}
}

func TestScanNowLeavesTheRunAlone(t *testing.T) {
	play := func(scanning bool) (hashes []uint64, totals Totals) {
		w := newWorld(t, room(t), Setup{Seed: 5, Noise: true, Crowd: 3, Models: mixedModels()})
		for tick := range 400 {
			if tick%20 == 0 {
				r, err := w.AddRobot(AddRobot{Model: mixedModels()[tick/20%3].Name, Wanders: true})
				must(t, err)
				r.Listen = ListenToSensors
			}
			if scanning {
				rangesNow(t, w, w.Robots()[0])
			}
			w.Step()
			hashes = append(hashes, w.Hash())
		}
		return hashes, w.Totals()
	}
	wantHashes, wantTotals := play(false)
	if hashes, totals := play(true); !slices.Equal(hashes, wantHashes) || totals != wantTotals {
		t.Errorf("the run differs, with totals %+v for %+v", totals, wantTotals)
	}
}
