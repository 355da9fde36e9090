package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

// Limits on a model, all well above real robots.
const (
	MaxLidars      = 16
	MaxSensors     = 32
	MaxBeams       = 32_000  // in one ring, which is the most that package raycast takes
	MaxRaysPerScan = 1 << 19 // 128 rings of 4096
	MaxCorners     = 64
	// MaxRate is one reading a tick.
	MaxRate = 100
)

// FieldError says which field of a model is wrong.
type FieldError struct {
	Field   string // such as "lidars[0].rate"
	Problem string
}

func (e *FieldError) Error() string { return e.Field + " " + e.Problem }

// minAngleStep (rad) between neighbouring beams is the finest that package raycast tells apart.
const minAngleStep = 1e-7

// checker keeps the first error that it finds. Errors that earlier releases accepted, and that stored
// files may therefore have, are kept apart in strictErr.
type checker struct{ err, strictErr error }

func (c *checker) requireStrict(ok bool, field, format string, args ...any) {
	if !ok && c.strictErr == nil {
		c.strictErr = &FieldError{field, fmt.Sprintf(format, args...)}
	}
}

func (c *checker) require(ok bool, field, format string, args ...any) {
	if !ok && c.err == nil {
		c.err = &FieldError{field, fmt.Sprintf(format, args...)}
	}
}

func (c *checker) within(field string, value, least, most float64) {
	c.require(value >= least && value <= most, field, "is %g, but must be from %g to %g", value, least, most)
}

// Validate returns a *FieldError for the first invalid field. It accepts all that
// any release has accepted, so that stored files open. Check is stricter.
func (m *Model) Validate() error { return m.runChecks().err }

// Check returns a *FieldError unless a robot of this model can be simulated and shown to ROS.
func (m *Model) Check() error {
	c := m.runChecks()
	return cmp.Or(c.err, c.strictErr)
}

func (m *Model) runChecks() (c checker) {
	if body, ok := errors.AsType[*FieldError](m.Body.Validate()); ok {
		return checker{err: &FieldError{"body." + body.Field, body.Problem}}
	}
	c.within("base_link_height", m.BaseLinkHeight, 0, 10)
	c.drive(m.Drive)

	c.require(len(m.Lidars) <= MaxLidars, "lidars", "has %d entries, but the limit is %d", len(m.Lidars), MaxLidars)
	c.require(len(m.Sensors) <= MaxSensors, "sensors", "has %d entries, but the limit is %d", len(m.Sensors), MaxSensors)
	if m.Description == nil {
		c.names(m)
	} else {
		c.describedNames(m)
	}
	c.sensors(m.Sensors)
	for i, lidar := range m.Lidars {
		c.lidar(fmt.Sprintf("lidars[%d].", i), lidar)
	}

	c.mount("imu.mount.", m.IMU.Mount)
	c.within("imu.rate", m.IMU.Rate, 0.01, MaxRate)
	c.within("imu.acceleration_noise", m.IMU.AccelerationNoise, 0, 10)
	c.within("imu.turn_rate_noise", m.IMU.TurnRateNoise, 0, 10)
	c.within("imu.acceleration_bias", m.IMU.AccelerationBias, 0, 10)
	c.within("imu.turn_rate_bias", m.IMU.TurnRateBias, 0, 10)
	c.within("imu.orientation_noise", m.IMU.OrientationNoise, 0, 1)
	c.within("imu.orientation_drift", m.IMU.OrientationDrift, 0, 1)
	c.within("odometry.rate", m.Odometry.Rate, 0.01, MaxRate)
	c.within("odometry.distance_drift", m.Odometry.DistanceDrift, 0, 1)
	c.within("odometry.turn_drift", m.Odometry.TurnDrift, 0, 1)
	c.within("odometry.heading_drift", m.Odometry.HeadingDrift, 0, 1)
	c.within("odometry.speed_noise", m.Odometry.SpeedNoise, 0, 10)
	c.within("odometry.turn_rate_noise", m.Odometry.TurnRateNoise, 0, 10)
	return c
}

// Validate returns a *FieldError if the body is no usable solid.
func (b Body) Validate() error {
	var c checker
	c.within("height", b.Height, 0.03, 50)
	if len(b.Polygon) == 0 {
		c.within("radius", b.Radius, 0.01, 50)
		return c.err
	}
	corners := len(b.Polygon)
	c.require(corners >= 3 && corners <= MaxCorners, "polygon", "has %d corners, but must have 3 to %d", corners, MaxCorners)
	radius := b.BoundingRadius()
	c.require(radius >= 0.01 && radius <= 500, "polygon", "reaches %g m from its origin, but must reach 0.01 to 500", radius)
	for i := 0; i < corners && c.err == nil; i++ {
		edge := geom.Edge(b.Polygon, i)
		c.require(edge.A != edge.B, "polygon", "repeats the corner (%g, %g): list each once", edge.A.X, edge.A.Y)
	}
	for i := 0; i < corners && c.err == nil; i++ {
		for j := i + 2; j < corners && (j+1)%corners != i; j++ {
			crosses := geom.Edge(b.Polygon, i).Touches(geom.Edge(b.Polygon, j))
			c.require(!crosses, "polygon", "crosses itself: list the corners in order round the outline")
		}
	}
	return c.err
}

func (c *checker) drive(d Drive) {
	_, known := driveKinds[d.Kind]
	c.require(known, "drive.kind", "is %q, but must be differential, omni or ackermann", d.Kind)
	c.within("drive.max_speed", d.MaxSpeed, 0.001, 50)
	c.within("drive.max_turn_rate", d.MaxTurnRate, 0.001, 50)
	c.within("drive.max_acceleration", d.MaxAcceleration, 0.001, 10_000)
	c.within("drive.max_turn_acceleration", d.MaxTurnAcceleration, 0.001, 10_000)
	c.require(d.CommandTimeout == 0 || d.CommandTimeout >= 0.01 && d.CommandTimeout <= 86_400, "drive.command_timeout",
		"is %g, but must be from 0.01 to 86400, or 0 for never", d.CommandTimeout)
	c.within("drive.max_reverse_speed", *cmp.Or(d.MaxReverseSpeed, new(0.0)), 0, 50)
	c.within("drive.max_deceleration", d.Deceleration(), 0.001, 10_000)
	c.within("drive.max_step", d.Step(), 0, 1)
	c.require(d.Slope() >= 0 && d.Slope() <= 0.786, "drive.max_slope", "is %g, but must be from 0 to 0.785 radians, which is 45deg", d.Slope())
	c.within("drive.centre", d.Centre.Len(), 0, 50)
	c.within("drive.wheel_radius", d.WheelRadius, 0.001, 5)
	c.within("drive.track", d.Track, 0.001, 20)
	c.within("drive.wheelbase", d.Wheelbase, 0, 20)
	if d.Kind == Ackermann {
		c.within("drive.wheelbase", d.Wheelbase, 0.01, 20)
		c.within("drive.max_steering_angle", d.MaxSteeringAngle, 0.01, 1.5)
	}
}

func (c *checker) lidar(field string, l Lidar) {
	c.mount(field+"mount.", l.Mount)
	c.within(field+"mount.z", l.Mount.Z, 0.001, 50)
	c.within(field+"rate", l.Rate, 0.01, MaxRate)
	const beamLimit, mostStored = "is %d, but must be from 1 to %d", 1 << 15
	c.require(l.Beams >= 1 && l.Beams <= mostStored, field+"beams", beamLimit, l.Beams, MaxBeams)
	c.requireStrict(l.Beams <= MaxBeams, field+"beams", beamLimit, l.Beams, MaxBeams)
	c.within(field+"rings", float64(l.Rings), 1, 256)
	c.require(l.Beams*l.Rings <= MaxRaysPerScan, field+"beams", "times rings is %d, but the limit is %d", l.Beams*l.Rings, MaxRaysPerScan)
	c.require(l.FieldOfView > 0 && l.FieldOfView < 2*math.Pi+fullCircleTolerance, field+"field_of_view",
		"is %g, but must be above 0 and at most 6.283 (radians)", l.FieldOfView)
	_, step := l.Angles()
	c.requireStrict(l.Beams == 1 || step >= minAngleStep, field+"field_of_view", "leaves %g rad between beams, but the least is %g: widen it", step, minAngleStep)
	c.within(field+"facing", l.Facing, -2*math.Pi, 2*math.Pi)
	c.within(field+"elevation_min", l.ElevationMin, -math.Pi/2, math.Pi/2)
	if l.Rings > 1 {
		c.within(field+"elevation_max", l.ElevationMax, -math.Pi/2, math.Pi/2)
		c.require(l.ElevationMax > l.ElevationMin, field+"elevation_max", "must be above elevation_min when there are several rings")
		c.requireStrict(l.ElevationStep() >= minAngleStep, field+"elevation_max", "leaves %g rad between rings, but the least is %g: raise it", l.ElevationStep(), minAngleStep)
	}
	c.require(slices.Contains([]Sweep{ZeroTimes, Instant, Clockwise, Counterclockwise}, l.Sweep), field+"sweep", "is %.40q, but must be clockwise, counterclockwise or none", l.Sweep)
	c.require(l.Rings > 1 || l.Sweep != Clockwise, field+"sweep", "is clockwise, but a LaserScan's beams run counterclockwise: say that, and give its mount a roll of 180deg")
	c.within(field+"range_max", l.RangeMax, 0.01, 10_000)
	c.require(l.RangeMin >= 0 && l.RangeMin < l.RangeMax, field+"range_min", "is %g, but must be from 0 to below range_max", l.RangeMin)
	c.within(field+"noise", l.Noise, 0, 10)
}

func (c *checker) mount(field string, m Mount) {
	c.within(field+"x", m.X, -50, 50)
	c.within(field+"y", m.Y, -50, 50)
	c.within(field+"z", m.Z, 0, 50)
	c.within(field+"roll", m.Roll, -2*math.Pi, 2*math.Pi)
	c.within(field+"pitch", m.Pitch, -2*math.Pi, 2*math.Pi)
	c.within(field+"yaw", m.Yaw, -2*math.Pi, 2*math.Pi)
}
