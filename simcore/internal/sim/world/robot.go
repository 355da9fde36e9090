package world

import (
	"unsafe"

	"paddock/simcore/internal/sim/cache"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/sensor"
)

// RobotState is all of a robot that a snapshot must keep. What a tick seldom needs comes last, from PilotName on.
type RobotState struct {
	Pose geom.Pose `json:"pose"`
	// Wheels is the velocity that the wheels roll at; slip makes the true one smaller.
	Wheels  geom.Twist `json:"wheels"`
	Command geom.Twist `json:"command"`
	// CommandLeft is how many more ticks the command holds.
	CommandLeft int       `json:"command_left"`
	Odom        geom.Pose `json:"odom"`
	Contact     bool      `json:"contact"`
	Parked      bool      `json:"parked"`
	Wanders     bool      `json:"wanders"`
	ID          int32     `json:"id"`

	sensor.Schedule

	Faults  Faults           `json:"faults"`
	Delayed []delayedCommand `json:"delayed,omitempty"`
	Goal    *Goal            `json:"goal,omitempty"`
	Pilot   pilot.Memory     `json:"pilot"`
	// Drained is the share of its battery that is empty, if it has one.
	Drained float64 `json:"drained,omitempty"`
	Episode Episode `json:"episode,omitzero"`

	// PilotName is as in AddRobot.
	PilotName string `json:"pilot_name,omitempty"`
	Name      string `json:"name"`
	ModelName string `json:"model"`
	// Sheet is the index of its floor plan in its model's terrain.
	Sheet        int       `json:"sheet,omitempty"`
	Spawn        geom.Pose `json:"spawn"`
	Collisions   int       `json:"collisions"`
	GoalsReached int       `json:"goals_reached"`
	Carried      *Carried  `json:"carried,omitempty"`
	// OrdersDone counts the orders that it has finished, and LoadsDropped the shelves and pallets that it has put down.
	OrdersDone   int `json:"orders_done,omitempty"`
	LoadsDropped int `json:"loads_dropped,omitempty"`
}

// Faults are what is wrong with a robot. The zero value is a healthy one.
type Faults struct {
	// LidarOff withholds every scan.
	LidarOff bool `json:"lidar_off,omitempty"`
	// Slip is the share of the wheels' travel, from 0 to 1, that does not move the robot.
	Slip float64 `json:"slip,omitempty"`
	// Delay is how many seconds late commands take effect.
	Delay float64 `json:"delay,omitempty"`
	// Sensors is never changed in place, so copies share it.
	Sensors []sensor.Fault `json:"sensors,omitempty"`
}

type delayedCommand struct {
	Step    int64      `json:"step"`
	Command geom.Twist `json:"command"`
}

// Robot is a robot in a world. Outside this package only Listen and Muted may be changed.
// The order of its fields matters to the prefetches below.
type Robot struct {
	// Packet is the latest tick's encoded SensorPacket, valid until the next Step.
	// It is empty if nothing fell due or nobody listens.
	Packet []byte
	// Listen chooses the readings that Step puts in Packet. It never affects the state.
	Listen       Listen
	wasInContact bool
	// Fired are the sensors that fell due in the latest tick.
	Fired sensor.Set

	compiled  *compiledModel
	pilot     pilot.Pilot // nil unless it drives itself
	navigator *navigator  // nil unless that is its pilot
	key       rng.Key
	change    geom.Twist // of the true velocity in the latest tick, per second
	isolation isolation
	imuBias   sensor.Bias
	sweeps    []sensor.Sweep
	phases    [2]sensor.Phase // holds the schedule's for so few lidars, which spares a tick one more line of the cache
	footing
	burden   *burden // nil unless it carries a load
	serial   bool    // for its turn to move, in the present tick
	collider collider
	RobotState
	// Muted are those of its model's Sensors whose readings are left out of Packet.
	Muted       sensor.Set
	contactStep int64
	obstacle    *collider // what it touched last: another body, mapCollider or edgeCollider
	stopping    geom.Vec2 // from where a guided vehicle is to where it would stop, braking gently
	commands    CommandHistory
}

// prefetch asks for what most ticks need of it.
func (r *Robot) prefetch() {
	r.prefetchOwn()
	r.prefetchState()
}

// prefetchOwn and prefetchState are its two halves.
func (r *Robot) prefetchOwn() { cache.PrefetchPart(r, 0, unsafe.Offsetof(r.footing)) }
func (r *Robot) prefetchState() {
	cache.PrefetchPart(r, unsafe.Offsetof(r.uneven), unsafe.Offsetof(r.PilotName))
}

// prefetchPlace asks for the fields from its ground to its pose, which are all that a tick's serial part needs of one that is alone.
func (r *Robot) prefetchPlace() {
	cache.PrefetchPart(r, unsafe.Offsetof(r.ground), unsafe.Offsetof(r.Wheels))
}

// Listen is a set of flags that choose what goes in a robot's packets.
type Listen uint8

// What a packet may hold.
const (
	ListenToSensors Listen = 1 << iota
	ListenToTruth
	ListenToOrientation
)

// startOdometry sets it to a pose. Wheels know nothing of levels.
func (r *Robot) startOdometry(at geom.Pose) { r.Odom = geom.Pose{X: at.X, Y: at.Y, Theta: at.Theta} }

// Model returns what kind of robot it is.
func (r *Robot) Model() *model.Model {
	if r.burden != nil {
		return r.burden.model.model
	}
	return r.compiled.model
}

// Sensors returns its model's sensors.
func (r *Robot) Sensors() *sensor.Suite { return r.compiled.sensors }

// Velocity returns the true velocity in the body's frame.
func (r *Robot) Velocity() geom.Twist { return r.Wheels.Scale(1 - r.Faults.Slip) }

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

// CommandHistory sums up the commands that a robot has had since it was made or restored.
type CommandHistory struct {
	// Any is set by the first, and Motion by the first that is not zero.
	Any, Motion bool
	// Latest is the step after which the latest came.
	Latest int64
}

// Commands returns the history of those from outside, which leaves out a pilot's.
func (r *Robot) Commands() CommandHistory { return r.commands }

// TouchedSince reports whether the robot is in contact, or has been after that step.
func (r *Robot) TouchedSince(step int64) bool { return r.Contact || r.contactStep > step }

// random returns the key of one of the robot's streams in the current step.
func (w *World) random(r *Robot, stream uint64) rng.Key {
	return r.key.With(stream).With(uint64(w.tick - r.Episode.Since))
}

// scheduleSensors staggers robots' scans over the ticks of a period, so that no tick
// carries them all. Aligned robots fire after whole periods instead, as lockstep needs.
func (r *Robot) scheduleSensors(aligned bool) {
	dueIn := 0
	if lidars := r.compiled.model.Lidars; !aligned && len(lidars) > 0 {
		dueIn = r.key.With(rng.ScanPhase).Index(max(1, ticks(1/lidars[0].Rate)))
	}
	r.setSchedule(r.compiled.sensors.NewSchedule(dueIn))
}

func (r *Robot) setSchedule(s sensor.Schedule) {
	if r.Schedule = s; s.LidarPhases != nil {
		r.LidarPhases = append(r.phases[:0], s.LidarPhases...)
	}
}

func (w *World) advanceSensors(r *Robot) {
	off, dropped := w.withheld(r)
	r.Fired = r.compiled.sensors.Advance(&r.Schedule, off|dropped)
}

// withheld returns the sensors that faults have turned off, and those that lose a reading of this tick.
func (w *World) withheld(r *Robot) (off, dropped sensor.Set) {
	if r.Faults.Sensors != nil {
		off, dropped = r.compiled.sensors.Withheld(r.Faults.Sensors, r.key, w.tick-r.Episode.Since)
	}
	if r.Faults.LidarOff {
		off |= sensor.Lidars
	}
	return off, dropped
}
