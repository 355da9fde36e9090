package rosconv

import (
	"encoding/xml"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"paddock/msgs"
	simproto "paddock/proto"
)

func testModel() *simproto.RobotModel {
	return &simproto.RobotModel{
		Name:  `a <"model">`,
		Body:  &simproto.Body{Radius: 0.22, Height: 0.4},
		Drive: &simproto.Drive{WheelRadius: 0.05, Track: 0.4, Wheelbase: 0.5, MaxSteeringAngle: 0.6},
		Lidars: []*simproto.Lidar{
			{Name: "scan", Frame: "base_scan", Mount: &simproto.Mount{Z: 0.2}, Rate: 10, Beams: 4, Rings: 1, AngleMin: -math.Pi, AngleIncrement: math.Pi / 2, RangeMax: 12},
			{Name: "points", Frame: "top", Mount: &simproto.Mount{X: 0.1, Z: 0.5, Roll: math.Pi / 2, Yaw: math.Pi / 2}, Beams: 2, Rings: 2, AngleIncrement: math.Pi / 2, ElevationIncrement: math.Pi / 6},
		},
		Imu:            &simproto.Imu{Frame: "imu_link", AccelerationNoise: 0.02},
		Odometry:       &simproto.Odometry{DistanceDrift: 0.02, TurnDrift: 0.03, HeadingDrift: 0.01, SpeedNoise: 0.01},
		BaseLinkHeight: 0.05,
	}
}

// recorder is a Sink that keeps a copy of each message.
type recorder struct {
	*Robot
	topics   []string
	messages []msgs.Message
}

func record(model *simproto.RobotModel, start *simproto.Pose, options Options) *recorder {
	return &recorder{Robot: NewRobot(model, start, options)}
}

func (r *recorder) Wants(int) bool { return true }

func (r *recorder) Publish(topic int, m msgs.Message) {
	kept := r.Topics()[topic].Type.New()
	if err := msgs.Decode(msgs.Append(nil, m, msgs.CDR), kept, msgs.CDR); err != nil {
		panic(err)
	}
	r.topics, r.messages = append(r.topics, r.Topics()[topic].Name), append(r.messages, kept)
}

func (r *recorder) feed(packet *simproto.SensorPacket) {
	r.Convert(packet, Seconds(packet.SimTimestamp), r)
}

func (r *recorder) odometry(data *simproto.OdometryData) *msgs.Odometry {
	r.feed(&simproto.SensorPacket{SimTimestamp: data.Timestamp, Odom: data})
	return r.last("odom").(*msgs.Odometry)
}

func (r *recorder) last(topic string) msgs.Message {
	for i, name := range slices.Backward(r.topics) {
		if name == topic {
			return r.messages[i]
		}
	}
	return nil
}

func expectNear(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func planar(p msgs.Pose) []float64 {
	return []float64{p.Position.X, p.Position.Y, math.Remainder(2*math.Atan2(p.Orientation.Z, p.Orientation.W), 2*math.Pi)}
}

func TestOdometryStartsAtZeroAndOutlastsARestart(t *testing.T) {
	r := record(testModel(), &simproto.Pose{X: 3, Y: 4, Theta: math.Pi / 2}, Options{})
	odom := r.odometry(&simproto.OdometryData{Timestamp: 1, X: 3, Y: 5, Theta: math.Pi, VLinear: 0.5, VLateral: 0.25, VAngular: 1})
	expectNear(t, "pose", planar(odom.Pose.Pose), 1, 0, math.Pi/2)
	if want := (msgs.Twist{Linear: msgs.Vector3{X: 0.5, Y: 0.25}, Angular: msgs.Vector3{Z: 1}}); odom.Twist.Twist != want {
		t.Errorf("twist %+v", odom.Twist.Twist)
	}
	r.Continue(&simproto.Pose{X: -7, Y: 2})
	expectNear(t, "pose after the restart", planar(r.odometry(&simproto.OdometryData{Timestamp: 2, X: -5, Y: 2}).Pose.Pose), 1, 2, math.Pi/2)
}

func TestMapOrigin(t *testing.T) {
	r := record(testModel(), nil, Options{MapOrigin: &simproto.Pose{X: 1, Y: 1, Theta: math.Pi / 2}})
	r.feed(&simproto.SensorPacket{GroundTruth: &simproto.OdometryData{X: 1, Y: 3}})
	expectNear(t, "truth", planar(r.last("ground_truth").(*msgs.Odometry).Pose.Pose), 2, 0, -math.Pi/2)
}

// The covariance is judged by the spread of many random walks round one arc.
func TestPoseCovarianceMatchesTheDrift(t *testing.T) {
	const steps, walks, distance, turn = 100, 4000, 0.05, 0.015
	model, random := testModel(), rand.New(rand.NewPCG(1, 2))
	r, spec := record(model, nil, Options{}), model.Odometry
	var ideal pose
	var odom *msgs.Odometry
	for i := range steps {
		ideal = ideal.then(pose{x: distance, theta: turn})
		odom = r.odometry(&simproto.OdometryData{Timestamp: float64(i), X: ideal.x, Y: ideal.y, Theta: ideal.theta})
	}
	spread := map[int]float64{}
	for range walks {
		var p pose
		for range steps {
			p = p.then(pose{
				x:     distance + random.NormFloat64()*spec.DistanceDrift*math.Sqrt(distance),
				theta: turn + random.NormFloat64()*spec.TurnDrift*math.Sqrt(turn) + random.NormFloat64()*spec.HeadingDrift*math.Sqrt(distance),
			})
		}
		x, y, theta := p.x-ideal.x, p.y-ideal.y, p.theta-ideal.theta
		for index, product := range map[int]float64{0: x * x, 1: x * y, 7: y * y, 5: x * theta, 35: theta * theta} {
			spread[index] += product / walks
		}
	}
	for index, want := range spread {
		if got := odom.Pose.Covariance[index]; math.Abs(got/want-1) > 0.15 {
			t.Errorf("covariance[%d] = %g, but the walks give %g", index, got, want)
		}
	}
}

func TestVariancesFollowTheNoiseAndAreNeverZero(t *testing.T) {
	r := record(testModel(), nil, Options{})
	r.feed(&simproto.SensorPacket{Odom: &simproto.OdometryData{}, Imu: &simproto.ImuData{}})
	odom, imu := r.last("odom").(*msgs.Odometry), r.last("imu/data").(*msgs.Imu)
	expectNear(t, "variances", []float64{odom.Twist.Covariance[0], imu.LinearAccelerationCovariance[4]}, 0.0001, 0.0004)
	for i := range 6 {
		if odom.Pose.Covariance[7*i] <= 0 || odom.Twist.Covariance[7*i] <= 0 || imu.AngularVelocityCovariance[i/2*4] <= 0 {
			t.Errorf("variance %d is zero", i)
		}
	}
}

func TestStampsRiseAndTransformsLeadScansWhateverIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := record(testModel(), nil, Options{})
		for range 30 {
			now := float64(rapid.IntRange(1, 50).Draw(t, "tick")) / 100
			packet := &simproto.SensorPacket{SimTimestamp: now, Imu: &simproto.ImuData{Timestamp: now}}
			if rapid.Bool().Draw(t, "odom") {
				packet.Odom, packet.GroundTruth = &simproto.OdometryData{Timestamp: now}, &simproto.OdometryData{Timestamp: now}
			}
			packet.Lidar = &simproto.LidarData{Timestamp: now - rapid.SampledFrom([]float64{0, 0.01}).Draw(t, "delay"), Ranges: make([]float32, 4)}
			r.feed(packet)
		}
		latest := map[string]int64{}
		for i, m := range r.messages {
			topic := r.topics[i]
			if tf, ok := m.(*msgs.TFMessage); ok {
				m = &tf.Transforms[0]
			} else if topic == "collision" {
				continue
			}
			var header msgs.Header // each of the others starts with one
			_ = msgs.Decode(msgs.Append(nil, m, msgs.CDR), &header, msgs.CDR)
			stamp := int64(header.Stamp.Sec)*1e9 + int64(header.Stamp.Nanosec) + 1
			if stamp <= latest[topic] || topic == "scan" && stamp > latest["/tf"] {
				t.Fatalf("%s at %d comes after %v", topic, stamp, latest)
			}
			latest[topic] = stamp
		}
		if latest["scan"] == 0 {
			t.Fatal("no scan came")
		}
	})
}

func TestAScanWithoutOdometryGetsAPredictedTransform(t *testing.T) {
	r := record(testModel(), nil, Options{})
	r.odometry(&simproto.OdometryData{Timestamp: 1, VLinear: 1})
	r.feed(&simproto.SensorPacket{SimTimestamp: 1.1, Lidar: &simproto.LidarData{Timestamp: 1.1, Ranges: make([]float32, 4)}})
	expectNear(t, "x", []float64{r.last("/tf").(*msgs.TFMessage).Transforms[0].Transform.Translation.X}, 0.1)
}

func TestOneTickOfContactIsPublished(t *testing.T) {
	r := record(testModel(), nil, Options{})
	for tick := range 5 {
		r.feed(&simproto.SensorPacket{SimTimestamp: float64(tick) / 100, Collision: tick == 2})
	}
	var got []bool
	for _, m := range r.messages {
		got = append(got, m.(*msgs.Bool).Data)
	}
	if !slices.Equal(got, []bool{false, true, false}) {
		t.Errorf("got %v", got)
	}
}

func TestWheels(t *testing.T) {
	for kind, c := range map[simproto.Drive_Kind]struct {
		data       *simproto.OdometryData
		velocities []float64
	}{
		simproto.Drive_KIND_DIFFERENTIAL: {&simproto.OdometryData{VLinear: 1, VAngular: 1}, []float64{16, 24}},
		simproto.Drive_KIND_OMNI:         {&simproto.OdometryData{VLateral: 1}, []float64{-20, 20, 20, -20}},
		simproto.Drive_KIND_ACKERMANN:    {&simproto.OdometryData{VLinear: 1, VAngular: 1}, []float64{0, 20 * math.Hypot(0.8, 0.5), 0, 20 * 1.3, 16, 24}},
	} {
		model := testModel()
		model.Drive.Kind = kind
		r := record(model, nil, Options{})
		r.odometry(c.data)
		joints := r.last("joint_states").(*msgs.JointState)
		expectNear(t, kind.String(), joints.Velocity, c.velocities...)
		if kind == simproto.Drive_KIND_ACKERMANN {
			expectNear(t, "steering", joints.Position[:1], math.Atan(0.5))
		}
	}
}

func TestTheURDFHasTheSameTreeAsTF(t *testing.T) {
	for kind := range simproto.Drive_Kind_name {
		model := testModel()
		model.Drive.Kind = simproto.Drive_Kind(kind)
		if kind > 0 {
			model.Body.Polygon = []*simproto.Point{{X: 1}, {Y: 1}, {Y: -1}}
		}
		r := record(model, nil, Options{FramePrefix: "r/"})
		r.Describe(0, r)
		r.odometry(&simproto.OdometryData{})
		type link struct {
			Link string `xml:"link,attr"`
		}
		var robot struct {
			Name   string     `xml:"name,attr"`
			Links  []struct{} `xml:"link"`
			Joints []struct {
				Parent link `xml:"parent"`
				Child  link `xml:"child"`
			} `xml:"joint"`
		}
		if err := xml.Unmarshal([]byte(r.last("robot_description").(*msgs.String).Data), &robot); err != nil || robot.Name != model.Name {
			t.Fatal(robot.Name, err)
		}
		static := r.last("/tf_static").(*msgs.TFMessage).Transforms
		var described, published []string
		for _, joint := range robot.Joints {
			described = append(described, "r/"+joint.Parent.Link+" r/"+joint.Child.Link)
		}
		for _, tf := range slices.Concat(static, r.last("/tf").(*msgs.TFMessage).Transforms[1:]) {
			published = append(published, tf.Header.FrameID+" "+tf.ChildFrameID)
		}
		if !slices.Equal(described, published) || len(robot.Links) != len(described)+1 {
			t.Errorf("the URDF has %d links and %q, but tf has %q", len(robot.Links), described, published)
		}
		// A quarter roll and then a quarter yaw take X to Y, Y to Z and Z to X.
		at, q := static[2].Transform.Translation, static[2].Transform.Rotation
		expectNear(t, "mount", []float64{at.X, at.Y, at.Z, q.X, q.Y, q.Z, q.W}, 0.1, 0, 0.45, 0.5, 0.5, 0.5, 0.5)
	}
}

type discard struct{}

func (discard) Wants(int) bool            { return true }
func (discard) Publish(int, msgs.Message) {}

func TestConvertDoesNotAllocate(t *testing.T) {
	r, stamp := NewRobot(testModel(), nil, Options{}), time.Second
	packet := &simproto.SensorPacket{
		Odom: &simproto.OdometryData{}, GroundTruth: &simproto.OdometryData{}, Imu: &simproto.ImuData{},
		Lidar: &simproto.LidarData{Ranges: make([]float32, 4)}, MoreLidars: []*simproto.LidarData{{Index: 1, Ranges: make([]float32, 4)}},
	}
	if n := testing.AllocsPerRun(10, func() { stamp += time.Second; r.Convert(packet, stamp, discard{}) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestNoTransformIsPredictedOnceOdometryHasFailed(t *testing.T) {
	model := testModel()
	model.Odometry = &simproto.Odometry{Rate: 50}
	r := record(model, nil, Options{})
	r.feed(&simproto.SensorPacket{SimTimestamp: 1, Odom: &simproto.OdometryData{Timestamp: 1}})
	for at, want := range []bool{true, true, false} {
		if got := r.TransformUpTo(Seconds(1.1+0.3*float64(at)), r); got != want {
			t.Errorf("prediction %d: %v", at, got)
		}
	}
}
