package obj

import (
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
	var m *scene.Material
	err = mapfile.EachLine(file.SectionReader, func(line *mapfile.Line) error {
		switch word := string(line.Word()); {
		case word == "newmtl":
			m = l.material(line.Rest())
		case word == "Kd" && m != nil && m.Texture == nil:
			if v, err := line.Vertex(); err == nil {
				m.Colour = scene.ColourOf(float64(v[0]), float64(v[1]), float64(v[2]))
			}
		case word == "map_Kd" && m != nil:
			// Exporters leave any colour beside a texture, so that is not multiplied in.
			if m.Texture = l.textures.Beside(withoutOptions(line.Rest()), l.open); m.Texture != nil {
				m.Colour = scene.White
			}
		}
		return nil
	})
	if err != nil {
		l.textures.Fail(name, err)
	}
}

// withoutOptions returns the file's name from a line such as "-s 1 1 1 -clamp on old wood.png".
func withoutOptions(text string) string {
	for inOption := false; ; {
		word, rest, more := strings.Cut(text, " ")
		_, err := strconv.ParseFloat(word, 64)
		if inOption = strings.HasPrefix(word, "-") || inOption && (err == nil || word == "on" || word == "off"); !inOption || !more {
			return text
		}
		text = strings.TrimSpace(rest)
	}
}
