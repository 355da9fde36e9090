package client

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	simproto "paddock/proto"
)

// inOrder joins messages, which merge into one whose fields come in that order.
func inOrder(parts ...proto.Message) (joined []byte) {
	for _, part := range parts {
		joined, _ = proto.MarshalOptions{}.MarshalAppend(joined, part)
	}
	return joined
}

func FuzzDecode(f *testing.F) {
	field := func(number byte, value []byte) []byte {
		return append([]byte{number<<3 | delimited, byte(len(value)) | 0x80, byte(len(value) >> 7)}, value...)
	}
	odom := &simproto.OdometryData{Timestamp: 1, X: 2, Y: 3, Theta: 4, VLinear: 5, VAngular: 6, VLateral: 7}
	packet := inOrder(
		&simproto.SensorPacket{RobotId: 300, SimTimestamp: 1, Collision: true},
		&simproto.SensorPacket{Odom: odom, GroundTruth: odom},
		&simproto.SensorPacket{
			Imu:        &simproto.ImuData{Timestamp: 1, LinearX: 2, LinearY: 3, LinearZ: 4, AngularX: 5, AngularY: 6, AngularZ: 7},
			Lidar:      &simproto.LidarData{Timestamp: 1, Ranges: []float32{1, float32(math.Inf(1))}},
			MoreLidars: []*simproto.LidarData{{Ranges: []float32{2}, Index: 1}, {Index: 2}},
			Readings:   []*simproto.Reading{{Timestamp: 1, Values: []float32{3}}, {Sensor: 200, Values: []float32{4, 5}, Data: []byte("pixels")}},
		})
	usual := field(6, bytes.Join([][]byte{
		inOrder(&simproto.Batch{WallTime: 5}), field(1, packet), field(1, packet), inOrder(&simproto.Batch{Time: 1, Awaiting: true, Dropped: 200}),
	}, nil))
	if decodeUsualBatch(usual, nil) == nil {
		f.Fatal("the seed misses the fast path")
	}
	for size := range len(usual) + 1 {
		f.Add(usual[:size])
	}
	f.Add(field(6, field(1, append(packet, 15<<3|varint, 1)))) // from a later release
	f.Add(inOrder(&simproto.ServerMessage{RequestId: 1, Body: &simproto.ServerMessage_Done{}}))

	f.Fuzz(func(t *testing.T, frame []byte) {
		want := &simproto.ServerMessage{}
		wantErr := proto.Unmarshal(frame, want)
		if got, err := decode(frame, nil); (err == nil) != (wantErr == nil) || err == nil && !proto.Equal(got, want) {
			t.Errorf("got %v, %v; the library gives %v, %v", got, err, want, wantErr)
		}
	})
}

func TestRecycledScansLeaveNothingInLaterOnes(t *testing.T) {
	conn := &Conn{spare: make(spareScans, maxSpareScans)}
	scan := func(ranges, times int, value float32) *simproto.LidarData {
		scan := &simproto.LidarData{Ranges: slices.Repeat([]float32{value}, ranges), Times: slices.Repeat([]float32{value}, times)}
		if times > 0 {
			scan.Intensities = bytes.Repeat([]byte{byte(value)}, ranges)
		}
		return scan
	}
	var memory *float32
	for i, test := range []struct {
		scan   *simproto.LidarData
		reuses bool
	}{
		{scan(8000, 500, 1), false},
		{scan(8000, 500, 2), true},
		{scan(5000, 0, 3), true},
		{scan(9000, 600, 4), false},
		{scan(360, 0, 5), false},
	} {
		want := &simproto.SensorPacket{Lidar: test.scan}
		frame := inOrder(&simproto.ServerMessage{Body: &simproto.ServerMessage_Batch{Batch: &simproto.Batch{Packets: []*simproto.SensorPacket{want}}}})
		got := decodeUsualBatch(frame, conn.spare).GetBatch().GetPackets()[0]
		if reuses := &got.Lidar.Ranges[0] == memory; !proto.Equal(got, want) || reuses != test.reuses {
			t.Errorf("scan %d is intact: %v; it reuses memory: %v", i, proto.Equal(got, want), reuses)
		}
		memory = &got.Lidar.Ranges[0]
		conn.Recycle(got)
	}
}

func TestTheCoresBatchesTakeTheFastPath(t *testing.T) {
	conn, err := Dial(t.Context(), testenv.StartCore(t, "--world", "testdata/world.yaml").Address, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := conn.JoinMany(t.Context(), 2, &simproto.Join{GroundTruth: true}); err != nil {
		t.Fatal(err)
	}
	for scanned := false; !scanned; {
		message, err := conn.read(t.Context())
		if err != nil || decodeUsualBatch(conn.frame.Bytes(), nil) == nil {
			t.Fatalf("%v: %v", message, err)
		}
		for _, packet := range message.GetBatch().Packets {
			scanned = scanned || packet.Lidar != nil && len(packet.Readings) > 0
		}
	}
}
