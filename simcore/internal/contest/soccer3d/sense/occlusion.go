package sense

import (
	"paddock/internal/spatial"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

// surfaceMargin is how far off a solid a camera or marker may be and still be part of it, in metres.
const surfaceMargin = 0.01

// obstacle is a group of solids within one sphere, so that most rays pass it with one test.
type obstacle struct {
	centre geom.Vec3
	radius float64
	solids []space.Solid
}

func newObstacle(solids []space.Solid) obstacle {
	o := obstacle{centre: solids[0].Pos, solids: solids}
	for _, solid := range solids {
		o.radius = max(o.radius, solid.Pos.Sub(o.centre).Len()+solid.BoundingRadius())
	}
	return o
}

// hides reports whether o blocks the line of sight. It ignores a solid that contains either end:
// a head hides neither its marker nor the view from it.
func (o *obstacle) hides(eye, point geom.Vec3) bool {
	ray, toCentre := point.Sub(eye), o.centre.Sub(eye)
	miss := toCentre.Sub(ray.Scale(min(max(toCentre.Dot(ray)/ray.Dot(ray), 0), 1)))
	if miss.Dot(miss) > o.radius*o.radius {
		return false
	}
	for _, solid := range o.solids {
		if solid.Crosses(eye, point) && !solid.Contains(eye, surfaceMargin) && !solid.Contains(point, surfaceMargin) {
			return true
		}
	}
	return false
}

func (s *Scene) hidden(eye, point geom.Vec3) bool {
	if len(s.obstacles) == 0 {
		s.gatherObstacles()
	}
	for i := range s.obstacles {
		if s.obstacles[i].hides(eye, point) {
			return true
		}
	}
	return false
}

func (s *Scene) gatherObstacles() {
	ball := space.Solid{Kind: space.Sphere, Size: [3]float64{rules.BallRadius}}
	ball.Pose = space.Pose{Pos: s.objects[len(s.objects)-1].Pos, Rot: spatial.IdentityQuat}
	s.obstacles = append(append(s.obstacles, s.goals...), newObstacle([]space.Solid{ball}))
	for _, figure := range s.figures {
		solids := make([]space.Solid, len(figure.Model.Shapes))
		for i, shape := range figure.Model.Shapes {
			solids[i] = shape.On(figure.Bodies)
		}
		s.obstacles = append(s.obstacles, newObstacle(solids))
	}
}
