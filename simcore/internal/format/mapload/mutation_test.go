package mapload

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"paddock/simcore/internal/format/gltf"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/meshfile"
	"paddock/simcore/internal/format/obj"
	"paddock/simcore/internal/sim/scene"
)

// Changing digits keeps a file well formed, so it reaches the sizes and indices that a short fuzz run seldom does.
func TestFilesWithWrongNumbersLoadOrGetOneLine(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	readers := map[string]func(*io.SectionReader) (*scene.Map, error){
		"glb": mesh(func(file *io.SectionReader) (*mapfile.Mesh, error) { return gltf.Decode(file, nil, nil) }),
		"stl": mesh(func(file *io.SectionReader) (*mapfile.Mesh, error) { return meshfile.Decode(".stl", file, nil, nil) }), "obj": mesh(besideItself(obj.Decode)),
	}
	forms := roomForms()
	for _, name := range []string{"interleaved", "sparse", "quantized", "mirrored under a matrix", "GPU instances", "meshopt", "OBJ", "text STL"} {
		original := forms[name].files[0]
		read := readers[strings.TrimPrefix(original.name, "room.")]
		for range 60 {
			content := []byte(original.content)
			for changed := 0; changed < 2; {
				if i := random.IntN(min(len(content), 900)); content[i] >= '0' && content[i] <= '9' {
					content[i] = "0123456789-e"[random.IntN(12)]
					changed++
				}
			}
			if _, err := read(section(string(content))); err != nil && strings.Contains(err.Error(), "\n") {
				t.Fatalf("%s: not one line: %q", name, err)
			}
		}
	}
}
