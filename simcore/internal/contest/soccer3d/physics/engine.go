package physics

// arrays are views of the engine's own memory. They are invalid once it is closed.
type arrays struct {
	positions  []float64 // qpos
	velocities []float64 // qvel
	warmStart  []float64 // the solver's first guess at the accelerations
	forces     []float64 // qfrc_applied

	// These describe the state at the start of the latest step.
	bodyPositions    []float64
	bodyOrientations []float64
	sensors          []float64

	ballGeom int // the robots' geoms follow it
}
