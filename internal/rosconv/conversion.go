package rosconv

import (
	"time"

	simproto "paddock/proto"
)

// Conversion returns the robot's options, and what it carries from one packet to the next
// at the given stamp. The names of topics are the caller's to add.
func (r *Robot) Conversion(stamp time.Duration) *simproto.Conversion {
	c := &simproto.Conversion{
		FramePrefix: r.options.FramePrefix, FiniteMisses: r.options.FiniteMisses, MapOrigin: r.options.MapOrigin,
		OdomOrigin: r.odometry.rebase.proto(), OdomPose: r.odometry.pose.proto(),
		JointPositions: append([]float64(nil), r.wheels.joints.Position...),
		Collision:      r.collision.Data, CollisionAge: int64(min(stamp-r.latest[collisionTopic], collisionPeriod)),
	}
	for _, row := range r.odometry.covariance {
		c.OdomCovariance = append(c.OdomCovariance, row[:]...)
	}
	return c
}

// Resume makes a new robot carry on from another's Conversion, which was taken at the given
// stamp. It keeps its own options.
func (r *Robot) Resume(c *simproto.Conversion, stamp time.Duration) {
	r.odometry.rebase, r.odometry.pose = poseOf(c.GetOdomOrigin()), poseOf(c.GetOdomPose())
	covariance := c.GetOdomCovariance()
	for i := range r.odometry.covariance {
		covariance = covariance[copy(r.odometry.covariance[i][:], covariance):]
	}
	copy(r.wheels.joints.Position, c.GetJointPositions())
	r.collision.Data, r.latest[collisionTopic] = c.GetCollision(), stamp-time.Duration(c.GetCollisionAge())
}
