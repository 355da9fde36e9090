package simproto

//go:generate ../python/generate.sh

// WorldsPath is where `simcore worlds` serves the messages of worlds.proto.
const WorldsPath = "/v1/worlds"

// RobotState is a row of the array that WorldsOpened.States describes.
type RobotState struct {
	// Time is the simulated seconds since the robot's reset.
	Time                     float64
	X, Y, Theta, Level       float64
	Linear, Angular, Lateral float64
	Odom                     struct{ X, Y, Theta, Linear, Angular, Lateral float64 }
	// GoalX and GoalY are NaN if it has no goal.
	GoalX, GoalY float64
	// AtGoal and Collision are 0 or 1.
	AtGoal, Collision float64
}
