package world

import (
	"iter"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/sensor"
)

// read encodes what fell due for a robot in this tick.
func (k *worker) read(r *Robot) {
	r.Packet = nil
	if r.Listen == 0 || r.Fired == 0 && !r.Contact {
		return
	}
	start := len(k.packets)
	k.packets = k.appendPacket(k.packets, r, r.Fired)
	r.Packet = k.packets[start:len(k.packets):len(k.packets)]
}

func (k *worker) appendPacket(b []byte, r *Robot, sensors sensor.Set) []byte {
	w, body := k.world, &k.body
	k.subject = r
	body.Time, body.Pose, body.Odom, body.Bias = w.Seconds(), r.Pose, r.Odom, &r.imuBias
	body.Wheels, body.Velocity, body.Acceleration = r.Wheels, r.Velocity(), r.change
	body.Stance, body.TiltRate, body.Ground, body.OnPlateau = r.Stance(), r.tiltRate, r.ground.Z, r.onPlateau
	body.WithTruth = r.Listen&ListenToTruth != 0
	b = packet.AppendHeader(b, r.ID, body.Time, r.Contact)
	return r.compiled.sensors.Append(b, sensors, body, r.key, w.tick, &k.caster)
}

// ScanNow yields each robot with an encoded SensorPacket of what all its lidars see at this
// moment, whether or not they are due. It skips robots whose lidars are off, or that have none.
//
// The state, the hash and the totals stay as they are. Noise follows from the tick, so a lidar
// that fired in this tick gives the same ranges again, unless something has been moved since.
func (w *World) ScanNow(robots iter.Seq[*Robot]) iter.Seq2[*Robot, []byte] {
	return func(yield func(*Robot, []byte) bool) {
		w.rebuildBroadphase() // scans read only the sorted grids, which inputs since the last step have not reached
		scratch := newWorker(w)
		for r := range robots {
			lidars := r.compiled.sensors.AllLidars() &^ r.Faults.sensorsOff()
			if lidars != 0 && !yield(r, scratch.appendPacket(nil, r, lidars)) {
				return
			}
		}
	}
}

// AddTo implements [sensor.Bodies] for the worker's subject.
func (k *worker) AddTo(scan *raycast.Scanner, at geom.Vec2, maxRange float64) {
	own := &k.subject.collider
	x := &k.world.broadphase
	cylinders, self := k.cylinders[:0], x.discs.position(own)
	for from, to := range x.discs.runs(at, maxRange) {
		if from <= self && self < to {
			cylinders = append(cylinders, x.discs.cylinders[from:self]...)
			from = self + 1
		}
		cylinders = append(cylinders, x.discs.cylinders[from:to]...)
	}
	add := func(bodies []*collider) {
		for _, s := range bodies {
			switch {
			case s == own || !s.within(at, maxRange):
			case len(s.corners) == 0:
				cylinders = append(cylinders, s.cylinder(x.offset))
			default:
				k.corners = k.corners[:0]
				for _, corner := range s.corners {
					k.corners = append(k.corners, corner.Sub(x.offset))
				}
				scan.Prism(k.corners, s.ground, s.ground+s.height)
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
	scan.Cylinders(cylinders)
	k.cylinders = cylinders
}
