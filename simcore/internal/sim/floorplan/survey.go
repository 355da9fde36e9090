package floorplan

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// All lengths are in metres.
const (
	surveyCells = 200_000
	// Patches within sameHeight of each other are one deck, as rooms with shut doors are.
	sameHeight = 0.03
	// Levels are at least storeyHeight apart.
	storeyHeight = 1.5
	// A further level has at least minLevelArea (m²), and minLevelShare of the main floor's.
	minLevelArea, minLevelShare = 9, 0.1
	// A surface further above a slab's underside is a ceiling.
	maxSlabThickness = 2.01
	// A building's slab rises at most plinthHeight from the ground round it.
	plinthHeight = 0.6
)

// surveyor is nimbler than most robots, so that a map's levels are the same for all of them.
var surveyor = Body{Height: 0.3, MaxStep: 0.05, MaxSlope: 0.35, MaxGap: 0.3}

// NewMap makes a map that keeps the given triangles, and surveys it.
func NewMap(name string, triangles []geom.Triangle) (*scene.Map, error) {
	m, err := scene.FromTriangles(name, triangles)
	if err == nil {
		Survey(m, nil)
	}
	return m, err
}

// Survey finds a mesh's levels, of which the main floor is the lowest large one, or the one at
// the given height. A map with no such floor gets a plane to stand on.
func Survey(m *scene.Map, floor *float64) {
	ground := m.Ground
	m.Ground = scene.DerivedGround
	s := &survey{surfaces: findSurfaces(newHeightfield(m, surveyCells, surveyor.Height, math.Inf(1)), surveyor)}
	s.measureWalls()
	s.findDecks()
	main := s.mainDeck()
	if floor != nil {
		main = s.deckAt(*floor)
	}
	if main == nil || !s.carriesTheWalls(main) {
		main = &deck{height: s.wallFoot(), area: s.building(math.Inf(-1))}
		ground = cmp.Or(ground, scene.PlaneGround)
	}
	m.Ground, m.Floor = ground, *cmp.Or(floor, &main.height)
	if m.Levels = nil; ground != scene.FlatGround {
		m.Floor = float64(float32(m.Floor)) // as a face at that height has it
	}
	if levels := s.findLevels(main, m.Floor); len(levels) > 1 && ground != scene.FlatGround {
		m.Levels = levels
	}
}

type survey struct {
	*surfaces
	decks []*deck // From the lowest up.
	// walls lists the larger upright faces.
	walls []wall
}

// wall is an upright face.
type wall struct {
	low, high, area float64
	bounds          box
}

// deck is the patches at one height.
type deck struct {
	height, area, border, walled float64
	patches                      []*patch // The largest first.
}

func (d *deck) nodes() []node { return d.patches[0].nodes }

func (s *survey) measureWalls() {
	// A fine mesh's faces are counted in heaps, for each of which the last stands. That keeps the list short.
	const heaps = 30_000
	minArea, heaped := s.wallArea/heaps, 0.0
	for i := range s.source.Triangles {
		t := &s.source.Triangles[i]
		n := normal(t)
		if !isWall(n) {
			continue
		}
		if heaped += geom.Mul(n.Len(), 0.5); heaped >= minArea && n != (geom.Vec3{}) {
			low, high := heights(t)
			s.walls, heaped = append(s.walls, wall{low, high, heaped, triangleBounds(t)}), 0
		}
	}
}

// wallLength returns about how many metres of wall a level cut at that height meets.
func (s *survey) wallLength(z float64) (length float64) {
	for _, w := range s.walls {
		if w.low <= z && z < w.high {
			length += w.area / (w.high - w.low)
		}
	}
	return length
}

// building returns the area of the box round the walls that reach above a height.
func (s *survey) building(above float64) float64 { return s.wallBounds(above).area() }

func (s *survey) wallBounds(above float64) box {
	bounds := emptyBox()
	for _, w := range s.walls {
		if w.high > above {
			bounds = bounds.union(w.bounds)
		}
	}
	return bounds
}

// areaWithin returns how much of a deck lies in a box.
func (s *survey) areaWithin(d *deck, bounds box) (area float64) {
	for _, p := range d.patches {
		inside := func(n node) bool { return bounds.contains(s.centre(int(n.cell)%s.width, int(n.cell)/s.width)) }
		area += geom.Mul(share(p.nodes, inside), p.area)
	}
	return area
}

// wallFoot returns the lowest height from which much wall rises.
func (s *survey) wallFoot() float64 {
	const steps = 40
	m, lengths := s.source, make([]float64, steps)
	at := func(i int) float64 { return m.Min.Z + geom.Mul(m.Max.Z-m.Min.Z, (float64(i)+0.5)/steps) }
	for i := range lengths {
		lengths[i] = s.wallLength(at(i))
	}
	most := slices.Max(lengths)
	z := at(slices.IndexFunc(lengths, func(length float64) bool { return geom.Mul(3, length) >= most }))
	// Of the walls there, it takes the bottom that is the median by length. That of a fine mesh lies near the cut.
	cut := slices.DeleteFunc(slices.Clone(s.walls), func(w wall) bool { return w.low > z || z >= w.high })
	slices.SortStableFunc(cut, func(a, b wall) int { return cmp.Compare(a.low, b.low) })
	left := geom.Mul(s.wallLength(z), 0.5)
	for _, w := range cut {
		if left -= w.area / (w.high - w.low); left <= 0 && z > at(0) {
			return w.low + 0
		}
	}
	return m.Min.Z
}

// findDecks leaves out the insides of solids, and a ceiling that has no floor below it.
func (s *survey) findDecks() {
	const maxPatches = 500 // The largest; each costs a pass over the walls at worst.
	patches := slices.SortedStableFunc(slices.Values(s.patches), func(a, b *patch) int { return cmp.Compare(b.area, a.area) })
	building := s.building(math.Inf(-1))
	for _, p := range patches[:min(len(patches), maxPatches)] {
		if s.isInsideSolid(p, building) {
			continue
		}
		i := slices.IndexFunc(s.decks, func(d *deck) bool { return math.Abs(d.height-p.height) <= sameHeight })
		if i < 0 {
			i, s.decks = len(s.decks), append(s.decks, &deck{height: p.height})
		}
		d := s.decks[i]
		d.area, d.border, d.walled, d.patches = d.area+p.area, d.border+p.border, d.walled+p.walled, append(d.patches, p)
	}
	slices.SortFunc(s.decks, func(a, b *deck) int { return cmp.Compare(a.height, b.height) })
}

// isInsideSolid tells a slab's or a crate's bottom from a room's floor. A room may be modelled as
// one box too, but that is high for its width and carries nothing.
func (s *survey) isInsideSolid(p *patch, building float64) bool {
	var gaps []float64
	outward := 0
	nodes := some(p.nodes)
	for _, n := range nodes {
		if gap := s.headroom(int(n.cell), n.sample); !math.IsInf(gap, 1) {
			gaps = append(gaps, gap)
			if s.samples[n.sample].looksDown() && !s.samples[n.sample+1].looksDown() {
				outward++
			}
		}
	}
	if 4*len(gaps) < 3*len(nodes) {
		return false
	}
	slices.Sort(gaps)
	gap, closed := gaps[len(gaps)/2], 2*outward > len(nodes)
	switch {
	case closed && (gap <= slabThickness(p.area) || geom.Mul(2, p.area) < s.building(p.height) && geom.Mul(2, p.area) < building):
		return true
	case !closed && gap >= headroom || geom.Mul(4, p.area) < building:
		return false
	}
	return s.wallLength(p.height+gap+0.3) > geom.Mul(0.25, s.wallLength(p.height+geom.Mul(gap, 0.5))) && gap-gaps[len(gaps)/4] < sameHeight
}

// slabThickness is the most that a slab of that area is expected to have.
func slabThickness(area float64) float64 {
	return min(max(plinthHeight, math.Sqrt(area)/10), maxSlabThickness)
}

// isCeiling reports whether walls end under a deck, and hardly any stand on it.
func (s *survey) isCeiling(d *deck) bool {
	below := s.wallLength(d.height - min(1, geom.Mul(d.height-s.source.Min.Z, 0.5)))
	level := share(d.nodes(), func(n node) bool { return math.Abs(s.z(n.sample)-d.height) < plinthHeight }) > 0.9
	return level && d.height-s.source.Min.Z > slabThickness(d.area) && below > geom.Mul(2, math.Sqrt(d.area)) && geom.Mul(4, s.wallLength(d.height+0.3)) < below
}

// mainDeck returns the lowest large deck, or nil.
func (s *survey) mainDeck() *deck {
	if len(s.decks) == 0 {
		return nil
	}
	largest := slices.MaxFunc(s.decks, func(a, b *deck) int { return cmp.Compare(a.area, b.area) })
	main := s.decks[slices.IndexFunc(s.decks, func(d *deck) bool { return geom.Mul(4, d.area) >= largest.area })]
	if s.isCeiling(main) {
		// The roof may be far larger than a floor of corridors.
		below := slices.DeleteFunc(slices.Clone(s.decks), func(d *deck) bool { return d.height >= main.height })
		if len(below) == 0 {
			return nil
		}
		return slices.MaxFunc(below, func(a, b *deck) int { return cmp.Compare(a.area, b.area) })
	}
	// A building's own slab may lie on a far larger ground plane.
	const minBuildingArea = 6 // m²; less is furniture
	building, ground := s.wallBounds(main.height+plinthHeight+0.5), main.height
	for _, d := range s.decks {
		if d.height > ground && d.height <= ground+plinthHeight && building.area() >= minBuildingArea && s.areaWithin(d, building) >= geom.Mul(0.5, building.area()) {
			main = d
		}
	}
	return main
}

// deckAt returns the ground at a height that the user gave, or nil.
func (s *survey) deckAt(z float64) *deck {
	const near = 0.1
	d := &deck{height: z}
	for _, p := range s.patches {
		if part := share(p.nodes, func(n node) bool { return math.Abs(s.z(n.sample)-z) <= near }); part > 0.02 {
			d.area, d.border, d.walled, d.patches = d.area+p.area, d.border+p.border, d.walled+p.walled, append(d.patches, p)
		}
	}
	if len(d.patches) == 0 {
		return nil
	}
	slices.SortStableFunc(d.patches, func(a, b *patch) int { return cmp.Compare(b.area, a.area) })
	return d
}

// carriesTheWalls tells a floor from a rug or a stair tread in a model that has only walls. It covers a fair part of the
// box round them or, like a ring of corridors, runs along them.
func (s *survey) carriesTheWalls(d *deck) bool {
	// The tops of low walls carry nothing, and so the box is also taken round those that end at the deck.
	wide := geom.Mul(4, d.area) >= d.border
	return s.backdrop || geom.Mul(4, d.area) >= s.building(d.height-sameHeight) || wide && geom.Mul(4, d.area) >= s.building(d.height+sameHeight) ||
		wide && geom.Mul(4, d.walled) >= s.wallLength(d.height+0.3) && d.walled > 0
}

// findLevels returns the heights of the main floor, of the decks that its ramps lead to above or
// below it, and of the storeys that only stairs or lifts reach.
func (s *survey) findLevels(main *deck, floor float64) []float64 {
	const band = 0.15
	levels := []float64{floor}
	isNew := func(z float64) bool {
		return !slices.ContainsFunc(levels, func(level float64) bool { return math.Abs(z-level) < storeyHeight })
	}
	minArea := max(minLevelArea, geom.Mul(minLevelShare, min(main.area, s.building(floor+storeyHeight))))
	addRampDecks := func(p *patch) {
		id := s.patchOf[p.nodes[0].sample]
		stacked := func(n node) bool {
			over := s.patchOf[s.starts[n.cell]:s.starts[n.cell+1]]
			return slices.Contains(over[slices.Index(over, id)+1:], id)
		}
		rest := slices.DeleteFunc(slices.Clone(p.nodes), func(n node) bool { return !stacked(n) })
		for len(levels) < scene.MaxLevels {
			if rest = slices.DeleteFunc(rest, func(n node) bool { return !isNew(s.z(n.sample)) }); len(rest) == 0 {
				break
			}
			z := s.usualHeight(rest)
			// The nodes that are stacked may be only the top of its ramp.
			deck := slices.DeleteFunc(slices.Clone(p.nodes), func(n node) bool { return math.Abs(s.z(n.sample)-z) >= band || !isNew(s.z(n.sample)) })
			if s.area(len(deck)) < min(minArea, p.area/20) {
				break
			}
			levels = append(levels, s.usualHeight(deck))
		}
	}
	if len(main.patches) > 0 {
		addRampDecks(main.patches[0])
	}
	inverted := len(main.patches) > 0 && s.facesDown(main)
	for _, d := range s.decks {
		if d.area >= minArea && isNew(d.height) && len(levels) < scene.MaxLevels && (inverted || !s.facesDown(d)) && s.isStorey(d) {
			levels = append(levels, d.height)
			addRampDecks(d.patches[0])
		}
	}
	slices.Sort(levels)
	return levels
}

func (s *survey) facesDown(d *deck) bool {
	return share(d.nodes(), func(n node) bool { return s.isUnderside(n) }) > 0.5
}

// isStorey tells a floor from a roof or a shelf: a person could stand on it, and tall walls do.
func (s *survey) isStorey(d *deck) bool {
	const tall = 1.3
	walled := 0
	for _, p := range d.patches {
		for _, end := range p.ends {
			if s.wallBeside(end, tall) {
				walled++
			}
		}
	}
	return geom.Mul(float64(walled), s.side) >= max(math.Sqrt(d.area), d.border/4) && geom.Mul(2, d.area) >= d.border &&
		share(d.nodes(), func(n node) bool { return s.headroom(int(n.cell), n.sample) >= headroom }) > 0.5
}
