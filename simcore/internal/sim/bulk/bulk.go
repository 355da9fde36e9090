// Package bulk does for many things at once what packages geom, rng and packet do for one, with vector instructions and the same bits.
// Each of its types is one goroutine's scratch space, whose zero value is ready. The assembly finds their fields by name.
package bulk

// Kernel is one implementation of the loops.
type Kernel struct {
	name          string
	chords, drift func(*Arcs)
	quantiles     func(*Draws)
	readIMUs      func(*IMUs)
}

var (
	portable = &Kernel{"portable", chordsPortable, driftPortable, quantilesPortable, readIMUsPortable}
	kernel   = append(nativeKernels(), portable)[0]
)
