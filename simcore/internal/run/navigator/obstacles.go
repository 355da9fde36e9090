package navigator

import (
	"maps"
	"math"

	"paddock/simcore/internal/sim/geom"
)

// obstacleCell (m) is how finely obstacles are remembered.
const obstacleCell = 0.1

// obstacles are the places where a lidar has hit something that the map lacks. Z is above the floor.
type obstacles map[[2]int]geom.Vec3

func (o obstacles) add(at geom.Vec3) {
	o[[2]int{int(math.Floor(at.X / obstacleCell)), int(math.Floor(at.Y / obstacleCell))}] = at
}

// clearSeenThrough drops the obstacles that the latest scan sees through. Those that it still sees come back from its hits.
func (o obstacles) clearSeenThrough(l *lidar) {
	maps.DeleteFunc(o, func(_ [2]int, at geom.Vec3) bool { return l.seesThrough(at) })
}

// within returns those that are within a distance of a point.
func (o obstacles) within(of geom.Vec2, distance float64) obstacles {
	near := maps.Clone(o)
	maps.DeleteFunc(near, func(_ [2]int, at geom.Vec3) bool { return at.XY().Sub(of).Len() > distance })
	return near
}
