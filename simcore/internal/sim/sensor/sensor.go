// Package sensor turns a body's true motion and surroundings into what its robot measures.
// A reading depends only on its arguments, so any thread may take any robot's.
//
// Lidar, IMU and odometry have fields of their own in a packet. Every other kind is one
// file here, such as range.go, whose readings travel in a [packet.Reading].
package sensor

import (
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
)

// Sensor is one sensor of a model, on a site. It never changes, and all robots of the model share it.
type Sensor interface {
	Info() Info
	// Append takes a reading and adds it to the packet b. It should allocate nothing.
	Append(b []byte, body *Body, noise rng.Key, caster *Caster) []byte
}

// Info says what a sensor is.
type Info struct {
	Name, Frame string
	Rate        float64 // Hz
	// Bulky readings are the first to be dropped for a reader that falls behind.
	Bulky bool
	// Rays is how many one reading casts.
	Rays int
}

// Body is the true state of the robot that carries a sensor.
type Body struct {
	Time float64 // s
	Pose geom.Pose
	// Stance has its height above the main floor, and TiltRate how fast its roll and its pitch change, in rad/s.
	Stance   geom.Stance
	TiltRate geom.Vec2
	// Ground is the height in the map's frame from which it sees, which stays while a lift carries it.
	// OnPlateau says that it stands upright, at one of the few heights that are worth a slice of the map.
	Ground    float64
	OnPlateau bool
	// Incline is the plane that it is tilted by, if that is one of the few that are worth a slice too.
	Incline *geom.Incline
	// Velocity and Acceleration are in the body's own frame.
	Velocity, Acceleration geom.Twist
	// Wheels is the velocity that the wheels roll at, and Odom the pose that their encoders have counted.
	Wheels geom.Twist
	Odom   geom.Pose
	Bias   *Bias
	// WithTruth asks for the true pose and velocity beside the odometry, WithoutOdometry for those alone, and WithOrientation for the IMU's.
	WithTruth, WithoutOdometry, WithOrientation bool
	// Key is the robot's, from which all of its noise follows.
	Key    rng.Key
	Faults []Fault
	// Age is the Time since its episode began, if it has one, and else since the world did. Slow errors follow it.
	Age float64
	// Sweeps are its turning lidars' scans. Without them, such a lidar takes a whole scan at once.
	Sweeps []Sweep
	// Charge is its battery's, from 0 to 1, and DockPower the watts of the dock that it stands on, if any.
	Charge, DockPower float64
	Datum             geom.Datum

	extraNoise float64 // of the sensor that is being read
}
