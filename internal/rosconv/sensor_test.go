package rosconv

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/msgs"
	simproto "paddock/proto"
)

// rangerModel has a working sensor behind two that must be skipped.
func rangerModel() *simproto.RobotModel {
	model := testModel()
	model.Sensors = []*simproto.Sensor{
		{Kind: "sniffer", Name: "smell", Frame: "nose"},
		{Kind: "range", Name: "broken", Settings: `{"range_max": "far"}`},
		{
			Kind: "range", Name: "cliff", Frame: "cliff_link", Mount: &simproto.Mount{X: 0.25, Z: 0.3}, Noise: 0.5,
			Settings: `{"radiation": "infrared", "field_of_view": 0.1, "range_min": 0.02, "range_max": 0.8, "a_later_key": 1}`,
		},
	}
	return model
}

func readingAt(seconds float64, sensor uint32, values ...float32) *simproto.SensorPacket {
	return &simproto.SensorPacket{SimTimestamp: seconds, Readings: []*simproto.Reading{{Timestamp: seconds, Sensor: sensor, Values: values}}}
}

func TestARangeFollowsItsTransform(t *testing.T) {
	r := record(rangerModel(), nil, Options{FramePrefix: "a/"})
	r.feed(readingAt(2, 2, 0.5))
	want := msgs.Range{
		Header:        msgs.Header{Stamp: msgs.Time{Sec: 2}, FrameID: "a/cliff_link"},
		RadiationType: msgs.RangeInfrared, FieldOfView: 0.1, MinRange: 0.02, MaxRange: 0.8, Range: 0.5, Variance: 0.25,
	}
	if got := *r.last("cliff").(*msgs.Range); got != want || r.topics[0] != "/tf" {
		t.Errorf("got %+v among %q, want %+v after /tf", got, r.topics, want)
	}

	r.Describe(0, r)
	static := r.last("/tf_static").(*msgs.TFMessage).Transforms
	mount := static[len(static)-1]
	if mount.Header.FrameID != "a/base_link" || mount.ChildFrameID != "a/cliff_link" || mount.Transform.Translation != (msgs.Vector3{X: 0.25, Z: 0.25}) {
		t.Errorf("the last static transform is %+v", mount)
	}
	if text := r.last("robot_description").(*msgs.String).Data; !strings.Contains(text, `<child link="cliff_link"/>`) {
		t.Errorf("the URDF lacks the sensor:\n%s", text)
	}
}

func TestAFiniteMissIsExactlyTheMaximumRange(t *testing.T) {
	inf := float32(math.Inf(1))
	for finite, want := range map[bool][]float32{false: {inf, -inf, 0.5}, true: {0.8, -inf, 0.5}} {
		r := record(rangerModel(), nil, Options{FiniteMisses: finite})
		var got []float32
		for i, value := range []float32{inf, -inf, 0.5} {
			r.feed(readingAt(float64(i), 2, value))
			got = append(got, r.last("cliff").(*msgs.Range).Range)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with finite misses %v: got %v, want %v", finite, got, want)
		}
	}
}

func TestUnknownSensorsAndBadReadingsAreSkipped(t *testing.T) {
	r := record(rangerModel(), nil, Options{})
	if skipped := r.Skipped(); len(skipped) != 2 || !strings.Contains(skipped[0].Error(), "sniffer") || !strings.Contains(skipped[1].Error(), "broken") {
		t.Errorf("skipped %v", skipped)
	}
	if added := len(r.Topics()) - len(NewRobot(testModel(), nil, Options{}).Topics()); added != 1 {
		t.Errorf("the sensors add %d topics, want 1", added)
	}
	for _, packet := range []*simproto.SensorPacket{
		readingAt(1, 0, 1), readingAt(2, 1, 1), readingAt(3, 3, 1), readingAt(4, math.MaxUint32, 1),
		readingAt(5, 2), readingAt(4.5, 2, 1), {SimTimestamp: 6, Readings: []*simproto.Reading{nil}},
	} {
		r.feed(packet)
	}
	if got := slices.Compact(r.topics); !slices.Equal(got, []string{"collision"}) {
		t.Errorf("published %q", got)
	}
}

type discardSink struct{}

func (discardSink) Wants(int) bool            { return true }
func (discardSink) Publish(int, msgs.Message) {}

func TestAReadingAllocatesNothing(t *testing.T) {
	r, packet, stamp := NewRobot(rangerModel(), nil, Options{}), readingAt(1, 2, 0.5), time.Second
	allocations := testing.AllocsPerRun(10, func() {
		stamp += time.Second
		r.Convert(packet, stamp, discardSink{})
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
