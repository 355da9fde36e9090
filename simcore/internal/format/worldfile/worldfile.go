// Package worldfile reads world files: YAML that names a map and describes the robot
// models, places and things in it. examples/world.yaml is the reference.
package worldfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// Version is the newest version of the format. Every earlier one stays readable.
const Version = 1

// File is a world as its file describes it.
type File struct {
	// Map is the map's path, or empty for the built-in one.
	Map        string
	MapOptions mapload.Options
	// Levels, if each has a map of its own, take the place of Map. They are from the lowest up.
	Levels []Level
	// MapXacroArgs are for the map alone, and Resources for every description.
	MapXacroArgs []string
	Resources    resource.Options
	// GridCollision asks for the simple collision mode.
	GridCollision bool
	// Finishes are for the map's materials and models, by name.
	Finishes map[string]scene.Finish
	Setup    world.Setup
	// Fleet is for the caller to add to the world.
	Fleet Fleet
	// Flaws are the errors, with their lines, of models that cannot be used as they are written.
	// The file opens all the same, since earlier releases accepted it.
	Flaws []error
	// LeftOut gains a sentence for each actor of a Gazebo world that NewWorld cannot place.
	LeftOut []string

	// Where each of the setup's things and spawn points stands in the file, for later errors.
	things, spawns, lifts []yamlfile.Value
	// The names that the file itself gives.
	placeNames, modelNames map[string]bool
	// defaultModel is the key, until it has been applied.
	defaultModel yamlfile.Value
	folder       string

	lanes                   laneSource
	hasDatum, hasDatumPoint bool

	finishes map[string]yamlfile.Value
	panels   []scene.Panel
	tags     map[int]*scene.Material // by id
	images   mapfile.Textures
}

// document is the top of a world file.
type document struct {
	Version      int              `yaml:"version"`
	Map          mapEntry         `yaml:"map"`
	Seed         uint64           `yaml:"seed"`
	Noise        bool             `yaml:"noise"`
	Patrol       bool             `yaml:"patrol"`
	LooseGoals   bool             `yaml:"loose_goals"`
	Levels       []yamlfile.Value `yaml:"levels"`
	ExactMounts  bool             `yaml:"exact_mounts"`
	ResourcePath []string         `yaml:"resource_path"`
	DefaultModel string           `yaml:"default_model"`
	Models       yamlfile.Value   `yaml:"models"`
	Spawns       yamlfile.Value   `yaml:"spawns"`
	Zones        yamlfile.Value   `yaml:"zones"`
	Places       yamlfile.Value   `yaml:"places"`
	Obstacles    yamlfile.Value   `yaml:"obstacles"`
	Shelves      yamlfile.Value   `yaml:"shelves"`
	Pallets      yamlfile.Value   `yaml:"pallets"`
	Doors        yamlfile.Value   `yaml:"doors"`
	Lifts        yamlfile.Value   `yaml:"lifts"`
	People       yamlfile.Value   `yaml:"people"`
	Vehicles     yamlfile.Value   `yaml:"vehicles"`
	Lanes        yamlfile.Value   `yaml:"lanes"`
	Datum        *geom.Datum      `yaml:"datum"`
	Docks        yamlfile.Value   `yaml:"docks"`
	Glass        yamlfile.Value   `yaml:"glass"`
	Tags         yamlfile.Value   `yaml:"tags"`
	Markers      yamlfile.Value   `yaml:"markers"`
	Reflectors   yamlfile.Value   `yaml:"reflectors"`
	Materials    yamlfile.Value   `yaml:"materials"`
	Crowd        int              `yaml:"crowd"`
	Fleet        yamlfile.Value   `yaml:"fleet"`
}

// mapEntry is a path, or a mapping that also says how to read the file.
type mapEntry struct {
	mapKeys
}

type mapKeys struct {
	File      string         `yaml:"file"`
	Up        string         `yaml:"up"`
	Scale     *float64       `yaml:"scale"`
	Floor     *float64       `yaml:"floor"`
	Ground    string         `yaml:"ground"`
	Collision string         `yaml:"collision"`
	XacroArgs yamlfile.Value `yaml:"xacro_args"`
}

func (m *mapEntry) UnmarshalValue(v yamlfile.Value) error {
	if IsScalar(v) && !v.IsNull() {
		return v.Decode(&m.File)
	}
	return v.Decode(&m.mapKeys)
}

// Default returns the world that an empty file would describe.
func Default() *File {
	return &File{
		Setup: world.Setup{Seed: 1, Noise: true, Models: sensor.Presets()}, placeNames: map[string]bool{}, modelNames: map[string]bool{},
		Finishes: map[string]scene.Finish{}, finishes: map[string]yamlfile.Value{}, tags: map[int]*scene.Material{},
	}
}

// Load reads a world file. Errors begin with its path, and the line if there is one.
// The resources come before the file's own.
func Load(path string, resources resource.Options) (*File, error) {
	root, err := ParseVersioned(path, "world", Version)
	if err != nil {
		return nil, err
	}
	return fromValue(root, filepath.Dir(path), resources)
}

// Embedded reads the world of another file in that folder: a world file's path, its
// keys in place, or nothing for the default.
func Embedded(value yamlfile.Value, folder string, resources resource.Options) (*File, error) {
	if !IsScalar(value) || value.IsNull() {
		if _, err := readVersion(value, Version); err != nil {
			return nil, err
		}
		return fromValue(value, folder, resources)
	}
	var path string
	if err := value.Decode(&path); err != nil {
		return nil, err
	}
	return Load(resolve(path, folder), resources)
}

// ParseVersioned reads a file that follows the world file's conventions: known keys only,
// a version up to newest, and angles in radians unless marked. Kind names it in errors.
func ParseVersioned(path, kind string, newest int) (root yamlfile.Value, err error) {
	data, err := readAtMost(path, yamlfile.MaxBytes+1)
	if err != nil {
		return root, fmt.Errorf("cannot read the %s file: %w", kind, err)
	}
	root, err = yamlfile.Parse(path, data, yamlfile.Options{Strict: true})
	if err != nil {
		return root, err
	}
	switch version, err := readVersion(root, newest); {
	case err != nil:
		return root, err
	case version == 0 && root.Key("image").Exists():
		return root, root.Errorf("this is a map_server map, not a %s file; give it to --map", kind)
	case version < 1:
		return root, root.Key("version").Errorf("a %s file starts with its format's version; write \"version: %d\"", kind, newest)
	}
	return root, convertAngles(root, map[*yaml.Node]bool{})
}

// readVersion returns 0 if there is none. It comes before all other keys, which a later version may add to.
func readVersion(root yamlfile.Value, newest int) (version int, err error) {
	err = root.Key("version").Decode(&version)
	if err == nil && version > newest {
		err = root.Key("version").Errorf("the file is of version %d, but this release reads up to %d; use a newer simcore", version, newest)
	}
	return version, err
}

// resolve makes a path relative to folder. It may have backslashes, as Windows users write it.
func resolve(path, folder string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, strings.ReplaceAll(path, `\`, "/"))
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

func fromValue(root yamlfile.Value, folder string, resources resource.Options) (*File, error) {
	f := Default()
	doc := document{Seed: f.Setup.Seed, Noise: f.Setup.Noise}
	if err := root.Decode(&doc); err != nil {
		return nil, err
	}
	f.Setup.Seed, f.Setup.Noise, f.Setup.Patrol, f.Setup.Crowd = doc.Seed, doc.Noise, doc.Patrol, doc.Crowd
	f.Setup.LooseGoals, f.Setup.ExactMounts = doc.LooseGoals, doc.ExactMounts
	f.folder, f.Resources = folder, resource.Options{Paths: slices.Clone(resources.Paths), XacroArgs: resources.XacroArgs}
	for _, path := range doc.ResourcePath {
		f.Resources.Paths = append(f.Resources.Paths, resolve(path, folder))
	}
	if doc.Crowd < 0 || doc.Crowd > world.MaxThings {
		return nil, root.Key("crowd").Errorf("%d is out of range; give 0 to %d people", doc.Crowd, world.MaxThings)
	}
	if err := f.readMap(doc.Map.mapKeys, root.Key("map"), folder); err != nil {
		return nil, err
	}
	if err := cmp.Or(f.readLevels(doc.Levels, root), f.readFleet(doc.Fleet), f.readLanes(doc.Lanes), f.readDatum(doc.Datum, root.Key("datum"))); err != nil {
		return nil, err
	}
	for _, section := range []struct {
		entries yamlfile.Value
		read    func(name string, entry yamlfile.Value) error
	}{
		{doc.Models, f.readModel}, {doc.Spawns, f.readSpawn}, {doc.Places, f.readPlace}, {doc.Zones, f.readZone},
		{doc.Obstacles, f.readObstacle}, {doc.Doors, f.readDoor}, {doc.Lifts, f.readLift}, {doc.People, f.readPerson}, {doc.Vehicles, f.readVehicle},
		{doc.Shelves, f.loadReader(world.Shelf)}, {doc.Pallets, f.loadReader(world.Pallet)},
		{doc.Docks, f.readDock}, {doc.Glass, f.readGlass}, {doc.Tags, f.readTag}, {doc.Markers, f.readMarker}, {doc.Reflectors, f.readReflector},
	} {
		if err := EachEntry(section.entries, section.read); err != nil {
			return nil, err
		}
	}
	if err := f.readFinishes(doc.Materials); err != nil {
		return nil, err
	}
	f.defaultModel = root.Key("default_model")
	if i, _ := f.findModel(doc.DefaultModel); i >= 0 || !resource.IsDescription(f.Map) {
		if err := f.applyDefaultModel(); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *File) readMap(keys mapKeys, at yamlfile.Value, folder string) (err error) {
	if f.MapXacroArgs, err = readXacroArgs(keys.XacroArgs); err != nil {
		return err
	}
	f.Map = resolve(keys.File, folder)
	if f.MapOptions, err = keys.options(at); err != nil {
		return err
	}
	if f.Map == "" && f.MapOptions != (mapload.Options{Ground: f.MapOptions.Ground}) {
		return at.Errorf("up, scale and floor say how to read a file; name one with the key file")
	}
	switch strings.ToLower(keys.Collision) {
	case "", "mesh":
	case "grid":
		f.GridCollision = true
	default:
		return at.Key("collision").Errorf("%.40q is unknown; use mesh or grid", keys.Collision)
	}
	return nil
}

func (keys *mapKeys) options(at yamlfile.Value) (options mapload.Options, err error) {
	options = mapload.Options{Up: keys.Up, Floor: keys.Floor}
	if keys.Scale != nil {
		options.Scale = *keys.Scale
		if *keys.Scale <= 0 {
			return options, at.Key("scale").Errorf("%g is no scale; give a number above zero", *keys.Scale)
		}
	}
	if options.Ground, err = mapload.ParseGround(keys.Ground); err != nil {
		return options, at.Key("ground").Errorf("%w", err)
	}
	if err := options.Check(); err != nil {
		return options, at.Errorf("%w", err)
	}
	return options, nil
}

// NewWorld makes the world on its map, which the caller has loaded and furnished. A thing or spawn
// point that does not fit that map is reported with its line.
func (f *File) NewWorld(s *site.Site, threads int) (*world.World, error) {
	w, err := world.New(s, f.Setup, threads)
	var thing *world.ThingError
	for errors.As(err, &thing) && thing.Index >= len(f.things) && !errors.Is(err, world.ErrLimit) {
		f.leaveOutActor(thing)
		w, err = world.New(s, f.Setup, threads)
	}
	if errors.As(err, &thing) && thing.Index < len(f.things) {
		return nil, f.things[thing.Index].Errorf("%w", thing.Err)
	}
	if err != nil {
		return nil, err
	}
	for i, at := range f.lifts {
		if err := w.CheckCabins(w.Lifts()[i]); err != nil {
			w.Close()
			return nil, at.Errorf("%w", err)
		}
	}
	for i, at := range f.spawns {
		if err := w.CheckSpawn(f.Setup.Spawns[i].Pose); err != nil {
			w.Close()
			return nil, at.Errorf("no robot of model %q can start here: %w", f.Setup.Models[0].Name, err)
		}
	}
	return w, nil
}
