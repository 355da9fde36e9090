package scene

import (
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
)

const (
	// CabinHeight (m) is that of a lift's walls and doors.
	CabinHeight = 2.0
	// cabinWall (m) is the thickness of those walls, and cabinSill (m) how far its floor reaches out under the door.
	cabinWall, cabinSill = 0.05, 0.2
)

// Cabin is where a lift's cabin stands on one level.
type Cabin struct {
	// Pose is its middle, heading for its door.
	Pose geom.Pose
	// Length and Width are on the inside, in metres.
	Length, Width float64
	// DoorWidth is 0 for a door as wide as the cabin.
	DoorWidth float64
}

// WithCabins returns a copy of the map that has a floor and three walls for each cabin.
func (m *Map) WithCabins(cabins []Cabin) (*Map, error) {
	for _, c := range cabins {
		if _, err := m.LevelHeight(c.Pose.Level); err != nil {
			return nil, err
		}
	}
	if m.Storeys == nil {
		return m.withCabins(cabins, func(level int) float64 { return m.LevelHeights()[level-m.LowestLevel()] })
	}
	storeys := make([]*Map, len(m.Storeys))
	for i, storey := range m.Storeys {
		own := slices.DeleteFunc(slices.Clone(cabins), func(c Cabin) bool { return c.Pose.Level != m.LowestLevel()+i })
		var err error
		if storeys[i], err = storey.withCabins(own, func(int) float64 { return storey.Floor }); err != nil {
			return nil, err
		}
	}
	return Stack(storeys, -m.LowestLevel())
}

func (m *Map) withCabins(cabins []Cabin, heightOf func(level int) float64) (*Map, error) {
	if m.Grid != nil {
		grid := *m.Grid
		grid.Cells = slices.Clone(grid.Cells)
		for _, c := range cabins {
			if err := grid.paint(c); err != nil {
				return nil, err
			}
		}
		painted, err := FromGrid(m.Name, &grid, m.Floor, m.WallHeight())
		if err == nil {
			painted.Ground = m.Ground
		}
		return painted, err
	}
	var added []geom.Triangle
	for _, c := range cabins {
		z, x, y := heightOf(c.Pose.Level), geom.Mul(c.Length, 0.5), geom.Mul(c.Width, 0.5)
		corners := func(left, bottom, right, top float64) [4]geom.Vec2 {
			corners := rectangle(geom.Vec2{X: left, Y: bottom}, geom.Vec2{X: right, Y: top})
			for i := range corners {
				corners[i] = c.Pose.Apply(corners[i]).Sub(m.Offset)
			}
			return corners
		}
		added = appendFlatQuad(added, corners(-x, -y, x+cabinSill, y), z)
		for _, wall := range [...][4]geom.Vec2{corners(-x-cabinWall, -y-cabinWall, -x, y+cabinWall), corners(-x, -y-cabinWall, x, -y), corners(-x, y, x, y+cabinWall)} {
			added = appendPrism(added, wall, z, z+CabinHeight)
		}
		if door := geom.Mul(c.DoorWidth, 0.5); door > 0 {
			added = appendPrism(added, corners(x, door, x+cabinWall, y+cabinWall), z, z+CabinHeight)
			added = appendPrism(added, corners(x, -y-cabinWall, x+cabinWall, -door), z, z+CabinHeight)
		}
	}
	with := *m
	with.Triangles = slices.Concat(m.Triangles, added)
	if with.Min, with.Max = Bounds(with.Triangles); m.Visuals != nil {
		with.Visuals = slices.Concat(m.Visuals, added)
	}
	return &with, nil
}

// paint frees the cells of a cabin and its doorway, and walls it in on three sides.
func (g *Grid) paint(c Cabin) error {
	x, y, wall := geom.Mul(c.Length, 0.5), geom.Mul(c.Width, 0.5), geom.Mul(1.5, g.Resolution)
	middle, reach := c.Pose.Position().Sub(g.Origin).Scale(1/g.Resolution), int((x+y+cabinSill+geom.Mul(2, wall))/g.Resolution)+1
	if !(middle.X >= 0 && middle.Y >= 0 && middle.X < float64(g.Width) && middle.Y < float64(g.Height)) {
		return fmt.Errorf("(%g, %g) lies beyond the image of level %d", c.Pose.X, c.Pose.Y, c.Pose.Level)
	}
	sin, cos := geom.SinCos(-c.Pose.Theta)
	for row := max(int(middle.Y)-reach, 0); row <= min(int(middle.Y)+reach, g.Height-1); row++ {
		for column := max(int(middle.X)-reach, 0); column <= min(int(middle.X)+reach, g.Width-1); column++ {
			at := geom.Vec2{X: float64(column) + 0.5, Y: float64(row) + 0.5}.Sub(middle).Scale(g.Resolution).Rotate(sin, cos)
			switch cell := &g.Cells[row*g.Width+column]; {
			case math.Abs(at.Y) < y && at.X > -x && at.X < x+cabinSill:
				*cell = Free
			case math.Abs(at.Y) < y+wall && at.X > -x-wall && at.X < x:
				*cell = Occupied
			}
		}
	}
	return nil
}
