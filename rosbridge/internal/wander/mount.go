package wander

import (
	"strings"
	"sync"

	"paddock/internal/rosconv"
	"paddock/internal/spatial"
	"paddock/msgs"
)

// isFloor reports whether a hit, in the robot's frame, is that of a beam that dips to the floor.
func isFloor(hit spatial.Vec3, lidarHeight float64) bool {
	const height = 0.04 // m, which allows for noise
	return lidarHeight > 0 && hit.Z < min(height, lidarHeight/2)
}

// staticFrames holds the transforms from /tf_static by their child frame. It is safe for concurrent use.
type staticFrames struct{ byChild sync.Map }

func (f *staticFrames) add(m *msgs.TFMessage) {
	for _, transform := range m.Transforms {
		f.byChild.Store(transform.ChildFrameID, transform)
	}
}

// mountOf returns the transform from a frame to the robot's footprint, or to its last known ancestor.
func (f *staticFrames) mountOf(frame string) spatial.Transform {
	const maxDepth = 32 // ends a cycle
	m := spatial.Identity
	for range maxDepth {
		stored, found := f.byChild.Load(frame)
		if !found || strings.HasSuffix(frame, rosconv.FootprintFrame) {
			break
		}
		link := stored.(msgs.TransformStamped)
		r := link.Transform.Rotation
		q := spatial.Quat{r.W, r.X, r.Y, r.Z}
		m.X, m.Y, m.Z = q.Rotate(m.X), q.Rotate(m.Y), q.Rotate(m.Z)
		m.Origin = q.Rotate(m.Origin).Add(spatial.Vec3(link.Transform.Translation))
		frame = link.Header.FrameID
	}
	return m
}
