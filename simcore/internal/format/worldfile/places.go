package worldfile

import (
	"cmp"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

const maxZoneCorners = 1000

type zoneKeys struct {
	Min     *point  `yaml:"min"`
	Max     *point  `yaml:"max"`
	Polygon []point `yaml:"polygon"`
	Spawn   bool    `yaml:"spawn"`
	Level   *int    `yaml:"level"`
}

func (f *File) readSpawn(name string, entry yamlfile.Value) error {
	f.spawns = append(f.spawns, entry)
	return f.readPose(&f.Setup.Spawns, name, entry)
}

func (f *File) readPlace(name string, entry yamlfile.Value) error {
	return f.readPose(&f.Setup.Places, name, entry)
}

func (f *File) readPose(list *[]world.Place, name string, entry yamlfile.Value) error {
	var keys poseKeys
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	pose := geom.Pose(keys)
	*list = append(*list, world.Place{Name: name, Pose: pose, HasHeading: entry.Key("theta").Exists()})
	return cmp.Or(CheckPosition(pose.Position(), entry), f.claimName(name, entry))
}

// claimName refuses a name that is in use, since a robot may ask to start at any of them.
func (f *File) claimName(name string, entry yamlfile.Value) error {
	if f.placeNames[name] {
		return entry.Errorf("a spawn point or place has this name already; rename one")
	}
	f.placeNames[name] = true
	return nil
}

func (f *File) readZone(name string, entry yamlfile.Value) error {
	var keys zoneKeys
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	if len(keys.Polygon) > maxZoneCorners {
		return entry.Key("polygon").Errorf("it has %d corners, but the limit is %d; simplify it", len(keys.Polygon), maxZoneCorners)
	}
	zone := world.Zone{Name: name, Polygon: vectors(keys.Polygon), Spawn: keys.Spawn, Level: keys.Level}
	switch least, most := keys.Min, keys.Max; {
	case least == nil && most == nil && len(zone.Polygon) >= 3:
	case least == nil || most == nil || zone.Polygon != nil:
		return entry.Errorf("a zone needs the corners min and max, or else a polygon of three points or more")
	case least.X >= most.X || least.Y >= most.Y:
		return entry.Key("max").Errorf("max must be greater than min in both x and y")
	default:
		zone.Polygon = []geom.Vec2{geom.Vec2(*least), {X: most.X, Y: least.Y}, geom.Vec2(*most), {X: least.X, Y: most.Y}}
	}
	f.Setup.Zones = append(f.Setup.Zones, zone)
	return f.claimName(name, entry)
}
