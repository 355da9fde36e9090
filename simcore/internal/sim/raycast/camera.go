package raycast

import (
	"math"
	"math/bits"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
)

// Pinhole lays out a camera's pixels. It looks along X through the middle of the image, whose rows run from the top
// and whose columns from the left, which is +Y. Focal lengths are in pixels.
type Pinhole struct {
	Width, Height  int
	FocalX, FocalY float64
}

// Centre returns the column and the row, counted in pixel centres, that the axis passes through.
func (p Pinhole) Centre() (x, y float64) {
	return geom.Mul(float64(p.Width-1), 0.5), geom.Mul(float64(p.Height-1), 0.5)
}

// Lens is a pinhole made ready for taking pictures. It is immutable, so cameras may share it.
type Lens struct {
	Pinhole
	// A pixel's ray goes this far to the left and up for each metre of depth.
	left []lanes
	up   []float32
	// A tile is a group of columns, over 1<<tileShift rows. The tiles of a group take the place of a lidar's rings.
	tileShift int
	axes      [2]imageAxis
	tolerance float32 // edgeTolerance for the longest ray
}

// imageAxis turns a ray's slope into a column or a row.
type imageAxis struct{ centre, focal, slack, last float32 }

// NewLens prepares a pinhole of 1 to 32,000 pixels a side, with focal lengths above zero.
func NewLens(p Pinhole) *Lens {
	// The slack, in pixels, covers the rounding of a projection.
	axis := func(centre, focal float64, count int) imageAxis {
		return imageAxis{float32(centre), float32(focal), float32(geom.Mul(focal+centre, 2e-5)), float32(count - 1)}
	}
	x, y := p.Centre()
	l := &Lens{
		Pinhole: p, left: make([]lanes, blocksFor(p.Width)), up: make([]float32, p.Height),
		tileShift: max(bits.Len(uint(p.Height-1)/bandRings), 3), axes: [2]imageAxis{axis(x, p.FocalX, p.Width), axis(y, p.FocalY, p.Height)},
		tolerance: float32(geom.Mul(edgeTolerance, geom.Vec3{X: 1, Y: x / p.FocalX, Z: y / p.FocalY}.Len())),
	}
	for column := range len(l.left) * width {
		l.left[column/width][column%width] = float32((x - float64(column)) / p.FocalX)
	}
	for row := range l.up {
		l.up[row] = float32((y - float64(row)) / p.FocalY)
	}
	return l
}

// Ray returns the direction through a pixel's centre, for each metre of depth, in the camera's frame.
func (l *Lens) Ray(column, row int) (left, up float32) {
	return l.left[column/width][column%width], l.up[row]
}

// Camera is one goroutine's scratch space for pictures. A picture is a call to Begin, calls that add what there is
// to see, and a call to Depths. The zero value is ready.
//
// It walks a tree as a scan does. Its buffer holds the inverse of each pixel's depth, which is linear across a triangle.
type Camera struct {
	// Kernel may be one of [Kernels]. Begin replaces nil with the fastest.
	Kernel *Kernel

	lens   *Lens
	blind  bool
	steps  steps
	mesh   *Mesh
	loose  []triangleBlock
	hits   [][width]uint32
	sorted []int32
	walk   walk
}

var cameraWaves = waveSchedule{first: 1.5, growth: 1.25}

// Begin starts a picture in which no pixel shows anything. A hit counts up to a depth of far metres.
// Identify prepares for a call to Hits, at some cost.
func (c *Camera) Begin(l *Lens, o Origin, far float64, identify bool) {
	if c.Kernel == nil {
		c.Kernel = fastest
	}
	w := &c.walk
	if c.lens != l {
		c.setLens(l)
	}
	if c.steps = (steps{survey: c.Kernel.surveyPicture, advance: c.Kernel.advancePicture, draw: c.Kernel.drawPicture}); identify {
		c.steps.draw, c.hits = c.Kernel.drawIdentifyingPicture, resized(c.hits, len(w.depth))
		w.hits = c.hits
	}
	w.reach = 1
	if c.blind = !o.sees(far); !c.blind {
		w.reach = math.Nextafter32(float32(min(far, maxCoordinate)), inf)
		w.setOrigin(o.At)
		frame := o.Frame()
		w.rotation = [3][3]float32{toFloat32(frame.X), toFloat32(frame.Y), toFloat32(frame.Z)}
		w.setTilt(frame)
	}
	w.inverseReach = 1 / w.reach
	c.Kernel.clearPicture(w)
	tiles := (l.Height-1)>>l.tileShift + 1
	for group := range w.farthest {
		for tile := range bandRings {
			w.farthest[group][tile] = inf
			if tile < tiles {
				w.farthest[group][tile] = w.inverseReach
			}
		}
	}
	clear(w.drawn)
}

func (c *Camera) setLens(l *Lens) {
	w, groups := &c.walk, len(l.left)
	c.lens = l
	w.left, w.up, w.axes, w.tileShift, w.tolerance, w.columns = l.left, l.up, l.axes, l.tileShift, l.tolerance, l.Width
	w.groupStride = l.Height | 1 // an odd stride spreads a row over all sets of the cache
	w.depth, w.ranges = resized(w.depth, groups*w.groupStride), resized(w.ranges, l.Width*l.Height+width)
	w.farthest, w.drawn = resized(w.farthest, groups), resized(w.drawn, groups)
	w.surveyRow = blocksFor(groups)*width + longestRun
	w.survey = resized(w.survey, (surveyLevels+1)*w.surveyRow)
	clear(w.survey)
}

// Frame returns the axes of a sensor at the origin.
func (o Origin) Frame() spatial.Transform {
	frame := spatial.Identity
	frame.RotateZ(o.Yaw)
	frame.RotateY(o.Pitch)
	frame.RotateX(o.Roll)
	return frame
}

// Mesh adds the map to the picture, of which there is only one.
func (c *Camera) Mesh(m *Mesh) {
	if c.mesh = m; !c.blind {
		c.walk.triangles, c.walk.firstHit = m.blocks, 0
		c.walk.run(&m.tree, c.steps, cameraWaves)
	}
}

// Loose adds triangles that are in no tree, such as those of bodies. A picture has one such list.
func (c *Camera) Loose(triangles []geom.Triangle) {
	if c.blind || len(triangles) == 0 {
		return
	}
	w, blocks := &c.walk, blocksFor(len(triangles))
	c.loose = resized(c.loose, blocks)
	clear(c.loose)
	for i := range triangles {
		c.loose[i/width].set(i%width, &triangles[i])
	}
	w.reserve(0, blocks)
	for i := range blocks {
		w.leafQueue[i] = leafChild(i)
	}
	w.triangles, w.leafCount, w.firstHit, w.waveStart = c.loose, blocks, FirstLoose, 0
	c.steps.survey(w)
	c.steps.draw(w)
}

// Depths ends the picture. It returns metres along the axis, row after row, with +Inf for a miss.
// The caller may modify the result, which is valid until the next Begin.
func (c *Camera) Depths() []float32 {
	c.Kernel.finishPicture(&c.walk)
	n := c.lens.Width * c.lens.Height
	return c.walk.ranges[:n:n]
}

// What Hits returns for a pixel that shows none of the mesh's triangles.
const (
	Miss = -1
	// FirstLoose is followed by one for each further loose triangle.
	FirstLoose = 1 << 30
)

// Hits returns, for a picture that identifies, which triangle each pixel of a row shows: its index in the
// list that the mesh was made from, or one of the constants. The result is valid until the next call.
func (c *Camera) Hits(row int) []int32 {
	w := &c.walk
	c.sorted = resized(c.sorted, len(w.left)*width)
	last, index := uint32(math.MaxUint32), int32(Miss)
	for group := range w.left {
		at := group*w.groupStride + row
		out, depth := (*[width]int32)(c.sorted[group*width:]), &w.depth[at]
		for lane, hit := range &w.hits[at] {
			if depth[lane] <= w.inverseReach {
				out[lane] = Miss
				continue
			}
			if hit != last {
				if last, index = hit, int32(hit); hit < FirstLoose {
					index = c.mesh.order[hit]
				}
			}
			out[lane] = index
		}
	}
	return c.sorted[:c.lens.Width]
}
