package stream

import (
	"math"
	"testing"

	simproto "paddock/proto"
)

func TestAnObserverOfAPausedWorldGetsOneScanOfEachMoment(t *testing.T) {
	c := start(t, 1, nil)
	call[statusJSON](c, "POST", "/api/v1/time/step", "")
	call[robotJSON](c, "POST", "/api/v1/robots", `{"name": "seen", "x": 1, "y": 2}`)
	conn := c.Dial("")
	must(t, conn.Observe(c.Ctx, &simproto.Observe{Rate: 50, ScansOf: []int32{1}}))
	expect := func(after string, ahead float64) {
		t.Helper()
		now := c.now().Time
		scan := await(c, conn, func(m *simproto.ServerMessage) *simproto.SensorPacket {
			if scans := m.GetFleet().GetScans(); len(scans) > 0 && scans[len(scans)-1].GroundTruth.Timestamp == now {
				return scans[len(scans)-1]
			}
			return nil
		})
		if got := float64(scan.Lidar.Ranges[180]); math.Abs(got-ahead) > 1e-4 {
			t.Errorf("after %s, %g m are free ahead, want %g", after, got, ahead)
		}
	}
	expect("asking", 4)
	call[robotJSON](c, "PUT", "/api/v1/robots/1/pose", `{"x": -1, "y": 2}`)
	expect("a move", 6)
	call[any](c, "PUT", "/api/v1/things/crate", `{"x": 3, "y": 2, "size": [1, 1, 1]}`)
	expect("a new box", 3.5)
	call[any](c, "PUT", "/api/v1/things/crate", `{"x": 3, "y": 2, "size": [2, 1, 1]}`)
	expect("a larger box", 3)
	call[any](c, "DELETE", "/api/v1/things/crate", "")
	expect("its removal", 6)
	for range 5 {
		if fleet := await(c, conn, (*simproto.ServerMessage).GetFleet); len(fleet.Scans) > 0 {
			t.Fatal("a scan came though nothing changed")
		}
	}
	call[statusJSON](c, "POST", "/api/v1/time/step", "")
	expect("a tick", 6)
}
