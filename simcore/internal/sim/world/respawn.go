package world

import "paddock/simcore/internal/sim/geom"

// FindSpawn returns a free pose for a robot of the world in the named spawn point, place or
// zone. The robot's own body is not in the way.
func (w *World) FindSpawn(r *Robot, name string, nearby bool) (geom.Pose, error) {
	return w.findSpawn(r, name, nearby)
}
