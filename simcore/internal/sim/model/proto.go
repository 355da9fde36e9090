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

var sweeps = map[Sweep]simproto.Lidar_Sweep{
	Instant: simproto.Lidar_SWEEP_NONE, Clockwise: simproto.Lidar_SWEEP_CLOCKWISE, Counterclockwise: simproto.Lidar_SWEEP_COUNTERCLOCKWISE,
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
			MaxReverseSpeed: drive.ReverseSpeed(), MaxDeceleration: drive.Deceleration(), MaxStep: drive.Step(), MaxSlope: drive.Slope(),
		},
		Imu: &simproto.Imu{
			Frame: imu.Frame, Mount: imu.Mount.proto(), Rate: imu.Rate,
			AccelerationNoise: imu.AccelerationNoise, TurnRateNoise: imu.TurnRateNoise,
			AccelerationBias: imu.AccelerationBias, TurnRateBias: imu.TurnRateBias,
			Orientation: imu.Orientation, OrientationNoise: imu.OrientationNoise, OrientationDrift: imu.OrientationDrift,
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
			RangeMin: lidar.RangeMin, RangeMax: lidar.RangeMax, Noise: lidar.Noise, Sweep: sweeps[lidar.Sweep],
		})
	}
	for _, sensor := range m.Sensors {
		description.Sensors = append(description.Sensors, &simproto.Sensor{
			Kind: sensor.Kind, Name: sensor.Name, Frame: sensor.Frame, Mount: sensor.FrameMount().proto(), Rate: sensor.Rate,
			Noise: sensor.Noise, Drift: sensor.Drift, Settings: string(sensor.Settings), Bulky: sensor.Bulky,
		})
	}
	if drive.Centre != (geom.Vec2{}) {
		description.Drive.Centre = &simproto.Point{X: drive.Centre.X, Y: drive.Centre.Y}
	}
	if m.Description != nil {
		description.Description = m.describe()
	}
	if !m.HasIMU() {
		description.Imu = nil
	}
	return description
}

var jointKinds = map[JointKind]simproto.Joint_Kind{
	Fixed: simproto.Joint_KIND_FIXED, Revolute: simproto.Joint_KIND_REVOLUTE, Prismatic: simproto.Joint_KIND_PRISMATIC, Free: simproto.Joint_KIND_FREE,
}

// describe adds a fixed joint for each sensor's frame that the tree lacks.
func (m *Model) describe() *simproto.Description {
	d, topics := m.Description, m.Description.Topics
	described := &simproto.Description{
		Urdf: d.URDF, RootFrame: d.RootFrame, RootHeight: d.RootHeight, BaseFrame: d.BaseFrame, Base: d.Base.proto(), OdomFrame: d.OdomFrame,
		CommandTopic: topics.Command, OdomTopic: topics.Odom, ImuTopic: topics.IMU, JointStatesTopic: topics.JointStates,
		GroundTruthTopic: topics.GroundTruth, JointCommandsTopic: topics.JointCommands, JointFeedbackTopic: topics.JointFeedback,
		OmitsOdomTransform: d.OmitsOdomTransform, Notes: d.Notes,
	}
	frames := map[string]bool{"": true, d.RootFrame: true}
	for _, j := range d.Joints {
		joint := &simproto.Joint{Name: j.Name, Kind: jointKinds[j.Kind], Parent: j.Parent, Child: j.Child, Origin: j.Origin.proto(), Axis: j.Axis[:]}
		if w := j.Wheel; w != nil {
			joint.Wheel = &simproto.Wheel{Steers: w.Steers, Steered: w.Steered, Reversed: w.Reversed, Ahead: w.Ahead, Side: w.Side, Sideways: w.Sideways}
		}
		described.Joints, frames[j.Child] = append(described.Joints, joint), true
	}
	add := func(frame string, mount Mount) {
		if !frames[frame] {
			mount.Z, frames[frame] = mount.Z-d.RootHeight, true
			described.Joints = append(described.Joints, &simproto.Joint{Name: frame + "_mount", Parent: d.RootFrame, Child: frame, Origin: mount.proto(), Added: true})
		}
	}
	add(m.IMU.Frame, m.IMU.Mount)
	for _, lidar := range m.Lidars {
		add(lidar.Frame, lidar.Mount)
	}
	for _, sensor := range m.Sensors {
		add(sensor.Frame, sensor.FrameMount())
	}
	return described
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
