package sensor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/site"
)

// Spec holds the settings of one kind of sensor. It is a pointer to a struct that embeds
// [Common]. Its YAML keys are those of a world file, and its JSON is what recordings store
// and clients get as the sensor's settings.
type Spec interface {
	common() *model.Sensor
	// validate looks at the kind's own settings, and reports a fault with badField.
	validate() error
	// mount makes the sensor, whose readings bear that index.
	mount(index int, s *site.Site) (Sensor, error)
}

// Common holds the settings that every kind has.
type Common struct {
	model.Sensor `yaml:",inline"`
}

func (c *Common) common() *model.Sensor { return &c.Sensor }

// info describes a sensor with these settings, of which one reading casts that many rays.
func (c *Common) info(rays int) Info {
	return Info{Name: c.Name, Frame: c.Frame, Rate: c.Rate, Bulky: c.Bulky, Rays: rays}
}

func badField(key, format string, args ...any) error {
	return &model.FieldError{Field: key, Problem: fmt.Sprintf(format, args...)}
}

// limit is a setting with the least and the most that it may be.
type limit struct {
	key                string
	value, least, most float64
}

func within(limits ...limit) error {
	for _, l := range limits {
		if !(l.value >= l.least && l.value <= l.most) {
			return badField(l.key, "is %g, but must be from %g to %g", l.value, l.least, l.most)
		}
	}
	return nil
}

// kinds make each kind's Spec, with its defaults. A kind's file adds itself in init.
var kinds = map[string]func() Spec{}

// Kinds returns the names of the kinds, in order.
func Kinds() []string { return slices.Sorted(maps.Keys(kinds)) }

// NewSpec returns the defaults of a kind, for a file's keys to be decoded into.
func NewSpec(kind string) (Spec, error) {
	kind = spelt(kind)
	if kinds[kind] == nil {
		return nil, fmt.Errorf("%.40q is no kind of sensor: choose from %s", kind, strings.Join(Kinds(), ", "))
	}
	spec := kinds[kind]()
	spec.common().Kind = kind
	return spec, nil
}

// spelt returns a kind's own name, for one as people write it.
func spelt(kind string) string {
	return strings.NewReplacer("color", colourKind, "gps", "gnss").Replace(strings.ToLower(kind))
}

// Describe checks a kind's own settings, and returns them in the form that a model holds.
// The name defaults to the kind, and the frame to the name with _link.
func Describe(spec Spec) (described model.Sensor, err error) {
	common := spec.common()
	common.Kind = spelt(common.Kind)
	if _, drifts := spec.(*receiver); common.Drift != 0 && !drifts {
		return described, badField("drift", "is only for the kind gnss")
	}
	common.Name = cmp.Or(common.Name, common.Kind)
	if camera, isCamera := spec.(*Camera); isCamera {
		camera.complete()
	}
	common.Frame = cmp.Or(common.Frame, common.Name+"_link")
	if err := spec.validate(); err != nil {
		return described, err
	}
	described = *spec.common()
	described.Settings, err = json.Marshal(spec)
	return described, err
}

// specOf is the reverse of Describe.
func specOf(described model.Sensor) (Spec, error) {
	spec, err := NewSpec(described.Kind)
	if err != nil {
		return nil, err
	}
	described.Bulky, described.Optical = spec.common().Bulky, spec.common().Optical
	if err := json.Unmarshal(described.Settings, spec); err != nil {
		return nil, fmt.Errorf("its settings are damaged: %w", err)
	}
	*spec.common() = described
	return spec, spec.validate()
}

func mount(described model.Sensor, index int, s *site.Site) (Sensor, error) {
	spec, err := specOf(described)
	if err != nil {
		return nil, err
	}
	return spec.mount(index, s)
}

// WithSettings is Describe for a kind's own keys as values, by their names in JSON.
func WithSettings(common model.Sensor, settings map[string]any) (described model.Sensor, err error) {
	if common.Settings, err = json.Marshal(settings); err != nil {
		return common, err
	}
	spec, err := specOf(common)
	if err != nil {
		return common, err
	}
	return Describe(spec)
}
