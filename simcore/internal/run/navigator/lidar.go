package navigator

import (
	"math"

	"paddock/internal/spatial"
	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
)

// heightTolerance (m) is the height up to which a hit is the floor, and within which two heights are the same.
const heightTolerance = 0.02

// lidar transforms the scans of one 2D lidar into the world, allowing for a tilted mount.
type lidar struct {
	index int // in the model
	spec  *simproto.Lidar
	// ahead and left are the lidar's X and Y axes in the robot's frame, and beams its directions.
	ahead, left geom.Vec3
	beams       []geom.Vec3
	// ceiling (m) is the height above which a tilted beam's hit is no obstacle.
	ceiling float64

	// The latest scan: its time, the robot's pose, and the hits in the world with Z above the floor.
	scanned float64
	from    frame
	ranges  []float32
	hits    []geom.Vec3
}

func newLidar(index int, spec *simproto.Lidar, bodyHeight float64) *lidar {
	mount := spec.Mount
	rotation := spatial.NewEuler(mount.Roll, mount.Pitch, mount.Yaw, spatial.SinCos)
	l := &lidar{
		index: index, spec: spec, scanned: math.Inf(-1), ceiling: max(bodyHeight, mount.Z) + heightTolerance,
		ahead: rotation.Rotate(geom.Vec3{X: 1}), left: rotation.Rotate(geom.Vec3{Y: 1}),
	}
	rise, run := geom.SinCos(spec.ElevationMin)
	for beam := range spec.Beams {
		sin, cos := geom.SinCos(spec.AngleMin + float64(beam)*spec.AngleIncrement)
		l.beams = append(l.beams, rotation.Rotate(geom.Vec3{X: run * cos, Y: run * sin, Z: rise}))
	}
	return l
}

func (l *lidar) origin() geom.Vec3 {
	return geom.Vec3{X: l.spec.Mount.X, Y: l.spec.Mount.Y, Z: l.spec.Mount.Z}
}

// read keeps a scan that was taken at a pose, and those of its hits that are neither floor nor overhead.
func (l *lidar) read(pose geom.Pose, scan *simproto.LidarData) {
	l.scanned, l.from, l.hits = scan.Timestamp, newFrame(pose), l.hits[:0]
	l.ranges = append(l.ranges[:0], scan.Ranges[:min(len(scan.Ranges), len(l.beams))]...)
	for i, distance := range l.ranges {
		if !geom.Finite(float64(distance)) {
			continue
		}
		beam := l.beams[i]
		hit := l.origin().Add(beam.Scale(float64(distance)))
		// Noise, which is under four deviations, can lift a hit off the floor.
		floor := min(heightTolerance, l.spec.Mount.Z/2) - 4*l.spec.Noise*beam.Z
		if hit.Z > floor && hit.Z < l.ceiling {
			at := l.from.world(hit.XY())
			l.hits = append(l.hits, geom.Vec3{X: at.X, Y: at.Y, Z: hit.Z})
		}
	}
}

// seesThrough reports whether a beam of the latest scan reached a place, at its height or lower.
// A beam that passes over a place says nothing about it.
func (l *lidar) seesThrough(at geom.Vec3) bool {
	offset := l.from.local(at.XY()).Sub(l.origin().XY())
	// Seen from above, the offset is a sum of the lidar's two axes. Their weights give the beam's angle.
	ahead, left := l.ahead.XY(), l.left.XY()
	upright := math.Copysign(1, ahead.Cross(left))
	angle := geom.Atan2(upright*ahead.Cross(offset), upright*offset.Cross(left))
	turn := geom.WrapAngle(angle-l.spec.AngleMin+l.spec.AngleIncrement/2-math.Pi) + math.Pi
	i := int(turn / l.spec.AngleIncrement)
	if i >= len(l.ranges) {
		return false
	}
	distance := offset.Len() / l.beams[i].XY().Len()
	return distance < min(float64(l.ranges[i])+obstacleCell, l.spec.RangeMax) &&
		l.spec.Mount.Z+distance*l.beams[i].Z < at.Z+heightTolerance
}
