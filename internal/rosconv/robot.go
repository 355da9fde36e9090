// Package rosconv translates a robot's model and sensor packets to ROS messages. It
// knows no sockets and no clock, and is the same for ROS 1, ROS 2 and bags.
package rosconv

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"paddock/msgs"
	simproto "paddock/proto"
)

// The frames that every preset has, and the one that the fleet shares.
const (
	MapFrame       = "map"
	OdomFrame      = "odom"
	FootprintFrame = "base_footprint"
	BaseFrame      = "base_link"
)

// The topics that the bridges and bags share, beside those of Robot.Topics.
var (
	DescriptionTopic = Topic{Name: "robot_description", Type: new(msgs.String).Type(), Depth: 1, Latched: true}
	StaticTFTopic    = Topic{Name: "/tf_static", Type: new(msgs.TFMessage).Type(), Depth: 1, Latched: true}
	GoalTopic        = Topic{Name: "goal_pose", Type: new(msgs.PoseStamped).Type(), Depth: 1}
	LevelTopic       = Topic{Name: "level", Type: new(msgs.Int32).Type(), Depth: 1, Latched: true}
	MapTopic         = Topic{Name: "map", Type: new(msgs.OccupancyGrid).Type(), Depth: 1, Latched: true}
	MarkersTopic     = Topic{Name: "fleet/markers", Type: new(msgs.MarkerArray).Type(), Depth: 1, Latched: true}
	TFTopic          = Topic{Name: "/tf", Type: new(msgs.TFMessage).Type(), Depth: 100}
)

// CommandTopic returns where a model takes velocities.
func CommandTopic(model *simproto.RobotModel) Topic {
	return Topic{Name: cmp.Or(model.GetDescription().GetCommandTopic(), "cmd_vel"), Type: new(msgs.Twist).Type(), Depth: 10}
}

// collisionPeriod is how often an unchanged contact state is repeated.
const collisionPeriod = 100 * time.Millisecond

// Options adapt the messages to a stack.
type Options struct {
	// FramePrefix goes before every frame but map, such as "robot_1/".
	FramePrefix string
	// FiniteMisses replaces the +Inf of a miss with the finite range along which Nav2 clears.
	FiniteMisses bool
	// MapOrigin is where the map frame lies in the world. Nil makes them the same.
	MapOrigin *simproto.Pose
	// MapPrefix goes before the map frame, where robots with different ones share a tf tree.
	MapPrefix string
	// ByWheel is for a stack whose controller has the odometry. The joints' states then go to its hardware interface.
	ByWheel bool
}

// Topic is one of a robot's streams.
type Topic struct {
	// Name is relative to the robot's namespace, unless it starts with a slash. It is empty for a topic
	// that this robot lacks, which no Sink may want.
	Name    string
	Type    *msgs.Type
	Latched bool
	Depth   int // how many messages are worth keeping for a subscriber that lags
	// Derived marks one that is large, and follows from others.
	Derived bool
}

// Sink takes the messages. A topic is given as its index in Robot.Topics.
type Sink interface {
	// Wants reports whether a message on the topic is worth making.
	Wants(topic int) bool
	// Publish must be done with m when it returns.
	Publish(topic int, m msgs.Message)
}

const (
	tfTopic = iota
	tfStaticTopic
	descriptionTopic
	odomTopic
	imuTopic
	jointsTopic
	truthTopic
	collisionTopic
	firstLidarTopic
)

// Robot converts the packets of one robot. It reuses its messages, so it allocates
// nothing once it runs, and serves one goroutine at a time.
type Robot struct {
	model   *simproto.RobotModel
	options Options
	topics  []Topic
	latest  []time.Duration // the newest stamp of each topic

	layout      *layout
	tree        tree
	odometry    *odometry
	wheels      *wheels
	lidars      []*Lidar
	sensors     []sensor
	cameras     []*Camera
	skipped     []error
	tf          msgs.TFMessage
	imu, rawIMU msgs.Imu
	rawIMUTopic int // 0 unless the IMU gives an orientation
	truth       msgs.Odometry
	collision   msgs.Bool
}

// NewRobot starts a robot whose odom frame lies where the core's odometry reads start.
func NewRobot(model *simproto.RobotModel, start *simproto.Pose, options Options) *Robot {
	prefix, l, named := options.FramePrefix, layoutOf(model), model.GetDescription()
	r := &Robot{
		model:    model,
		options:  options,
		layout:   l,
		tree:     newTree(l, prefix, Sharing{}),
		odometry: newOdometry(model.GetOdometry(), l, start, prefix),
		wheels:   newWheels(model.GetDrive(), l.moving, prefix),
		imu:      newImu(model.GetImu(), prefix),
		truth:    newTruth(options.MapPrefix, prefix+l.base),
		topics: []Topic{
			tfTopic:          TFTopic,
			tfStaticTopic:    StaticTFTopic,
			descriptionTopic: DescriptionTopic,
			odomTopic:        {Name: cmp.Or(named.GetOdomTopic(), "odom"), Type: new(msgs.Odometry).Type(), Depth: 25},
			imuTopic:         {Name: cmp.Or(named.GetImuTopic(), "imu/data"), Type: new(msgs.Imu).Type(), Depth: 50},
			jointsTopic:      {Name: cmp.Or(named.GetJointStatesTopic(), "joint_states"), Type: new(msgs.JointState).Type(), Depth: 25},
			truthTopic:       {Name: cmp.Or(named.GetGroundTruthTopic(), "ground_truth"), Type: new(msgs.Odometry).Type(), Depth: 25},
			collisionTopic:   {Name: "collision", Type: new(msgs.Bool).Type(), Depth: 50},
		},
	}
	if named != nil && model.Imu == nil {
		r.topics[imuTopic].Name = ""
	}
	if options.ByWheel {
		_, r.topics[jointsTopic].Name = WheelTopics(model)
		r.topics[odomTopic].Name = ""
	}
	for _, spec := range model.GetLidars() {
		lidar := NewLidar(spec, options)
		r.lidars = append(r.lidars, lidar)
		r.topics = append(r.topics, lidar.Topic())
	}
	r.addSensors(model.GetSensors())
	if spec := model.GetImu(); spec.GetOrientation() {
		r.addRawIMU(spec)
	}
	r.latest = make([]time.Duration, len(r.topics))
	for i := range r.latest {
		r.latest[i] = -collisionPeriod
	}
	return r
}

// Topics lists all that the robot may publish.
func (r *Robot) Topics() []Topic { return r.topics }

// Describe publishes the latched topics.
func (r *Robot) Describe(stamp time.Duration, sink Sink) {
	r.PublishFixed(stamp, sink)
	r.PublishDescription(sink)
}

// PublishFixed publishes /tf_static.
func (r *Robot) PublishFixed(stamp time.Duration, sink Sink) {
	sink.Publish(tfStaticTopic, &msgs.TFMessage{Transforms: r.tree.stamped(stamp)})
}

// PublishDescription publishes the URDF.
func (r *Robot) PublishDescription(sink Sink) {
	sink.Publish(descriptionTopic, &msgs.String{Data: r.URDF()})
}

// DescriptionIndex is that of DescriptionTopic among the Topics.
func (*Robot) DescriptionIndex() int { return descriptionTopic }

// URDF returns the robot's own, or else one that draws its body.
func (r *Robot) URDF() string { return urdf(r.model) }

// Share leaves transforms to the stack from now on, and reports whether that changes /tf_static.
func (r *Robot) Share(sharing Sharing) (changed bool) {
	before := r.tree.fixed
	r.tree = newTree(r.layout, r.options.FramePrefix, sharing)
	return !slices.Equal(before, r.tree.fixed)
}

// Frames returns the full names of the odom frame, and of those that stamp the sensors' readings.
func (r *Robot) Frames() (odom string, sensors []string) {
	add := func(frame string) {
		if name := r.options.FramePrefix + frame; frame != "" && !slices.Contains(sensors, name) {
			sensors = append(sensors, name)
		}
	}
	for _, lidar := range r.model.GetLidars() {
		add(lidar.GetFrame())
	}
	for _, sensor := range r.model.GetSensors() {
		add(sensor.GetFrame())
	}
	add(r.model.GetImu().GetFrame())
	return r.odometry.message.Header.FrameID, sensors
}

// PublishesOdomTransform reports whether the transform from odom is still the robot's.
func (r *Robot) PublishesOdomTransform() bool { return r.tree.top != "" }

// Continue declares that the core's odometry has started afresh at start, where the
// robot last was. The odometry in ROS carries on without a jump.
func (r *Robot) Continue(start *simproto.Pose) { r.odometry.restart(start) }

// Convert publishes a packet whose tick has the given stamp, which counts from ROS's
// epoch. Stamps rise strictly on each topic: a reading that is no newer than the one
// before is dropped. A scan or a Reading is preceded by a transform at or after its stamp.
func (r *Robot) Convert(packet *simproto.SensorPacket, stamp time.Duration, sink Sink) {
	// A reading may be older than its packet, if its sensor lags.
	stampOf := func(timestamp float64) time.Duration { return stamp - Seconds(packet.GetSimTimestamp()-timestamp) }

	if odom := packet.GetOdom(); odom != nil {
		r.convertOdometry(odom, stampOf(odom.Timestamp), sink)
	}
	if imu := packet.GetImu(); imu != nil {
		r.convertImu(imu, stampOf(imu.Timestamp), sink)
	}
	if truth := packet.GetGroundTruth(); truth != nil {
		r.convertTruth(truth, stampOf(truth.Timestamp), sink)
	}
	if scan := packet.GetLidar(); scan != nil {
		r.convertScan(scan, stampOf(scan.Timestamp), sink)
	}
	for _, scan := range packet.GetMoreLidars() {
		r.convertScan(scan, stampOf(scan.GetTimestamp()), sink)
	}
	for _, reading := range packet.GetReadings() {
		r.convertReading(reading, stampOf(reading.GetTimestamp()), sink)
	}
	if packet.GetCollision() != r.collision.Data || stamp-r.latest[collisionTopic] >= collisionPeriod {
		r.collision.Data, r.latest[collisionTopic] = packet.GetCollision(), stamp
		if sink.Wants(collisionTopic) {
			sink.Publish(collisionTopic, &r.collision)
		}
	}
}

// TransformUpTo makes sure that a transform at or after the stamp has gone out, if need be
// by carrying the last odometry on at its velocity. It reports whether there was need.
func (r *Robot) TransformUpTo(stamp time.Duration, sink Sink) (predicted bool) {
	if r.odometryHasFailed(stamp) {
		return false
	}
	predicted = stamp > r.latest[tfTopic]
	r.transform(r.odometry.predict(stamp), stamp, sink)
	return predicted
}

// Localise returns the transform from map to odom that a perfect localiser would give, from
// the robot's true pose in that map and the core's odometry at the same moment.
func (r *Robot) Localise(truth, odom *simproto.Pose, stamp time.Duration) msgs.TransformStamped {
	at := poseOf(truth).then(r.odometry.rebase.then(poseOf(odom)).inverse())
	return Planar(MapFrame, r.odometry.message.Header.FrameID, at.x, at.y, at.theta, stamp)
}

// Goal returns a goal of the world as the robot's stack is given it.
func (r *Robot) Goal(world *simproto.Pose, stamp time.Duration) *msgs.PoseStamped {
	return &msgs.PoseStamped{Header: msgs.Header{Stamp: Stamp(stamp), FrameID: r.truth.Header.FrameID}, Pose: r.InMap(world)}
}

// InMap returns a pose of the world as the map frame has it.
func (r *Robot) InMap(world *simproto.Pose) msgs.Pose { return r.inMap(poseOf(world)).ros() }

func (r *Robot) inMap(world pose) pose {
	return poseOf(r.options.MapOrigin).inverse().then(world)
}

// advance moves a topic on to a stamp, and reports whether to publish: the stamp must be new,
// and the message wanted.
func (r *Robot) advance(topic int, stamp time.Duration, sink Sink) bool {
	if stamp <= r.latest[topic] {
		return false
	}
	r.latest[topic] = stamp
	return sink.Wants(topic)
}

func (r *Robot) convertOdometry(data *simproto.OdometryData, stamp time.Duration, sink Sink) {
	if stamp <= r.latest[odomTopic] {
		return
	}
	r.wheels.roll(r.odometry.update(data, stamp), data, stamp)
	r.transform(r.odometry.pose, stamp, sink)
	if r.advance(odomTopic, stamp, sink) {
		sink.Publish(odomTopic, &r.odometry.message)
	}
	if r.advance(jointsTopic, stamp, sink) {
		sink.Publish(jointsTopic, &r.wheels.joints)
	}
}

func (r *Robot) convertImu(data *simproto.ImuData, stamp time.Duration, sink Sink) {
	// The first readings after somebody subscribes have no orientation yet.
	oriented := len(data.Orientation) == 4
	if r.advance(imuTopic, stamp, sink) && (oriented || r.rawIMUTopic == 0) {
		if fillImu(&r.imu, data, stamp); oriented {
			r.imu.Orientation = unitQuaternion(data.Orientation)
		}
		sink.Publish(imuTopic, &r.imu)
	}
	if r.rawIMUTopic != 0 && r.advance(r.rawIMUTopic, stamp, sink) {
		fillImu(&r.rawIMU, data, stamp)
		sink.Publish(r.rawIMUTopic, &r.rawIMU)
	}
}

// addRawIMU leaves the IMU's own topic to readings with an orientation, and puts the plain ones beside it, as REP 145 does.
func (r *Robot) addRawIMU(spec *simproto.Imu) {
	topic := r.topics[imuTopic]
	topic.Name = strings.TrimSuffix(topic.Name, "/data") + "/data_raw"
	if slices.ContainsFunc(r.topics, func(other Topic) bool { return other.Name == topic.Name }) {
		topic.Name = ""
	}
	r.rawIMU, r.rawIMUTopic, r.topics = r.imu, len(r.topics), append(r.topics, topic)
	tilt := spec.GetOrientationNoise()
	diagonal(r.imu.OrientationCovariance[:], tilt, tilt, math.Hypot(tilt, spec.GetOrientationDrift()))
}

// odometryHasFailed reports whether it has stayed away for longer than a lost packet explains. The stack must see that, so no transform is predicted then.
func (r *Robot) odometryHasFailed(stamp time.Duration) bool {
	const longest, periods = 500 * time.Millisecond, 3
	last := r.latest[odomTopic]
	return last >= 0 && stamp-last > longest && (stamp-last).Seconds()*r.model.GetOdometry().GetRate() > periods
}

func (r *Robot) convertTruth(data *simproto.OdometryData, stamp time.Duration, sink Sink) {
	if r.advance(truthTopic, stamp, sink) {
		r.layout.fillMotion(&r.truth, r.inMap(pose{data.X, data.Y, data.Theta}), data, stamp)
		sink.Publish(truthTopic, &r.truth)
	}
}

// transform publishes /tf. It includes the wheels, so that rviz needs no robot_state_publisher.
func (r *Robot) transform(at pose, stamp time.Duration, sink Sink) {
	if !r.advance(tfTopic, stamp, sink) {
		return
	}
	r.tf.Transforms = r.tf.Transforms[:0]
	if r.PublishesOdomTransform() {
		r.tf.Transforms = append(r.tf.Transforms, r.tree.fromOdom(r.odometry.message.Header.FrameID, at, r.odometry.roll, r.odometry.pitch, stamp))
	}
	r.tf.Transforms = r.wheels.appendTransforms(r.tf.Transforms, r.tree.moving, stamp)
	if len(r.tf.Transforms) > 0 {
		sink.Publish(tfTopic, &r.tf)
	}
}

func (r *Robot) convertScan(data *simproto.LidarData, stamp time.Duration, sink Sink) {
	if data.GetIndex() >= uint32(len(r.lidars)) {
		return
	}
	lidar, topic := r.lidars[data.GetIndex()], firstLidarTopic+int(data.GetIndex())
	if !lidar.Fits(data) || !r.advance(topic, stamp, sink) {
		return
	}
	r.TransformUpTo(stamp, sink) // sends nothing unless its own odometry was lost
	sink.Publish(topic, lidar.Convert(data, stamp))
}
