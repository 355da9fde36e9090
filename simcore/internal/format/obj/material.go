package obj

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/scene"
)

// maxMaterials bounds those of all of a file's libraries, and maxLibraries those.
const maxMaterials, maxLibraries = 100_000, 100

// library holds the materials of an OBJ file, by name.
type library struct {
	open      mapfile.Opener
	textures  *mapfile.Textures
	materials map[string]*scene.Material
	files     map[string]bool
	// mappings has those of the materials whose textures are scaled or shifted.
	mappings map[*scene.Material]mapping
}

// mapping has a texture's options -s and -o, for U and V.
type mapping struct{ scale, offset [2]float32 }

var unchanged = mapping{scale: [2]float32{1, 1}}

// apply changes places whose V runs downwards, while the options' runs upwards.
func (m mapping) apply(places [][2]float32) {
	for i, p := range places {
		places[i] = [2]float32{float32(p[0]*m.scale[0]) + m.offset[0], 1 - float32((1-p[1])*m.scale[1]) - m.offset[1]}
	}
}

// readAll adds the files of an mtllib line, which has either several names or one with spaces in it.
func (l *library) readAll(line string) {
	names := strings.Fields(line)
	if slices.ContainsFunc(names, func(name string) bool { return !strings.EqualFold(path.Ext(name), ".mtl") }) {
		names = []string{line}
	}
	for _, name := range names {
		l.read(name)
	}
}

// material returns the named one, which is plain until a library defines it.
func (l *library) material(name string) *scene.Material {
	if l.materials[name] == nil && len(l.materials) < maxMaterials {
		l.materials[name] = &scene.Material{Name: name, Colour: scene.Plain}
	}
	return l.materials[name]
}

// read adds a .mtl file. No fault in it stops a load.
func (l *library) read(name string) {
	name = strings.ReplaceAll(name, `\`, "/")
	name = name[strings.LastIndex(name, ":")+1:] // A drive or a URL's scheme is another machine's.
	if l.textures == nil || l.files[name] || len(l.files) == maxLibraries {
		return
	}
	l.files[name] = true
	file, err := l.open(strings.TrimLeft(name, "/"))
	if err != nil {
		l.textures.Fail(name, err)
		return
	}
	defer file.Close()
	// A texture's path counts from the library's folder, though some exporters count from the mesh's.
	folder, _ := path.Split(strings.TrimLeft(name, "/"))
	openTexture := func(name string) (*mapfile.File, error) {
		if file, err := l.open(folder + name); err == nil {
			return file, nil
		}
		return l.open(name)
	}
	var m *scene.Material
	err = mapfile.EachLine(file.SectionReader, func(line *mapfile.Line) error {
		switch word := strings.ToLower(string(line.Word())); {
		case word == "newmtl":
			m = l.material(line.Rest())
		case word == "kd" && m != nil && m.Texture == nil:
			if v, err := line.Vertex(); err == nil {
				m.Colour = scene.ColourOf(float64(v[0]), float64(v[1]), float64(v[2]))
			}
		case word == "map_kd" && m != nil:
			// Exporters leave any colour beside a texture, so that is not multiplied in.
			texture, laid := cutOptions(line.Rest())
			if m.Texture = l.textures.Beside(texture, openTexture); m.Texture != nil {
				m.Colour = scene.White
			}
			if laid != unchanged {
				l.mappings[m] = laid
			}
		}
		return nil
	})
	if err != nil {
		l.textures.Fail(name, err)
	}
}

// cutOptions splits a line such as "-s 2 2 1 -clamp on old wood.png".
func cutOptions(text string) (name string, laid mapping) {
	laid, text = unchanged, strings.ReplaceAll(text, "\t", " ")
	for option, figures := "", 0; ; {
		word, rest, more := strings.Cut(text, " ")
		number, err := strconv.ParseFloat(word, 32)
		switch {
		case !more:
			return text, laid
		case err != nil && strings.HasPrefix(word, "-"):
			option, figures = word, 0
		case option == "" || err != nil && word != "on" && word != "off":
			return text, laid
		case option == "-s" && figures < 2:
			laid.scale[figures], figures = float32(number), figures+1
		case option == "-o" && figures < 2:
			laid.offset[figures], figures = float32(number), figures+1
		}
		text = strings.TrimSpace(rest)
	}
}
