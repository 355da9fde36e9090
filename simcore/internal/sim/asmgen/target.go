package main

// target is an instruction set that the kernels are written for.
type target struct {
	name, architecture string
	// suffix ends the names of its functions.
	suffix string
}

var (
	avx2   = target{"avx2", "amd64", "AVX2"}
	avx512 = target{"avx512", "amd64", "AVX512"}
	neon   = target{"neon", "arm64", "NEON"}
)

// current is the one being written.
var current target

// blocks is how many blocks of eight lanes a vector holds in the code that is being written.
var blocks = 1

func lanesNow() int { return blocks * width }
func bytesNow() int { return blocks * vectorBytes }

func withBlocks(n int, body func()) {
	before := blocks
	blocks = n
	body()
	blocks = before
}

// widest writes body with the longest vectors that the target has.
func widest(body func()) {
	if current == avx512 {
		withBlocks(2, body)
	} else {
		body()
	}
}

// joined returns an operand with each of the vector's blocks from part, which is written for eight lanes.
func joined(part func(block int) op) op {
	if blocks == 1 {
		return part(0)
	}
	var low, high op
	withBlocks(1, func() { low, high = inRegister(part(0)), part(1) })
	r := newVector()
	asm.VINSERTF64X4(imm(1), high, low.(vector).AsZ(), r)
	return r
}

// splatEach fills each block of a vector with one number from memory.
func splatEach(from func(block int) mem) vector {
	return joined(func(block int) op { return splat(from(block)) }).(vector)
}

// eachBlock is the reverse of joined.
func eachBlock(v vector, use func(block int, part vector)) {
	count := blocks
	withBlocks(1, func() {
		use(0, lowBlock(v))
		if count > 1 {
			high := newVector()
			asm.VEXTRACTF64X4(imm(1), v, high)
			use(1, high)
		}
	})
}

// folded combines a vector's blocks into one.
func folded(v vector, combine func(a, b op) vector) (r vector) {
	eachBlock(v, func(block int, part vector) {
		if block == 0 {
			r = part
		} else {
			r = combine(r, part)
		}
	})
	return r
}

func lowBlock(v vector) vector { return v.AsY().(vector) }

// addresses has that of a node or a leaf for each block of a vector.
type addresses []scalar

// get returns the eight lanes of a field of each, named as in go_asm.h, and that many vectors on.
func (a addresses) get(name string, vectors int) op {
	return joined(func(block int) op { return member(a[block], name).Offset(vectors * vectorBytes) })
}

// kept returns an operand for a value that is needed only much later. Unless the target has registers to spare, it waits at spill.
func kept(v vector, spill mem) op {
	if current == avx512 {
		return v
	}
	store(v, spill)
	return spill
}
