// Package model describes kinds of robot: body, drive and sensors. Units are SI.
// proto/model.proto says what each field means, since clients get the same description.
// The JSON keys are stored in recordings and the YAML keys in world files, so none may change.
package model

import (
	"cmp"
	"math"
	"slices"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
)

// Model is one kind of robot. It must not change once a world has it.
type Model struct {
	Name           string   `json:"name"`
	Body           Body     `json:"body"`
	Drive          Drive    `json:"drive"`
	Lidars         []Lidar  `json:"lidars"`
	Sensors        []Sensor `json:"sensors,omitempty"`
	IMU            IMU      `json:"imu"`
	Odometry       Odometry `json:"odometry"`
	BaseLinkHeight float64  `json:"base_link_height"`
	// Description is set for a model that was read from URDF or SDF.
	Description *Description `json:"description,omitempty"`
}

// Body is an upright solid on the floor: a polygon if it has corners, else a disc.
type Body struct {
	Radius  float64     `json:"radius,omitempty"`
	Polygon []geom.Vec2 `json:"polygon,omitempty"`
	Height  float64     `json:"height"`
}

// DriveKind says how a robot can move.
type DriveKind string

// The kinds of drive.
const (
	Differential DriveKind = "differential"
	Omni         DriveKind = "omni"
	Ackermann    DriveKind = "ackermann"
)

// Drive holds a robot's limits of motion, and its wheels' layout for the URDF.
type Drive struct {
	Kind                DriveKind `json:"kind" yaml:"kind"`
	MaxSpeed            float64   `json:"max_speed" yaml:"max_speed"`
	MaxTurnRate         float64   `json:"max_turn_rate" yaml:"max_turn_rate"`
	MaxAcceleration     float64   `json:"max_acceleration" yaml:"max_acceleration"`
	MaxTurnAcceleration float64   `json:"max_turn_acceleration" yaml:"max_turn_acceleration"`
	CommandTimeout      float64   `json:"command_timeout" yaml:"command_timeout"` // 0 means never
	WheelRadius         float64   `json:"wheel_radius" yaml:"wheel_radius"`
	Track               float64   `json:"track" yaml:"track"`
	Wheelbase           float64   `json:"wheelbase,omitempty" yaml:"wheelbase"`
	MaxSteeringAngle    float64   `json:"max_steering_angle,omitempty" yaml:"max_steering_angle"`
	// MaxReverseSpeed is MaxSpeed unless it is set and lower, and MaxDeceleration is MaxAcceleration if it is 0.
	MaxReverseSpeed *float64 `json:"max_reverse_speed,omitempty" yaml:"max_reverse_speed"`
	MaxDeceleration float64  `json:"max_deceleration,omitempty" yaml:"max_deceleration"`
	// MaxStep (m) and MaxSlope (rad) are the most that it climbs. Nil means the default.
	MaxStep  *float64 `json:"max_step,omitempty" yaml:"max_step"`
	MaxSlope *float64 `json:"max_slope,omitempty" yaml:"max_slope"`
	// Centre is the point of the body that commands and limits are for, and that it turns about.
	Centre geom.Vec2 `json:"centre,omitzero" yaml:"-"`
}

// ReverseSpeed is the limit on driving backwards.
func (d *Drive) ReverseSpeed() float64 {
	return min(d.MaxSpeed, *cmp.Or(d.MaxReverseSpeed, &d.MaxSpeed))
}

// Deceleration is the limit on braking.
func (d *Drive) Deceleration() float64 { return cmp.Or(d.MaxDeceleration, d.MaxAcceleration) }

// Step is the highest that it takes, in metres.
func (d *Drive) Step() float64 { return *cmp.Or(d.MaxStep, new(0.02)) }

// Slope is the steepest that it takes, in radians.
func (d *Drive) Slope() float64 { return *cmp.Or(d.MaxSlope, new(10*math.Pi/180)) }

// TopSpeed is the fastest that the body's origin moves.
func (d *Drive) TopSpeed() float64 { return d.MaxSpeed + geom.Mul(d.MaxTurnRate, d.Centre.Len()) }

// Mount places a sensor relative to the floor under the robot's origin.
type Mount struct {
	X     float64 `json:"x" yaml:"x"`
	Y     float64 `json:"y" yaml:"y"`
	Z     float64 `json:"z" yaml:"z"`
	Roll  float64 `json:"roll" yaml:"roll"`
	Pitch float64 `json:"pitch" yaml:"pitch"`
	Yaw   float64 `json:"yaw" yaml:"yaw"`
}

// Transform returns the mount's frame in the body's.
func (m Mount) Transform() spatial.Transform {
	return spatial.Rigid(geom.Vec3{X: m.X, Y: m.Y, Z: m.Z}, m.Roll, m.Pitch, m.Yaw)
}

// Sweep says how a lidar's beams follow each other in time.
type Sweep string

// One that turns takes a whole period for a scan, seen from above its own frame. The others take it in an instant, and with
// ZeroTimes their clouds have a field for the time all the same.
const (
	Clockwise        Sweep = "clockwise"
	Counterclockwise Sweep = "counterclockwise"
	Instant          Sweep = "none"
	ZeroTimes        Sweep = ""
)

// Sweeps reports whether the lidar turns.
func (l *Lidar) Sweeps() bool { return l.Sweep == Clockwise || l.Sweep == Counterclockwise }

// WithRings gives a lidar that has become a 3D one the defaults of those.
func (l Lidar) WithRings() Lidar {
	l.Sweep, l.Intensity = Clockwise, true
	return l
}

// Lidar is a 2D scanner if it has one ring, and a 3D one otherwise.
type Lidar struct {
	Name  string  `json:"name" yaml:"name"`
	Frame string  `json:"frame" yaml:"frame"`
	Mount Mount   `json:"mount" yaml:"mount"`
	Rate  float64 `json:"rate" yaml:"rate"`
	Beams int     `json:"beams" yaml:"beams"`
	// The beams spread over FieldOfView, which is centred on Facing.
	FieldOfView float64 `json:"field_of_view" yaml:"field_of_view"`
	Facing      float64 `json:"facing,omitempty" yaml:"facing"`
	// BothEdges puts a beam on each edge even of a full circle, as Gazebo does.
	BothEdges    bool    `json:"both_edges,omitempty" yaml:"both_edges"`
	Rings        int     `json:"rings" yaml:"rings"`
	ElevationMin float64 `json:"elevation_min,omitempty" yaml:"elevation_min"`
	ElevationMax float64 `json:"elevation_max,omitempty" yaml:"elevation_max"`
	RangeMin     float64 `json:"range_min" yaml:"range_min"`
	RangeMax     float64 `json:"range_max" yaml:"range_max"`
	Noise        float64 `json:"noise" yaml:"noise"`
	Sweep        Sweep   `json:"sweep,omitempty" yaml:"sweep"`
	// Intensity measures that of each beam, as every lidar does in a map with reflectors.
	Intensity bool `json:"intensity,omitempty" yaml:"intensity"`
}

// IMU is an accelerometer and a gyroscope, with a filter that may give an orientation.
type IMU struct {
	Frame             string  `json:"frame" yaml:"frame"`
	Mount             Mount   `json:"mount" yaml:"mount"`
	Rate              float64 `json:"rate" yaml:"rate"`
	AccelerationNoise float64 `json:"acceleration_noise" yaml:"acceleration_noise"`
	TurnRateNoise     float64 `json:"turn_rate_noise" yaml:"turn_rate_noise"`
	AccelerationBias  float64 `json:"acceleration_bias" yaml:"acceleration_bias"`
	TurnRateBias      float64 `json:"turn_rate_bias" yaml:"turn_rate_bias"`
	// Orientation makes it give one. Its noise and the drift of its heading are in radians.
	Orientation      bool    `json:"orientation,omitempty" yaml:"orientation"`
	OrientationNoise float64 `json:"orientation_noise,omitempty" yaml:"orientation_noise"`
	OrientationDrift float64 `json:"orientation_drift,omitempty" yaml:"orientation_drift"`
}

// Odometry is the wheel encoders' estimate of the pose.
type Odometry struct {
	Rate          float64 `json:"rate" yaml:"rate"`
	DistanceDrift float64 `json:"distance_drift" yaml:"distance_drift"`
	TurnDrift     float64 `json:"turn_drift" yaml:"turn_drift"`
	HeadingDrift  float64 `json:"heading_drift" yaml:"heading_drift"`
	SpeedNoise    float64 `json:"speed_noise" yaml:"speed_noise"`
	TurnRateNoise float64 `json:"turn_rate_noise" yaml:"turn_rate_noise"`
}

// Default returns the robot that a client gets when it asks for none.
func Default() *Model {
	return &Model{
		Name: "default",
		Body: Body{Radius: 0.22, Height: 0.4},
		Drive: Drive{
			Kind: Differential, MaxSpeed: 1, MaxTurnRate: 2, MaxAcceleration: 2.5, MaxTurnAcceleration: 3.2,
			CommandTimeout: 0.5, WheelRadius: 0.05, Track: 0.34,
		},
		Lidars: []Lidar{lidarPresets["2d-360"]},
		IMU: IMU{
			Frame: "imu_link", Mount: Mount{Z: 0.1}, Rate: 100,
			AccelerationNoise: 0.017, TurnRateNoise: 0.002, AccelerationBias: 0.005, TurnRateBias: 0.0002,
			Orientation: true, OrientationNoise: 0.002, OrientationDrift: 0.01,
		},
		Odometry: Odometry{
			Rate: 50, DistanceDrift: 0.01, TurnDrift: 0.01, HeadingDrift: 0.003, SpeedNoise: 0.002, TurnRateNoise: 0.004,
		},
		BaseLinkHeight: 0.05,
	}
}

// Box returns a rectangular body that is centred on its origin, with its length along X.
func Box(length, width, height float64) Body { return rectangle(-length/2, length/2, width, height) }

// BoundingRadius returns how far the body extends from its origin.
func (b Body) BoundingRadius() float64 {
	if len(b.Polygon) == 0 {
		return b.Radius
	}
	radius := 0.0
	for _, corner := range b.Polygon {
		radius = max(radius, corner.Len())
	}
	return radius
}

// InnerRadius is that of the largest disc round the origin that lies within a body.
func (b Body) InnerRadius() float64 {
	if len(b.Polygon) > 0 && !geom.Inside(b.Polygon, geom.Vec2{}) {
		return 0
	}
	radius := b.BoundingRadius()
	for i := range b.Polygon {
		radius = min(radius, geom.Edge(b.Polygon, i).Distance(geom.Vec2{}))
	}
	return radius
}

// Angles returns the first beam's angle and the step to the next. Over a full circle
// the last beam stops one step short of the first; otherwise beams lie on both edges.
func (l Lidar) Angles() (first, step float64) {
	switch {
	case l.FieldOfView > 2*math.Pi-fullCircleTolerance && !l.BothEdges:
		return l.Facing - math.Pi, 2 * math.Pi / float64(l.Beams)
	case l.Beams == 1:
		return l.Facing, l.FieldOfView
	}
	return l.Facing - geom.Mul(l.FieldOfView, 0.5), l.FieldOfView / float64(l.Beams-1)
}

// fullCircleTolerance lets 6.28 and 6.284 stand for 2 pi.
const fullCircleTolerance = 0.004

// ElevationStep returns the angle between neighbouring rings.
func (l Lidar) ElevationStep() float64 {
	if l.Rings == 1 {
		return 0
	}
	return (l.ElevationMax - l.ElevationMin) / float64(l.Rings-1)
}

// Level reports whether all beams lie in one horizontal plane, counter-clockwise.
func (l Lidar) Level() bool {
	return l.Rings == 1 && l.ElevationMin == 0 && l.Mount.Roll == 0 && l.Mount.Pitch == 0
}

// flat reports whether it scans one level plane, either way up. A half turn may be written 3.14.
func (l Lidar) flat() bool {
	roll, _ := geom.SinCos(l.Mount.Roll)
	pitch, _ := geom.SinCos(l.Mount.Pitch)
	return l.Rings == 1 && l.ElevationMin == 0 && max(math.Abs(roll), math.Abs(pitch)) < fullCircleTolerance
}

// Upright returns, for a flat lidar that is upside down, the level mount from which its beams leave clockwise.
func (l Lidar) Upright() (mount Mount, isUpsideDown bool) {
	_, roll := geom.SinCos(l.Mount.Roll)
	_, pitch := geom.SinCos(l.Mount.Pitch)
	mount = Mount{X: l.Mount.X, Y: l.Mount.Y, Z: l.Mount.Z, Yaw: l.Mount.Yaw}
	if pitch < 0 {
		mount.Yaw += math.Pi
	}
	return mount, l.flat() && (roll < 0) != (pitch < 0)
}

// WithoutNoise returns a copy whose sensors are exact.
func (m *Model) WithoutNoise() *Model {
	exact := *m
	exact.Lidars = append([]Lidar(nil), m.Lidars...)
	for i := range exact.Lidars {
		exact.Lidars[i].Noise = 0
	}
	exact.Sensors = slices.Clone(m.Sensors)
	for i := range exact.Sensors {
		exact.Sensors[i].Noise, exact.Sensors[i].Drift = 0, 0
	}
	exact.IMU = IMU{Frame: m.IMU.Frame, Mount: m.IMU.Mount, Rate: m.IMU.Rate, Orientation: m.IMU.Orientation}
	exact.Odometry = Odometry{Rate: m.Odometry.Rate}
	return &exact
}

// Overlooks returns the names of m's flat lidars whose beams pass over other's body.
func (m *Model) Overlooks(other *Model) []string {
	var names []string
	for _, lidar := range m.Lidars {
		if lidar.flat() && lidar.Mount.Z > other.Body.Height {
			names = append(names, lidar.Name)
		}
	}
	return names
}
