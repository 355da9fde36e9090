package wander

import (
	"context"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/fake"
	"paddock/rosbridge/internal/ros"
)

func TestItPlacesScansByTheLidarsMount(t *testing.T) {
	for name, c := range map[string]struct {
		mount        *simproto.Mount
		beams        map[int]float32
		linear, turn float64
	}{
		"upside down":              {&simproto.Mount{Z: 0.2, Roll: math.Pi}, map[int]float32{10: 0.4}, 0, turnRate},
		"turned left, ahead":       {&simproto.Mount{Z: 0.2, Yaw: math.Pi / 2}, map[int]float32{-80: 0.4}, 0, -turnRate},
		"turned left, behind":      {&simproto.Mount{Z: 0.2, Yaw: math.Pi / 2}, map[int]float32{90: 0.4}, 0.5, 0},
		"at the back":              {&simproto.Mount{X: -0.3, Z: 0.2}, map[int]float32{5: 0.7}, 0, -turnRate},
		"on the left":              {&simproto.Mount{Y: 0.3, Z: 0.2}, map[int]float32{-50: 0.6}, 0, turnRate},
		"dipped, seeing the floor": {&simproto.Mount{Z: 0.2, Pitch: math.Pi / 6}, map[int]float32{0: 0.4}, 0.5, 0},
		"dipped, seeing a box":     {&simproto.Mount{Z: 0.4, Pitch: math.Pi / 6}, map[int]float32{10: 0.5}, 0, -turnRate},
	} {
		synctest.Test(t, func(t *testing.T) {
			names, err := ros.NewNames("wander", nil)
			if err != nil {
				t.Fatal(err)
			}
			node := new(fake.Node)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			go func() { _ = Run(ctx, node, Config{Names: names, Speed: 0.5, Radius: 0.25}) }()
			synctest.Wait()

			model := &simproto.RobotModel{BaseLinkHeight: 0.1, Lidars: []*simproto.Lidar{{Frame: "laser", Mount: c.mount}}}
			_, fixed := rosconv.FleetFrames(model, "a/", 0)
			node.Topic("/tf_static").Deliver(&msgs.TFMessage{Transforms: fixed})
			scan := scanOf(time.Second, c.beams)
			scan.Header.FrameID = "a/laser"
			node.Topic("/scan").Deliver(scan)
			got := fake.Published[*msgs.Twist](t, node.Topic("/cmd_vel"), 1)[0]
			if got.Linear.X != c.linear || !(math.Abs(got.Angular.Z-c.turn) <= 0.3) {
				t.Errorf("%s: %v m/s and %v rad/s, want %v and about %v", name, got.Linear.X, got.Angular.Z, c.linear, c.turn)
			}
		})
	}
}
