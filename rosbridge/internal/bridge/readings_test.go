package bridge

import (
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/fake"
)

// testSensors start with a kind that only a later release knows.
func testSensors() []*simproto.Sensor {
	return []*simproto.Sensor{
		{Kind: "hologram", Name: "hologram", Bulky: true},
		{Kind: "range", Name: "sonar", Frame: "sonar_link", Settings: `{"range_max": 4}`},
	}
}

func readingsAt(seconds float64, bulk int) *simproto.SensorPacket {
	return &simproto.SensorPacket{
		SimTimestamp: seconds, Odom: &simproto.OdometryData{Timestamp: seconds},
		Readings: []*simproto.Reading{{Timestamp: seconds, Data: make([]byte, bulk)}, {Timestamp: seconds, Sensor: 1, Values: []float32{1.5}}},
	}
}

func TestReadingsOutlastARestartWithOtherNoise(t *testing.T) {
	r := start(t, Config{})
	sonar := r.node.Topic("/sonar").AddPeer()
	r.Send(batch(readingsAt(101, 1)))
	fake.Published[*msgs.Range](t, sonar, 1)
	r.Close()
	r.accept("second")
	joined := joinedAt(0, 5, false)
	joined.Model.Sensors[1].Noise, joined.Model.Lidars[0].Noise = 0.1, 0.1
	r.Reply(joined)
	r.Send(batch(readingsAt(1, 1)))
	if got := fake.Published[*msgs.Range](t, sonar, 2)[1]; got.Range != 1.5 || got.Header.Stamp != (msgs.Time{Sec: 102}) {
		t.Errorf("got %+v, want 1.5 m at 102 s", got)
	}
	if open, _ := r.node.Topic("/hologram").Open(); open {
		t.Error("a sensor of an unknown kind has a topic")
	}
}

func TestOtherSensorsEndTheBridge(t *testing.T) {
	r := start(t, Config{})
	r.Close()
	r.accept("second")
	joined := joinedAt(0, 5, false)
	slices.Reverse(joined.Model.Sensors)
	r.Reply(joined)
	if err := <-r.result; err == nil || !strings.Contains(err.Error(), "or sensors") {
		t.Error(err)
	}
}

func TestReadingsWaitForTheNextTick(t *testing.T) {
	var got []int
	delay := newSensorDelay(func(p *simproto.SensorPacket, _ time.Duration) { got = append(got, len(p.Readings)) })
	defer delay.alarm.Close()
	delay.push(readingsAt(1, 1), time.Second)
	delay.push(&simproto.SensorPacket{SimTimestamp: 2}, 2*time.Second)
	if want := []int{0, 2, 0}; !slices.Equal(got, want) {
		t.Errorf("published %v readings, want %v", got, want)
	}
}

func TestACatchUpDropsOldBulkyReadingsFirst(t *testing.T) {
	old, recent := readingsAt(1, maxGatheredBytes), readingsAt(9, 1)
	old.Readings = append(old.Readings, &simproto.Reading{Sensor: 99})
	newBacklog(nil, testSensors(), 10).gather(&simproto.ServerMessage{Body: &simproto.ServerMessage_Batch{Batch: batch(old, recent)}})
	if len(old.Readings) != 2 || old.Readings[0].Sensor != 1 || len(recent.Readings) != 2 {
		t.Errorf("%d old and %d recent readings are left, want 2 small ones and 2", len(old.Readings), len(recent.Readings))
	}
}
