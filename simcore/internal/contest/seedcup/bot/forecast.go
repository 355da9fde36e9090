package bot

import (
	"math/bits"

	"paddock/simcore/internal/contest/seedcup/rules"
)

// horizon is how many rounds ahead the bot looks. Later blasts count as due in the last of them.
const horizon = 12

// rounds is a set of coming rounds; bit 0 is the next to be resolved.
type rounds uint16

// area is a set of cells, one word for each row.
type area [rules.MaxSize]uint32

func (a *area) add(p rules.Point)      { a[p.X] |= 1 << p.Y }
func (a *area) has(p rules.Point) bool { return a[p.X]>>p.Y&1 != 0 }

// approaches returns the cells that are in a, or one step from a walkable cell of it.
func (a *area) approaches(walkable *area) area {
	result := *a
	for x := range a {
		row := a[x] & walkable[x]
		result[x] |= row<<1 | row>>1
		if x > 0 {
			result[x-1] |= row
		}
		if x+1 < len(a) {
			result[x+1] |= row
		}
	}
	return result
}

// forecast is what the bombs may do, judged only by what the maps have shown.
type forecast struct {
	danger []rounds // for each cell, when a blast may reach it
	safe   area     // where to end this round so that every blast can still be dodged
	secure area     // the part of safe that stays so if an opponent adds a bomb; see predictTraps
}

func predict(s *rules.State, bombs []*rules.Bomb, speed int) forecast {
	f := forecast{danger: make([]rounds, len(s.Cells))}
	// Bombs set each other off and clear mud for each other, so repeat until nothing is added.
	for grown := true; grown; {
		grown = false
		for _, bomb := range bombs {
			grown = f.addBomb(s, bomb) || grown
		}
	}

	var walkable area
	var deadly [horizon]area
	for i, when := range f.danger {
		at := s.Point(i)
		if s.Walkable(at) {
			walkable.add(at)
		}
		for ; when != 0; when &= when - 1 {
			deadly[bits.TrailingZeros16(uint16(when))].add(at)
		}
	}
	for _, bomb := range bombs {
		walkable[bomb.At.X] &^= 1 << bomb.At.Y
	}
	f.safe = walkable
	for round := horizon - 1; round >= 0; round-- {
		for range min(speed, 2*s.Size) {
			f.safe = f.safe.approaches(&walkable)
		}
		for x := range f.safe {
			f.safe[x] &^= deadly[round][x]
		}
	}
	f.secure = f.safe
	return f
}

// addBomb marks the bomb's blast from every cell that it may slide to, and reports whether that added any danger.
func (f *forecast) addBomb(s *rules.State, bomb *rules.Bomb) (grown bool) {
	first := min(max(bomb.Placed+s.Settings.Fuse-s.Round, 0), horizon-1)
	last := min(max(bomb.Placed+s.Settings.Fuse+s.Settings.FuseSpread-s.Round, 0), horizon-1)
	byLast := rounds(1)<<(last+1) - 1
	when := byLast>>first<<first | f.danger[s.Index(bomb.At)]&byLast
	mark := func(at rules.Point) {
		grown = grown || when&^f.danger[s.Index(at)] != 0
		f.danger[s.Index(at)] |= when
	}
	for from := bomb.At; ; from = from.Step(bomb.Motion) {
		mark(from)
		for _, direction := range rules.Directions {
			at := from.Step(direction)
			for n := 0; n < bomb.Range && s.Contains(at) && s.At(at).Block != rules.Wall; n++ {
				mark(at)
				if s.At(at).Block == rules.Mud && !sharedTarget(s, at, bomb) {
					break
				}
				at = at.Step(direction)
			}
		}
		if bomb.Motion == rules.Wait || !s.Walkable(from.Step(bomb.Motion)) {
			return grown
		}
	}
}

// sharedTarget reports whether another bomb might clear the mud at p before this one goes off.
func sharedTarget(s *rules.State, p rules.Point, bomb *rules.Bomb) bool {
	for _, other := range s.Bombs {
		if other != bomb && (other.At.X == p.X || other.At.Y == p.Y) && distance(other.At, p) <= other.Range {
			return true
		}
	}
	return false
}

func distance(a, b rules.Point) int { return max(a.X-b.X, b.X-a.X) + max(a.Y-b.Y, b.Y-a.Y) }
