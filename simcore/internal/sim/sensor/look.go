package sensor

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"sync"

	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

// Labels are what an image of labels holds. Those from 2 up are the map's models, in the order of ModelLabels.
const (
	NoLabel      = 0
	UnnamedLabel = 1 // a part of the map that is no model's
	// A robot's is firstRobotLabel plus its id. A thing's follows from its name, and so stays when others come and go.
	firstRobotLabel = 10_000_000
	firstThingLabel = 100_000_000
)

// RobotLabel returns that of the robot with an id.
func RobotLabel(id int32) int32 { return firstRobotLabel + id }

// ThingLabel returns that of the thing with a name.
func ThingLabel(name string) int32 {
	return firstThingLabel + int32(rng.NewKey(0, name).Index(math.MaxInt32-firstThingLabel))
}

// ModelLabels returns those of the map's named parts, which the caller must not change. The empty name has UnnamedLabel.
func ModelLabels(s *site.Site) map[string]int32 { return lookOf(s).labels }

// look is how a site's map appears to cameras. Any goroutine may use it.
type look struct {
	labels map[string]int32
	// mipmaps decode each texture when it is first seen. One that is damaged gives nil.
	mipmaps map[*scene.Texture]func() *mipmap
	// damaged has room for a warning about each.
	damaged chan string
}

// maxTexels bounds a map's decoded textures, at four bytes each and a third more for their smaller levels.
const maxTexels = 100 << 20

func lookOf(s *site.Site) *look {
	type key struct{}
	return site.Derive(s, key{}, func() *look {
		l := &look{labels: map[string]int32{"": UnnamedLabel}, mipmaps: map[*scene.Texture]func() *mipmap{}}
		for _, coat := range s.Map().Coats {
			if l.labels[coat.Model] == NoLabel {
				l.labels[coat.Model] = int32(len(l.labels) + 1)
			}
		}
		textures := s.Map().Coats.Textures()
		most := sync.OnceValue(func() int { return texelsForEach(textures) })
		l.damaged = make(chan string, len(textures))
		for _, texture := range textures {
			l.mipmaps[texture] = sync.OnceValue(func() *mipmap {
				picture, err := texture.Decode()
				if err != nil {
					l.damaged <- fmt.Sprintf("cameras see a plain colour in place of %.100q (%.200s)", texture.Name, err)
					return nil
				}
				return newMipmap(picture, most())
			})
		}
		return l
	})
}

// NewWarnings returns a line for each texture that has proved damaged since the last call for this map. Loading reads only their headers.
func (c *Camera) NewWarnings() (warnings []string) {
	for c.Kind == colourKind {
		select {
		case warning := <-lookOf(c.site).damaged:
			warnings = append(warnings, warning)
		default:
			return warnings
		}
	}
	return nil
}

func (l *look) mipmap(texture *scene.Texture) *mipmap {
	if texture == nil {
		return nil
	}
	return l.mipmaps[texture]()
}

// texelsForEach returns the most that one texture may keep, so that the largest are the first to be halved.
func texelsForEach(textures []*scene.Texture) int {
	sizes := make([]int, len(textures))
	for i, texture := range textures {
		width, height, _ := texture.Size() // One that has none is never kept.
		sizes[i] = width * height
	}
	for most := 4096 * 4096; ; most /= 4 {
		total := 0
		for _, size := range sizes {
			total += min(size, most)
		}
		if total <= maxTexels {
			return most
		}
	}
}

// mipmap is a texture, and copies of it that are each half as large as the last, down to one texel.
type mipmap struct{ levels []level }

type level struct {
	width, height int32
	texels        []uint32 // as pack gives them
}

func newMipmap(picture image.Image, mostTexels int) *mipmap {
	// What is transparent is drawn on white.
	bounds := picture.Bounds()
	line, l := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1)), level{width: int32(bounds.Dx()), height: int32(bounds.Dy())}
	l.texels = make([]uint32, 0, bounds.Dx()*bounds.Dy())
	for y := range bounds.Dy() {
		fill(line.Pix, 255)
		draw.Draw(line, line.Rect, picture, bounds.Min.Add(image.Pt(0, y)), draw.Over)
		for x := range bounds.Dx() {
			l.texels = append(l.texels, pack(scene.Colour(line.Pix[4*x:])))
		}
	}
	m := new(mipmap)
	for ; len(l.texels) > 1; l = l.halved() {
		if len(l.texels) <= mostTexels {
			m.levels = append(m.levels, l)
		}
	}
	m.levels = append(m.levels, l)
	return m
}

func (l *level) halved() level {
	half := level{width: (l.width + 1) / 2, height: (l.height + 1) / 2}
	half.texels = make([]uint32, 0, half.width*half.height)
	for y := range half.height {
		for x := range half.width {
			half.texels = append(half.texels, l.bilinear((float32(x)+0.5)/float32(half.width), (float32(y)+0.5)/float32(half.height)))
		}
	}
	return half
}

// levelFor returns the one whose texels are about as large as a pixel, which moves that far in the texture across and
// down the image. At a grazing angle it takes a sharper one than the longer way asks for, or floors would be a blur.
func (m *mipmap) levelFor(across, down [2]float32) *level {
	width, height := float32(m.levels[0].width), float32(m.levels[0].height)
	squared := func(step [2]float32) float32 {
		x, y := float32(step[0]*width), float32(step[1]*height)
		return float32(x*x) + float32(y*y)
	}
	a, b := squared(across), squared(down)
	footprint := max(min(a, b), float32(max(a, b)*0.25))
	// Half of the exponent is the logarithm of the length, here rounded to the nearest. NaN gives the last level.
	exponent := int(math.Float32bits(footprint)>>23&0xff) - 127
	return &m.levels[min(max(exponent+1, 0)/2, len(m.levels)-1)]
}

// bilinear blends the four texels round a place. The texture repeats.
func (l *level) bilinear(u, v float32) uint32 {
	x0, x1, right := neighbours(u, l.width)
	y0, y1, lower := neighbours(v, l.height)
	top, bottom := l.texels[y0*l.width:], l.texels[y1*l.width:]
	return blend(blend(top[x0], top[x1], right), blend(bottom[x0], bottom[x1], right), lower)
}

// neighbours returns the texels on both sides of a place, and the second's weight in 256ths.
func neighbours(place float32, size int32) (first, second int32, weight uint32) {
	const mostRepeats = 1 << 24 // Beyond it float32 has no fraction, and processors differ in how they convert.
	if !(place > -mostRepeats && place < mostRepeats) {
		place = 0
	}
	within := uint64(uint32(int64(place * (1 << 32)))) // the fraction alone
	at := int32(within*uint64(size)>>24) - 128
	first, second = at>>8, at>>8+1
	if first < 0 {
		first = size - 1
	}
	if second == size {
		second = 0
	}
	return first, second, uint32(at & 0xff)
}

// blend works on red and blue at once, since they lie far enough apart.
func blend(a, b, weight uint32) uint32 {
	const redBlue, green = 0xff00ff, 0x00ff00
	return (a&redBlue*(256-weight)+b&redBlue*weight+0x800080)>>8&redBlue | (a&green*(256-weight)+b&green*weight+0x8000)>>8&green
}
