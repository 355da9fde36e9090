package pilot

// Navigator plans a way to its goal and drives along it.
type Navigator struct{ Wanderer }
