package sdf

import (
	"cmp"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// stockColours are about those of the materials that Gazebo brings, whose names start with Gazebo/.
var stockColours = map[string]scene.Colour{
	"Grey": {179, 179, 179}, "Gray": {179, 179, 179}, "DarkGrey": {45, 45, 45}, "White": {255, 255, 255}, "Black": {0, 0, 0}, "FlatBlack": {26, 26, 26},
	"Red": {255, 0, 0}, "Green": {0, 255, 0}, "Blue": {0, 0, 255}, "SkyBlue": {33, 112, 179}, "Yellow": {255, 255, 0}, "ZincYellow": {248, 243, 53},
	"DarkYellow": {179, 179, 0}, "Purple": {255, 0, 255}, "Turquoise": {0, 255, 255}, "Orange": {255, 130, 12}, "Indigo": {84, 0, 128}, "Gold": {204, 165, 31},
	"Wood": {170, 125, 75}, "WoodFloor": {170, 125, 75}, "WoodPallet": {190, 160, 115}, "Bricks": {150, 80, 60}, "Grass": {80, 130, 50}, "Road": {70, 70, 70},
}

// Coats returns how the triangles of a <visual>'s solid look. Its own material takes the place of a mesh's. No fault in one stops a load.
func (m *Mesher) Coats(solid Solid, visual *xmlfile.Element) scene.Coats {
	if known, ok := m.coats[visual]; ok || len(solid.Triangles) == 0 {
		return known
	}
	var lenient xmlfile.Numbers
	own, reflects := m.material(visual.Child("material")), lenient.Float(visual.Child("laser_retro"), 0) > 0
	coats := scene.Coats(nil).Copy(solid.Coats, 0, len(solid.Triangles), 0, false).Name(0, len(solid.Triangles), "")
	for i := range coats {
		coat := &coats[i]
		if coat.Material = cmp.Or(own, coat.Material); reflects {
			coat.Material = new(*cmp.Or(coat.Material, &scene.Material{Colour: scene.Plain}))
			coat.Material.Retroreflective = true
		}
		if own != nil && own.Texture != nil && solid.mapping != nil {
			coat.UVs = mapUVs(solid.Triangles, solid.mapping)
		}
		if scale, scaled := m.scales[own]; scaled {
			coat.UVs = scaleUVs(coat.UVs, scale)
		}
	}
	m.coats[visual] = coats
	return coats
}

// material returns nil for one that says nothing of use.
func (m *Mesher) material(e *xmlfile.Element) *scene.Material {
	material, colour := m.script(e.Child("script")), cmp.Or(e.Child("diffuse"), e.Child("ambient"))
	parts := colourIn(cmp.Or(colour.Value(), e.Child("color").Attr("rgba")))
	albedo := cmp.Or(e.Child("pbr", "metal", "albedo_map"), e.Child("pbr", "specular", "albedo_map"))
	switch {
	case albedo.Value() != "":
		material = &scene.Material{Name: filepath.Base(albedo.Text), Colour: *cmp.Or(parts, &scene.White), Texture: m.texture(albedo.Text, e.File)}
	case material == nil && parts != nil:
		material = &scene.Material{Name: e.Attr("name"), Colour: *parts}
	}
	return material
}

// colourIn returns the colour of the first three numbers, or nil.
func colourIn(text string) *scene.Colour {
	words := strings.Fields(text)
	if len(words) < 3 {
		return nil
	}
	var n xmlfile.Numbers
	parts := n.Floats(&xmlfile.Element{Text: strings.Join(words[:3], " ")}, 0, 0, 0)
	if n.Err != nil {
		return nil
	}
	return new(scene.ColourOf(parts[0], parts[1], parts[2]))
}

func (m *Mesher) texture(uri, from string) *scene.Texture {
	path, err := m.files.Find(uri, from)
	if err != nil {
		return m.Textures.Fail(uri, errors.New("it is not found"))
	}
	return m.Textures.Beside(filepath.Base(path), m.opener(filepath.Dir(path)))
}

func (m *Mesher) opener(folder string) mapfile.Opener {
	return func(name string) (*mapfile.File, error) { return m.files.Open(filepath.Join(folder, name)) }
}

// script finds a material of Gazebo Classic, in the Ogre scripts and the folders of textures that its URIs name.
func (m *Mesher) script(e *xmlfile.Element) *scene.Material {
	name := e.Value("name")
	if stock, isStock := strings.CutPrefix(name, "Gazebo/"); isStock {
		plain := strings.NewReplacer("Glow", "", "Transparent", "", "Bright", "").Replace(stock)
		if colour, known := stockColours[plain]; known {
			return &scene.Material{Name: name, Colour: colour}
		}
		return &scene.Material{Name: name, Colour: scene.Plain}
	}
	if name == "" || name == "__default__" {
		return nil
	}
	// Models that were copied from one another have the same names, and textures of their own.
	key := [3]string{name, e.File}
	for _, uri := range e.All("uri") {
		key[2] += uri.Text + "\n"
	}
	if known, ok := m.scripts[key]; ok {
		return known
	}
	var files []string
	for _, uri := range e.All("uri") {
		if path, err := m.files.Find(uri.Text, e.File); err == nil {
			files = append(files, m.files.List(path)...)
		}
	}
	material, texture := m.readScripts(name, files)
	if material == nil {
		m.Textures.Fail(name, errors.New("no script of its URIs defines that material"))
	} else if texture != "" {
		material.Texture = m.Textures.Beside(texture, func(name string) (*mapfile.File, error) {
			for _, path := range files {
				if filepath.Base(path) == name {
					return m.files.Open(path)
				}
			}
			return nil, errors.New("it is in no folder that its material names")
		})
	}
	m.scripts[key] = material
	return material
}

// readScripts returns the named material with its first colour, and the name of its first texture.
func (m *Mesher) readScripts(name string, paths []string) (material *scene.Material, texture string) {
	for _, path := range paths {
		if filepath.Ext(path) != ".material" || material != nil {
			continue
		}
		file, err := m.files.Open(path)
		if err != nil {
			continue
		}
		inside, coloured, units := false, false, 0
		_ = mapfile.EachLine(file.SectionReader, func(line *mapfile.Line) error { // What was read before a fault will do.
			switch word := string(line.Word()); {
			case word == "material":
				if inside = strings.Trim(string(line.Word()), `"{`) == name; inside {
					material = &scene.Material{Name: name, Colour: scene.White}
				}
			case inside && word == "texture" && texture == "":
				texture = string(line.Word())
				if units++; !coloured { // Light falls on a texture by its diffuse colour, which is white unless it is given.
					material.Colour = scene.White
				}
			case inside && word == "texture":
				units++
			case inside && word == "scale" && units <= 1:
				u, _ := strconv.ParseFloat(string(line.Word()), 32)
				if v, _ := strconv.ParseFloat(string(line.Word()), 32); u != 0 && v != 0 {
					m.scales[material] = [2]float32{float32(u), float32(v)}
				}
			case inside && (word == "diffuse" || word == "ambient" && !coloured && texture == ""):
				material.Colour, coloured = *cmp.Or(colourIn(line.Rest()), &material.Colour), word == "diffuse"
			}
			return nil
		})
		file.Close()
	}
	return material, texture
}

// scaleUVs returns a copy for a texture that is that many times as large, about its middle, as in Ogre.
func scaleUVs(uvs []scene.UV, scale [2]float32) []scene.UV {
	uvs = slices.Clone(uvs)
	for i := range uvs {
		for k, p := range uvs[i] {
			uvs[i][k] = [2]float32{(p[0]-0.5)/scale[0] + 0.5, (p[1]-0.5)/scale[1] + 0.5}
		}
	}
	return uvs
}

// mapping gives the place in a texture of a primitive's corner, on a face with that normal.
type mapping func(corner, normal geom.Vec3) (u, v float64)

// These lay a texture on each primitive as Gazebo does, so that a tag or a sign reads the same way up.

func mapSquare(p, _ geom.Vec3) (u, v float64) { return 0.5 + p.X, 0.5 - p.Y }

func mapBox(p, normal geom.Vec3) (u, v float64) {
	switch {
	case normal.X != 0:
		return 0.5 + geom.Mul(math.Copysign(1, normal.X), p.Y), 0.5 - p.Z
	case normal.Y != 0:
		return 0.5 - geom.Mul(math.Copysign(1, normal.Y), p.X), 0.5 - p.Z
	}
	return 0.5 - p.Y, 0.5 - geom.Mul(math.Copysign(1, normal.Z), p.X)
}

func mapRound(height float64) mapping {
	return func(p, normal geom.Vec3) (u, v float64) { return turns(p.X, p.Y, normal.X, normal.Y), 0.5 + p.Z/height }
}

func mapSphere(p, normal geom.Vec3) (u, v float64) {
	return turns(p.X, p.Z, normal.X, normal.Z), geom.Atan2(geom.Vec2{X: p.X, Y: p.Z}.Len(), p.Y) / math.Pi
}

// turns returns a corner's angle, on the same side of the seam as that of its face's normal.
func turns(sin, cos, normalSin, normalCos float64) float64 {
	side := geom.Atan2(normalSin, normalCos)
	return (side + geom.WrapAngle(geom.Atan2(sin, cos)-side)) / (2 * math.Pi)
}

func mapUVs(triangles []geom.Triangle, place mapping) []scene.UV {
	uvs := make([]scene.UV, len(triangles))
	for i, t := range triangles {
		normal := t[1].Vec3().Sub(t[0].Vec3()).Cross(t[2].Vec3().Sub(t[0].Vec3()))
		for k, corner := range t {
			u, v := place(corner.Vec3(), normal)
			uvs[i][k] = [2]float32{float32(u), float32(v)}
		}
	}
	return uvs
}
