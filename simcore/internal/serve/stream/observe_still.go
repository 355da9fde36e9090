package stream

import (
	"slices"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// A world that stands still takes no scans. This file takes them for its observers, so that
// none is left without a scan, or with one of another moment or pose.

// sceneState is all that can change a scan between two ticks.
type sceneState struct {
	revision                             int
	robotPoses, robotStances, thingPoses []float32 // shared between observers
	lidarsOff                            []int32
	faults                               []sensor.Fault
}

func (a sceneState) equal(b sceneState) bool {
	return a.revision == b.revision && slices.Equal(a.robotPoses, b.robotPoses) && slices.Equal(a.robotStances, b.robotStances) &&
		slices.Equal(a.thingPoses, b.thingPoses) && slices.Equal(a.lidarsOff, b.lidarsOff) && slices.Equal(a.faults, b.faults)
}

// scanAge says how well the scans that an observer has fit the world.
type scanAge int

const (
	scansMissing scanAge = iota // it has none yet, or they were overtaken by a seek or an input
	scansRecent                 // they are the latest that the robots took
	scansCurrent                // they are of this very tick
)

// scanIfStill adds scans of the present moment, if no tick has passed since the observer's last
// Fleet. Recent scans are replaced only in a pause, so that a slow world keeps its lidars' rates.
func (o *observer) scanIfStill(w *world.World, state *simproto.Fleet, paused bool) {
	if !o.allScans && len(o.scansOf) == 0 {
		return
	}
	before := o.sceneState
	o.sceneState = sceneState{revision: w.Revision(), robotPoses: state.RobotPoses, robotStances: state.RobotStances, thingPoses: state.ThingPoses}
	for r := range o.scanned(w) {
		if r.Faults.LidarOff {
			o.sceneState.lidarsOff = append(o.sceneState.lidarsOff, r.ID)
		}
		o.sceneState.faults = append(o.sceneState.faults, r.Faults.Sensors...)
	}
	if o.step != w.Steps() {
		if o.scanAge == scansCurrent || len(o.scans) > 0 {
			o.scanAge = scansRecent
		}
		return
	}
	if !o.sceneState.equal(before) {
		o.scanAge = scansMissing
	}
	if o.scanAge == scansCurrent || o.scanAge == scansRecent && !paused {
		return
	}
	o.scanAge = scansCurrent
	for r, scans := range w.ScanNow(o.scanned(w)) {
		o.scans[scanKey{r.ID, sensor.Lidars}] = scan{packet.AppendGroundTruth(scans, w.Seconds(), r.Pose, r.Stance(), r.Velocity()), w.Steps()}
	}
}
