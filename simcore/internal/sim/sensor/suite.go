package sensor

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"paddock/simcore/internal/sim/bulk"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/site"
)

// Set is a set of one suite's sensors.
type Set uint64

// The members of a Set, in the order that their readings take in a packet.
const (
	Odometry Set = 1 << iota
	IMU
	firstLidar
	firstOther = firstLidar << model.MaxLidars
	// Lidars are all of a model's Lidars, and Others all of its Sensors.
	Lidars = firstOther - firstLidar
	Others = ^(firstOther - 1)
)

// Other returns the member for that index in a model's Sensors.
func Other(index int) Set { return firstOther << index }

// otherIndex is the reverse of Other.
func otherIndex(sensor Set) int { return bits.TrailingZeros64(uint64(sensor / firstOther)) }

// Suite is all of a model's sensors on one site. It never changes.
type Suite struct {
	// Bulky are the sensors whose Info says so.
	Bulky Set
	// Rays is how many one reading of each sensor casts in all.
	Rays int
	// Battery is nil for a model whose drive needs none.
	Battery *Battery

	model          *model.Model
	sweeping       []*lidar
	members        [64]*member // by their bit in a Set
	odometry, imu  member
	lidars, others []member
	inertialUnit   *inertialUnit
}

type member struct {
	Sensor
	step   PhaseStep
	stream uint64 // of the robot's random numbers
}

// NewSuite prepares the sensors of a valid model, for a world whose ticks are that long.
// That can take seconds on a site that has served no such sensor before. Unless exactMounts
// is set, a lidar that is upside down to within rounding counts as exactly so, which is far quicker.
func NewSuite(m *model.Model, s *site.Site, tick time.Duration, exactMounts bool) (*Suite, error) {
	suite := &Suite{model: m, inertialUnit: newIMU(&m.IMU), lidars: make([]member, len(m.Lidars)), others: make([]member, len(m.Sensors))}
	add := func(slot *member, bit Set, sensor Sensor, stream uint64) {
		info := sensor.Info()
		*slot = member{sensor, NewPhaseStep(info.Rate, tick), stream}
		suite.members[bits.TrailingZeros64(uint64(bit))] = slot
		suite.Rays += info.Rays
		if info.Bulky {
			suite.Bulky |= bit
		}
	}
	add(&suite.odometry, Odometry, odometer{&m.Odometry}, rng.VelocityNoise)
	add(&suite.imu, IMU, suite.inertialUnit, rng.IMUNoise)
	if !m.HasIMU() {
		suite.imu.step = 0 // so it is never due
	}
	for i := range m.Lidars {
		lidar, err := newLidar(&m.Lidars[i], i, s, exactMounts)
		if err != nil {
			return nil, fmt.Errorf("lidar %q: %w", m.Lidars[i].Name, err)
		}
		add(&suite.lidars[i], firstLidar<<i, lidar, rng.FirstLidar+uint64(i))
		if m.Lidars[i].Sweeps() {
			suite.sweeping = append(suite.sweeping, lidar)
		}
	}
	for i, spec := range m.Sensors {
		sensor, err := mount(spec, i, s)
		if err != nil {
			return nil, fmt.Errorf("sensor %q: %w", spec.Name, err)
		}
		add(&suite.others[i], firstOther<<i, sensor, rng.FirstSensor+uint64(i))
		if battery, isBattery := sensor.(*Battery); isBattery {
			suite.Battery = battery
		}
	}
	return suite, nil
}

// PrepareToTilt does the slow work that the first scan off level ground would otherwise hold up a tick for.
func (s *Suite) PrepareToTilt() {
	for _, m := range s.lidars {
		m.Sensor.(*lidar).rays.mesh()
	}
}

// AllLidars returns those that the suite has.
func (s *Suite) AllLidars() Set { return firstLidar<<len(s.lidars) - firstLidar }

// Camera returns the one of that name, or an error that lists those that there are.
func (s *Suite) Camera(name string) (*Camera, error) {
	var names []string
	for _, c := range s.Cameras() {
		if names = append(names, c.Name); c.Name == name {
			return c, nil
		}
	}
	return nil, fmt.Errorf("the model %q has no camera named %.60q: it has %q", s.model.Name, name, names)
}

// Cameras returns all, in the model's order.
func (s *Suite) Cameras() (cameras []*Camera) {
	for _, other := range s.others {
		if c, isCamera := other.Sensor.(*Camera); isCamera {
			cameras = append(cameras, c)
		}
	}
	return cameras
}

// DrawBias returns the IMU's bias for the robot with that key.
func (s *Suite) DrawBias(robot rng.Key) Bias { return s.inertialUnit.drawBias(robot.With(rng.IMUBias)) }

// Append adds the readings of some sensors to the packet b. Their noise follows from the
// body's key and the tick.
func (s *Suite) Append(b []byte, sensors Set, body *Body, tick int64, caster *Caster) []byte {
	for ; sensors != 0; sensors &= sensors - 1 {
		m := s.members[bits.TrailingZeros64(uint64(sensors))]
		body.extraNoise = s.extraNoise(body.Faults, sensors&-sensors)
		b = m.Append(b, body, body.Key.With(m.stream).With(uint64(tick)), caster)
	}
	return b
}

// Feel fills in an IMU's reading as Append would for an upright body with no faults, so that many can be read together.
func (s *Suite) Feel(reading *bulk.IMU, velocity, change *geom.Twist, bias *Bias, robot rng.Key, tick int64) {
	s.inertialUnit.feel(reading, velocity, change, bias, robot.With(rng.IMUNoise).With(uint64(tick)))
}

// MeasureVelocity returns what such a body's odometry makes of its wheels' velocity.
func (s *Suite) MeasureVelocity(wheels geom.Twist, robot rng.Key, tick int64) geom.Twist {
	return measureVelocity(wheels, s.model.Odometry.SpeedNoise, s.model.Odometry.TurnRateNoise, robot.With(rng.VelocityNoise).With(uint64(tick)))
}

// Schedule is how far each of one robot's sensors is through its period. Recordings store it.
type Schedule struct {
	IMUPhase     Phase   `json:"imu_phase"`
	OdomPhase    Phase   `json:"odom_phase"`
	LidarPhases  []Phase `json:"lidar_phases"`
	SensorPhases []Phase `json:"sensor_phases,omitempty"`
}

// Clone returns a copy that shares nothing.
func (s Schedule) Clone() Schedule {
	s.LidarPhases, s.SensorPhases = slices.Clone(s.LidarPhases), slices.Clone(s.SensorPhases)
	return s
}

// NewSchedule returns one in which all sensors are due in that many ticks, and at their rates after.
func (s *Suite) NewSchedule(dueIn int) Schedule {
	schedule := Schedule{IMUPhase: s.imu.step.DueIn(dueIn), OdomPhase: s.odometry.step.DueIn(dueIn), LidarPhases: make([]Phase, len(s.lidars))}
	for i := range s.lidars {
		schedule.LidarPhases[i] = s.lidars[i].step.DueIn(dueIn)
	}
	for i := range s.others {
		schedule.SensorPhases = append(schedule.SensorPhases, s.others[i].step.DueIn(dueIn))
	}
	return schedule
}

// Check refuses a schedule that was made for other sensors.
func (s *Suite) Check(schedule *Schedule) error {
	if len(schedule.LidarPhases) != len(s.lidars) || len(schedule.SensorPhases) != len(s.others) {
		return fmt.Errorf("it has %d lidars and %d other sensors, but its model has %d and %d",
			len(schedule.LidarPhases), len(schedule.SensorPhases), len(s.lidars), len(s.others))
	}
	return nil
}

// Advance moves a schedule on by one tick, and returns the sensors that fire in it. Those that are off never do,
// but for odometry, which ground truth comes with.
func (s *Suite) Advance(schedule *Schedule, off Set) (fired Set) {
	for i := range schedule.LidarPhases {
		if schedule.LidarPhases[i].Advance(s.lidars[i].step) {
			fired |= firstLidar << i
		}
	}
	for i := range schedule.SensorPhases {
		if schedule.SensorPhases[i].Advance(s.others[i].step) {
			fired |= firstOther << i
		}
	}
	fired &^= off
	// Whether odometry is due differs from robot to robot, so no branch depends on that alone.
	due := schedule.OdomPhase.Advance(s.odometry.step)
	if fired != 0 { // a scan is of no use without the pose that it was taken from
		if !due {
			schedule.OdomPhase.FireEarly()
		}
		due = true
	}
	if due {
		fired |= Odometry
	}
	if schedule.IMUPhase.Advance(s.imu.step) && off&IMU == 0 {
		fired |= IMU
	}
	return fired
}
