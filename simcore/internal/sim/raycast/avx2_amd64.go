package raycast

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

func nativeKernels() []*Kernel {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 || !cpu.X86.HasPOPCNT {
		return nil
	}
	return []*Kernel{avx2}
}

var avx2 = &Kernel{
	name:   "avx2",
	clear:  clearAVX2,
	finish: finishAVX2,
	turn:   turnAVX2,
	discs:  discsAVX2,
	slice:  steps{surveySliceAVX2, advanceSliceAVX2, drawSliceAVX2},
	mesh:   steps{surveyMeshAVX2, advanceMeshAVX2, drawMeshAVX2},

	identifyingMesh:    steps{surveyMeshAVX2, advanceMeshAVX2, drawIdentifyingMeshAVX2},
	clearPicture:       clearPictureAVX2,
	finishPicture:      finishPictureAVX2,
	picture:            steps{surveyPictureAVX2, advancePictureAVX2, drawPictureAVX2},
	identifyingPicture: steps{surveyPictureAVX2, advancePictureAVX2, drawIdentifyingPictureAVX2},
}

// Tables for the assembly, indexed by a mask of lanes.
var (
	packedLanes [1 << width][width]uint8 // the lanes that are set, in order
	nextLanes   [1 << width][width]int8  // for each lane, the first that is set from it on, or -1
)

func init() {
	for mask := range uint(1 << width) {
		for lane := range width {
			nextLanes[mask][lane] = -1
			if rest := mask >> lane; rest != 0 {
				nextLanes[mask][lane] = int8(lane + bits.TrailingZeros(rest))
				packedLanes[mask][bits.OnesCount(mask)-bits.OnesCount(rest)] = uint8(nextLanes[mask][lane])
			}
		}
	}
}

func clearAVX2(w *walk)
func finishAVX2(w *walk)
func turnAVX2(w *walk)
func discsAVX2(w *walk)
func surveySliceAVX2(w *walk)
func advanceSliceAVX2(w *walk)
func drawSliceAVX2(w *walk)
func surveyMeshAVX2(w *walk)
func advanceMeshAVX2(w *walk)
func drawMeshAVX2(w *walk)
func drawIdentifyingMeshAVX2(w *walk)
func clearPictureAVX2(w *walk)
func finishPictureAVX2(w *walk)
func surveyPictureAVX2(w *walk)
func advancePictureAVX2(w *walk)
func drawPictureAVX2(w *walk)
func drawIdentifyingPictureAVX2(w *walk)
