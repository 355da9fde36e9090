package bridge

import (
	"context"
	"fmt"
	"log/slog"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/rosbridge/internal/core"
)

// Session is the bridge's hold on one robot of the core. It outlasts a connection: the bridge
// joins again with the same request.
type Session struct {
	address core.Address
	request *simproto.Join
	// description is nil for a model that the core has by name.
	description *core.Description
	conn        *client.Conn
	robot       *simproto.Joined
}

// Join waits for the core and takes a robot. It needs no ROS node, so that the robot's
// id can decide which graph the node joins.
func Join(ctx context.Context, address core.Address, request *simproto.Join, description *core.Description) (*Session, error) {
	s := &Session{address: address, request: proto.CloneOf(request), description: description}
	s.request.GroundTruth, s.request.Launch = true, newLaunch(request)
	if err := s.connect(ctx, func(conn *client.Conn) (*simproto.Joined, error) { return conn.Join(ctx, s.request) }); err != nil {
		return nil, err
	}
	return s, nil
}

// Robot returns the core's reply to the latest Join. It must not be called during Run.
func (s *Session) Robot() *simproto.Joined { return s.robot }

// Close ends the connection. The core parks the robot, for a restarted bridge to resume.
func (s *Session) Close() { s.conn.Close() }

// rejoin gets the same robot back, or if the core no longer has it, a new one of the same name at its last pose.
func (s *Session) rejoin(ctx context.Context, last *simproto.Pose) error {
	old, oldRun := s.robot, s.conn.Welcome().GetRunId()
	err := s.connect(ctx, func(conn *client.Conn) (*simproto.Joined, error) {
		request := proto.CloneOf(s.request)
		request.Name, request.PreferredId = old.Name, old.RobotId
		request.Pose, request.Spawn, request.OrNearby = last, "", true
		request.Launch.First = false
		robot, err := conn.Join(ctx, request)
		if core.IsNameTaken(err) && s.request.Name == "" && conn.Welcome().GetRunId() != oldRun {
			request.Name = "" // the new core has handed our automatic name to a newcomer
			return conn.Join(ctx, request)
		}
		return robot, err
	})
	if err == nil && !proto.Equal(sensorLayout(old.Model), sensorLayout(s.robot.Model)) {
		return fmt.Errorf("the core now gives %s other lidars or sensors, which a running stack cannot follow: restart the bridge and the stack", old.Name)
	}
	return err
}

// sensorLayout returns a copy of a model's lidars and sensors without their noise, which is
// the one thing about them that may change under a running stack.
func sensorLayout(model *simproto.RobotModel) *simproto.RobotModel {
	layout := proto.CloneOf(&simproto.RobotModel{Lidars: model.GetLidars(), Sensors: model.GetSensors()})
	for _, lidar := range layout.Lidars {
		lidar.Noise = 0
	}
	for _, sensor := range layout.Sensors {
		sensor.Noise, sensor.Drift = 0, 0
	}
	return layout
}

func (s *Session) connect(ctx context.Context, join func(*client.Conn) (*simproto.Joined, error)) error {
	var robot *simproto.Joined
	conn, err := s.address.Connect(ctx, func(conn *client.Conn) (err error) {
		if s.request.Model, err = s.description.Offer(ctx, conn, s.request.Model); err != nil {
			return err
		}
		robot, err = join(conn)
		return err
	})
	if err != nil {
		return fmt.Errorf("asking for a robot: %w", err)
	}
	if robot == nil {
		conn.Close()
		return fmt.Errorf("the core at %s answered with no robot: use a core and a bridge of the same release", s.address.HostPort)
	}
	s.conn, s.robot = conn, robot
	slog.Info("joined the core", "robot", robot.Name, "id", robot.RobotId, "model", robot.Model.GetName(), "resumed", robot.Resumed)
	return nil
}
