package model_test

import (
	"fmt"
	"math"

	"paddock/simcore/internal/sim/model"
)

func ExampleModel_Check() {
	m := model.Default()
	rear, _ := model.LidarPreset("2d-360")
	rear.Frame, rear.Mount = "rear_laser", model.Mount{X: -0.2, Z: 0.2, Yaw: math.Pi}
	m.Lidars = append(m.Lidars, rear)
	fmt.Println(m.Check())

	m.Lidars[1].Name = "scan_rear"
	fmt.Println(m.Check())
	// Output:
	// lidars[1].name is "scan", which is already in use: give each sensor a topic of its own
	// <nil>
}

func ExampleLidar_Angles() {
	for _, field := range []float64{math.Pi, 2 * math.Pi} {
		first, step := model.Lidar{Beams: 4, FieldOfView: field}.Angles()
		fmt.Printf("from %.0f°, every %.0f°\n", first*180/math.Pi, step*180/math.Pi)
	}
	// Output:
	// from -90°, every 60°
	// from -180°, every 90°
}
