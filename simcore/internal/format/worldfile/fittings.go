package worldfile

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"paddock/simcore/internal/format/apriltag"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/world"
)

// maxPanels limits tags, markers and reflectors together.
const maxPanels = 10_000

// panelKeys place the middle of a panel, which faces along theta.
type panelKeys struct {
	Pose poseKeys `yaml:",inline"`
	Z    float64  `yaml:"z"`
}

type tagKeys struct {
	Panel panelKeys `yaml:",inline"`
	ID    int       `yaml:"id,required"`
	Size  float64   `yaml:"size"`
}

type reflectorKeys struct {
	Panel  panelKeys `yaml:",inline"`
	Width  float64   `yaml:"width"`
	Height float64   `yaml:"height"`
}

type markerKeys struct {
	Rectangle reflectorKeys `yaml:",inline"`
	Image     string        `yaml:"image,required"`
}

type glassKeys struct {
	From      point   `yaml:"from,required"`
	To        point   `yaml:"to,required"`
	Height    float64 `yaml:"height"`
	Thickness float64 `yaml:"thickness"`
	Level     int     `yaml:"level"`
}

type dockKeys struct {
	Pose             poseKeys `yaml:",inline"`
	Power            float64  `yaml:"power"`
	Tolerance        float64  `yaml:"tolerance"`
	HeadingTolerance float64  `yaml:"heading_tolerance"`
}

func (f *File) addPanel(name string, keys reflectorKeys, material *scene.Material, entry yamlfile.Value) error {
	switch {
	case len(f.panels) == maxPanels:
		return entry.Errorf("this is past the limit of %d tags, markers and reflectors", maxPanels)
	case !(min(keys.Width, keys.Height) >= 0.001 && max(keys.Width, keys.Height) <= 1000 && keys.Panel.Z >= 0 && keys.Panel.Z <= 1000):
		return entry.Errorf("its size must be from 0.001 to 1000 m, and z, the height of its middle, from 0 to 1000 m")
	}
	pose := geom.Pose(keys.Panel.Pose)
	f.panels = append(f.panels, scene.Panel{Name: name, Pose: pose, Z: keys.Panel.Z, Width: keys.Width, Height: keys.Height, Material: material})
	return CheckPosition(pose.Position(), entry)
}

func (f *File) readTag(name string, entry yamlfile.Value) error {
	keys := tagKeys{Panel: panelKeys{Z: 0.3}, Size: 0.16}
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	if f.tags[keys.ID] == nil {
		image, err := apriltag.PNG(keys.ID)
		if err != nil {
			return entry.Key("id").Errorf("%w", err)
		}
		f.tags[keys.ID] = &scene.Material{Colour: scene.White, Texture: &scene.Texture{Name: fmt.Sprint("tag ", keys.ID), Encoded: image}}
	}
	return f.addPanel(name, reflectorKeys{keys.Panel, keys.Size * apriltag.Margin, keys.Size * apriltag.Margin}, f.tags[keys.ID], entry)
}

// readMarker refuses an image that cannot be had, unlike a mesh's texture, since the image is all that it is for.
func (f *File) readMarker(name string, entry yamlfile.Value) error {
	keys := markerKeys{Rectangle: reflectorKeys{Panel: panelKeys{Z: 0.3}, Width: 0.2}}
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	file, err := mapfile.Open(resolve(keys.Image, f.folder))
	if err != nil {
		return entry.Key("image").Errorf("%.200q: %w", keys.Image, err)
	}
	defer file.Close()
	texture, err := f.images.Load(keys.Image, io.NewSectionReader(file, 0, file.Size()))
	if err == nil && !slices.ContainsFunc(f.panels, func(p scene.Panel) bool { return p.Material.Texture == texture }) {
		_, err = texture.Decode() // Load reads only the header.
	}
	if err != nil {
		return entry.Key("image").Errorf("%.200q: %w", keys.Image, err)
	}
	if width, height, _ := texture.Size(); !entry.Key("height").Exists() { // Load has checked it.
		keys.Rectangle.Height = keys.Rectangle.Width * float64(height) / float64(width)
	}
	return f.addPanel(name, keys.Rectangle, &scene.Material{Colour: scene.White, Texture: texture}, entry)
}

var reflectingTape = &scene.Material{Colour: scene.Colour{235, 235, 235}, Retroreflective: true}

func (f *File) readReflector(name string, entry yamlfile.Value) error {
	keys := reflectorKeys{Panel: panelKeys{Z: 0.3}, Width: 0.1, Height: 0.6}
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	return f.addPanel(name, keys, reflectingTape, entry)
}

func (f *File) readGlass(name string, entry yamlfile.Value) error {
	keys := glassKeys{Height: 2, Thickness: 0.02}
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	spec, err := pane(name, world.Glass, keys, entry)
	f.addThing(spec, entry)
	return err
}

// readDock also makes it a place, so that goals can name it.
func (f *File) readDock(name string, entry yamlfile.Value) error {
	dock := world.DefaultDock()
	keys := dockKeys{Power: dock.Power, Tolerance: dock.Tolerance, HeadingTolerance: dock.HeadingTolerance}
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	dock = world.Dock{Name: name, Pose: geom.Pose(keys.Pose), Power: keys.Power, Tolerance: keys.Tolerance, HeadingTolerance: keys.HeadingTolerance}
	if err := dock.Validate(); err != nil {
		return entry.Errorf("%w", err)
	}
	f.Setup.Docks, f.Setup.Places = append(f.Setup.Docks, dock), append(f.Setup.Places, world.Place{Name: name, Pose: dock.Pose, HasHeading: true})
	return f.claimName(name, entry)
}

func (f *File) readFinishes(section yamlfile.Value) error {
	if section.Exists() && !section.IsNull() && section.Node().Kind != yaml.MappingNode {
		return section.Errorf(`write "NAME: glass" or "NAME: reflector" lines, with no dashes`)
	}
	for _, name := range section.Keys() {
		var word string
		if err := section.Key(name).Decode(&word); err != nil {
			return err
		}
		f.Finishes[name], f.finishes[name] = map[string]scene.Finish{"glass": scene.Glass, "reflector": scene.Reflector}[strings.ToLower(word)], section.Key(name)
		if f.Finishes[name] == 0 {
			return section.Key(name).Errorf("%.40q is unknown; use glass or reflector", word)
		}
	}
	return nil
}

// CheckFinishes refuses a name under materials that is none of those that the maps have.
func (f *File) CheckFinishes(parts []string) error {
	const listed = 12
	for _, name := range slices.Sorted(maps.Keys(f.Finishes)) {
		if !slices.Contains(parts, name) {
			return f.finishes[name].Errorf("the map has no material or model of that name; it has %d, such as %.60q", len(parts), parts[:min(len(parts), listed)])
		}
	}
	return nil
}

func (f *File) readDatum(datum *geom.Datum, at yamlfile.Value) error {
	f.hasDatum, f.Setup.Datum = datum != nil, *cmp.Or(datum, new(geom.Datum))
	if err := f.Setup.Datum.Validate(); err != nil {
		return at.Errorf("%w", err)
	}
	f.hasDatumPoint = at.Key("x").Exists() || at.Key("y").Exists()
	return CheckPosition(geom.Vec2{X: f.Setup.Datum.X, Y: f.Setup.Datum.Y}, at)
}

// Furnish returns the map with the file's lifts' cabins, tags, markers and reflectors built in.
func (f *File) Furnish(m *scene.Map) (_ *scene.Map, err error) {
	for i, at := range f.lifts {
		if m, err = m.WithCabins(f.Setup.Lifts[i].Cabins()); err != nil {
			return nil, at.Errorf("%w", err)
		}
	}
	if f.panels == nil {
		return m, nil
	}
	return m.WithPanels(f.panels...)
}
