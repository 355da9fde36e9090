package scene

import (
	"math/rand/v2"

	"paddock/simcore/internal/sim/geom"
)

// Builtin returns a warehouse of 54 by 36 m with room for 500 robots. Its floor is at
// z = 0, and the origin is in the open, where the two main aisles cross. It has no roof,
// so that it can be watched from above.
func Builtin() *Map {
	w := warehouse{random: rand.NewPCG(1, 2)}
	w.building()
	w.storage()
	w.shipping()
	w.workshop()
	m := &Map{Name: "built-in warehouse", Triangles: w.triangles}
	m.Min, m.Max = Bounds(m.Triangles)
	return m
}

// warehouse is laid out in whole centimetres, which no processor rounds differently.
type warehouse struct {
	triangles []geom.Triangle
	random    *rand.PCG
}

func (w *warehouse) pick(least, most int) int {
	return least + int(w.random.Uint64()%uint64(most-least+1))
}

func centimetres(x, y, z int) geom.Vec3 {
	return geom.Vec3{X: float64(x) / 100, Y: float64(y) / 100, Z: float64(z) / 100}
}

// box adds a box by its least corner and its size.
func (w *warehouse) box(x, y, z, dx, dy, dz int) {
	w.triangles = AppendBox(w.triangles, centimetres(x, y, z), centimetres(x+dx, y+dy, z+dz))
}

func (w *warehouse) building() {
	const east, north, thick, tall = 2700, 1800, 20, 300
	w.box(-east-thick, -north-thick, -thick, 2*(east+thick), 2*(north+thick), thick)
	w.box(-east-thick, -north-thick, 0, 2*(east+thick), thick, tall)
	w.box(-east-thick, north, 0, 2*(east+thick), thick, tall)
	w.box(-east-thick, -north, 0, thick, 2*north, tall)
	w.box(east, -north, 0, thick, 2*north, tall)
	// Piers at uneven spacing let a scan tell one stretch of wall from another.
	for x := -east + 350; x < east-200; x += w.pick(450, 800) {
		w.box(x, north-30, 0, 50, 30, tall)
	}
	for y := -north + 400; y < north-200; y += w.pick(450, 800) {
		w.box(-east, y, 0, 30, 50, tall)
		w.box(east-30, -y, 0, 30, 50, tall)
	}
	for _, x := range []int{-2000, -1150, -330, 480, 1400} {
		w.box(x, -330, 0, 50, 50, tall)
	}
	for _, x := range []int{-1600, -500, 800} {
		w.box(x, -1080, 0, 50, 50, tall)
	}
}

// storage fills the north with racks. Each row breaks in another place, so no two aisles look alike.
func (w *warehouse) storage() {
	for _, rack := range []struct{ x, y, bays int }{
		{-2400, 230, 3}, {-1400, 230, 5}, {250, 230, 4}, {1500, 230, 4},
		{-2400, 620, 6}, {-740, 620, 2}, {250, 620, 6}, {1960, 620, 2},
		{-2400, 1000, 2}, {-1620, 1000, 6}, {250, 1000, 3}, {1280, 1000, 5},
		{-2400, 1400, 5}, {-960, 1400, 3}, {250, 1400, 5}, {1730, 1400, 3},
	} {
		w.rack(rack.x, rack.y, rack.bays)
	}
}

// rack runs east from (x, y). Its plinth is closed, so a low lidar sees all that a body would collide with.
func (w *warehouse) rack(x, y, bays int) {
	const bay, depth, post, plinth, storey, board = 230, 110, 8, 30, 85, 6
	w.box(x, y, 0, bays*bay+post, depth, plinth)
	for i := range bays + 1 {
		w.box(x+i*bay, y, plinth, post, post, 3*storey)
		w.box(x+i*bay, y+depth-post, plinth, post, post, 3*storey)
	}
	for shelf := range 3 {
		z := plinth + shelf*storey
		if shelf > 0 {
			w.box(x, y, z-board, bays*bay+post, depth, board)
		}
		for slot := range 2 * bays {
			if w.pick(0, 4) > 0 {
				side := w.pick(60, 90)
				w.box(x+slot*bay/2+(bay/2+post-side)/2, y+(depth-side)/2, z, side, side, w.pick(35, 68))
			}
		}
	}
}

// shipping is the open south: loading docks, with loads waiting before them.
func (w *warehouse) shipping() {
	for _, x := range []int{-2350, -1700, -1150, -300, 450} {
		w.box(x, -1800, 0, 30, 45, 280)
		w.box(x+330, -1800, 0, 30, 45, 280)
		w.box(x, -1800, 280, 360, 45, 20)
	}
	for _, lane := range []struct{ x, y, loads int }{
		{-2230, -1480, 3}, {-1900, -800, 1}, {-1080, -1500, 2}, {-950, -720, 1}, {-180, -1450, 4}, {330, -760, 1}, {570, -1520, 1},
	} {
		for i := range lane.loads {
			y := lane.y + 105*i
			w.box(lane.x, y, 0, 120, 100, 50)
			w.box(lane.x+w.pick(5, 25), y+w.pick(5, 15), 50, 85, 75, w.pick(30, 90))
		}
	}
}

// workshop is the south-east corner: an office, a conveyor and packing benches at an angle.
func (w *warehouse) workshop() {
	w.box(1900, -1800, 0, 15, 350, 260)
	w.box(1900, -1270, 0, 15, 170, 260)
	w.box(1900, -1100, 0, 800, 15, 260)
	w.box(2250, -1800, 0, 300, 80, 75)
	w.box(2620, -1500, 0, 80, 220, 180)
	w.box(1750, -720, 0, 700, 80, 70)
	w.box(2370, -640, 0, 80, 380, 70)
	for x := 1790; x < 2380; x += w.pick(90, 170) {
		w.box(x, -705, 70, 45, 50, w.pick(20, 40))
	}
	for _, at := range [][2]int{{1150, -1550}, {1250, -1230}, {1100, -800}} {
		corner := func(dx, dy int) geom.Vec2 { return centimetres(at[0]+dx, at[1]+dy, 0).XY() }
		w.triangles = appendPrism(w.triangles, [4]geom.Vec2{corner(0, 0), corner(200, 150), corner(152, 214), corner(-48, 64)}, 0, 0.9)
	}
}
