package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/scene"
)

// document is the part of a glTF file's JSON that describes geometry.
// Names follow the specification.
type document struct {
	Asset              struct{ Version, MinVersion string }
	ExtensionsRequired []string
	Scene              natural
	Scenes             []struct{ Nodes []natural }
	Nodes              []node
	Meshes             []mesh
	Accessors          []accessor
	BufferViews        []bufferView
	Buffers            []buffer
	// These are for readLook.
	Materials, Textures, Images json.RawMessage
}

type node struct {
	Name        string
	Children    []natural
	Mesh        *natural
	Matrix      *matrix
	Translation *vector
	Rotation    *quaternion
	Scale       *vector
	Extensions  struct {
		Instancing *struct {
			Attributes struct{ Translation, Rotation, Scale *natural }
		} `json:"EXT_mesh_gpu_instancing"`
	}
}

type mesh struct {
	Name       string
	Primitives []primitive
}

type primitive struct {
	Attributes struct {
		Position  *natural
		FirstUVs  *natural `json:"TEXCOORD_0"`
		SecondUVs *natural `json:"TEXCOORD_1"`
	}
	Material *natural
	Indices  *natural
	Mode     *natural
}

type accessor struct {
	BufferView                       *natural
	ByteOffset, ComponentType, Count natural
	Normalized                       bool
	Type                             string
	Sparse                           *struct {
		Count           natural
		Indices, Values struct{ BufferView, ByteOffset, ComponentType natural }
	}
}

// span is a run of a buffer's bytes.
type span struct{ Buffer, ByteOffset, ByteLength, ByteStride natural }

type bufferView struct {
	span
	Extensions struct {
		EXT *compressedView `json:"EXT_meshopt_compression"`
		KHR *compressedView `json:"KHR_meshopt_compression"`
	}
}

type compressedView struct {
	span
	Count        natural
	Mode, Filter string
}

type buffer struct{ URI string }

// natural is an index, count or size. It is never negative, and small enough that
// multiplying it by a stride cannot overflow. Some exporters write it as 3.0.
type natural int

func (w *natural) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || value < 0 || value > 1<<40 || value != float64(int64(value)) {
		return mapfile.Damaged("%.20q stands where an index or a size belongs", text)
	}
	*w = natural(value)
	return nil
}

type (
	matrix     [16]float64
	vector     [3]float64
	quaternion [4]float64
)

func (m *matrix) UnmarshalJSON(text []byte) error     { return parseNumbers(text, m[:]) }
func (v *vector) UnmarshalJSON(text []byte) error     { return parseNumbers(text, v[:]) }
func (q *quaternion) UnmarshalJSON(text []byte) error { return parseNumbers(text, q[:]) }

// parseNumbers refuses what package json would take for zeros: a list that is too short,
// and null, which is how JavaScript writes NaN.
func parseNumbers(text []byte, into []float64) (err error) {
	items := bytes.SplitN(bytes.Trim(text, "[]"), []byte(","), len(into))
	for i := 0; i < len(items) && err == nil; i++ {
		into[i], err = strconv.ParseFloat(string(bytes.TrimSpace(items[i])), 64)
	}
	if err != nil || len(items) < len(into) {
		return mapfile.Damaged("a node is placed by %.60q, where %d numbers belong", bytes.Join(bytes.Fields(text[:min(len(text), 1000)]), nil), len(into))
	}
	return nil
}

// item returns list[i], or an error that names the missing kind of thing.
func item[T any](list []T, i natural, kind string) (*T, error) {
	if int(i) >= len(list) {
		return nil, mapfile.Damaged("it refers to %s %d, but has only %d", kind, i, len(list))
	}
	return &list[i], nil
}

func parseDocument(text []byte) (*document, error) {
	if err := checkJSONSize(text); err != nil {
		return nil, err
	}
	doc := new(document)
	err := json.Unmarshal(text, doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if strings.HasPrefix(syntax.Error(), "unexpected end") {
			return nil, mapfile.CutOff("its JSON stops after %d bytes", len(text))
		}
		return nil, mapfile.Damaged("byte %d of its JSON: %v", syntax.Offset, err)
	}
	// Version 1 has other types under the same keys, so the version explains more than a type error would.
	if version := doc.Asset.Version; version != "" && !strings.HasPrefix(version, "2.") {
		return nil, mapfile.Unsupported("glTF version %.20q; export it as glTF 2.0", version)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, mapfile.Damaged("its JSON has an unexpected %.40s for %q", mismatch.Value, mismatch.Field)
	}
	if err != nil {
		return nil, err
	}
	return doc, doc.checkRequirements()
}

// checkJSONSize bounds the lists in the text before the decoder allocates them.
func checkJSONSize(text []byte) error {
	const maxNesting = 256
	var lengths []int
	values, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '[' || c == '{':
			lengths = append(lengths, 1)
			if len(lengths) > maxNesting {
				return scene.TooLarge("levels of nesting in its JSON", maxNesting)
			}
		case len(lengths) == 0:
		case c == ']' || c == '}':
			lengths = lengths[:len(lengths)-1]
		case c == ',':
			lengths[len(lengths)-1]++
			if lengths[len(lengths)-1] > maxListLength {
				return scene.TooLarge("nodes, meshes, accessors or other items in one list", maxListLength)
			}
			values++
			if values > maxJSONValues {
				return scene.TooLarge("values in its JSON", maxJSONValues)
			}
		}
	}
	return nil
}

var geometryExtensions = []string{
	"KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_meshopt_compression", "EXT_mesh_gpu_instancing",
}

// Extensions with these prefixes change a model's appearance, never its geometry.
var cosmeticExtensions = []string{
	"KHR_materials_", "EXT_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "MSFT_packing_",
	"KHR_lights_", "EXT_lights_", "KHR_techniques_", "KHR_xmp", "KHR_animation_", "KHR_audio",
}

func (d *document) checkRequirements() error {
	if d.Asset.Version == "" {
		return mapfile.Damaged("this JSON has no asset.version, so it is not glTF")
	}
	if least := d.Asset.MinVersion; least != "" && least != "2.0" {
		return mapfile.Unsupported("it needs a reader of glTF %.20q; export it as glTF 2.0", least)
	}
	for _, name := range d.ExtensionsRequired {
		isPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		switch {
		case slices.Contains(geometryExtensions, name), slices.ContainsFunc(cosmeticExtensions, isPrefix):
		case name == "KHR_draco_mesh_compression":
			return mapfile.Unsupported("it needs the extension %s; convert it with `npx @gltf-transform/cli copy in.glb out.glb`", name)
		default:
			return mapfile.Unsupported("it needs the extension %.80q; export it without that extension", name)
		}
	}
	return nil
}
