// Package gltf reads the triangles of a glTF 2.0 file, binary (.glb) or JSON (.gltf).
//
// It reads the default scene at rest, with each material's base colour and its texture. Animations, skins and
// morph targets are ignored, and their bytes are never read.
package gltf

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"

	"paddock/internal/textfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/scene"
)

const (
	maxJSONBytes     = 200 << 20 // Embedded buffers count towards it.
	maxJSONValues    = 5_000_000
	maxListLength    = 500_000
	maxNodeDepth     = 1000
	maxPlacements    = 2_000_000 // Nodes and GPU instances, over the whole scene.
	maxGeometryBytes = 400 << 20 // Buffer views read or unpacked.
)

// Decode returns the scene's triangles. Its nodes and meshes name the parts.
func Decode(file *io.SectionReader, open mapfile.Opener, textures *mapfile.Textures) (*mapfile.Mesh, error) {
	text, chunk, err := split(file)
	if err != nil {
		return nil, err
	}
	if text.Size() > maxJSONBytes {
		return nil, scene.TooLarge("bytes of JSON (a .glb needs far fewer)", maxJSONBytes)
	}
	json := bytes.NewBuffer(make([]byte, 0, text.Size()+bytes.MinRead))
	if _, err := json.ReadFrom(textfile.NewReader(text)); err != nil {
		return nil, err
	}
	// Some exporters pad the JSON with zeros instead of spaces.
	doc, err := parseDocument(bytes.TrimRight(json.Bytes(), "\x00"))
	if err != nil {
		return nil, err
	}
	d := &decoder{document: doc, open: open, chunk: chunk, embedded: map[natural]*io.SectionReader{}, views: map[natural][]byte{}, sparse: map[natural]*array{}}
	d.textures, d.materials, d.images = textures, map[natural]material{}, map[natural]*scene.Texture{}
	d.look = d.readLook()
	return d.triangles()
}

// decoder holds a document and what has been read of its buffers.
type decoder struct {
	*document
	open      mapfile.Opener
	chunk     *io.SectionReader // A .glb's binary chunk, if any.
	embedded  map[natural]*io.SectionReader
	views     map[natural][]byte
	sparse    map[natural]*array // By accessor, since many primitives may share one.
	bytesRead int

	look      look
	textures  *mapfile.Textures
	materials map[natural]material
	images    map[natural]*scene.Texture
}

// split finds the JSON and, in a .glb that has one, the binary chunk.
func split(file *io.SectionReader) (text, chunk *io.SectionReader, err error) {
	const headerSize, chunkHeaderSize = 12, 8
	header := mapfile.Head(file, headerSize)
	if n := min(4, len(header)); string(header[:n]) != "glTF"[:n] {
		if !strings.HasPrefix(mapfile.TextHead(file, 1024), "{") {
			return nil, nil, mapfile.Damaged("it starts with %q, so it is not glTF", header)
		}
		return file, nil, nil
	}
	if len(header) < headerSize {
		return nil, nil, mapfile.CutOff("it ends inside its header")
	}
	if version := binary.LittleEndian.Uint32(header[4:]); version != 2 {
		return nil, nil, mapfile.Unsupported("binary glTF version %d; export it as glTF 2.0", version)
	}
	size := int64(binary.LittleEndian.Uint32(header[8:]))
	if size > file.Size() {
		return nil, nil, mapfile.CutOff("it has %d of its %d bytes", file.Size(), size)
	}
	// The JSON comes first and the binary chunk second. Later chunks belong to extensions.
	for at, n := int64(headerSize), 0; n < 2 && at+chunkHeaderSize <= size; n++ {
		if _, err := file.ReadAt(header[:chunkHeaderSize], at); err != nil {
			return nil, nil, err
		}
		at += chunkHeaderSize
		length := int64(binary.LittleEndian.Uint32(header))
		if at+length > size {
			return nil, nil, mapfile.Damaged("a chunk of %d bytes runs past its end", length)
		}
		switch string(header[4:8]) {
		case "JSON":
			text = io.NewSectionReader(file, at, length)
		case "BIN\x00":
			chunk = io.NewSectionReader(file, at, length)
		}
		at += length
	}
	if text == nil {
		return nil, nil, mapfile.Damaged("it has no JSON chunk")
	}
	return text, chunk, nil
}
