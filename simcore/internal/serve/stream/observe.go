package stream

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// observer is a connection's view of the whole world.
type observer struct {
	period   time.Duration
	allScans bool
	scansOf  []int32

	due      time.Time
	revision int   // of the roster that it has; -1 for none
	step     int64 // of its latest Fleet
	scans    map[scanKey]scan
	bytes    int // of memory, in scans

	sceneState sceneState // at its latest Fleet
	scanAge    scanAge
}

// scanKey says which packet a newer one replaces: that of the same robot and sensors.
type scanKey struct {
	robot   int32
	sensors sensor.Set // but for odometry and the IMU
}

// scan is a packet with a scan or another sensor's reading, and the step that it is of.
type scan struct {
	packet []byte
	step   int64
}

func (h *Hub) observe(c *connection, request *simproto.Observe) error {
	if request.Rate != 0 && !(request.Rate >= 0.001) {
		return fmt.Errorf("the rate is %g, but must be 0, or 0.001 or more", request.Rate)
	}
	if len(request.ScansOf) > world.MaxRobots {
		return world.Refuse(world.ErrLimit, "scans_of lists %d robots, but the limit is %d", len(request.ScansOf), world.MaxRobots)
	}
	c.observer, h.listenersChanged = nil, true
	c.queue.setScanBytes(0)
	if request.Rate > 0 {
		c.observer = &observer{
			period:   time.Duration(float64(time.Second) / request.Rate),
			allScans: request.AllScans, scansOf: slices.Compact(slices.Sorted(slices.Values(request.ScansOf))),
			revision: -1, step: h.world.Steps(), scans: map[scanKey]scan{},
		}
	}
	return nil
}

// scanned yields the robots whose scans the observer wants.
func (o *observer) scanned(w *world.World) iter.Seq[*world.Robot] {
	return func(yield func(*world.Robot) bool) {
		if o.allScans {
			slices.Values(w.Robots())(yield)
			return
		}
		for _, id := range o.scansOf {
			if r := w.Robot(id); r != nil && !yield(r) {
				return
			}
		}
	}
}

// collectScans keeps the latest tick's scans, and returns the memory that all so far take.
func (o *observer) collectScans(w *world.World) (bytes int) {
	for r := range o.scanned(w) {
		if key := (scanKey{r.ID, r.Fired & (sensor.Lidars | sensor.Others)}); key.sensors != 0 && len(r.Packet) > 0 {
			old := o.scans[key].packet
			latest := packet.AppendGroundTruth(append(old[:0], r.Packet...), w.Seconds(), r.Pose, r.Stance(), r.Velocity())
			o.scans[key], o.bytes = scan{latest, w.Steps()}, o.bytes+cap(latest)-cap(old)
		}
	}
	return o.bytes
}

// forgetScans drops what has gathered for a connection that observes.
func (c *connection) forgetScans() {
	clear(c.observer.scans)
	c.observer.bytes = 0
	c.queue.setScanBytes(0)
}

// updateObservers sends the world to those whose turn it is, unless they have yet to read the last.
// Turns fall on whole periods of the wall clock, so that observers share the work of encoding.
func (h *Hub) updateObservers(now time.Time) {
	var state *simproto.Fleet
	var encoded []byte
	var stateSince int64
	for _, c := range h.connections {
		o := c.observer
		if o == nil || now.Before(o.due) || c.queue.holdsFleet() {
			continue
		}
		o.due = now.Truncate(o.period).Add(o.period)
		if o.revision != h.world.Revision() {
			o.revision = h.world.Revision()
			c.sendFrame(h.roster.frameOf(h.world), false)
		}
		if state == nil || stateSince != o.step {
			state, stateSince = fleet(h.world, o.step), o.step
			encoded, _ = proto.Marshal(state) // numbers always encode
		}
		o.scanIfStill(h.world, state, h.clock.Status().Paused)
		o.step = h.world.Steps()
		scans := o.encodeScans(h.world)
		c.forgetScans()
		c.sendFrame(packet.FleetMessage(encoded, scans), true)
		h.limitMemory()
	}
}

// rosterCache is the encoded Roster of one revision of the world.
type rosterCache struct {
	revision int
	frame    []byte
}

func (r *rosterCache) frameOf(w *world.World) []byte {
	if r.frame == nil || r.revision != w.Revision() {
		// Only text that is not UTF-8 could fail, and the world refuses such names.
		r.frame, _ = proto.Marshal(&simproto.ServerMessage{Body: &simproto.ServerMessage_Roster{Roster: roster(w)}})
		r.revision = w.Revision()
	}
	return r.frame
}

var thingKinds = map[world.ThingKind]simproto.Roster_Thing_Kind{
	world.Box: simproto.Roster_Thing_KIND_BOX, world.Person: simproto.Roster_Thing_KIND_PERSON,
	world.Vehicle: simproto.Roster_Thing_KIND_VEHICLE, world.Door: simproto.Roster_Thing_KIND_DOOR, world.Glass: simproto.Roster_Thing_KIND_GLASS,
}

func roster(w *world.World) *simproto.Roster {
	roster := &simproto.Roster{}
	described := map[string]bool{}
	for _, r := range w.Robots() {
		roster.Robots = append(roster.Robots, &simproto.Roster_Robot{Id: r.ID, Name: r.Name, Model: r.ModelName})
		if !described[r.ModelName] {
			described[r.ModelName] = true
			model := r.Model().Proto()
			if model.Description != nil {
				model.Description.Urdf = "" // It is large, and a roster is sent whenever a robot comes or goes.
			}
			roster.Models = append(roster.Models, model)
		}
	}
	for _, thing := range w.Things() {
		roster.Things = append(roster.Things, &simproto.Roster_Thing{Name: thing.Name, Kind: thingKinds[thing.Kind], Body: thing.Body.Proto()})
	}
	return roster
}

// fleet returns the state but for scans, with the contacts that came after step since.
func fleet(w *world.World, since int64) *simproto.Fleet {
	robots := w.Robots()
	fleet := &simproto.Fleet{Time: w.Seconds(), RobotPoses: make([]float32, 0, 3*len(robots)), RobotFlags: make([]byte, len(robots))}
	origin := w.Map().Offset
	if origin != (geom.Vec2{}) {
		fleet.Origin = &simproto.Point{X: origin.X, Y: origin.Y}
	}
	for i, r := range robots {
		fleet.RobotPoses = appendPose(fleet.RobotPoses, r.Pose, origin)
		fleet.RobotStances = setStance(fleet.RobotStances, i, len(robots), r.Stance(), r.Pose.Level)
		if r.TouchedSince(since) {
			fleet.RobotFlags[i] |= byte(simproto.Fleet_FLAG_CONTACT)
		}
		if r.TimedOut() {
			fleet.RobotFlags[i] |= byte(simproto.Fleet_FLAG_TIMED_OUT)
		}
		if r.Parked {
			fleet.RobotFlags[i] |= byte(simproto.Fleet_FLAG_PARKED)
		}
		if r.Goal != nil {
			fleet.Goals = append(fleet.Goals, goalProto(r))
		}
	}
	for i, thing := range w.Things() {
		fleet.ThingPoses = appendPose(fleet.ThingPoses, thing.Now, origin)
		fleet.ThingStances = setStance(fleet.ThingStances, i, len(w.Things()), geom.Stance{Z: w.Height(thing)}, thing.Now.Level)
	}
	return fleet
}

// encodeScans returns the scans that have gathered, as fields of a Fleet. Each robot's are oldest first.
func (o *observer) encodeScans(w *world.World) (scans []byte) {
	for _, key := range slices.SortedFunc(maps.Keys(o.scans), func(a, b scanKey) int {
		return cmp.Or(cmp.Compare(a.robot, b.robot), cmp.Compare(o.scans[a].step, o.scans[b].step), cmp.Compare(a.sensors, b.sensors))
	}) {
		if w.Robot(key.robot) != nil {
			scans = packet.AppendToFleet(scans, o.scans[key].packet)
		}
	}
	return scans
}

func appendPose(poses []float32, p geom.Pose, origin geom.Vec2) []float32 {
	return append(poses, float32(p.X-origin.X), float32(p.Y-origin.Y), float32(p.Theta))
}

// setStance gives that of body i of count. The list stays nil until one is not zero.
func setStance(stances []float32, i, count int, stance geom.Stance, level int) []float32 {
	if stance == (geom.Stance{}) && level == 0 {
		return stances
	}
	if stances == nil {
		stances = make([]float32, 4*count)
	}
	copy(stances[4*i:], []float32{float32(stance.Z), float32(stance.Roll), float32(stance.Pitch), float32(level)})
	return stances
}
