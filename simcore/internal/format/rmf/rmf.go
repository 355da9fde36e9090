// Package rmf reads a building of Open-RMF's traffic editor, a .building.yaml file. Positions come
// out in the frame of the navigation graphs and worlds that Open-RMF generates from it.
package rmf

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/world"
)

// minStorey (m) is the least height between two levels.
const minStorey = 1.5

// Building is what a file describes.
type Building struct {
	// Doors leaves out those of the Lifts, whose cabins are in the map.
	Doors []world.ThingSpec
	Lifts []world.LiftSpec
	// Places are the named vertices. Spawns are named after the robots that start there.
	Places, Spawns []world.Place
	Docks          []world.Dock
	// Source is the top of the file, for later errors.
	Source yamlfile.Value

	name     string
	levels   []*level // from the lowest up
	warnings []string
}

type level struct {
	levelKeys
	at     yamlfile.Value
	name   string
	number int
	frame  frame
	// wallHeight (m) is less than usual under a low level above.
	wallHeight float64
	// points are the vertices in metres, and names their names, which no other vertex of the building has.
	points []geom.Vec2
	names  []string
}

// IsBuilding reports whether a file's name is that of a building.
func IsBuilding(path string) bool {
	name := strings.ToLower(path)
	return strings.HasSuffix(name, ".building.yaml") || strings.HasSuffix(name, ".building.yml")
}

// Load reads a file. Errors begin with its path, and the line if there is one.
func Load(path string) (*Building, error) {
	data, err := resource.ReadFile(path, yamlfile.MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse is Load for a file's content.
func Parse(path string, data []byte) (*Building, error) {
	root, err := yamlfile.Parse(path, data, yamlfile.Options{})
	if err != nil {
		return nil, err
	}
	doc := document{CoordinateSystem: "reference_image"}
	if err := root.Decode(&doc); err != nil {
		return nil, err
	}
	b := &Building{Source: root, name: filepath.Base(path)}
	if err := b.readLevels(doc.Levels); err != nil {
		return nil, err
	}
	reference := b.level(cmp.Or(doc.ReferenceLevel, doc.Levels.Keys()[0]))
	if reference == nil {
		return nil, root.Key("reference_level_name").Errorf("there is no level named %.40q", doc.ReferenceLevel)
	}
	if err := b.locateLevels(doc.CoordinateSystem, root.Key("coordinate_system"), reference); err != nil {
		return nil, err
	}
	if err := cmp.Or(b.readVertices(), b.readDoors(), b.readLifts(doc.Lifts, reference)); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *Building) warn(format string, args ...any) {
	b.warnings = append(b.warnings, fmt.Sprintf(format, args...))
}

func (b *Building) level(name string) *level {
	if i := slices.IndexFunc(b.levels, func(l *level) bool { return l.name == name }); i >= 0 {
		return b.levels[i]
	}
	return nil
}

// readLevels numbers them from the one whose elevation is nearest to 0.
func (b *Building) readLevels(section yamlfile.Value) error {
	names, models := section.Keys(), 0
	if len(names) == 0 || len(names) > scene.MaxLevels {
		return section.Errorf("there are %d levels; a building has from 1 to %d, each under its name", len(names), scene.MaxLevels)
	}
	for _, name := range names {
		l := &level{at: section.Key(name), name: name}
		if err := l.at.Decode(&l.levelKeys); err != nil {
			return err
		}
		if err := l.checkIndices(); err != nil {
			return err
		}
		b.levels, models = append(b.levels, l), models+len(l.Models)
	}
	slices.SortStableFunc(b.levels, func(a, b *level) int { return cmp.Compare(a.Elevation, b.Elevation) })
	main := slices.Index(b.levels, slices.MinFunc(b.levels, func(a, b *level) int { return cmp.Compare(math.Abs(a.Elevation), math.Abs(b.Elevation)) }))
	for i, l := range b.levels {
		if l.number = i - main; i > 0 && l.Elevation-b.levels[i-1].Elevation < minStorey {
			return l.at.Key("elevation").Errorf("%g m is less than %g m above level %.40q; give each level its own elevation", l.Elevation, minStorey, b.levels[i-1].name)
		}
		if l.wallHeight = wallHeight; i+1 < len(b.levels) {
			l.wallHeight = min(wallHeight, b.levels[i+1].Elevation-l.Elevation-scene.SlabThickness)
		}
	}
	if models > 0 {
		b.warn("its %d models, such as furniture, are left out; add those that matter as obstacles in a world file", models)
	}
	return nil
}

// namer gives each vertex or door a name of its own.
type namer struct {
	uses  map[string]int // in the file
	given map[string]bool
}

// name keeps one that is used once. Any other becomes "LEVEL:INDEX", after what the file had.
func (n *namer) name(written string, l *level, index int) string {
	name := written
	if world.CheckName(written) != nil || n.uses[written] > 1 {
		name = strings.TrimSpace(fmt.Sprintf("%s %s:%d", written, l.name, index))
	}
	for n.given[name] {
		name += "'"
	}
	n.given[name] = true
	return name
}

func newNamer() *namer { return &namer{map[string]int{}, map[string]bool{}} }

func (b *Building) readVertices() error {
	names := newNamer()
	for _, l := range b.levels {
		for _, v := range l.Vertices {
			names.uses[v.name]++
		}
	}
	for _, l := range b.levels {
		headings := l.headings()
		for i, v := range l.Vertices {
			name := names.name(v.name, l, i)
			l.names = append(l.names, name)
			place := world.Place{Name: name, Pose: geom.Pose{X: l.points[i].X, Y: l.points[i].Y, Level: l.number}}
			if v.name != "" || v.keys.Charger.value {
				if err := world.CheckName(name); err != nil {
					return l.at.Key("vertices").Index(i).Errorf("%w", err)
				}
				b.Places = append(b.Places, place)
			}
			if v.keys.Charger.value {
				dock := world.DefaultDock()
				// Open-RMF gives a charger no heading.
				dock.Name, dock.Pose, dock.HeadingTolerance = name, place.Pose, math.Pi
				b.Docks = append(b.Docks, dock)
			}
			if robot := v.keys.Robot.value; robot != "" {
				place.Name, place.Pose.Theta, place.HasHeading = robot, headings[i], true
				b.Spawns = append(b.Spawns, place)
			}
		}
	}
	return nil
}

// headings returns, by vertex, that of the first lane which ends at it, as Open-RMF turns a robot that starts there.
func (l *level) headings() map[int]float64 {
	headings := map[int]float64{}
	for _, lane := range slices.Backward(l.Lanes) {
		way := l.points[lane.end].Sub(l.points[lane.start])
		if lane.keys.Orientation.value == "backward" {
			way = way.Scale(-1)
		}
		headings[lane.start], headings[lane.end] = geom.Atan2(way.Y, way.X), geom.Atan2(way.Y, way.X)
	}
	return headings
}

func (l *level) segment(e edge) geom.Segment {
	return geom.Segment{A: l.points[e.start], B: l.points[e.end]}
}
