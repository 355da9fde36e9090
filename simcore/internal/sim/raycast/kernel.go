package raycast

// Kernel is one implementation of a scan's inner loops. Each of them takes its
// input from a [walk] and leaves its result there.
type Kernel struct {
	name string

	clear  func(*walk) // sets the band's depths to reach, and its padding to 0
	finish func(*walk) // copies the band's depths to ranges, with +Inf for a miss
	turn   func(*walk) // turns the columns' directions to the world's frame, for a level 2D scan

	pickCylinders func(*walk) // lists those of a crowd that are in range
	pickInSector  func(*walk) // does so for those between a sector's sides
	discs         func(*walk) // draws those picked into a level 2D scan

	lean, slopedCylinders func(*walk) // as turn and discs, for a 2D scan on a slope

	// Such a scan walks a mesh as if it were a slice, and cuts the leaves that it reaches into segments.
	advancePlane, cutLeaves func(*walk)

	drawCylinder, drawPrism func(*walk) // draw one solid into any other scan

	clearPicture, finishPicture func(*walk) // as clear and finish, for a camera

	measure func(*walk) // finds the band's intensities

	rangeNoise, depthNoise func(*walk) // see Noise

	// The steps of each kind of walk. Those that identify also note which triangle each beam or pixel has met.
	surveySlice, advanceSlice, drawSlice                               func(*walk)
	surveyMesh, advanceMesh, drawMesh, drawIdentifyingMesh             func(*walk)
	surveyPicture, advancePicture, drawPicture, drawIdentifyingPicture func(*walk)
}

// steps are the three parts of a wave, which the package comment describes. Cut is nil unless triangles are to be drawn as segments.
type steps struct{ survey, advance, cut, draw func(*walk) }

// Name returns "avx512", "avx2", "neon" or "portable".
func (k *Kernel) Name() string { return k.name }

// Kernels returns the kernels that this processor can run, the default first.
func Kernels() []*Kernel { return append(nativeKernels(), portable) }

var fastest = Kernels()[0]

var portable = &Kernel{
	name:            "portable",
	clear:           clearPortable,
	finish:          finishPortable,
	turn:            turnPortable,
	pickInSector:    pickInSectorPortable,
	pickCylinders:   pickCylindersPortable,
	drawCylinder:    drawCylinderPortable,
	drawPrism:       drawPrismPortable,
	discs:           discsPortable,
	lean:            leanPortable,
	slopedCylinders: slopedCylindersPortable,
	advancePlane:    advancePlanePortable,
	cutLeaves:       cutLeavesPortable,
	clearPicture:    clearPicturePortable,
	finishPicture:   finishPicturePortable,
	measure:         measurePortable,
	rangeNoise:      rangeNoisePortable,
	depthNoise:      depthNoisePortable,

	surveySlice:            surveySlicePortable,
	advanceSlice:           advanceSlicePortable,
	drawSlice:              drawSlicePortable,
	surveyMesh:             surveyMeshPortable,
	advanceMesh:            advanceMeshPortable,
	drawMesh:               drawMeshPortable,
	drawIdentifyingMesh:    drawIdentifyingMeshPortable,
	surveyPicture:          surveyPicturePortable,
	advancePicture:         advancePicturePortable,
	drawPicture:            drawPicturePortable,
	drawIdentifyingPicture: drawIdentifyingPicturePortable,
}
