// Package mapview reduces a map to what a browser can draw quickly, however large it is.
package mapview

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	// maxEdges keeps the plan to a few megabytes. The cells still show what is left out.
	maxEdges = 150_000
	// maxSide and maxCells keep the cells within a picture that every browser takes.
	maxSide  = 4096
	maxCells = 6e6
	// finestCell (m) is half the floor plan's own, so that the edges of its cells are drawn where they are.
	finestCell = 0.025
	// border (m) is shown beyond the outermost obstacle.
	border = 1
)

// What a cell holds.
const (
	nothing = iota
	floor
	solid
)

type planJSON struct {
	Origin     [2]float64 `json:"origin"`
	Resolution float64    `json:"resolution"`
	Width      int        `json:"width"`
	Height     int        `json:"height"`
	Runs       []int      `json:"runs"`  // pairs: what cells hold, and how many in a row
	Edges      []float64  `json:"edges"` // fours: x and y of both ends
}

// Plan returns the JSON of the view from above: obstacles' outlines and ledges, and what lies between them.
func Plan(m *scene.Map, plan *floorplan.Plan) []byte {
	view := frame(m, plan.Edges())
	for y := range view.Height {
		for x := range view.Width {
			held := cellAt(plan, geom.Vec2{X: view.Origin[0] + (float64(x)+0.5)*view.Resolution, Y: view.Origin[1] + (float64(y)+0.5)*view.Resolution})
			if last := len(view.Runs) - 2; last >= 0 && view.Runs[last] == held {
				view.Runs[last+1]++
			} else {
				view.Runs = append(view.Runs, held, 1)
			}
		}
	}
	view.Edges = []float64{}
	for _, e := range longest(slices.Concat(plan.Edges(), plan.Ledges()), maxEdges) {
		view.Edges = append(view.Edges, millimetres(e.A.X), millimetres(e.A.Y), millimetres(e.B.X), millimetres(e.B.Y))
	}
	encoded, _ := json.Marshal(view) // a map's numbers are finite
	return encoded
}

// frame covers the obstacles and not all of the floor, which may be a vast plane. A map
// whose obstacles are few and small is framed by its floor instead.
func frame(m *scene.Map, edges []geom.Segment) planJSON {
	const vast = 100 // m
	least, most := m.Min.XY().Add(m.Offset), m.Max.XY().Add(m.Offset)
	if len(edges) > 0 && max(most.X-least.X, most.Y-least.Y) > vast {
		ends := make([]geom.Vec2, 0, 2*len(edges))
		for _, e := range edges {
			ends = append(ends, e.A, e.B)
		}
		least, most = geom.Bounds(ends)
	}
	width, height := most.X-least.X+2*border, most.Y-least.Y+2*border
	resolution := max(finestCell, width/maxSide, height/maxSide, math.Sqrt(width*height/maxCells))
	return planJSON{
		Origin: [2]float64{least.X - border, least.Y - border}, Resolution: resolution,
		Width: int(width / resolution), Height: int(height / resolution),
	}
}

func cellAt(plan *floorplan.Plan, at geom.Vec2) int {
	switch err := plan.Check(at); {
	case err == nil:
		return floor
	case errors.Is(err, floorplan.ErrNoFloor), errors.Is(err, floorplan.ErrUnknown):
		return nothing
	}
	return solid
}

func longest(edges []geom.Segment, count int) []geom.Segment {
	if len(edges) <= count {
		return edges
	}
	squared := func(e geom.Segment) float64 { return e.B.Sub(e.A).Dot(e.B.Sub(e.A)) }
	return slices.SortedFunc(slices.Values(edges), func(a, b geom.Segment) int { return cmp.Compare(squared(b), squared(a)) })[:count]
}

func millimetres(metres float64) float64 { return math.Round(metres*1000) / 1000 }
