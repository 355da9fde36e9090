package scenegen

import (
	"math"

	"paddock/simcore/internal/sim/geom"
)

// step returns the i-th of evenly spaced places.
func step(first, spacing float64, i int) float64 { return first + geom.Mul(spacing, float64(i)) }

// depot has ten double rows of pallet racks in three blocks, with aisles 3.4 m wide.
func depot(s *builder) {
	const bay, bays, depth = 2.7, 10, 1.1
	for row := range 10 {
		for block := range 3 {
			for _, side := range []float64{-depth / 2, depth / 2} {
				s.rack(step(-44.5, 31, block), step(-25.2, 5.6, row)+side, bay, bays, depth)
			}
		}
	}
}

func rotatedDepot(s *builder) {
	depot(s)
	s.heading = 31 * math.Pi / 180
}

// rack adds one run of shelves along X. Its lowest goods stand on pallets on the floor.
func (s *builder) rack(startX, y, bay float64, bays int, depth float64) {
	const levels, levelHeight, post, deck = 4, 1.4, 0.08, 0.12
	for i := range bays + 1 {
		for _, side := range []float64{-1, 1} {
			s.box(step(startX, bay, i), y+geom.Mul(side, depth-post)/2, 0, post, post, levels*levelHeight)
		}
	}
	for i := range bays {
		x := step(startX+bay/2, bay, i)
		for level := range levels {
			z := step(0, levelHeight, level)
			s.box(x, y, z, bay-post, depth-2*post, deck)
			for slot := range 3 {
				s.goods(step(x-0.85, 0.85, slot), y, z+deck)
			}
		}
	}
}

// goods fills one slot of a shelf, or leaves it empty.
func (s *builder) goods(x, y, z float64) {
	switch load := s.random.IntN(10); {
	case load < 5:
		for _, side := range []float64{-0.24, 0.24} {
			s.round(drum, x+s.between(-0.15, 0.15), y+side, z, s.between(0.36, 0.46), s.between(0.6, 1.1))
		}
	case load < 7:
		s.round(barrel, x, y+s.between(-0.1, 0.1), z, s.between(0.55, 0.75), s.between(0.7, 1.1))
	case load < 8:
		s.box(x, y, z, s.between(0.5, 0.7), s.between(0.5, 0.8), s.between(0.3, 1))
		s.last().yaw = s.between(-0.15, 0.15)
	}
}

// offices has five corridors with rooms on both sides, under a ceiling. Some rooms lack
// their partitions, and so form open-plan areas.
func offices(s *builder) {
	const room, rooms, corridor, wall, height, door = 5.0, 19, 2.0, 0.1, 2.8, 1.2
	s.box(0, 0, height, length, breadth, 0.2)
	for wing := range 5 {
		for _, side := range []float64{-1, 1} {
			front := step(-24, 12, wing) + geom.Mul(side, corridor/2)
			y := front + geom.Mul(side, room/2)
			for i := range rooms {
				x := step(-45, room, i)
				if s.chance(0.75) {
					s.box(x-room/2, y, 0, wall, room, height)
					s.box(x+door/2, front, 0, room-door, wall, height)
					s.box(x-(room-door)/2, front, 2.1, door, wall, height-2.1)
				}
				if side > 0 && wing < 4 {
					s.box(x, front+room, 0, room, wall, height)
				}
				s.office(x, y, side)
			}
		}
	}
}

// office furnishes a room whose door is towards -side in Y.
func (s *builder) office(x, y, side float64) {
	for i := range 4 {
		deskX, deskY := step(x-0.1, 1.6, i%2), y+geom.Mul(side, step(-0.4, 2.1, i/2))
		s.table(deskX, deskY, 1.5, 0.75, 0.72)
		s.box(deskX, deskY, 0.85, 0.55, 0.03, 0.35)
		s.round(drum, deskX+s.between(-0.6, 0.6), deskY-0.2, 0.75, 0.08, 0.1)
		chairX, chairY := deskX+s.between(-0.3, 0.3), deskY-geom.Mul(side, s.between(0.5, 0.8))
		s.table(chairX, chairY, 0.42, 0.42, 0.44)
		s.box(chairX, chairY-geom.Mul(side, 0.2), 0.47, 0.42, 0.03, 0.45)
	}
	s.box(x-2.2, y+geom.Mul(side, s.between(0, 1)), 0, 0.4, 1.2, s.between(0.8, 2))
	s.round(bucket, x+2.2, y-geom.Mul(side, 2.1), 0, 0.3, 0.35)
	s.round(bucket, x-2.1, y+geom.Mul(side, 2.1), 0, 0.4, 0.4)
	s.round(ball, x-2.1, y+geom.Mul(side, 2.1), 0.4, 0.6, 0.9)
}

// table adds a top on four round legs.
func (s *builder) table(x, y, sizeX, sizeY, height float64) {
	s.box(x, y, height, sizeX, sizeY, 0.03)
	for leg := range 4 {
		s.round(drum, x+geom.Mul(step(-0.45, 0.9, leg%2), sizeX), y+geom.Mul(step(-0.45, 0.9, leg/2), sizeY), 0, 0.04, height)
	}
}

// cluttered is a hall strewn with heaps of things at any angle, with long poles leaning
// out of them. Nothing lines up, and there are few large things to hide others.
func cluttered(s *builder) {
	shapes := []profile{drum, barrel, bucket, ball}
	for range 520 {
		x, y := s.between(2-length/2, length/2-2), s.between(2-breadth/2, breadth/2-2)
		for range 4 + s.random.IntN(28) {
			size, z := s.between(0.1, 0.5), max(s.between(-0.6, 1.4), 0)
			atX, atY := x+s.between(-0.7, 0.7), y+s.between(-0.7, 0.7)
			switch kind := s.random.IntN(40); {
			case kind == 0:
				s.round(drum, atX, atY, z, 0.06, s.between(2, 4))
			case kind < 12:
				s.box(atX, atY, z, size, s.between(0.1, 0.7), s.between(0.05, 0.6))
			default:
				s.round(shapes[kind%len(shapes)], atX, atY, z, size, geom.Mul(size, s.between(0.8, 2)))
			}
			s.last().tilt, s.last().yaw = s.between(-1, 1), s.between(0, 7)
		}
	}
}
