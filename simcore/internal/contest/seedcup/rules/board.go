package rules

import (
	"fmt"
	"math/rand/v2"
)

// Block is what fills a cell.
type Block uint8

// Blasts stop at both kinds of block, and clear mud.
const (
	NoBlock Block = iota
	Wall
	Mud
)

// Item is a pick-up, numbered as on the wire.
type Item uint8

// The items.
const (
	NoItem Item = iota
	LongerBlast
	ExtraBomb
	Health
	Invincibility
	Shield
	ExtraSpeed
	Gloves
)

var (
	contestWeights   = []int{5, 5, 1, 1, 1, 2, 2}
	publishedWeights = []int{6, 6, 2, 1, 2, 3, 3}
	customItems      = map[rune]Item{
		'a': ExtraBomb, 'b': LongerBlast, 'c': Invincibility, 'd': Health, 'e': Shield, 'f': ExtraSpeed, 'g': Gloves,
	}
)

// Point is a cell's row and column.
type Point struct{ X, Y int }

// Cell is one square of the board, without the players on it.
type Cell struct {
	Block     Block
	Item      Item // lies in the open
	Hidden    Item // lies under the mud
	BlockID   int
	LastBlast int // the round; -1 if never
	Bomb      *Bomb
}

// Board is a square map.
type Board struct {
	Size   int
	Cells  []Cell // row by row
	Starts [MaxPlayers]Point
}

// NewBoard returns an empty board.
func NewBoard(size int) Board {
	b := Board{Size: size, Cells: make([]Cell, size*size)}
	for i := range b.Cells {
		b.Cells[i].LastBlast = -1
	}
	return b
}

// Contains reports whether p is on the board.
func (b *Board) Contains(p Point) bool { return p.X >= 0 && p.X < b.Size && p.Y >= 0 && p.Y < b.Size }

// Index gives the place of p in Cells.
func (b *Board) Index(p Point) int { return p.X*b.Size + p.Y }

// Point is the inverse of Index.
func (b *Board) Point(index int) Point { return Point{index / b.Size, index % b.Size} }

// At returns the cell at p, which must be on the board.
func (b *Board) At(p Point) *Cell { return &b.Cells[b.Index(p)] }

// Walkable reports whether a player may step onto p.
func (b *Board) Walkable(p Point) bool {
	return b.Contains(p) && b.At(p).Block == NoBlock && b.At(p).Bomb == nil
}

// random draws from PCG directly, whose stream is fixed, so that recordings outlive Go releases.
type random struct{ rand.PCG }

func (d *random) below(n int) int         { return int(d.Uint64() % uint64(n)) }
func (d *random) chance(percent int) bool { return d.below(100) < percent }

func shuffle[T any](d *random, list []T) {
	for i := len(list) - 1; i > 0; i-- {
		j := d.below(i + 1)
		list[i], list[j] = list[j], list[i]
	}
}

func generateBoard(s Settings, d *random) Board {
	b := NewBoard(s.Size)
	last, middle := s.Size-1, s.Size/2
	var candidates []*Cell
	for i := range b.Cells {
		p := b.Point(i)
		onBorder := p.X == 0 || p.X == last || p.Y == 0 || p.Y == last
		mayBeWall := !onBorder && (p.X+p.Y)%2 == 1 || onBorder && (p.X == middle || p.Y == middle)
		inCorner := min(p.X, last-p.X) < 2 && min(p.Y, last-p.Y) < 2
		switch {
		case p.X%2 == 1 && p.Y%2 == 1, mayBeWall && d.chance(s.WallPercent):
			b.Cells[i].Block = Wall
		case !inCorner:
			candidates = append(candidates, &b.Cells[i])
		}
	}
	shuffle(d, candidates)
	for i, cell := range candidates {
		if s.Published && d.chance(s.MudPercent) || !s.Published && i < s.MudCount {
			cell.Block = Mud
			if d.chance(s.ItemPercent) {
				cell.Hidden = drawItem(s, d)
			}
		}
	}
	b.Starts = [MaxPlayers]Point{{0, 0}, {0, last}, {last, 0}, {last, last}}
	shuffle(d, b.Starts[:])
	return b
}

func drawItem(s Settings, d *random) Item {
	weights := contestWeights
	if s.Published {
		weights = publishedWeights
	}
	total := 0
	for _, weight := range weights[:s.ItemKinds] {
		total += weight
	}
	kind := 0
	for roll := d.below(total); roll >= weights[kind]; kind++ {
		roll -= weights[kind]
	}
	return Item(kind + 1)
}

func customBoard(rows []string, size int) (Board, error) {
	if len(rows) != size {
		return Board{}, fmt.Errorf("custom_map has %d rows, but the map's size is %d: make them equal (sizes are odd, from 5 to %d)", len(rows), size, MaxSize)
	}
	b := NewBoard(size)
	for x, row := range rows {
		symbols := []rune(row)
		if len(symbols) != size {
			return Board{}, fmt.Errorf("custom_map row %d has %d cells: every row needs %d", x+1, len(symbols), size)
		}
		for y, symbol := range symbols {
			switch cell := b.At(Point{x, y}); {
			case symbol == '_':
			case symbol == '9':
				cell.Block = Wall
			case symbol == '6':
				cell.Block = Mud
			case symbol >= '0' && symbol < '0'+MaxPlayers:
				b.Starts[symbol-'0'] = Point{x, y}
			case customItems[symbol] != NoItem:
				cell.Item = customItems[symbol]
			default:
				return Board{}, fmt.Errorf("custom_map row %d, cell %d is %q: use _ (empty), 9 (wall), 6 (mud), a to g (items) or 0 to 3 (starts)", x+1, y+1, symbol)
			}
		}
	}
	return b, nil
}
