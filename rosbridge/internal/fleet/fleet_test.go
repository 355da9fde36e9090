package fleet

import (
	"context"
	"encoding/binary"
	"math"
	"net/http"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/fake"
	"paddock/rosbridge/internal/ros"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	testDescription = "image: map.pgm\nresolution: 0.5\norigin: [-1, 2, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
	testImage       = "P5\n# a comment\n2 2\n255\n\x00\xcd\xfe\xfe"
)

func roster(names ...string) *simproto.Roster {
	lidar := &simproto.Lidar{Name: "scan", Frame: "laser", Beams: 1, Rings: 1, Mount: &simproto.Mount{X: 0.5, Z: 0.25, Yaw: math.Pi / 2}}
	r := &simproto.Roster{Models: []*simproto.RobotModel{{Name: "m", Lidars: []*simproto.Lidar{lidar}}}}
	for i, name := range names {
		r.Robots = append(r.Robots, &simproto.Roster_Robot{Id: int32(i + 1), Name: name, Model: "m"})
	}
	return r
}

func TestTheMapIsLeftToAStackThatPublishesOne(t *testing.T) {
	node := new(fake.Node)
	names, _ := ros.NewNames("fleet", nil)
	m, topic := mapPublisher{node: node, names: names, grid: new(msgs.OccupancyGrid)}, node.Topic("/map")
	node.Topic("/fleet/markers").SetOtherPublishers("another fleet")
	for _, step := range []struct {
		rival string
		open  bool
		sent  int
	}{{"slam", false, 0}, {"another fleet", true, 1}, {"another fleet", true, 1}, {"slam", false, 1}, {"another fleet", true, 2}} {
		topic.SetOtherPublishers(step.rival)
		err := m.poll()
		if open, _ := topic.Open(); err != nil || open != step.open || len(fake.Published[msgs.Message](t, topic, 0)) != step.sent {
			t.Fatalf("%+v: open is %v, error %v", step, open, err)
		}
	}
}

func TestFleet(t *testing.T) {
	core, node := fake.NewCore(t), new(fake.Node)
	for path, content := range map[string]string{"/api/v1/map.yaml": testDescription, "/api/v1/map.pgm": testImage} {
		core.Routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(content)) })
	}
	names, _ := ros.NewNames("fleet", nil)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- Run(ctx, core.Address, node, Config{Names: names, Rate: 20}) }()
	defer func() { stop(); <-ended }()
	accept := func(run string, time float64) *fake.Session {
		session := core.Accept(&simproto.Welcome{RunId: run, Time: time})
		session.Next()
		session.Reply(&simproto.Done{})
		return session
	}

	tf, scans := node.Topic("/tf").AddPeer(), node.Topic("/a_1_2/scan").AddPeer()
	session := accept("first", 9)
	session.Send(roster("a_1", "a-1"))
	grid := fake.Published[*msgs.OccupancyGrid](t, node.Topic("/map"), 1)[0]
	if !slices.Equal(grid.Data, []int8{0, 0, 100, -1}) || grid.Info.Origin.Position.X != -1 || grid.Info.Resolution != 0.5 {
		t.Errorf("the map is %+v", grid)
	}
	markers := fake.Published[*msgs.MarkerArray](t, node.Topic("/fleet/markers"), 1)[0].Markers
	if !slices.ContainsFunc(markers, func(m msgs.Marker) bool { return m.Text == "a-1" && m.Header.FrameID == "a_1_2/base_footprint" }) {
		t.Errorf("no marker names the second robot: %+v", markers)
	}

	// Only the scans that somebody subscribes to are asked for.
	update := &simproto.Fleet{Time: 10, RobotPoses: []float32{0, 0, 0, 3, 4, 0}, RobotFlags: []byte{byte(simproto.Fleet_FLAG_CONTACT), 0}}
	session.Send(update)
	if got := fake.Published[*msgs.MarkerArray](t, node.Topic("/fleet/markers"), 2)[1].Markers[1]; got.Color != (msgs.ColorRGBA{R: 0.9, G: 0.15, B: 0.15, A: 1}) {
		t.Errorf("a robot in contact is drawn as %+v", got)
	}
	session.Send(update) // a new request goes out after a message
	if got := session.Next().GetObserve(); !slices.Equal(got.GetScansOf(), []int32{2}) {
		t.Fatalf("asked for %v", got)
	}
	session.Reply(&simproto.Done{})

	cloud := node.Topic("/fleet/scans").AddPeer()
	update.Time, update.Scans = 12, []*simproto.SensorPacket{{
		RobotId:     2,
		GroundTruth: &simproto.OdometryData{Timestamp: 11, X: 2, Y: 4, Theta: math.Pi / 2},
		Lidar:       &simproto.LidarData{Timestamp: 11, Ranges: []float32{1}},
	}}
	session.Send(update)
	scan := fake.Published[*msgs.LaserScan](t, scans, 1)[0]
	from := fake.Published[*msgs.TFMessage](t, tf, 2)[1].Transforms[0]
	if scan.Header.FrameID != "a_1_2/laser" || from.Header.Stamp != scan.Header.Stamp || from.Transform.Translation.X != 2 {
		t.Errorf("the scan %+v comes with %+v", scan.Header, from)
	}
	var point [4]float32
	_, _ = binary.Decode(fake.Published[*msgs.PointCloud2](t, cloud, 1)[0].Data, binary.LittleEndian, &point)
	if point != [4]float32{1, 4.5, 0.25, 2} {
		t.Errorf("the hit is at %v", point)
	}

	session.Close()
	session = accept("second", 1)
	session.Send(roster("a_1"))
	session.Send(&simproto.Fleet{Time: 2, RobotPoses: []float32{0, 0, 0}})
	if got := fake.Published[*msgs.TFMessage](t, tf, 3)[2].Transforms; len(got) != 1 || got[0].Header.Stamp.Sec != 13 {
		t.Errorf("after a restart, tf is %+v", got)
	}
	if open, _ := scans.Open(); open {
		t.Error("a robot that has left still has its topic")
	}

	// A replay may go back in time, and ROS's time carries on.
	session.Send(&simproto.Fleet{Time: 0, RobotPoses: []float32{0, 0, 0}})
	session.Send(&simproto.Fleet{Time: 1, RobotPoses: []float32{5, 0, 0}})
	if got := fake.Published[*msgs.TFMessage](t, tf, 4)[3].Transforms[0]; got.Header.Stamp.Sec != 14 || got.Transform.Translation.X != 5 {
		t.Errorf("after a seek, tf is %+v", got)
	}
}
