// Asmgen writes package raycast's AVX2 kernel with avo. It is a module of its own so
// that avo is no dependency of the simulator.
//
// Each function here mirrors the one of the same name in the portable kernel, operation
// for operation, and the reasons for the mathematics are given there. The assembly takes
// field offsets and integer constants from the package through go_asm.h.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// asm collects the instructions.
var asm = build.NewContext()

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: asmgen OUTPUT.s")
	}

	kernel("clearAVX2", clearDepth)
	kernel("finishAVX2", finish)
	kernel("turnAVX2", turn)
	kernel("discsAVX2", discs)
	kernel("surveySliceAVX2", surveySlice)
	kernel("advanceSliceAVX2", advanceSlice)
	kernel("drawSliceAVX2", drawSlice)
	kernel("surveyMeshAVX2", surveyMesh)
	kernel("advanceMeshAVX2", advanceMesh)
	kernel("drawMeshAVX2", drawMesh(false))
	kernel("drawIdentifyingMeshAVX2", drawMesh(true))
	kernel("clearPictureAVX2", clearPicture)
	kernel("finishPictureAVX2", finishPicture)
	kernel("surveyPictureAVX2", surveyPicture)
	kernel("advancePictureAVX2", advancePicture)
	kernel("drawPictureAVX2", drawPicture(false))
	kernel("drawIdentifyingPictureAVX2", drawPicture(true))

	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	file, err := asm.Result()
	if err != nil {
		return err
	}
	file.Includes = append(file.Includes, "go_asm.h")
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	text, err := printer.NewGoAsm(printer.Config{Name: "asmgen"}).Print(file)
	if err != nil {
		return err
	}
	// Avo takes AVX-512's extra registers when it runs short, and the assembler would accept them.
	for _, function := range file.Functions() {
		for _, r := range function.Allocation {
			if r.Kind() == reg.KindVector && r.Index() >= 16 {
				return fmt.Errorf("%s needs more than the 16 vector registers of AVX2", function.Name)
			}
		}
	}
	return os.WriteFile(path, text, 0o644)
}
