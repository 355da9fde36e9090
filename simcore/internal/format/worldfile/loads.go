package worldfile

import (
	"cmp"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

type loadKeys struct {
	Pose      poseKeys  `yaml:",inline"`
	Size      []float64 `yaml:"size"`
	Height    *float64  `yaml:"height"`
	Clearance float64   `yaml:"clearance"`
	Type      string    `yaml:"type"`
	Weight    float64   `yaml:"weight"`
}

// loadReader returns the reader of shelves or of pallets.
func (f *File) loadReader(kind world.ThingKind) func(string, yamlfile.Value) error {
	return func(name string, entry yamlfile.Value) (err error) {
		spec := world.DefaultLoad(kind)
		keys := loadKeys{Clearance: spec.Load.Clearance}
		if err := entry.Decode(&keys); err != nil {
			return err
		}
		spec.Name, spec.Pose = name, geom.Pose(keys.Pose)
		spec.Load = world.LoadSpec{Clearance: keys.Clearance, Type: keys.Type, Weight: keys.Weight}
		spec.Body, err = bodyKeys{Size: keys.Size, Height: keys.Height}.applyTo(spec.Body, entry)
		f.addThing(spec, entry)
		return cmp.Or(err, CheckPosition(spec.Pose.Position(), entry))
	}
}
