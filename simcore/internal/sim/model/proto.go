package model

import (
	"slices"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
)

var driveKinds = map[DriveKind]simproto.Drive_Kind{
	Differential: simproto.Drive_KIND_DIFFERENTIAL,
	Omni:         simproto.Drive_KIND_OMNI,
	Ackermann:    simproto.Drive_KIND_ACKERMANN,
}

// Proto returns the description that clients get.
func (m *Model) Proto() *simproto.RobotModel {
	drive, imu, odometry := m.Drive, m.IMU, m.Odometry
	description := &simproto.RobotModel{
		Name: m.Name,
		Body: m.Body.Proto(),
		Drive: &simproto.Drive{
			Kind: driveKinds[drive.Kind], MaxSpeed: drive.MaxSpeed, MaxTurnRate: drive.MaxTurnRate,
			MaxAcceleration: drive.MaxAcceleration, MaxTurnAcceleration: drive.MaxTurnAcceleration,
			CommandTimeout: drive.CommandTimeout, WheelRadius: drive.WheelRadius, Track: drive.Track,
			Wheelbase: drive.Wheelbase, MaxSteeringAngle: drive.MaxSteeringAngle,
		},
		Imu: &simproto.Imu{
			Frame: imu.Frame, Mount: imu.Mount.proto(), Rate: imu.Rate,
			AccelerationNoise: imu.AccelerationNoise, TurnRateNoise: imu.TurnRateNoise,
			AccelerationBias: imu.AccelerationBias, TurnRateBias: imu.TurnRateBias,
		},
		Odometry: &simproto.Odometry{
			Rate: odometry.Rate, DistanceDrift: odometry.DistanceDrift, TurnDrift: odometry.TurnDrift,
			HeadingDrift: odometry.HeadingDrift, SpeedNoise: odometry.SpeedNoise, TurnRateNoise: odometry.TurnRateNoise,
		},
		BaseLinkHeight: m.BaseLinkHeight,
	}
	for _, lidar := range m.Lidars {
		first, step := lidar.Angles()
		description.Lidars = append(description.Lidars, &simproto.Lidar{
			Name: lidar.Name, Frame: lidar.Frame, Mount: lidar.Mount.proto(), Rate: lidar.Rate,
			Beams: uint32(lidar.Beams), AngleMin: first, AngleIncrement: step,
			Rings: uint32(lidar.Rings), ElevationMin: lidar.ElevationMin, ElevationIncrement: lidar.ElevationStep(),
			RangeMin: lidar.RangeMin, RangeMax: lidar.RangeMax, Noise: lidar.Noise,
		})
	}
	for _, sensor := range m.Sensors {
		description.Sensors = append(description.Sensors, &simproto.Sensor{
			Kind: sensor.Kind, Name: sensor.Name, Frame: sensor.Frame, Mount: sensor.Mount.proto(), Rate: sensor.Rate,
			Noise: sensor.Noise, Settings: string(sensor.Settings), Bulky: sensor.Bulky,
		})
	}
	return description
}

// Proto returns the description that clients get.
func (b Body) Proto() *simproto.Body {
	body := &simproto.Body{Radius: b.BoundingRadius(), Height: b.Height}
	for _, corner := range b.Polygon {
		body.Polygon = append(body.Polygon, &simproto.Point{X: corner.X, Y: corner.Y})
	}
	if !counterClockwise(b.Polygon) {
		slices.Reverse(body.Polygon)
	}
	return body
}

func counterClockwise(polygon []geom.Vec2) bool {
	area := 0.0
	for i := range polygon {
		edge := geom.Edge(polygon, i)
		area += edge.A.Cross(edge.B)
	}
	return area > 0
}

func (m Mount) proto() *simproto.Mount {
	return &simproto.Mount{X: m.X, Y: m.Y, Z: m.Z, Roll: m.Roll, Pitch: m.Pitch, Yaw: m.Yaw}
}
