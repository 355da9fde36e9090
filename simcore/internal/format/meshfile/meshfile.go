// Package meshfile reads a mesh in any format that Paddock knows: COLLADA, glTF, OBJ, PLY or STL.
package meshfile

import (
	"io"
	"path"
	"slices"
	"strings"

	"paddock/simcore/internal/format/collada"
	"paddock/simcore/internal/format/gltf"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/obj"
	"paddock/simcore/internal/format/ply"
	"paddock/simcore/internal/format/stl"
)

// Extensions lists the file types that Decode reads, for messages.
const Extensions = ".glb, .gltf, .dae, .stl, .obj or .ply"

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Reads reports whether a file's name ends in one of Extensions, in any letter case.
func Reads(name string) bool {
	return slices.Contains([]string{".glb", ".gltf", ".dae", ".stl", ".obj", ".ply"}, extension(name))
}

// Decode reads the mesh file of the given name. Only open can reach another file. Errors leave it to the caller
// to name the file. With nil for textures, none is read.
func Decode(name string, file *io.SectionReader, open mapfile.Opener, textures *mapfile.Textures) (*mapfile.Mesh, error) {
	switch extension(name) {
	case ".glb", ".gltf":
		return gltf.Decode(file, open, textures)
	case ".dae":
		return collada.Decode(file, open, textures)
	case ".obj":
		return obj.Decode(file, open, textures)
	case ".ply":
		return ply.Decode(file)
	case ".stl":
		triangles, err := stl.Decode(file)
		return &mapfile.Mesh{Triangles: triangles, Up: "z"}, err
	}
	return nil, mapfile.Unsupported("the file type %.20q; convert it to %s (Blender can)", extension(name), Extensions)
}
