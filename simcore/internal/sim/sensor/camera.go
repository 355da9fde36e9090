package sensor

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/site"
)

// The kinds of camera.
const (
	depthKind  = "depth"
	colourKind = "colour"
	labelsKind = "labels"
)

// Limits on an image, which keep each message under 32 MiB. A depth image also becomes a cloud, of 12 bytes a pixel.
const (
	maxImageSide   = 4096
	maxPixels      = 3840 * 2160
	maxDepthPixels = 1920 * 1440
)

// encodings are those of each kind, as ROS names them, with the default first.
var encodings = map[string][]string{depthKind: {"32FC1", "16UC1"}, colourKind: {"rgb8", "bgr8", "mono8"}, labelsKind: {"32SC1"}}

var pixelBytes = map[string]int{"32FC1": 4, "16UC1": 2, "rgb8": 3, "bgr8": 3, "mono8": 1, "32SC1": 4}

func init() {
	for kind, name := range map[string]string{depthKind: "camera/depth", colourKind: "camera/color", labelsKind: "camera/labels"} {
		kinds[kind] = func() Spec {
			c := &Camera{
				Common: Common{model.Sensor{Name: name, Mount: model.Mount{Z: 0.3}, Rate: 15, Bulky: true, Optical: true}},
				Width:  640, Height: 480, FieldOfView: math.Pi / 3, RangeMax: 100, Encoding: encodings[kind][0],
			}
			if kind == depthKind {
				c.RangeMin, c.RangeMax, c.Noise = 0.2, 10, 0.002
			}
			return c
		}
	}
}

// Camera is a pinhole that looks along its mount's X axis, and gives depths, colours or labels. A packet only notes that it
// has taken a frame, in a reading with no data. The image is made from a [Shot], outside the tick, for those who want it.
//
// A depth's noise is its standard deviation at 1 m, which grows with the square of the depth, as that of a stereo pair does.
// A colour's is a share of full brightness.
type Camera struct {
	Common `json:"-" yaml:",inline"`
	Width  int `json:"width" yaml:"width"`
	Height int `json:"height" yaml:"height"`
	// These are across the whole image, in radians. The vertical one is by default that of square pixels.
	FieldOfView         float64 `json:"field_of_view" yaml:"field_of_view"`
	VerticalFieldOfView float64 `json:"vertical_field_of_view" yaml:"vertical_field_of_view"`
	RangeMin            float64 `json:"range_min" yaml:"range_min"`
	RangeMax            float64 `json:"range_max" yaml:"range_max"`
	Encoding            string  `json:"encoding" yaml:"encoding"`
	// EvenNoise makes a depth's noise the same at all depths.
	EvenNoise bool `json:"even_noise,omitempty" yaml:"even_noise"`
	// Baseline is how many metres it is to the right of the left camera of its stereo pair.
	Baseline    float64 `json:"baseline" yaml:"baseline"`
	ImageTopic  string  `json:"image_topic" yaml:"image_topic"`
	InfoTopic   string  `json:"info_topic" yaml:"info_topic"`
	PointsTopic string  `json:"points_topic,omitempty" yaml:"points_topic"`

	index int
	site  *site.Site
	lens  *raycast.Lens
}

func (c *Camera) validate() error {
	most := maxPixels
	if c.Kind == depthKind {
		most = maxDepthPixels
	}
	i := slices.IndexFunc(encodings[c.Kind], func(name string) bool { return strings.EqualFold(name, c.Encoding) })
	err := within(
		limit{"width", float64(c.Width), 1, maxImageSide}, limit{"height", float64(c.Height), 1, maxImageSide},
		limit{"field_of_view", c.FieldOfView, 0.001, 3}, limit{"vertical_field_of_view", cmp.Or(c.VerticalFieldOfView, 1), 0.001, 3},
		limit{"range_max", c.RangeMax, 0.01, 100_000}, limit{"baseline", c.Baseline, -10, 10},
	)
	switch {
	case err != nil:
		return err
	case !model.IsROSName(c.Name): // or else the frame or a topic that follows from it would be blamed
		return badField("name", "is %.60q, but must be a ROS name: a letter, then letters, digits and underscores", c.Name)
	case c.Width*c.Height > most:
		return badField("width", "times the height is %d pixels, but the limit is %d", c.Width*c.Height, most)
	case !(c.RangeMin >= 0 && c.RangeMin < c.RangeMax):
		return badField("range_min", "is %g, but must be from 0 to below range_max", c.RangeMin)
	case c.RangeMin != 0 && c.Kind != depthKind:
		return badField("range_min", "is only for a depth camera")
	case i < 0:
		return badField("encoding", "is %.40q, but must be %s", c.Encoding, strings.Join(encodings[c.Kind], " or "))
	case encodings[c.Kind][i] == "16UC1" && c.RangeMax > 65.535:
		return badField("range_max", "is %g, but 16UC1 holds at most 65.535 m: lower it, or use 32FC1", c.RangeMax)
	case c.EvenNoise && c.Kind != depthKind:
		return badField("even_noise", "is only for a depth camera")
	case c.PointsTopic != "" && c.Kind != depthKind:
		return badField("points_topic", "is only for a depth camera")
	case c.Noise != 0 && c.Kind == labelsKind:
		return badField("noise", "is %g, but labels have none", c.Noise)
	}
	c.Encoding = encodings[c.Kind][i]
	return nil
}

// complete fills in what follows from the name.
func (c *Camera) complete() {
	c.Frame = cmp.Or(c.Frame, strings.ReplaceAll(c.Name, "/", "_")+"_optical_frame")
	c.ImageTopic, c.InfoTopic = cmp.Or(c.ImageTopic, c.Name+"/image_raw"), cmp.Or(c.InfoTopic, c.Name+"/camera_info")
	if c.Topics = []string{c.ImageTopic, c.InfoTopic}; c.Kind == depthKind {
		c.PointsTopic = cmp.Or(c.PointsTopic, c.Name+"/points")
		c.Topics = append(c.Topics, c.PointsTopic)
	}
}

// Pinhole returns its pixels' layout.
func (c *Camera) Pinhole() raycast.Pinhole {
	focal := func(pixels int, angle float64) float64 {
		sin, cos := geom.SinCos(geom.Mul(angle, 0.5))
		return geom.Mul(geom.Mul(float64(pixels), 0.5), cos) / sin
	}
	p := raycast.Pinhole{Width: c.Width, Height: c.Height, FocalX: focal(c.Width, c.FieldOfView)}
	if p.FocalY = p.FocalX; c.VerticalFieldOfView != 0 {
		p.FocalY = focal(c.Height, c.VerticalFieldOfView)
	}
	return p
}

// mount leaves the map's tree to the first frame, so that a camera which nobody watches costs nothing.
func (c *Camera) mount(index int, s *site.Site) (Sensor, error) {
	c.index, c.site, c.lens = index, s.SeenFrom(c.Mount.Z), raycast.NewLens(c.Pinhole())
	return c, nil
}

// Info implements [Sensor].
func (c *Camera) Info() Info { return c.info(0) }

// Append implements [Sensor].
func (c *Camera) Append(b []byte, body *Body, _ rng.Key, _ *Caster) []byte {
	return packet.AppendReading(b, packet.Reading{Sensor: c.index, Time: body.Time})
}

// Index returns its place in the model's Sensors.
func (c *Camera) Index() int { return c.index }

// Bytes returns the size of an image.
func (c *Camera) Bytes() int { return c.Width * c.Height * pixelBytes[c.Encoding] }

// SeesTextures reports whether any camera of a model does.
func SeesTextures(m *model.Model) bool {
	return slices.ContainsFunc(m.Sensors, func(s model.Sensor) bool { return s.Kind == colourKind })
}
