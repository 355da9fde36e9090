package sensor

import (
	"math"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/site"
)

func init() {
	kinds["dock"] = func() Spec {
		return &dockDetector{
			Common:      Common{model.Sensor{Name: "detected_dock_pose", Frame: "dock_detector_link", Mount: model.Mount{Z: 0.2}, Rate: 10, Noise: 0.002}},
			FieldOfView: 2, RangeMax: 3, Offset: 0.18,
		}
	}
}

// dockDetector stands for a camera with a program that finds a dock's marker. It sends a reading only while it sees
// one, the nearest: the marker's position and quaternion (x, y, z, w) in its own frame. The marker's Z axis points
// the way that a robot drives in, and its Y axis up. That and the default Offset are what Nav2's stock parameters expect.
type dockDetector struct {
	Common      `json:"-" yaml:",inline"`
	FieldOfView float64 `json:"field_of_view" yaml:"field_of_view"`
	RangeMax    float64 `json:"range_max" yaml:"range_max"`
	// Offset is how many metres the marker is ahead of a docked robot's origin.
	Offset float64 `json:"offset" yaml:"offset"`

	index int
	sight *Rays
}

// dockDepth (m) is the room round a marker that is the dock's own. Nothing there hides it, and from there it is always seen.
const dockDepth = 0.4

func (d *dockDetector) validate() error {
	return within(limit{"field_of_view", d.FieldOfView, 0.01, 6.284}, limit{"range_max", d.RangeMax, 0.1, 100}, limit{"offset", d.Offset, -10, 10})
}

func (d *dockDetector) mount(index int, s *site.Site) (_ Sensor, err error) {
	d.index = index
	d.sight, err = NewRays(s, d.Mount, d.RangeMax, raycast.Pattern{Columns: 1, Rings: 1})
	return d, err
}

func (d *dockDetector) Info() Info { return d.info(1) }

func (d *dockDetector) Append(b []byte, body *Body, noise rng.Key, caster *Caster) []byte {
	origin := d.sight.origin(body)
	var marker geom.Pose
	nearest := d.RangeMax
	for _, dock := range caster.Bodies.Docks() {
		at := dock.Apply(geom.Vec2{X: d.Offset}).Sub(d.sight.offset)
		way := at.Sub(origin.At.XY())
		if distance := way.Len(); dock.Level == body.Pose.Level && distance < nearest && (distance < dockDepth || d.sees(origin, way, dock.Theta, body, caster)) {
			marker, nearest = geom.Pose{X: at.X, Y: at.Y, Theta: dock.Theta}, distance
		}
	}
	if nearest == d.RangeMax {
		return b
	}
	dx, dy := noise.Normals()
	turn, _ := noise.With(0).Normals()
	sigma := body.noise(d.Noise)
	sin, cos := geom.SinCos(marker.Theta + geom.Mul(sigma, turn))
	own := origin.Frame()
	own.Origin = origin.At
	seen := own.RigidInverse()
	seen = seen.Mul(spatial.Transform{
		X: geom.Vec3{X: -sin, Y: cos}, Y: geom.Vec3{Z: 1}, Z: geom.Vec3{X: cos, Y: sin},
		Origin: geom.Vec3{X: marker.X + geom.Mul(sigma, dx), Y: marker.Y + geom.Mul(sigma, dy), Z: origin.At.Z},
	})
	q := quaternionOf(&seen)
	values := [7]float32{float32(seen.Origin.X), float32(seen.Origin.Y), float32(seen.Origin.Z), q[0], q[1], q[2], q[3]}
	return packet.AppendReading(b, packet.Reading{Sensor: d.index, Time: body.Time, Values: values[:]})
}

// sees reports whether a marker that lies that way, of a dock with that heading, is in view, faces the detector and is not hidden.
func (d *dockDetector) sees(origin raycast.Origin, way geom.Vec2, heading float64, body *Body, caster *Caster) bool {
	bearing := geom.Atan2(way.Y, way.X)
	if math.Abs(geom.WrapAngle(bearing-origin.Yaw)) > geom.Mul(d.FieldOfView, 0.5) || math.Abs(geom.WrapAngle(bearing-heading)) > math.Pi/2 {
		return false
	}
	return float64(caster.castFrom(d.sight, raycast.Origin{At: origin.At, Yaw: bearing}, body, 0, 1)[0]) > way.Len()-dockDepth
}

// quaternionOf returns x, y, z and w of a frame's rotation.
func quaternionOf(frame *spatial.Transform) [4]float32 {
	roll, pitch, yaw := frame.Angles(geom.Atan2)
	q := spatial.EulerQuat(roll, pitch, yaw, spatial.SinCos)
	return [4]float32{float32(q[1]), float32(q[2]), float32(q[3]), float32(q[0])}
}
