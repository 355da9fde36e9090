package geom

import (
	"math"
	"testing"
)

func TestAdvanceFollowsTheArc(t *testing.T) {
	for _, steps := range []int{1, 7, 1000} {
		pose := Pose{X: 1, Y: 2, Theta: math.Pi / 2}
		for range steps { // a quarter of a circle of radius 2
			pose = Advance(pose, Twist{Linear: math.Pi, Angular: math.Pi / 2}.Scale(1/float64(steps)))
		}
		if math.Hypot(pose.X+1, pose.Y-4) > 1e-12 || math.Abs(math.Abs(pose.Theta)-math.Pi) > 1e-12 {
			t.Errorf("%d steps end at %v", steps, pose)
		}
	}
}
