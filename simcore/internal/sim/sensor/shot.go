package sensor

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/rng"
)

// Shot is all that a camera's frame depends on, at one moment. It shares nothing that the
// world will change, so any goroutine may make the image from it later.
type Shot struct {
	Camera *Camera
	Time   float64

	origin  raycast.Origin
	key     rng.Key
	noise   float64
	figures Figures
}

// Expose fills a shot, whose memory it reuses, with what one of the suite's cameras has before it.
func (s *Suite) Expose(shot *Shot, c *Camera, body *Body, tick int64, bodies Bodies) {
	offset := c.site.Map().Offset
	body.extraNoise = s.extraNoise(body.Faults, Other(c.index))
	shot.Camera, shot.Time, shot.origin, shot.noise = c, body.Time, mountedOrigin(&c.Mount, offset, body), body.noise(c.Noise)
	shot.key = body.Key.With(s.others[c.index].stream).With(uint64(tick))
	shot.figures.list, shot.figures.corners = shot.figures.list[:0], shot.figures.corners[:0]
	left, up := c.lens.Ray(0, 0)
	bodies.Show(&shot.figures, shot.origin.At.XY().Add(offset), geom.Mul(c.RangeMax, geom.Vec3{X: 1, Y: float64(left), Z: float64(up)}.Len()))
	slices.SortFunc(shot.figures.list, func(a, b Figure) int { return cmp.Compare(a.Label, b.Label) })
}

// Renderer is one goroutine's scratch space for making images. The zero value is ready.
type Renderer struct {
	camera raycast.Camera
	// triangles are those of the figures in view, and owners has the index of each one's figure.
	triangles []geom.Triangle
	owners    []int32
	ring      []geom.Vec2
	row       []uint32
	shades    *[shadeSlots]shade
	frames    uint32 // counts them, so that an earlier one's shades are not used
}

// AppendFrame appends the image as an encoded Reading.
func (r *Renderer) AppendFrame(b []byte, shot *Shot) []byte {
	return r.AppendImage(packet.BeginFrame(b, shot.Camera.index, shot.Time, shot.Camera.Bytes()), shot)
}

// AppendImage appends the pixels, row after row from the top, in the camera's encoding.
func (r *Renderer) AppendImage(b []byte, shot *Shot) []byte {
	c := shot.Camera
	r.camera.Begin(c.lens, shot.origin, c.RangeMax, c.Kind != depthKind)
	r.meshFigures(shot)
	r.camera.Loose(r.triangles)
	r.camera.Mesh(c.site.Mesh())
	b = slices.Grow(b, c.Bytes())
	if pixels := b[len(b):][:c.Bytes()]; c.Kind == depthKind {
		r.encodeDepths(pixels, r.camera.Depths(), shot)
	} else {
		r.paint(pixels, shot)
	}
	return b[:len(b)+c.Bytes()]
}

// noiseTable holds standard normal numbers. Each row of an image takes a run of them from a random start, which is
// several times as fast as a draw for each pixel.
var noiseTable = sync.OnceValue(func() []float32 {
	table := make([]float32, noiseStarts+3*maxImageSide)
	for i := range table {
		draw, _ := rng.Key(0).With(uint64(i)).Normals()
		table[i] = float32(draw)
	}
	return table
})

const noiseStarts = 1 << 16

func (s *Shot) rowNoise(row, count int) []float32 {
	return noiseTable()[s.key.With(uint64(row)).Index(noiseStarts):][:count]
}

// encodeDepths follows REP 117 and 118: 32FC1 has metres, with +Inf beyond the range and -Inf before it, and 16UC1 has
// millimetres, with 0 for both. Noise never takes a depth out of range.
func (r *Renderer) encodeDepths(out []byte, depths []float32, shot *Shot) {
	c := shot.Camera
	least, most, sigma := float32(c.RangeMin), float32(c.RangeMax), float32(shot.noise)
	for row := range c.Height {
		line := depths[row*c.Width:][:c.Width]
		r.camera.AddNoise(line, shot.rowNoise(row, len(line)), raycast.Noise{Sigma: sigma, Least: least, Most: most}, !c.EvenNoise)
		if c.Encoding == "32FC1" {
			packet.AppendFloats(out[:4*row*c.Width], line)
			continue
		}
		for i, pixels := 0, out[2*row*c.Width:][:2*len(line)]; i < len(line); i++ {
			var millimetres uint16
			if depth := line[i]; depth >= least && depth <= most {
				millimetres = uint16(int32(float32(depth*1000) + 0.5))
			}
			binary.LittleEndian.PutUint16(pixels[2*i:], millimetres)
		}
	}
}
