package fleet

import (
	"encoding/binary"
	"math"
	"time"

	"paddock/internal/rosconv"
	"paddock/internal/spatial"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/simtime"
)

const (
	cloudPointSize = 16
	// cloudPeriod, in wall time, is about as often as a scan changes.
	cloudPeriod = 90 * time.Millisecond
	// maxHitsPerScan thins a 3D lidar, which would swamp the picture and the network.
	maxHitsPerScan = 2048
)

// cloud is the newest scans of all robots as one cloud in the map's frame. An rviz view
// lists its topics by name, so it could not show the scans of a fleet that it does not know.
type cloud struct {
	publisher ros.Publisher
	message   msgs.PointCloud2
	sent      time.Time
}

func newCloud() *cloud {
	c := &cloud{message: msgs.PointCloud2{Height: 1, PointStep: cloudPointSize, IsDense: true}}
	c.message.Header.FrameID = rosconv.MapFrame
	for i, name := range []string{"x", "y", "z", "robot_id"} {
		c.message.Fields = append(c.message.Fields, msgs.PointField{Name: name, Offset: uint32(4 * i), Datatype: msgs.PointFieldFloat32, Count: 1})
	}
	return c
}

func (c *cloud) wanted() bool { return c.publisher.Matches().Current > 0 }

func (c *cloud) remember(r *robot, packet *simproto.SensorPacket) {
	wanted, truth := c.wanted(), packet.GroundTruth
	body := mountTransform(&simproto.Mount{X: truth.X, Y: truth.Y, Z: float64(truth.Z), Roll: float64(truth.Roll), Pitch: float64(truth.Pitch), Yaw: truth.Theta})
	r.eachScan(packet, func(l *lidar, scan *simproto.LidarData) {
		l.hits = l.hits[:0]
		if !wanted {
			return
		}
		toMap, seen := body.Mul(mountTransform(l.spec.GetMount())), 0
		stride := ((len(scan.Ranges)-1)/maxHitsPerScan + 1) | 1 // odd, so that it visits every ring
		l.Hits(scan, func(x, y, z float32) {
			seen++
			if seen%stride == 0 {
				at := toMap.Point(spatial.Vec3{X: float64(x), Y: float64(y), Z: float64(z)})
				for _, value := range [4]float64{at.X, at.Y, at.Z, float64(r.id)} {
					l.hits = binary.LittleEndian.AppendUint32(l.hits, math.Float32bits(float32(value)))
				}
			}
		})
	})
}

func (c *cloud) publish(robots []*robot, timeline *simtime.Timeline) {
	if !c.wanted() || time.Since(c.sent) < cloudPeriod {
		return
	}
	c.sent = time.Now()
	m := &c.message
	m.Header.Stamp, m.Data = rosconv.Stamp(timeline.Unique()), m.Data[:0]
	for _, r := range robots {
		for _, l := range r.lidars {
			m.Data = append(m.Data, l.hits...)
		}
	}
	m.Width, m.RowStep = uint32(len(m.Data)/cloudPointSize), uint32(len(m.Data))
	c.publisher.Publish(m)
}

// mountTransform takes points from a mounted frame to its parent's.
func mountTransform(m *simproto.Mount) spatial.Transform {
	transform := spatial.EulerQuat(m.GetRoll(), m.GetPitch(), m.GetYaw(), math.Sincos).Transform()
	transform.Origin = spatial.Vec3{X: m.GetX(), Y: m.GetY(), Z: m.GetZ()}
	return transform
}
