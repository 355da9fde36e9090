package packet

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
)

func TestPacketIsWhatProtobufReads(t *testing.T) {
	ranges := make([]float32, 5000)
	ranges[0], ranges[4999] = float32(math.Inf(1)), 3.5
	b := AppendHeader(nil, 300, 1.25, true)
	b = AppendOdometry(b, 1.25, geom.Pose{X: 1, Y: -2, Theta: 3}, geom.Stance{}, geom.Twist{Linear: 4, Angular: 5})
	b = AppendGroundTruth(b, 1.25, geom.Pose{X: 6}, geom.Stance{}, geom.Twist{Lateral: 7})
	b = AppendIMU(b, 1.25, new(IMUFields).Put(&[6]float32{1, 2, 3, 4, 5, 6}), []float32{0, 0, 0, 1})
	b = AppendScan(AppendScan(b, 0, Scan{Time: 1.25, Ranges: ranges[:2]}), 3, Scan{1.25, ranges, ranges[:200], []byte("bright")})
	b = AppendReading(b, Reading{Time: 1.25, Values: ranges[:1]})
	b = AppendReading(b, Reading{Sensor: 200, Time: 1.25, Values: ranges, Data: []byte("pixels"), Doubles: []float64{1e-300}})

	got := &simproto.SensorPacket{}
	if err := proto.Unmarshal(b, got); err != nil {
		t.Fatal(err)
	}
	want := &simproto.SensorPacket{
		RobotId: 300, SimTimestamp: 1.25, Collision: true,
		Odom:        &simproto.OdometryData{Timestamp: 1.25, X: 1, Y: -2, Theta: 3, VLinear: 4, VAngular: 5},
		GroundTruth: &simproto.OdometryData{Timestamp: 1.25, X: 6, VLateral: 7},
		Imu:         &simproto.ImuData{Timestamp: 1.25, LinearX: 1, LinearY: 2, LinearZ: 3, AngularX: 4, AngularY: 5, AngularZ: 6, Orientation: []float32{0, 0, 0, 1}},
		Lidar:       &simproto.LidarData{Timestamp: 1.25, Ranges: ranges[:2]},
		MoreLidars:  []*simproto.LidarData{{Timestamp: 1.25, Index: 3, Ranges: ranges, Times: ranges[:200], Intensities: []byte("bright")}},
		Readings:    []*simproto.Reading{{Timestamp: 1.25, Values: ranges[:1]}, {Timestamp: 1.25, Sensor: 200, Values: ranges, Data: []byte("pixels"), Doubles: []float64{1e-300}}},
	}
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Error(diff)
	}
}

func decode[M proto.Message](t *testing.T, b []byte, into M) M {
	t.Helper()
	if err := proto.Unmarshal(b, into); err != nil {
		t.Fatal(err)
	}
	return into
}

func TestEnvelopesAreWhatProtobufReads(t *testing.T) {
	for _, beams := range []int{1, 100, 600_000} { // lengths of one, two and four bytes
		first, second := AppendScan(AppendHeader(nil, 1, 2, false), 0, Scan{Time: 2, Ranges: make([]float32, beams)}), AppendHeader(nil, 3, 4, true)
		packets := []*simproto.SensorPacket{decode(t, first, &simproto.SensorPacket{}), decode(t, second, &simproto.SensorPacket{})}
		run := AppendToBatch(AppendToBatch(nil, first), second)
		if head, rest := CutFromBatch(run); !bytes.Equal(head, first) || !bytes.Equal(rest, AppendToBatch(nil, second)) {
			t.Errorf("%d beams: the run is cut into %d and %d bytes", beams, len(head), len(rest))
		}

		batch := Batch{Time: 4, WallTime: 5, Awaiting: true, Dropped: 300}
		b, start := batch.End(append(batch.Begin([]byte("before")), run...))
		want := &simproto.Batch{Packets: packets, Time: 4, WallTime: 5, Awaiting: true, Dropped: 300}
		if !proto.Equal(decode(t, b[start:], &simproto.ServerMessage{}).GetBatch(), want) || !bytes.HasPrefix(b, []byte("before")) {
			t.Errorf("%d beams: the batch differs", beams)
		}

		fleet, _ := proto.Marshal(&simproto.Fleet{Time: 4})
		message := FleetMessage(fleet, AppendToFleet(AppendToFleet(nil, first), second))
		if !proto.Equal(decode(t, message, &simproto.ServerMessage{}).GetFleet(), &simproto.Fleet{Time: 4, Scans: packets}) {
			t.Errorf("%d beams: the fleet differs", beams)
		}
	}
}

func TestThinDropsScansTheIMUAndBulkyReadings(t *testing.T) {
	light := AppendGroundTruth(AppendOdometry(AppendHeader(nil, 1, 2, true), 2, geom.Pose{X: 1}, geom.Stance{}, geom.Twist{}), 2, geom.Pose{X: 2}, geom.Stance{}, geom.Twist{})
	light = AppendReading(light, Reading{Time: 2, Values: []float32{3}})
	whole := AppendScan(AppendScan(AppendIMU(slices.Clone(light), 2, new(IMUFields).Put(new([6]float32)), nil), 0, Scan{Ranges: []float32{1}}), 1, Scan{Ranges: []float32{1}})
	whole = AppendReading(whole, Reading{Sensor: 200, Time: 2, Data: make([]byte, 1000)})
	last := Reading{Sensor: 201, Time: 2, Values: []float32{4}}
	got := Thin(AppendReading(whole, last), func(sensor int) bool { return sensor == 200 })
	if !bytes.Equal(got, AppendReading(light, last)) {
		t.Errorf("kept %v", decode(t, got, &simproto.SensorPacket{}))
	}
}
