package floorplan

import "paddock/simcore/internal/sim/geom"

// bridgeGaps makes floor of each run of up to maxRun void cells, in a row or a column, that has floor at both ends
// for which level holds.
//
//go:norace
func bridgeGaps(kinds []groundKind, width, maxRun int, level func(from, to int) bool) {
	const bridged = blockedCell + 1 // So that one bridge does not carry another.
	for cell := 0; cell+width < len(kinds); cell++ {
		if kinds[cell] != floorCell {
			continue
		}
		for _, stride := range [2]int{1, width} {
			if kinds[cell+stride] == floorCell {
				continue
			}
			last := min(cell+(maxRun+1)*stride, len(kinds)-1)
			if stride == 1 {
				last = min(last, cell-cell%width+width-1)
			}
			end := cell + stride
			for end < last && (kinds[end] == voidCell || kinds[end] == bridged) {
				end += stride
			}
			if end <= last && kinds[end] == floorCell && level(cell, end) {
				for gap := cell + stride; gap < end; gap += stride {
					kinds[gap] = bridged
				}
			}
		}
	}
	for cell, kind := range kinds {
		if kind == bridged {
			kinds[cell] = floorCell
		}
	}
}

// markVoids marks each void cell that has floor at a side or a corner.
//
//go:norace
func markVoids(kinds []groundKind, width int) []bool {
	marks := make([]bool, len(kinds))
	height := len(kinds) / width
	for y := range height {
		rows := [3][]groundKind{kinds[max(y-1, 0)*width:][:width], kinds[y*width:][:width], kinds[min(y+1, height-1)*width:][:width]}
		for x, kind := range rows[1] {
			if kind != voidCell {
				continue
			}
			left, right := max(x-1, 0), min(x+1, width-1)
			for _, row := range rows {
				if row[left] == floorCell || row[x] == floorCell || row[right] == floorCell {
					marks[y*width+x] = true
				}
			}
		}
	}
	return marks
}

// joinMarks returns the lines through the centres of marked cells that touch.
//
//go:norace
func (f *raster) joinMarks(marks []bool) (lines []geom.Segment) {
	marked := func(x, y int) bool { return x >= 0 && y >= 0 && x < f.width && y < f.height && marks[y*f.width+x] }
	// A diagonal is needed only where no path leads round the corner.
	linked := func(x, y int, d direction) bool {
		return marked(x, y) && marked(x+d.x, y+d.y) && (d.x == 0 || d.y == 0 || !marked(x+d.x, y) && !marked(x, y+d.y))
	}
	for cell, mark := range marks {
		if !mark {
			continue
		}
		x, y, alone := cell%f.width, cell/f.width, true
		for _, d := range [...]direction{{1, 0}, {0, 1}, {1, 1}, {-1, 1}} {
			continues, steps := linked(x-d.x, y-d.y, d), 0
			for !continues && linked(x+steps*d.x, y+steps*d.y, d) {
				steps++
			}
			if alone = alone && !continues && steps == 0; steps > 0 {
				lines = append(lines, geom.Segment{A: f.centre(x, y), B: f.centre(x+steps*d.x, y+steps*d.y)})
			}
		}
		if alone {
			lines = append(lines, geom.Segment{A: f.centre(x, y), B: f.centre(x, y)})
		}
	}
	return lines
}
