package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	simproto "paddock/proto"
	"paddock/proto/client"
)

// Drive a robot in real time until its odometry shows a turn.
func Example() {
	address, stop := startSimcore()
	defer stop()

	ctx := context.Background()
	conn, err := client.Dial(ctx, address, client.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer conn.Close()
	robot, err := conn.Join(ctx, &simproto.Join{Name: "ada"})
	if err != nil {
		log.Panic(err)
	}
	for turning := false; !turning; {
		// A robot brakes unless its command is repeated.
		if err := conn.Drive(&simproto.TwistCommand{Angular: 1}); err != nil {
			log.Panic(err)
		}
		message, err := conn.Next(ctx)
		if err != nil {
			log.Panic(err)
		}
		for _, packet := range message.GetBatch().GetPackets() {
			turning = turning || packet.GetOdom().GetVAngular() > 0.5
		}
	}
	fmt.Println(robot.Name, "is turning")
	// Output: ada is turning
}

// In lockstep each Step is one control period, however long the controller thinks.
func ExampleConn_Step() {
	address, stop := startSimcore("--lockstep", "--world", "testdata/world.yaml")
	defer stop()

	ctx := context.Background()
	conn, err := client.Dial(ctx, address, client.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer conn.Close()
	robot, err := conn.Join(ctx, &simproto.Join{ControlRate: 10})
	if err != nil {
		log.Panic(err)
	}
	for range 3 {
		observations, err := conn.Step(ctx, &simproto.TwistCommand{Linear: 0.5})
		if err != nil {
			log.Panic(err)
		}
		packet := observations[robot.RobotId]
		ranges := map[string]float32{}
		for _, reading := range packet.Readings {
			if sensor := robot.Model.Sensors[reading.Sensor]; sensor.Kind == "range" {
				ranges[sensor.Name] = reading.Values[0]
			}
		}
		fmt.Printf("%.1f s: %.2f m/s, %d beams, %d ranges\n", packet.SimTimestamp-robot.Time, packet.Odom.VLinear, len(packet.Lidar.Ranges), len(ranges))
	}
	// Output:
	// 0.1 s: 0.25 m/s, 360 beams, 2 ranges
	// 0.2 s: 0.50 m/s, 360 beams, 2 ranges
	// 0.3 s: 0.50 m/s, 360 beams, 2 ranges
}

// One connection can drive a fleet. A refusal does not end it.
func ExampleConn_JoinMany() {
	address, stop := startSimcore()
	defer stop()

	ctx := context.Background()
	conn, err := client.Dial(ctx, address, client.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer conn.Close()
	robots, err := conn.JoinMany(ctx, 2, &simproto.Join{Name: "picker"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(robots[0].Name, robots[1].Name)

	_, err = conn.Join(ctx, &simproto.Join{Name: "picker_1"})
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		fmt.Println(refusal.Code)
	}
	// Output:
	// picker_1 picker_2
	// CODE_NAME_TAKEN
}
