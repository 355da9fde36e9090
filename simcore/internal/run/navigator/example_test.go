package navigator_test

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/run/navigator"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// A navigator needs no connection: here it drives a robot in a world of the same process.
func Example() {
	w, err := world.New(site.New(scene.Builtin()), world.Setup{}, 1)
	must(err)
	defer w.Close()
	robot, err := w.AddRobot(world.AddRobot{Pose: &geom.Pose{}})
	must(err)
	robot.Listen = world.ListenToSensors | world.ListenToTruth

	n, err := navigator.New(robot.Model().Proto(), w.Site().Terrain(site.BodyOf(robot.Model())).Level(0).Grid(0))
	must(err)
	n.SetGoal(geom.Pose{X: 3, Y: 0.5, Theta: 1.5})
	for tick := range 1500 {
		if tick%10 == 0 {
			command := n.Steer(w.Seconds())
			must(w.Drive(robot, geom.Twist{Linear: float64(command.Linear), Angular: float64(command.Angular)}))
		}
		w.Step()
		var packet simproto.SensorPacket
		must(proto.Unmarshal(robot.Packet, &packet))
		n.Sense(&packet)
	}
	fmt.Printf("%.2f %.2f\n", robot.Pose.Position(), robot.Pose.Theta)
	// Output: {3.00 0.50} 1.50
}
