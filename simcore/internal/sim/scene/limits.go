package scene

import (
	"errors"
	"fmt"
)

// The limits keep the reading of any map, however it was made, within a gigabyte of memory.
const (
	// MaxTriangles counts every copy of a reused mesh.
	MaxTriangles = 10_000_000
	// MaxVertices bounds the corners that a reader holds while it makes triangles.
	MaxVertices = 15_000_000
	// MaxCells bounds an occupancy grid: 400 m square at 5 cm.
	MaxCells = 64_000_000
	// MaxCoordinate is in metres. Beyond it, float32 is coarser than a centimetre.
	MaxCoordinate = 100_000
	// MaxOffset (m) is how far from the world's origin a map may lie. It allows for UTM and web Mercator.
	MaxOffset = 25_000_000
)

// ErrTooLarge is the kind of error for a map that is past a limit.
var ErrTooLarge = errors.New("too large")

// ErrNotFinite refuses triangles that hold NaN or an infinity.
var ErrNotFinite = errors.New("a corner's position is not a finite number")

// TooLarge reports that there are more things, such as "triangles", than the limit.
func TooLarge(things string, limit int) error {
	return fmt.Errorf("%w: more than the limit of %d %s; simplify or crop the map", ErrTooLarge, limit, things)
}
