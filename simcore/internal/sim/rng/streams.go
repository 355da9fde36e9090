package rng

// The streams that derive from a robot's key. Recordings depend on these numbers, so none may change.
const (
	Spawn = iota
	ScanPhase
	IMUBias
	IMUNoise
	OdometryDrift
	VelocityNoise
	Pilot
	Goal
	// FirstLidar and FirstSensor are followed by one for each further lidar and sensor.
	FirstLidar
	FirstSensor = 1 << 16
	Dropout     = 1<<17 + 1
	Wander      = 1<<17 + 2
)
