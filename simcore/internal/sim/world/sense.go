package world

import (
	"iter"

	"paddock/simcore/internal/sim/cache"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/sensor"
)

func (k *worker) readAll(batch []*Robot) {
	for i, r := range batch {
		cache.Prefetch(upcoming(batch, i, 2))
		k.read(r)
	}
}

// readEarly reads robots that are alone and have just moved, while they are in the cache, but for those that need to know where the others end up.
func (k *worker) readEarly(batch []*Robot) {
	// Whether odometry is due is as good as random, so those that have it are listed apart, with no branch to mispredict.
	var plain [2][batchSize]*Robot
	var counts [2]int
	for _, r := range batch {
		switch {
		case r.Listen == 0:
		case r.Fired&^(sensor.Odometry|sensor.IMU) != 0 || r.sweeps != nil:
			k.unread = append(k.unread, r)
		case r.isPlain():
			list := r.Fired & sensor.Odometry
			plain[list][counts[list]] = r
			counts[list]++
		default:
			k.read(r)
		}
	}
	k.readPlain(plain[0][:counts[0]])
	k.readPlain(plain[sensor.Odometry][:counts[sensor.Odometry]])
}

// isPlain reports whether the robot's IMU is due, and it is upright, healthy and asked for nothing optional.
func (r *Robot) isPlain() bool {
	upright := !r.uneven || !r.ground.Tilted() && r.tiltRate == geom.Vec2{}
	return upright && r.Fired&sensor.IMU != 0 && r.Listen == ListenToSensors && r.Faults.Sensors == nil
}

// readPlain is read for plain robots with nothing else due but odometry. Nine packets of ten are such.
func (k *worker) readPlain(batch []*Robot) {
	w, imus := k.world, &k.caster.IMUs
	for i, r := range batch {
		velocity := r.Velocity()
		r.compiled.sensors.Feel(&imus.Each[i], &velocity, &r.change, &r.imuBias, r.key, w.tick-r.Episode.Since)
	}
	imus.Read(len(batch))
	time, b := w.Seconds(), k.packets
	for i, r := range batch {
		start := len(b)
		if b = packet.AppendHeader(b, r.ID, time, r.Contact); r.Fired&sensor.Odometry != 0 {
			b = packet.AppendOdometry(b, time, r.Odom, geom.Stance{}, r.compiled.sensors.MeasureVelocity(r.Wheels, r.key, w.tick-r.Episode.Since))
		}
		b = packet.AppendIMU(b, time, &imus.Each[i].Fields, nil)
		r.Packet = b[start:len(b):len(b)]
	}
	k.packets = b
}

// read encodes what fell due for a robot in this tick.
func (k *worker) read(r *Robot) {
	r.Packet = nil
	if r.Listen == 0 || r.Fired == 0 && !r.Contact && r.sweeps == nil {
		return
	}
	w, body := k.world, k.observe(r)
	off, dropped := w.withheld(r)
	if body.WithoutOdometry = (off|dropped)&sensor.Odometry != 0; r.sweeps != nil {
		body.Sweeps = r.sweeps
		r.compiled.sensors.Sweep(&r.Schedule, off, w.steps, body, &k.caster)
	}
	if r.Fired != 0 || r.Contact {
		start := len(k.packets)
		k.packets = k.appendPacket(k.packets, r.Fired&^r.Muted)
		r.Packet = k.packets[start:len(k.packets):len(k.packets)]
	}
}

// observe makes a robot the worker's subject, and returns its state as sensors take it.
func (k *worker) observe(r *Robot) *sensor.Body {
	w, body := k.world, &k.body
	k.subject, k.bodies = r, &w.broadphase
	body.Time, body.Pose, body.Odom, body.Bias = w.Seconds(), r.Pose, r.Odom, &r.imuBias
	body.Wheels, body.Velocity, body.Acceleration = r.Wheels, r.Velocity(), r.change
	body.Stance, body.TiltRate, body.Ground, body.OnPlateau, body.Incline = r.Stance(), r.tiltRate, r.ground.Z, r.onPlateau, r.incline
	body.WithTruth, body.WithOrientation = r.Listen&ListenToTruth != 0, r.Listen&ListenToOrientation != 0
	body.Key, body.Faults, body.Sweeps = r.key, r.Faults.Sensors, nil
	if body.Age = body.Time; r.Episode.Since != 0 {
		body.Age = float64(w.tick-r.Episode.Since) / float64(ticksPerSecond)
	}
	if r.compiled.battery != nil {
		body.Charge, body.DockPower = 1-r.Drained, w.dockPower(r)
	}
	return body
}

func (k *worker) appendPacket(b []byte, sensors sensor.Set) []byte {
	r := k.subject
	return r.compiled.sensors.Append(packet.AppendHeader(b, r.ID, k.body.Time, r.Contact), sensors, &k.body, k.world.tick-r.Episode.Since, &k.caster)
}

// ReadNow returns an encoded SensorPacket of what a robot's other sensors and its IMU measure at this moment, as ScanNow does for lidars.
func (w *World) ReadNow(r *Robot) []byte {
	k := w.bystander()
	off, _ := w.withheld(r)
	k.observe(r).WithOrientation = true
	return k.appendPacket(nil, (sensor.Other(len(r.Model().Sensors))-sensor.Other(0)|sensor.Named(r.Model(), "imu")&sensor.IMU)&^off)
}

// Expose fills a shot with what one of a robot's cameras has before it at this moment. It reports false if a fault has turned that off.
func (w *World) Expose(shot *sensor.Shot, r *Robot, camera *sensor.Camera) bool {
	k := w.bystander()
	r.compiled.sensors.Expose(shot, camera, k.observe(r), w.tick-r.Episode.Since, k)
	off, _ := w.withheld(r)
	return off&sensor.Other(camera.Index()) == 0
}

// bystander returns a worker for readings between two steps, which count in no totals.
func (w *World) bystander() *worker {
	if len(w.broadphase.recent) > 0 || w.sortedRevision != w.revision {
		w.rebuildBroadphase() // scans read only the sorted grids, which inputs since the last step have not reached
	}
	if w.spare == nil {
		w.spare = newWorker(w)
	}
	return w.spare
}

// ScanNow yields each robot with an encoded SensorPacket of what all its lidars see at this
// moment, whether or not they are due. It skips robots whose lidars are off, or that have none.
//
// The state, the hash and the totals stay as they are. Noise follows from the tick, so a lidar
// that fired in this tick gives the same ranges again, unless something has been moved since.
func (w *World) ScanNow(robots iter.Seq[*Robot]) iter.Seq2[*Robot, []byte] {
	return func(yield func(*Robot, []byte) bool) {
		k := w.bystander()
		for r := range robots {
			off, _ := w.withheld(r)
			lidars := r.compiled.sensors.AllLidars() &^ off
			if k.observe(r); lidars != 0 && !yield(r, k.appendPacket(nil, lidars)) {
				return
			}
		}
	}
}

// AddTo implements [sensor.Bodies] for the worker's subject.
func (k *worker) AddTo(scan *raycast.Scanner, at geom.Vec2, maxRange float64, withGlass bool) {
	own := &k.subject.collider
	x := &k.world.broadphase
	cylinders, spans, self := k.cylinders[:0], k.spans[:0], x.discs.position(own)
	for from, to := range x.discs.runs(at, maxRange) {
		if from <= self && self < to {
			spans = append(spans, raycast.Span{From: int32(from), To: int32(self)})
			from = self + 1
		}
		spans = append(spans, raycast.Span{From: int32(from), To: int32(to)})
	}
	add := func(bodies []*collider) {
		for _, s := range bodies {
			if s == own || !s.within(at, maxRange) || s.isGlass() && !withGlass {
				continue
			}
			for solid := range s.solids {
				if len(solid.corners) == 0 {
					cylinders = append(cylinders, raycast.Cylinder{})
					solid.setCylinder(&cylinders[len(cylinders)-1], x.offset)
					continue
				}
				k.corners = k.corners[:0]
				for _, corner := range solid.corners {
					k.corners = append(k.corners, corner.Sub(x.offset))
				}
				scan.Prism(k.corners, solid.ground+solid.underside, solid.ground+solid.height)
			}
		}
	}
	for from, to := range x.polygons.runs(at, maxRange) {
		add(x.polygons.colliders[from:to])
	}
	for from, to := range x.large.runs(at, maxRange) {
		add(x.large.colliders[from:to])
	}
	add(x.vast)
	scan.Crowd(&x.discs.cylinders, spans)
	scan.Cylinders(cylinders)
	k.cylinders, k.spans = cylinders, spans
}

func (s *collider) isGlass() bool { return s.thing != nil && s.thing.Kind == Glass }

var (
	robotColour  = scene.Colour{52, 115, 204}
	thingColours = map[ThingKind]scene.Colour{
		Box: {176, 132, 84}, Person: {222, 108, 58}, Vehicle: {232, 190, 48}, Door: {128, 96, 70},
		Shelf: {96, 132, 148}, Pallet: {200, 168, 112},
	}
)

// Show implements [sensor.Bodies].
func (k *worker) Show(figures *sensor.Figures, at geom.Vec2, maxRange float64) {
	if m := k.world.Map(); m.Ground != scene.DerivedGround {
		figures.AddPlane(m, at, maxRange)
	}
	for _, s := range k.near(at, maxRange, &k.subject.collider) {
		for solid, owner := range s.solids {
			figure := sensor.Figure{At: solid.at, Radius: solid.boundingRadius, Bottom: solid.ground + solid.underside, Top: solid.ground + solid.height}
			switch {
			case owner.robot != nil:
				figure.Label, figure.Colour = sensor.RobotLabel(owner.robot.ID), robotColour
			case owner.isGlass():
				continue
			default:
				figure.Label, figure.Colour = sensor.ThingLabel(owner.thing.Name), thingColours[owner.thing.Kind]
			}
			figures.Add(figure, solid.corners, k.bodies.offset)
		}
	}
}

// Docks implements [sensor.Bodies].
func (k *worker) Docks() []geom.Pose { return k.world.docks.poses }
