// Package mapload reads a map file into a [scene.Map]. It picks the reader for the file's format,
// converts the result to metres with Z up, and warns if the units or the up axis look wrong.
//
// Results are bit-identical on every processor; see package geom.
package mapload

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/meshfile"
	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// Load reads a map file: a mesh or a map_server YAML. An error is one line that names the file.
func Load(path string, o Options) (*scene.Map, error) {
	m, err := load(path, o)
	if _, named := errors.AsType[*yamlfile.Error](err); named {
		return nil, fmt.Errorf("map %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	return m, nil
}

func load(path string, o Options) (*scene.Map, error) {
	if err := cmp.Or(o.Check(), CheckNotURL(path)); err != nil {
		return nil, err
	}
	file, err := mapfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := checkNotBlank(file); err != nil {
		return nil, err
	}

	format := formatOf(path, file)
	switch format {
	case ".yaml", ".yml":
		return loadGrid(path, file, o)
	case ".pgm", ".ppm", ".pbm", ".png", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff", ".gif":
		return nil, errors.New("an image alone has no scale or origin; name the map_server .yaml file that goes with it")
	case ".html":
		return nil, errors.New("this is a web page or other markup, not a map; if it was downloaded, get the raw file instead")
	}
	if !meshfile.Reads(format) {
		return nil, mapfile.Unsupported("the file type %.20q; convert it to %s (Blender can), or use a Gazebo world or a map_server .yaml", format, meshfile.Extensions)
	}
	var textures mapfile.Textures
	mesh, err := meshfile.Decode(format, file.SectionReader, func(name string) (*mapfile.File, error) { return openBeside(path, name) }, &textures)
	if err != nil {
		return nil, err
	}
	m, err := fromMesh(path, mesh, o)
	if err != nil {
		return nil, err
	}
	m.Coats, m.Warnings = mesh.NamedCoats(), append(m.Warnings, textures.Warnings()...)
	return m, nil
}

// CheckNotURL refuses a map that would have to be downloaded.
func CheckNotURL(path string) error {
	if strings.Contains(path, "://") {
		return errors.New("a URL is never fetched; download the file and give its path")
	}
	return nil
}

func fromMesh(path string, mesh *mapfile.Mesh, o Options) (*scene.Map, error) {
	triangles, up := mesh.Triangles, cmp.Or(o.up(), mesh.Up)
	guessed := up == ""
	if guessed {
		up = flatterAxis(triangles)
	}
	convertToZUp(triangles, up, cmp.Or(o.Scale, 1))
	m, err := scene.FromTriangles(filepath.Base(path), triangles)
	if errors.Is(err, scene.ErrNotFinite) {
		return nil, mapfile.Damaged("%v", err)
	} else if err != nil {
		return nil, err
	}
	if m.Min == m.Max {
		return nil, mapfile.Damaged("every corner of its %d triangles is at one point", len(triangles))
	}
	if err := o.Survey(m); err != nil {
		return nil, err
	}
	m.Warnings = append(sanityWarnings(m, o, up), m.Warnings...)
	if guessed {
		m.Warnings = append(m.Warnings, fmt.Sprintf("the file does not say which way is up, so %s was taken, along which the map is flatter; --map-up settles it", up))
	}
	return m, nil
}

// flatterAxis returns "y" or "z", whichever the triangles extend less along, as most buildings are wider than tall.
func flatterAxis(triangles []geom.Triangle) string {
	if len(triangles) > 0 {
		if low, high := scene.Bounds(triangles); high.Y-low.Y < high.Z-low.Z {
			return "y"
		}
	}
	return "z"
}

// checkNotBlank refuses what an editor saves as an empty file, and the zero-filled file that a failed
// download or a crash can leave.
func checkNotBlank(file *mapfile.File) error {
	const headBytes = 4096
	head := mapfile.Head(file.SectionReader, headBytes)
	switch {
	case len(head) < headBytes && mapfile.TextHead(file.SectionReader, headBytes) == "":
		return fmt.Errorf("%w but for blank lines; copy or export it again", mapfile.ErrEmpty)
	case len(head) == headBytes && len(bytes.Trim(head, "\x00")) == 0:
		return mapfile.Damaged("its first %d bytes are all zero", headBytes)
	}
	return nil
}

// formatOf returns the file name extension that suits the file.
func formatOf(path string, file *mapfile.File) string {
	switch head := strings.ToLower(mapfile.TextHead(file.SectionReader, 256)); {
	case strings.HasPrefix(head, "gltf\x02\x00"):
		return ".glb"
	case strings.HasPrefix(head, "<!doctype html"), strings.HasPrefix(head, "<html"):
		return ".html"
	}
	return strings.ToLower(filepath.Ext(path))
}

// openBeside opens a file that the map file at path refers to.
func openBeside(path, name string) (*mapfile.File, error) {
	if !filepath.IsAbs(name) {
		// filepath.Join would clean away "..", which is wrong after a symbolic link.
		folder, _ := filepath.Split(path)
		name = folder + name
	}
	file, err := mapfile.Open(name)
	if errors.Is(err, os.ErrNotExist) && strings.Contains(name, `\`) {
		return mapfile.Open(strings.ReplaceAll(name, `\`, "/")) // It was written on Windows.
	}
	return file, err
}

func loadGrid(path string, file *mapfile.File, o Options) (*scene.Map, error) {
	if o.Up != "" && o.up() != "z" {
		return nil, errors.New("an occupancy map always has z up; leave the up axis out")
	}
	text, err := io.ReadAll(io.LimitReader(file, yamlfile.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	description, err := occupancy.ParseDescription(path, text)
	if err != nil {
		return nil, err
	}
	grid, err := readImage(path, description)
	if err != nil {
		return nil, fmt.Errorf("its image %.200q: %w", description.Image, err)
	}
	scale := cmp.Or(o.Scale, 1)
	grid.Resolution, grid.Origin = grid.Resolution*scale, grid.Origin.Scale(scale)
	m, err := scene.FromGrid(filepath.Base(path), grid, *cmp.Or(o.Floor, new(0.0)), scene.GridWalls)
	if err != nil {
		return nil, err
	}
	if m.Warnings = description.Warnings(); o.Ground != scene.DerivedGround {
		m.Ground = scene.FlatGround // A grid is a plane already, so only its border can go.
	}
	return m, floorplan.CheckWork(m)
}

func readImage(path string, description *occupancy.Description) (*scene.Grid, error) {
	image, err := openBeside(path, description.Image)
	if errors.Is(err, os.ErrNotExist) {
		// map_server would not find it either, so the YAML file must be mended for the stack too.
		name := description.Image[strings.LastIndexAny(description.Image, `/\`)+1:]
		if beside, err := openBeside(path, name); err == nil {
			beside.Close()
			return nil, fmt.Errorf("%w, but %.200q lies beside the YAML file; give that name alone as its image", os.ErrNotExist, name)
		}
	}
	if err != nil {
		return nil, err
	}
	defer image.Close()
	return description.Grid(image.SectionReader)
}

// sanityWarnings returns a warning for each sign that a mesh was read in the wrong units or the wrong way up.
func sanityWarnings(m *scene.Map, o Options, up string) (warnings []string) {
	const (
		// No building is this tall or wide in metres, but any room is if its units are millimetres.
		tooTall, tooWide = 300, 2000
		tooNarrow        = 0.3
		// A map this tall, and much taller than it is deep, is likelier on its side than a tower.
		tallRoom = 4
	)
	size := m.Max.Sub(m.Min)
	measures := fmt.Sprintf("the map is %.4g by %.4g m and %.4g m tall", size.X, size.Y, size.Z)
	switch width := max(size.X, size.Y); {
	case o.Scale != 0:
	case size.Z > tooTall || width > tooWide:
		warnings = append(warnings, measures+"; if it is in millimetres, add --map-scale 0.001")
	case max(width, size.Z) < tooNarrow:
		warnings = append(warnings, measures+"; if it should be larger, add --map-scale")
	}
	if other := map[string]string{"y": "z", "z": "y"}[up]; o.Up == "" && size.Z > tallRoom && size.Z > 1.5*size.Y {
		warnings = append(warnings, measures+"; if it lies on its side, add --map-up "+other)
	}
	if o.Floor != nil && (m.Floor > m.Max.Z+1 || m.Floor < m.Min.Z-1) {
		warnings = append(warnings, fmt.Sprintf("the floor height of %v m is outside the map, which reaches from %.3f to %.3f m", m.Floor, m.Min.Z, m.Max.Z))
	}
	return warnings
}
