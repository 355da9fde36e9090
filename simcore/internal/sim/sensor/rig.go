package sensor

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// rigCamera is one of several in a housing.
type rigCamera struct {
	kind, suffix string
	// left is how many metres it is to the left of the rig's mount, and right says that it is a baseline to the right of that.
	left  float64
	right bool
	// These take the place of the kind's defaults unless they are zero.
	width, height             int
	degrees, rate             float64
	rangeMin, rangeMax, noise float64
	encoding, image           string
}

type rig struct {
	name     string
	baseline float64
	cameras  []rigCamera
}

// rigs has the makers' figures, and the topics of their drivers for ROS. A depth's noise is that of a twelfth of a pixel of disparity.
var rigs = map[string]rig{
	"d435": {name: "camera", cameras: []rigCamera{
		{kind: depthKind, suffix: "depth", width: 848, height: 480, degrees: 87, rate: 30, rangeMin: 0.2, rangeMax: 10, noise: 0.0037, encoding: "16UC1", image: "image_rect_raw"},
		{kind: colourKind, suffix: "color", left: 0.015, width: 848, height: 480, degrees: 69, rate: 30},
	}},
	"oak_d": {name: "oak", baseline: 0.075, cameras: []rigCamera{
		{kind: depthKind, suffix: "stereo", width: 640, height: 400, degrees: 72, rate: 30, rangeMin: 0.35, rangeMax: 12, noise: 0.0025, encoding: "16UC1"},
		{kind: colourKind, suffix: "rgb", width: 1280, height: 720, degrees: 69, rate: 30},
		{kind: colourKind, suffix: "left", left: 0.0375, width: 640, height: 400, degrees: 72, rate: 30, encoding: "mono8", image: "image_rect"},
		{kind: colourKind, suffix: "right", left: 0.0375, right: true, width: 640, height: 400, degrees: 72, rate: 30, encoding: "mono8", image: "image_rect"},
	}},
	"rgbd":   {name: "camera", cameras: []rigCamera{{kind: depthKind, suffix: "depth"}, {kind: colourKind, suffix: "color"}}},
	"stereo": {name: "stereo", baseline: 0.12, cameras: []rigCamera{{kind: colourKind, suffix: "left"}, {kind: colourKind, suffix: "right", right: true}}},
}

// RigNames lists the presets that are several cameras in one housing.
func RigNames() []string { return slices.Sorted(maps.Keys(rigs)) }

// RigKeys are what may be changed of a rig. Each that is set holds for all of its cameras, but the last four only for depth.
type RigKeys struct {
	Preset      string      `yaml:"preset"`
	Name        string      `yaml:"name"`
	Mount       model.Mount `yaml:"mount"`
	Rate        *float64    `yaml:"rate"`
	Width       *int        `yaml:"width"`
	Height      *int        `yaml:"height"`
	FieldOfView *float64    `yaml:"field_of_view"`
	Baseline    *float64    `yaml:"baseline"`
	Noise       *float64    `yaml:"noise"`
	RangeMin    *float64    `yaml:"range_min"`
	RangeMax    *float64    `yaml:"range_max"`
	Encoding    string      `yaml:"encoding"`
}

// Cameras returns those of the rig.
func (k RigKeys) Cameras() (sensors []model.Sensor, err error) {
	r, known := rigs[strings.ReplaceAll(strings.ToLower(k.Preset), "-", "_")]
	switch hasDepth := known && r.cameras[0].kind == depthKind; {
	case !known:
		return nil, badField("preset", "is %.40q, but must be one of %s", k.Preset, strings.Join(RigNames(), ", "))
	case k.Baseline != nil && (r.baseline == 0 || !(*k.Baseline > 0)):
		return nil, badField("baseline", "must be above zero, and is only for a rig with a left and a right camera")
	case !hasDepth && (cmp.Or(k.Noise, k.RangeMin, k.RangeMax) != nil || k.Encoding != ""):
		return nil, badField("preset", "has no depth camera, which noise, range_min, range_max and encoding are for")
	}
	for _, own := range r.cameras {
		spec, _ := NewSpec(own.kind)
		c := spec.(*Camera)
		c.Name, c.Mount = fmt.Sprint(cmp.Or(k.Name, r.name), "/", own.suffix), k.Mount
		c.Width, c.Height, c.Rate = setting(k.Width, own.width, c.Width), setting(k.Height, own.height, c.Height), setting(k.Rate, own.rate, c.Rate)
		c.FieldOfView, c.Encoding = setting(k.FieldOfView, geom.Mul(own.degrees, math.Pi/180), c.FieldOfView), cmp.Or(own.encoding, c.Encoding)
		if own.kind == depthKind {
			c.Noise, c.Encoding = setting(k.Noise, own.noise, c.Noise), cmp.Or(k.Encoding, c.Encoding)
			c.RangeMin, c.RangeMax = setting(k.RangeMin, own.rangeMin, c.RangeMin), setting(k.RangeMax, own.rangeMax, c.RangeMax)
		}
		if own.right {
			c.Baseline = setting(k.Baseline, r.baseline, 0)
		}
		if own.image != "" {
			c.ImageTopic = c.Name + "/" + own.image
		}
		housing := k.Mount.Transform()
		at := housing.Point(geom.Vec3{Y: own.left - c.Baseline})
		c.Mount.X, c.Mount.Y, c.Mount.Z = at.X, at.Y, at.Z
		described, err := Describe(c)
		if err != nil {
			return nil, err
		}
		sensors = append(sensors, described)
	}
	return sensors, nil
}

func setting[T comparable](given *T, rigs, kinds T) T {
	return *cmp.Or(given, new(cmp.Or(rigs, kinds)))
}

// Presets returns fresh copies of the ready-made robots, the default first. They are package model's, and those that carry sensors of this package.
func Presets() []*model.Model {
	m := model.Default()
	m.Name = "default_d435"
	m.Sensors, _ = RigKeys{Preset: "d435", Mount: model.Mount{X: 0.2, Z: 0.35}}.Cameras() // The keys are valid.
	return append(model.Presets(), m)
}
