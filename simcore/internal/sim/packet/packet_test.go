package packet

import (
	"math"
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
	b = AppendOdometry(b, 1.25, geom.Pose{X: 1, Y: -2, Theta: 3}, geom.Twist{Linear: 4, Angular: 5})
	b = AppendGroundTruth(b, 1.25, geom.Pose{X: 6}, geom.Twist{Lateral: 7})
	b = AppendIMU(b, 1.25, [6]float32{1, 2, 3, 4, 5, 6})
	b = AppendScan(AppendScan(b, 1.25, 0, ranges[:2]), 1.25, 3, ranges)
	b = AppendReading(b, Reading{Time: 1.25, Values: ranges[:1]})
	b = AppendReading(b, Reading{Sensor: 200, Time: 1.25, Values: ranges, Data: []byte("pixels")})

	got := &simproto.SensorPacket{}
	if err := proto.Unmarshal(b, got); err != nil {
		t.Fatal(err)
	}
	want := &simproto.SensorPacket{
		RobotId: 300, SimTimestamp: 1.25, Collision: true,
		Odom:        &simproto.OdometryData{Timestamp: 1.25, X: 1, Y: -2, Theta: 3, VLinear: 4, VAngular: 5},
		GroundTruth: &simproto.OdometryData{Timestamp: 1.25, X: 6, VLateral: 7},
		Imu:         &simproto.ImuData{Timestamp: 1.25, LinearX: 1, LinearY: 2, LinearZ: 3, AngularX: 4, AngularY: 5, AngularZ: 6},
		Lidar:       &simproto.LidarData{Timestamp: 1.25, Ranges: ranges[:2]},
		MoreLidars:  []*simproto.LidarData{{Timestamp: 1.25, Index: 3, Ranges: ranges}},
		Readings:    []*simproto.Reading{{Timestamp: 1.25, Values: ranges[:1]}, {Timestamp: 1.25, Sensor: 200, Values: ranges, Data: []byte("pixels")}},
	}
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Error(diff)
	}
}
