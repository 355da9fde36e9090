package floorplan

// run is a stretch of one row that no obstacle interrupts.
type run struct {
	from, to int32 // Cell numbers.
	region   int32
}

// region is a connected piece of the plan: a room, the inside of a crate, or the world outside.
type region struct {
	// Counts of cells.
	cells, hasFloor, undersides int
	// Counts of the sampled cells, and of those under a face, under a low one and under one that faces up.
	samples, overhead, lowOverhead, upwardOverhead int
	clearance                                      uint8 // The greatest.
	hollow                                         bool
}

// findRegions returns the runs, in order, and how many regions they form.
// Region 0 is the one that surrounds all obstacles.
//
//go:norace
func findRegions(flags []cellFlags, columns int) (runs []run, count int) {
	// Union-find: until the last loop, a run's region field is the index of its parent run.
	root := func(i int32) int32 {
		for runs[i].region != i {
			runs[i].region = runs[runs[i].region].region
			i = runs[i].region
		}
		return i
	}
	width := int32(columns)
	below := 0 // The first run that may still lie right below a new one.
	for start := int32(0); int(start) < len(flags); start += width {
		for cell := start; cell < start+width; cell++ {
			from := cell
			for cell < start+width && flags[cell]&(touched|covered) == 0 {
				cell++
			}
			if cell == from {
				continue
			}
			this := int32(len(runs))
			runs = append(runs, run{from, cell, this})
			for runs[below].to <= from-width {
				below++
			}
			for other := int32(below); runs[other].from < cell-width; other++ {
				a, b := root(other), root(this)
				runs[max(a, b)].region = min(a, b)
			}
		}
	}
	for i := range runs {
		if earlier := runs[i].region; int(earlier) == i {
			runs[i].region = int32(count)
			count++
		} else {
			runs[i].region = runs[earlier].region
		}
	}
	return runs, count
}

// classify flags the cells that are inside objects or outside a closed building.
//
//go:norace
func (p *Plan) classify() {
	runs, count := findRegions(p.flags, p.cells.width)
	if count == 0 {
		return
	}
	regions := make([]region, count)
	for _, r := range runs {
		region := &regions[r.region]
		region.cells += int(r.to - r.from)
		for cell := r.from; cell < r.to; cell++ {
			region.hasFloor += int(p.flags[cell] & hasFloor / hasFloor)
			region.undersides += int(p.flags[cell] & underside / underside)
			region.clearance = max(region.clearance, p.clearance[cell])
		}
	}
	if p.source.Grid == nil {
		if count > 1 {
			p.findOverhead().countByRegion(&p.cells, runs, regions)
			p.findHollows(regions)
		}
		for _, r := range runs {
			if regions[r.region].hollow {
				p.flagSetter(hollow)(int(r.from), int(r.to))
			}
		}
		// The bottoms of walls and crates do not make a floor.
		if p.sheet == nil && p.openFloor(regions) < minFloorArea {
			p.ground = nil
			p.flagSetter(hasFloor)(0, len(p.flags))
		}
	}
	p.findBuilding(runs)
}

// Sizes that tell a room from an object, in metres and square metres.
const (
	minFloorArea = 0.5
	// With less clearance than this, a region is the inside of a wall, covered or not.
	minOpenClearance = 0.12
	// With less clearance than this, a covered region is a pillar or a cupboard.
	minRoomClearance = 0.45
	// Smaller regions under a low or upward face are objects.
	minRoomArea = 9
	headroom    = 1.9
)

func (p *Plan) area(cells int) float64 { return p.cells.area(cells) }

func (p *Plan) openFloor(regions []region) float64 {
	cells := 0
	for _, r := range regions {
		if !r.hollow {
			cells += r.hasFloor
		}
	}
	return p.area(cells)
}

// findHollows tells the closed regions that are objects from those that are rooms. A ceiling
// is high and faces down. An object's top is often low, and faces up.
func (p *Plan) findHollows(regions []region) {
	var largest *region
	for i := 1; i < len(regions); i++ {
		r := &regions[i]
		mostly := func(part, whole int) bool { return 4*part > 3*whole }
		clearance := float64(r.clearance) * clearanceUnit
		low, upward := mostly(r.lowOverhead, r.samples), mostly(r.upwardOverhead, r.samples)
		switch {
		case clearance < minOpenClearance:
			r.hollow = true
		case !mostly(r.overhead, r.samples):
		case clearance < minRoomClearance:
			r.hollow = true
		case p.area(r.cells) < minRoomArea:
			r.hollow = low || upward
		default:
			r.hollow = upward && (low || mostly(r.undersides, r.cells))
			if r.hollow && (largest == nil || r.cells > largest.cells) {
				largest = r
			}
		}
	}
	// A big box with hardly any floor around it is a room that was modelled as one cube.
	if largest != nil && p.openFloor(regions) < p.area(largest.hasFloor)/4 {
		largest.hollow = false
	}
}
