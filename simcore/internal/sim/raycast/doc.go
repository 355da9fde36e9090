// Package raycast casts lidar scans and camera pictures at a map and at the things that move in it.
//
// All beams of a scan leave one point in order of angle, so the map's tree is walked
// once for the whole scan, with the ranges as a depth buffer. A box or a primitive is
// reduced to its least distance and to the run of columns and rings that it covers.
// The walk moves outwards in waves, and each wave has three steps:
//
//   - survey notes which beams are still open, that is, reach past all earlier waves;
//   - advance opens the boxes that begin inside the wave and cover an open beam, and
//     defers farther ones;
//   - draw tests the primitives of the leaves that were reached against their runs: one
//     primitive on eight beams, or, if a leaf covers few beams, all its primitives on one.
//
// Each step is one loop over a list of independent items, with hardly a branch that
// depends on them. A [Kernel] supplies those loops. All kernels work out a range with the
// same float32 operations, none of them fused or approximate, and differ only in what
// they cull. So a scan has the same bits on every processor, unless a tilted one starts
// exactly on a corner: each beam that is tried there may meet it at zero.
//
// A picture takes the same walk, with groups of eight columns as its columns and tiles of rows as its rings.
package raycast

//go:generate go run -C ../asmgen . ..
