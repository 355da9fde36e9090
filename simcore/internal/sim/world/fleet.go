package world

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/sensor"
)

// Limits on a fleet.
const (
	MaxRobots     = 50_000
	MaxNameLength = 128 // bytes
	// maxRays is for one scan by every lidar. In lockstep all fall in one tick, at four bytes a ray.
	maxRays = 60_000_000
	// maxPreferredID leaves ids to count on from.
	maxPreferredID = 1 << 24
	maxDelay       = 60 // s
)

// AddRobot asks for a new robot. Every field is optional.
type AddRobot struct {
	// Name defaults to robot_N, where N is the id.
	Name  string `json:"name,omitempty"`
	Model string `json:"model,omitempty"`
	// Pose, or else the spawn point, place or zone named by Spawn, is where it starts.
	Pose  *geom.Pose `json:"pose,omitempty"`
	Spawn string     `json:"spawn,omitempty"`
	// Nearby takes the nearest free place if that one is blocked.
	Nearby      bool  `json:"nearby,omitempty"`
	PreferredID int32 `json:"preferred_id,omitempty"`
	// Wanders makes the robot drive itself.
	Wanders bool `json:"wanders,omitempty"`
	// Pilot names the one that drives it. Unless it wanders too, that makes it one of the fleet.
	Pilot string `json:"pilot,omitempty"`
	// Aligned makes its sensors fire after whole periods from now; see scheduleSensors.
	Aligned bool `json:"aligned,omitempty"`
	// Seed, if set, takes the place of the world's for this robot, whose noise then also counts ticks from now.
	Seed *uint64 `json:"seed,omitempty"`
}

// RemoveRobot takes a robot out of the world.
type RemoveRobot struct {
	Robot  int32  `json:"robot"`
	Reason string `json:"reason,omitempty"`
}

// Park marks a robot as having lost its controller, and brakes it; or the reverse.
type Park struct {
	Robot  int32 `json:"robot"`
	Parked bool  `json:"parked"`
	// Aligned is as in AddRobot.
	Aligned bool `json:"aligned,omitempty"`
}

// Move puts a robot elsewhere, at rest. Its odometry notices nothing.
type Move struct {
	Robot  int32     `json:"robot"`
	Pose   geom.Pose `json:"pose"`
	Nearby bool      `json:"nearby,omitempty"`
	// Secret makes it a kidnapping.
	Secret bool `json:"secret,omitempty"`
	// Spawn makes it the place that a reset goes back to.
	Spawn bool `json:"spawn,omitempty"`
}

// SetFaults replaces a robot's faults.
type SetFaults struct {
	Robot  int32  `json:"robot"`
	Faults Faults `json:"faults"`
}

// CheckName says why a robot or thing cannot have that name.
func CheckName(name string) error {
	switch {
	case len(name) > MaxNameLength:
		return fmt.Errorf("a name of %d bytes is too long: the limit is %d", len(name), MaxNameLength)
	case strings.Trim(name, " .") == "" || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%q is no name: use printable UTF-8 text that is not only spaces and dots", name)
	}
	return nil
}

func (w *World) addRobot(request AddRobot) (*Robot, error) {
	if len(w.robots) >= MaxRobots {
		return nil, Refuse(ErrLimit, "the world has its limit of %d robots", MaxRobots)
	}
	id, name := w.identify(request)
	if err := CheckName(name); err != nil {
		return nil, err
	}
	if request.Pilot == pilot.GuidedName && !serialNumber.MatchString(name) {
		return nil, fmt.Errorf("%q is no name for a VDA 5050 vehicle: use only A-Z, a-z, 0-9 and _.:-", name)
	}
	if w.byName[name] != nil {
		return nil, Refuse(ErrNameTaken, "the name %q is taken by robot %d: choose another", name, w.byName[name].ID)
	}
	r, err := w.newRobot(RobotState{ID: id, Name: name, ModelName: request.Model, Wanders: request.Wanders, PilotName: request.Pilot, Episode: w.newEpisode(request.Seed)})
	if err != nil {
		return nil, err
	}
	if err := checkRays(w.rays + r.compiled.sensors.Rays); err != nil {
		return nil, err
	}
	if request.Pose != nil {
		r.Spawn, err = w.nearestFreePose(r, *request.Pose, request.Nearby)
	} else {
		r.Spawn, err = w.findSpawn(r, request.Spawn, request.Nearby)
	}
	if err != nil {
		return nil, err
	}
	r.startOdometry(r.Spawn)
	r.startBattery()
	r.putAt(r.Spawn)
	r.scheduleSensors(request.Aligned)
	w.lastID = max(w.lastID, id)
	w.register(r)
	w.notify(Event{Kind: Added, Robot: r})
	return r, nil
}

func checkRays(rays int) error {
	if rays > maxRays {
		return Refuse(ErrLimit, "the robots' lidars together would be past the limit of %d rays a scan: use fewer robots, beams or rings", maxRays)
	}
	return nil
}

// identify picks a new robot's id and name. Ids are not used twice unless asked for.
func (w *World) identify(request AddRobot) (id int32, name string) {
	id = request.PreferredID
	if id < 1 || id > maxPreferredID || w.byID[id] != nil {
		id = w.lastID + 1
	}
	for name = request.Name; name == ""; {
		if name = "robot_" + strconv.Itoa(int(id)); w.byName[name] != nil {
			id, name = max(id, w.lastID)+1, ""
		}
	}
	return id, name
}

// newRobot makes a robot that is not in the world yet.
func (w *World) newRobot(state RobotState) (*Robot, error) {
	k, err := w.compile(state.ModelName)
	if err != nil {
		return nil, err
	}
	r := &Robot{RobotState: state, compiled: k, key: w.keyOf(&state), collider: newCollider(&k.model.Body)}
	r.ModelName, r.collider.robot = k.model.Name, r
	r.setSchedule(state.Schedule)
	r.terrain, r.floor = k.terrain, w.Map().Floor
	r.imuBias, r.sweeps = k.sensors.DrawBias(r.key), k.sensors.NewSweeps()
	if err := r.takePilot(); err != nil {
		return nil, err
	}
	if r.Carried != nil {
		r.shoulder()
	}
	if err := w.startNavigator(r); err != nil {
		return nil, err
	}
	if r.Sheet < 0 || r.Sheet >= len(r.terrain.Plans) {
		return nil, fmt.Errorf("its ground has no sheet %d", r.Sheet)
	}
	if err := w.checkLevels(r.Pose.Level, r.Spawn.Level); err != nil {
		return nil, err
	}
	r.stand(r.terrain.Plans[r.Sheet])
	r.collider.ground = r.ground.Z
	return r, nil
}

func (w *World) position(r *Robot) int {
	i, _ := slices.BinarySearchFunc(w.robots, r.ID, func(other *Robot, id int32) int { return cmp.Compare(other.ID, id) })
	return i
}

func (w *World) register(r *Robot) {
	w.robots = slices.Insert(w.robots, w.position(r), r)
	if r.Guided() {
		i, _ := slices.BinarySearchFunc(w.guided, r, func(a, b *Robot) int { return cmp.Compare(a.ID, b.ID) })
		w.guided = slices.Insert(w.guided, i, r)
	}
	w.byID[r.ID], w.byName[r.Name] = r, r
	w.rays += r.compiled.sensors.Rays
	w.revision++
	w.insert(&r.collider, r.Pose, r.compiled.model.Drive.TopSpeed())
}

func (w *World) removeRobot(r *Robot, reason string) {
	w.leaveLoad(r)
	i := w.position(r)
	w.robots = slices.Delete(w.robots, i, i+1)
	w.guided = slices.DeleteFunc(w.guided, func(other *Robot) bool { return other == r })
	delete(w.byID, r.ID)
	delete(w.byName, r.Name)
	w.rays -= r.compiled.sensors.Rays
	r.collider.removed, r.Packet = true, nil
	w.revision++
	w.notify(Event{Kind: Removed, Robot: r, Reason: reason})
}

func (p *Park) apply(r *Robot) error {
	r.Parked = p.Parked
	if p.Aligned {
		r.scheduleSensors(true)
	}
	r.forgetCommands()
	return nil
}

func (r *Robot) forgetCommands() { r.Command, r.CommandLeft, r.Delayed = geom.Twist{}, 0, nil }

// maxSensorFaults is two for each sensor that a model may have.
const maxSensorFaults = 2 * (2 + model.MaxLidars + model.MaxSensors)

// Validate says why a robot of that model cannot have these faults.
func (f Faults) Validate(m *model.Model) error {
	if len(f.Sensors) > maxSensorFaults {
		return Refuse(ErrLimit, "%d faults of sensors are past the limit of %d", len(f.Sensors), maxSensorFaults)
	}
	for _, fault := range f.Sensors {
		if err := fault.Check(m); err != nil {
			return err
		}
	}
	if !(f.Slip >= 0 && f.Slip <= 1 && f.Delay >= 0 && f.Delay <= maxDelay) {
		return fmt.Errorf("slip %g and delay %g: slip must be from 0 to 1, and delay from 0 to %d s", f.Slip, f.Delay, maxDelay)
	}
	return nil
}

func (s *SetFaults) apply(r *Robot) error {
	if err := s.Faults.Validate(r.Model()); err != nil {
		return err
	}
	if s.Faults.Delay < r.Faults.Delay {
		r.Delayed = nil // or they would overrule newer commands
	}
	r.Faults = s.Faults
	r.Faults.Sensors = append([]sensor.Fault(nil), s.Faults.Sensors...)
	return nil
}

func (w *World) move(r *Robot, request Move) error {
	pose, err := w.nearestFreePose(r, request.Pose, request.Nearby)
	if err != nil {
		return err
	}
	w.teleport(r, pose)
	if request.Spawn {
		r.Spawn = pose
	}
	kind := Moved
	if request.Secret {
		kind = Kidnapped
	}
	w.notify(Event{Kind: kind, Robot: r})
	return nil
}

func (w *World) teleport(r *Robot, pose geom.Pose) {
	r.putAt(pose)
	r.Wheels, r.Contact = geom.Twist{}, false
	r.forgetCommands()
	w.restartApproach(r)
	if r.burden != nil {
		r.moveLoad()
	}
	for i := range r.sweeps {
		r.sweeps[i].Interrupt()
	}
	w.insert(&r.collider, pose, r.compiled.model.Drive.TopSpeed())
}
