package world

import (
	"paddock/simcore/internal/geom"
	"paddock/simcore/internal/model"
	"paddock/simcore/internal/sensor"
)

// RobotState is all of a robot that a snapshot must keep.
type RobotState struct {
	Pose geom.Pose `json:"pose"`
	// Wheels is the velocity that the wheels roll at; slip makes the true one smaller.
	Wheels  sensor.Twist `json:"wheels"`
	Command sensor.Twist `json:"command"`
	// CommandLeft is how many more ticks the command holds.
	CommandLeft int       `json:"command_left"`
	Odom        geom.Pose `json:"odom"`
	Contact     bool      `json:"contact"`
	Parked      bool      `json:"parked"`
	Wanders     bool      `json:"wanders"`

	IMUPhase    sensor.Phase   `json:"imu_phase"`
	OdomPhase   sensor.Phase   `json:"odom_phase"`
	LidarPhases []sensor.Phase `json:"lidar_phases"`

	Faults  Faults           `json:"faults"`
	Delayed []delayedCommand `json:"delayed,omitempty"`
	Goal    *Goal            `json:"goal,omitempty"`
	Pilot   pilot            `json:"pilot"`

	ID           int32     `json:"id"`
	Name         string    `json:"name"`
	ModelName    string    `json:"model"`
	Spawn        geom.Pose `json:"spawn"`
	Collisions   int       `json:"collisions"`
	GoalsReached int       `json:"goals_reached"`
}

// Faults are what is wrong with a robot. The zero value is a healthy one.
type Faults struct {
	// LidarOff withholds every scan.
	LidarOff bool `json:"lidar_off,omitempty"`
	// Slip is the share of the wheels' travel, from 0 to 1, that does not move the robot.
	Slip float64 `json:"slip,omitempty"`
	// Delay is how many seconds late commands take effect.
	Delay float64 `json:"delay,omitempty"`
}

type delayedCommand struct {
	Step    int64        `json:"step"`
	Command sensor.Twist `json:"command"`
}

// Robot is a robot in a world. Outside this package only Listen may be changed.
type Robot struct {
	// Listen chooses the readings that Step puts in Packet. It never affects the state.
	Listen Listen
	// Fired are the sensors that fell due in the latest tick.
	Fired Sensors
	// Packet is the latest tick's encoded SensorPacket, valid until the next Step.
	// It is empty if nothing fell due or nobody listens.
	Packet []byte

	kit          *kit
	key          sensor.Key
	wasInContact bool
	commanded    bool
	contactStep  int64
	obstacle     *solid       // what it touched last: another body, mapSolid or edgeSolid
	change       sensor.Twist // of the true velocity in the latest tick, per second
	alone        solitude
	waits        bool // for its turn to move, in the present tick
	solid        solid
	RobotState
	imuBias sensor.Bias
}

// Listen is a set of wishes for a robot's packets.
type Listen uint8

// What a packet may hold.
const (
	ListenToSensors Listen = 1 << iota
	ListenToTruth
)

// Sensors is a set of one robot's sensors.
type Sensors uint32

// The members of Sensors. The model's lidar i is FirstLidar << i.
const (
	IMU Sensors = 1 << iota
	Odometry
	FirstLidar
	Lidars = ^(IMU | Odometry)
)

// The streams of random numbers that derive from a robot's key.
const (
	keySpawn = iota
	keyPhase
	keyIMUBias
	keyIMU
	keyDrift
	keyVelocity
	keyPilot
	keyGoal
	keyFirstLidar
)

// Model returns what kind of robot it is.
func (r *Robot) Model() *model.Model { return r.kit.model }

// Velocity returns the true velocity in the body's frame.
func (r *Robot) Velocity() sensor.Twist { return r.Wheels.Scale(1 - r.Faults.Slip) }

// TimedOut reports whether the robot has no command that still holds.
func (r *Robot) TimedOut() bool { return r.CommandLeft == 0 }

// ContactBegan reports whether the latest tick was the first of a contact.
func (r *Robot) ContactBegan() bool { return r.Contact && !r.wasInContact }

// Obstacle names what the robot touched last, such as `box "pallet"` or "the map".
// It is empty if the robot has touched nothing since it was made or restored.
func (r *Robot) Obstacle() string {
	if r.obstacle == nil {
		return ""
	}
	return r.obstacle.String()
}

// Commanded reports whether anyone has given the robot a command since it was made or restored.
func (r *Robot) Commanded() bool { return r.commanded }

// TouchedSince reports whether the robot is in contact, or has been after that step.
func (r *Robot) TouchedSince(step int64) bool { return r.Contact || r.contactStep > step }

// random returns the key of one of the robot's streams in the current step.
func (w *World) random(r *Robot, stream uint64) sensor.Key {
	return r.key.With(stream).With(uint64(w.tick))
}

// phaseSensors staggers robots' scans over the ticks of a period, so that no tick
// carries them all. Aligned robots fire after whole periods instead, as lockstep needs.
func (r *Robot) phaseSensors(aligned bool) {
	dueIn := 0
	if !aligned && len(r.kit.lidars) > 0 {
		dueIn = r.key.With(keyPhase).Index(max(1, ticks(1/r.kit.lidars[0].spec.Rate)))
	}
	r.IMUPhase, r.OdomPhase = r.kit.imuPace.DueIn(dueIn), r.kit.odomPace.DueIn(dueIn)
	r.LidarPhases = make([]sensor.Phase, len(r.kit.lidars))
	for i, lidar := range r.kit.lidars {
		r.LidarPhases[i] = lidar.pace.DueIn(dueIn)
	}
}

func (r *Robot) advanceSensors() {
	r.Fired = 0
	for i := range r.LidarPhases {
		if r.LidarPhases[i].Advance(r.kit.lidars[i].pace) && !r.Faults.LidarOff {
			r.Fired |= FirstLidar << i
		}
	}
	if r.OdomPhase.Advance(r.kit.odomPace) {
		r.Fired |= Odometry
	} else if r.Fired != 0 { // a scan is of no use without the pose that it was taken from
		r.OdomPhase.FireEarly()
		r.Fired |= Odometry
	}
	if r.IMUPhase.Advance(r.kit.imuPace) {
		r.Fired |= IMU
	}
}
