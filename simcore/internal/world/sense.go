package world

import (
	"paddock/simcore/internal/geom"
	"paddock/simcore/internal/raycast"
	"paddock/simcore/internal/sensor"
)

// read encodes what fell due for a robot in this tick.
func (k *worker) read(r *Robot) {
	r.Packet = nil
	if r.Listen == 0 || r.Fired == 0 && !r.Contact {
		return
	}
	w, start := k.world, len(k.packets)
	now := w.Seconds()
	b := sensor.AppendHeader(k.packets, r.ID, now, r.Contact)
	if r.Fired&Odometry != 0 {
		velocity := sensor.MeasureVelocity(r.Wheels, &r.kit.model.Odometry, w.random(r, keyVelocity))
		b = sensor.AppendOdometry(b, now, r.Odom, velocity)
		if r.Listen&ListenToTruth != 0 {
			b = sensor.AppendGroundTruth(b, now, r.Pose, r.Velocity())
		}
	}
	if r.Fired&IMU != 0 {
		b = sensor.AppendIMU(b, now, r.kit.imu.Read(r.Velocity(), r.change, &r.imuBias, w.random(r, keyIMU)))
	}
	for i := range r.kit.lidars {
		if r.Fired&(FirstLidar<<i) != 0 {
			b = sensor.AppendScan(b, now, i, k.scan(r, i))
		}
	}
	k.packets, r.Packet = b, b[start:len(b):len(b)]
}

func (k *worker) scan(r *Robot, lidarIndex int) []float32 {
	w, lidar := k.world, &r.kit.lidars[lidarIndex]
	mount, reach := &lidar.spec.Mount, lidar.spec.RangeMax
	at := r.Pose.Apply(geom.Vec2{X: mount.X, Y: mount.Y})
	k.scanner.Begin(lidar.beams, raycast.Origin{
		At:   geom.Vec3{X: at.X, Y: at.Y, Z: w.terrain.Floor + mount.Z},
		Roll: mount.Roll, Pitch: mount.Pitch, Yaw: r.Pose.Theta + mount.Yaw,
	}, reach)
	if lidar.slice != nil {
		k.scanner.Slice(lidar.slice)
	} else {
		k.scanner.Mesh(lidar.mesh)
	}
	k.scanBodies(at, reach, &r.solid)

	ranges := k.scanner.Ranges()
	sensor.FinishScan(ranges, lidar.spec, w.random(r, keyFirstLidar+uint64(lidarIndex)))
	k.scans++
	k.rays += int64(len(ranges))
	return ranges
}

// scanBodies adds every body in reach but the lidar's own.
func (k *worker) scanBodies(at geom.Vec2, reach float64, own *solid) {
	x := &k.world.index
	cylinders, self := k.cylinders[:0], x.discs.position(own)
	for from, to := range x.discs.runs(at, reach) {
		if from <= self && self < to {
			cylinders = append(cylinders, x.discs.cylinders[from:self]...)
			from = self + 1
		}
		cylinders = append(cylinders, x.discs.cylinders[from:to]...)
	}
	add := func(bodies []*solid) {
		for _, s := range bodies {
			switch {
			case s == own || !s.within(at, reach):
			case len(s.corners) == 0:
				cylinders = append(cylinders, s.cylinder(x.floor))
			default:
				k.scanner.Prism(s.corners, x.floor, x.floor+s.shape.Height)
			}
		}
	}
	for from, to := range x.polygons.runs(at, reach) {
		add(x.polygons.solids[from:to])
	}
	for from, to := range x.large.runs(at, reach) {
		add(x.large.solids[from:to])
	}
	add(x.vast)
	k.scanner.Cylinders(cylinders)
	k.cylinders = cylinders
}
