package bridge

import "testing"

// Humble's Range ends before the variance that the bridge sends, and Jazzy's has it.
func TestROS2DecodesRange(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		core := startCore(t, "--world", "../testdata/rangers.yaml", "--noise=false")
		startBridge(t)
		awaitRobot(t, core)
		expectPass(t, startPeer(t, "ranges"))
	})
}

func TestROS2DecodesCamerasAndTheOtherSensors(t *testing.T) {
	withROS2(t, func(t *testing.T) {
		core := startCore(t, "--world", "../testdata/fitted.yaml")
		startBridge(t)
		awaitRobot(t, core)
		expectPass(t, startPeer(t, "sensors"))
	})
}
