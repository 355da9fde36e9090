package wander

import (
	"strings"
	"sync"

	"paddock/internal/rosconv"
	"paddock/msgs"
)

// mount is a lidar's origin and the two axes of its plane, in the robot's frame.
type mount struct{ origin, x, y msgs.Vector3 }

// upright is the mount of a lidar that no transform names.
var upright = mount{x: msgs.Vector3{X: 1}, y: msgs.Vector3{Y: 1}}

// apply takes a point in the lidar's plane to the robot's frame.
func (m mount) apply(p msgs.Vector3) msgs.Vector3 {
	return addScaled(addScaled(m.origin, p.X, m.x), p.Y, m.y)
}

// isFloor reports whether a hit is that of a beam that dips to the floor.
func (m mount) isFloor(hit msgs.Vector3) bool {
	const height = 0.04 // m, which allows for noise
	return m.origin.Z > 0 && hit.Z < min(height, m.origin.Z/2)
}

// staticFrames holds the transforms from /tf_static by their child frame. It is safe for concurrent use.
type staticFrames struct{ byChild sync.Map }

func (f *staticFrames) add(m *msgs.TFMessage) {
	for _, transform := range m.Transforms {
		f.byChild.Store(transform.ChildFrameID, transform)
	}
}

// mountOf follows a frame's parents as far as the robot's footprint, or as far as they are known.
func (f *staticFrames) mountOf(frame string) mount {
	const deepest = 32 // ends a cycle
	m := upright
	for range deepest {
		stored, found := f.byChild.Load(frame)
		if !found || strings.HasSuffix(frame, rosconv.FootprintFrame) {
			break
		}
		link := stored.(msgs.TransformStamped)
		turn := link.Transform.Rotation
		m = mount{addScaled(link.Transform.Translation, 1, rotate(turn, m.origin)), rotate(turn, m.x), rotate(turn, m.y)}
		frame = link.Header.FrameID
	}
	return m
}

func rotate(q msgs.Quaternion, v msgs.Vector3) msgs.Vector3 {
	across := func(v msgs.Vector3) msgs.Vector3 {
		return msgs.Vector3{X: q.Y*v.Z - q.Z*v.Y, Y: q.Z*v.X - q.X*v.Z, Z: q.X*v.Y - q.Y*v.X}
	}
	once := across(v)
	return addScaled(addScaled(v, 2*q.W, once), 2, across(once))
}

func addScaled(a msgs.Vector3, factor float64, b msgs.Vector3) msgs.Vector3 {
	return msgs.Vector3{X: a.X + factor*b.X, Y: a.Y + factor*b.Y, Z: a.Z + factor*b.Z}
}
