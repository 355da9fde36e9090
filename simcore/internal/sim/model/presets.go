package model

import (
	"maps"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

const degree = math.Pi / 180

var lidarPresets = map[string]Lidar{
	"2d-360":  flatLidar(360, 12),
	"2d-1080": flatLidar(1080, 30),
	"vlp16":   ringLidar(16, 1800, -15, 15),
	"3d-32":   ringLidar(32, 1800, -30, 10),
	"3d-64":   ringLidar(64, 1024, -22.5, 22.5),
}

func flatLidar(beams int, rangeMax float64) Lidar {
	return Lidar{
		Name: "scan", Frame: "base_scan", Mount: Mount{Z: 0.2}, Rate: 10,
		Beams: beams, FieldOfView: 2 * math.Pi, Rings: 1, RangeMin: 0.12, RangeMax: rangeMax, Noise: 0.01,
	}
}

func ringLidar(rings, columns int, lowestDegrees, highestDegrees float64) Lidar {
	return Lidar{
		Name: "points", Frame: "base_points", Mount: Mount{Z: 0.5}, Rate: 10,
		Beams: columns, FieldOfView: 2 * math.Pi, Rings: rings, ElevationMin: lowestDegrees * degree, ElevationMax: highestDegrees * degree,
		RangeMin: 0.3, RangeMax: 100, Noise: 0.01,
	}.WithRings()
}

// LidarPreset returns a ready-made lidar.
func LidarPreset(name string) (lidar Lidar, found bool) {
	lidar, found = lidarPresets[name]
	return lidar, found
}

// LidarPresetNames lists the ready-made lidars.
func LidarPresetNames() []string { return slices.Sorted(maps.Keys(lidarPresets)) }

// Presets returns fresh copies of the ready-made robots, the default first.
func Presets() []*Model {
	return []*Model{
		Default(), turtleBot3Burger(), turtleBot3Waffle(), turtleBot4(), omni(), car(),
		withPoints("default_vlp16", "vlp16"), withPoints("default_3d32", "3d-32"), withPoints("default_3d64", "3d-64"),
	}
}

func withPoints(name, lidar string) *Model {
	m := Default()
	m.Name, m.Lidars = name, append(m.Lidars, lidarPresets[lidar])
	return m
}

// turtleBot3 holds what both sizes share, by ROBOTIS's URDF, parameter files and LDS-01 data sheet.
func turtleBot3(name string) *Model {
	m := Default()
	m.Name, m.BaseLinkHeight = name, 0.01
	m.Drive.WheelRadius, m.Drive.MaxAcceleration, m.Drive.MaxTurnAcceleration = 0.033, 3, 3.2
	// The LDS-01's first beam points ahead.
	m.Lidars[0].Rate, m.Lidars[0].Facing, m.Lidars[0].RangeMax = 5, math.Pi, 3.5
	return m
}

func turtleBot3Burger() *Model {
	m := turtleBot3("turtlebot3_burger")
	m.Body = rectangle(-0.102, 0.038, 0.178, 0.192)
	m.Drive.MaxSpeed, m.Drive.MaxTurnRate, m.Drive.Track = 0.22, 2.84, 0.16
	m.Lidars[0].Mount, m.IMU.Mount = Mount{X: -0.032, Z: 0.182}, Mount{X: -0.032, Z: 0.078}
	return m
}

func turtleBot3Waffle() *Model {
	m := turtleBot3("turtlebot3_waffle")
	m.Body = rectangle(-0.197, 0.084, 0.306, 0.141)
	m.Drive.MaxSpeed, m.Drive.MaxTurnRate, m.Drive.Track = 0.26, 1.82, 0.287
	m.Lidars[0].Mount, m.IMU.Mount = Mount{X: -0.064, Z: 0.132}, Mount{Z: 0.078}
	return m
}

// turtleBot4 follows Clearpath's URDF, and iRobot's for the Create 3 base.
func turtleBot4() *Model {
	m := Default()
	m.Name, m.BaseLinkHeight = "turtlebot4", 0
	m.Body = Body{Radius: 0.17, Height: 0.351}
	m.Drive = Drive{
		Kind: Differential, MaxSpeed: 0.46, MaxTurnRate: 1.9, MaxAcceleration: 0.9, MaxTurnAcceleration: 7.725,
		CommandTimeout: 0.5, WheelRadius: 0.03575, Track: 0.233,
	}
	lidar := &m.Lidars[0]
	lidar.Frame, lidar.Mount = "rplidar_link", Mount{X: -0.04, Z: 0.192915, Yaw: math.Pi / 2}
	lidar.Beams, lidar.RangeMin = 640, 0.164
	m.IMU.Mount = Mount{X: 0.050613, Y: 0.043673, Z: 0.0844}
	return m
}

// omni is a mecanum platform of no particular make.
func omni() *Model {
	m := Default()
	m.Name, m.Body = "omni", Box(0.6, 0.5, 0.35)
	m.Drive.Kind, m.Drive.WheelRadius, m.Drive.Track, m.Drive.Wheelbase = Omni, 0.075, 0.44, 0.4
	return m
}

// car is a small car of no particular make. It turns on a radius of 0.73 m.
func car() *Model {
	m := Default()
	m.Name, m.Body = "car", rectangle(-0.15, 0.65, 0.45, 0.35)
	m.Drive.Kind, m.Drive.MaxSpeed, m.Drive.WheelRadius, m.Drive.Track = Ackermann, 2, 0.08, 0.38
	m.Drive.Wheelbase, m.Drive.MaxSteeringAngle = 0.5, 0.6
	m.Lidars[0].Mount.X = 0.5
	return m
}

func rectangle(back, front, width, height float64) Body {
	y := width / 2
	return Body{Polygon: []geom.Vec2{{X: front, Y: y}, {X: back, Y: y}, {X: back, Y: -y}, {X: front, Y: -y}}, Height: height}
}
