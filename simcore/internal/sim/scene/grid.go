package scene

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// Cell values, as in nav_msgs/OccupancyGrid. The modes "scale" and "raw" also give 1 to 99.
const (
	Free     = 0
	Occupied = 100
	Unknown  = -1
)

// Grid is an occupancy map.
type Grid struct {
	Width, Height int
	// Resolution is the side of a cell, in metres.
	Resolution float64
	// Origin is the outer corner of cell (0, 0).
	Origin geom.Vec2
	// Cells holds rows of rising Y, each of rising X, as nav_msgs/OccupancyGrid does.
	Cells []int8
}

// Cell returns the value of column x in row y, which is Unknown beyond the grid.
func (g *Grid) Cell(x, y int) int8 {
	if x < 0 || y < 0 || x >= g.Width || y >= g.Height {
		return Unknown
	}
	return g.Cells[y*g.Width+x]
}

// At returns the value of the cell that holds a point.
func (g *Grid) At(p geom.Vec2) int8 {
	x, y := math.Floor((p.X-g.Origin.X)/g.Resolution), math.Floor((p.Y-g.Origin.Y)/g.Resolution)
	if x >= 0 && y >= 0 && x < float64(g.Width) && y < float64(g.Height) {
		return g.Cell(int(x), int(y))
	}
	return Unknown
}

// Corner returns the corner of cell (x, y) that has the least coordinates.
func (g *Grid) Corner(x, y int) geom.Vec2 {
	return g.Origin.Add(geom.Vec2{X: float64(x), Y: float64(y)}.Scale(g.Resolution))
}

// Count returns how many cells there are of each kind. Values from 1 to 99 count as free,
// as they are no wall.
func (g *Grid) Count() (occupied, free, unknown int) {
	for _, cell := range g.Cells {
		switch cell {
		case Occupied:
			occupied++
		case Unknown:
			unknown++
		default:
			free++
		}
	}
	return occupied, free, unknown
}
