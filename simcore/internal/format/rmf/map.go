package rmf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/polygon"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	// These are Open-RMF's, in metres.
	wallHeight, wallThickness = 2.5, 0.1
	// floorMargin (m) is how far the floor of a level that draws none reaches past its vertices.
	floorMargin = 2
	// maxCuts bounds the work of cutting holes into floors, in pairs of triangles.
	maxCuts = 5_000_000
)

// LoadMap reads a building's floors, walls and lifts' cabins.
func LoadMap(path string, o mapload.Options) (*scene.Map, error) {
	b, err := Load(path)
	if err != nil {
		return nil, fmt.Errorf("map %w", err)
	}
	m, err := b.Map(o)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	return m, nil
}

// Map builds the part that never moves. Of the options it takes only the ground.
func (b *Building) Map(o mapload.Options) (*scene.Map, error) {
	if o.Up != "" || cmp.Or(o.Scale, 1) != 1 || o.Floor != nil {
		return nil, errors.New("a building gives its own scale and elevations; leave the scale, the floor and the up axis out")
	}
	storeys, offset := make([]*scene.Map, len(b.levels)), b.offset()
	for i, l := range b.levels {
		triangles, err := l.triangles(offset)
		if err == nil {
			storeys[i], err = scene.FromTriangles(b.name, triangles)
		}
		if err == nil {
			storeys[i].Floor, storeys[i].Offset, storeys[i].Ground = float64(float32(l.Elevation)), offset, o.Ground
			err = floorplan.CheckWork(storeys[i])
		}
		if err != nil {
			return nil, fmt.Errorf("level %.40q: %w", l.name, err)
		}
	}
	m, err := scene.Stack(storeys, -b.levels[0].number)
	for _, lift := range b.Lifts {
		if err == nil {
			m, err = m.WithCabins(lift.Cabins())
		}
	}
	if err != nil {
		return nil, err
	}
	m.Warnings = b.warnings
	return m, nil
}

// offset is where to count triangles from, which keeps a building at UTM's coordinates exact in float32.
func (b *Building) offset() geom.Vec2 {
	const near = 1000 // m
	for _, l := range b.levels {
		if len(l.points) > 0 && l.points[0].Len() > near {
			return geom.Vec2{X: math.Round(l.points[0].X), Y: math.Round(l.points[0].Y)}
		}
	}
	return geom.Vec2{}
}

func (l *level) triangles(offset geom.Vec2) ([]geom.Triangle, error) {
	corner := func(p geom.Vec2) geom.Vertex {
		return geom.Vertex{float32(p.X - offset.X), float32(p.Y - offset.Y), float32(l.Elevation)}
	}
	var floors, holes polygon.Triangulator
	for into, outlines := range map[*polygon.Triangulator][]outline{&floors: l.Floors, &holes: l.Holes} {
		for _, o := range outlines {
			var corners []geom.Vertex
			for _, i := range o.vertices {
				corners = append(corners, corner(l.points[i]))
			}
			if err := into.Add(corners); err != nil {
				return nil, err
			}
		}
	}
	if len(floors.Triangles) == 0 {
		least, most := geom.Bounds(l.points)
		least, most = least.Sub(geom.Vec2{X: floorMargin, Y: floorMargin}), most.Add(geom.Vec2{X: floorMargin, Y: floorMargin})
		floors.Triangles = fan([]geom.Vertex{corner(least), corner(geom.Vec2{X: most.X, Y: least.Y}), corner(most), corner(geom.Vec2{X: least.X, Y: most.Y})})
	}
	triangles, cuts := faceUp(floors.Triangles), 0
	for _, hole := range faceUp(holes.Triangles) {
		if cuts += len(triangles); cuts > maxCuts {
			return nil, errors.New("its floors and holes have too many corners; simplify them")
		}
		triangles = cutOut(triangles, hole)
	}
	for _, wall := range l.Walls {
		if line := l.segment(wall); line.A != line.B {
			triangles = scene.AppendThickWall(triangles, geom.Segment{A: line.A.Sub(offset), B: line.B.Sub(offset)}, wallThickness, l.Elevation, l.Elevation+l.wallHeight)
		}
	}
	return triangles, nil
}

// side is positive if p lies to the left of the line from a to b, seen from above.
func side(a, b, p geom.Vertex) float64 {
	return b.Vec3().Sub(a.Vec3()).XY().Cross(p.Vec3().Sub(a.Vec3()).XY())
}

// faceUp turns level triangles counter-clockwise, and drops those with no area.
func faceUp(triangles []geom.Triangle) []geom.Triangle {
	for i, t := range triangles {
		if side(t[0], t[1], t[2]) < 0 {
			triangles[i] = geom.Triangle{t[0], t[2], t[1]}
		}
	}
	return slices.DeleteFunc(triangles, func(t geom.Triangle) bool { return side(t[0], t[1], t[2]) == 0 })
}

func fan(convex []geom.Vertex) (triangles []geom.Triangle) {
	for i := 2; i < len(convex); i++ {
		triangles = append(triangles, geom.Triangle{convex[0], convex[i-1], convex[i]})
	}
	return faceUp(triangles)
}

// cutOut returns what a hole leaves of a floor: the part of each triangle that lies beyond each of the hole's sides in turn.
func cutOut(floor []geom.Triangle, hole geom.Triangle) (left []geom.Triangle) {
	for _, t := range floor {
		var pieces []geom.Triangle
		within := t[:]
		for i, from := range hole {
			to := hole[(i+1)%3]
			pieces, within = append(pieces, fan(clip(within, to, from))...), clip(within, from, to)
		}
		if len(fan(within)) == 0 {
			pieces = []geom.Triangle{t}
		}
		left = append(left, pieces...)
	}
	return left
}

// clip returns the part of a convex polygon that lies to the left of the line from a to b.
func clip(convex []geom.Vertex, a, b geom.Vertex) (kept []geom.Vertex) {
	for i, p := range convex {
		q := convex[(i+1)%len(convex)]
		here, there := side(a, b, p), side(a, b, q)
		if here >= 0 {
			kept = append(kept, p)
		}
		if min(here, there) < 0 && max(here, there) > 0 {
			at := p.Vec3().Add(q.Vec3().Sub(p.Vec3()).Scale(here / (here - there)))
			kept = append(kept, geom.Vertex{float32(at.X), float32(at.Y), p[2]})
		}
	}
	return kept
}
