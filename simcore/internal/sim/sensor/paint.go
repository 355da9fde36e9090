package sensor

import (
	"encoding/binary"
	"math"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
)

// The light is an even glow, and a sun that casts no shadows and lights both sides of a surface.
const ambient = 0.62

var (
	sun = geom.Vec3{X: 0.32, Y: 0.48, Z: 0.8168}
	sky = scene.Colour{178, 200, 225}
)

// shade is what is the same for all pixels of one triangle in a frame.
type shade struct {
	hit   int32
	frame uint32
	label int32
	// colour is the material's in the light. A texture, if there is one, is multiplied by it.
	colour  scene.Colour
	texture *mipmap
	// For a pixel's ray (1, left, up), its place in the texture is u·ray and v·ray, each over w·ray.
	u, v, w [3]float32
}

// shadeSlots is enough for the triangles along a row, most of which the next row meets again.
const shadeSlots = 2048

// paint fills an image of colours or labels from a picture that identifies.
func (r *Renderer) paint(pixels []byte, shot *Shot) {
	if r.frames++; r.shades == nil || r.frames == 0 {
		r.shades, r.frames = new([shadeSlots]shade), 1
	}
	c, frame := shot.Camera, shot.origin.Frame()
	look, size := lookOf(c.site), pixelBytes[c.Encoding]
	r.row = resize(r.row, c.Width)
	for row := range c.Height {
		hits := r.camera.Hits(row)
		for from, to := 0, 0; from < len(hits); from = to {
			for to++; to < len(hits) && hits[to] == hits[from]; {
				to++
			}
			s := &r.shades[uint32(hits[from])%shadeSlots]
			if s.hit != hits[from] || s.frame != r.frames {
				r.prepare(s, hits[from], shot, &frame, look)
			}
			switch {
			case c.Kind == labelsKind:
				fill(r.row[from:to], uint32(s.label))
			case s.texture == nil:
				fill(r.row[from:to], pack(s.colour))
			default:
				s.sample(r.row[from:to], c.lens, from, row)
			}
		}
		line := pixels[row*c.Width*size:][:c.Width*size]
		encodeRow(line, r.row, c.Encoding)
		if sigma := float32(geom.Mul(shot.noise, 255)); sigma > 0 && c.Kind == colourKind {
			for i, draw := range shot.rowNoise(row, len(line)) {
				line[i] = uint8(min(max(int32(float32(line[i])+float32(sigma*draw)+0.5), 0), 255))
			}
		}
	}
}

// pack puts red in the lowest byte.
func pack(c scene.Colour) uint32 { return uint32(c[0]) | uint32(c[1])<<8 | uint32(c[2])<<16 }

func encodeRow(out []byte, row []uint32, encoding string) {
	switch encoding {
	case "rgb8":
		for i, p := range row {
			*(*[3]byte)(out[3*i:]) = [3]byte{byte(p), byte(p >> 8), byte(p >> 16)}
		}
	case "bgr8":
		for i, p := range row {
			*(*[3]byte)(out[3*i:]) = [3]byte{byte(p >> 16), byte(p >> 8), byte(p)}
		}
	case "mono8":
		for i, p := range row {
			out[i] = luma(byte(p), byte(p>>8), byte(p>>16))
		}
	default:
		for i, label := range row {
			binary.LittleEndian.PutUint32(out[4*i:], label)
		}
	}
}

func (r *Renderer) prepare(s *shade, hit int32, shot *Shot, frame *spatial.Transform, look *look) {
	*s = shade{hit: hit, frame: r.frames, label: UnnamedLabel, colour: scene.Plain}
	var triangle *geom.Triangle
	switch m := shot.Camera.site.Map(); {
	case hit == raycast.Miss:
		s.label, s.colour = NoLabel, sky
		return
	case hit >= raycast.FirstLoose:
		figure := &shot.figures.list[r.owners[hit-raycast.FirstLoose]]
		triangle, s.label, s.colour = &r.triangles[hit-raycast.FirstLoose], figure.Label, figure.Colour
	case shot.Camera.Kind == labelsKind:
		if coat := m.Coats.Find(int(hit)); coat != nil {
			s.label = look.labels[coat.Model]
		}
		return
	default:
		triangle = m.SensedTriangle(int(hit))
		if coat := m.Coats.Find(int(hit)); coat != nil && coat.Material != nil {
			s.colour = coat.Material.Colour
			s.layTexture(look.mipmap(coat.Material.Texture), coat, triangle, shot.origin.At, frame)
		}
	}
	normal := triangle[1].Vec3().Sub(triangle[0].Vec3()).Cross(triangle[2].Vec3().Sub(triangle[0].Vec3()))
	light := ambient + geom.Mul(1-ambient, math.Abs(normal.Dot(sun))/max(normal.Len(), 1e-300))
	for i, part := range s.colour {
		s.colour[i] = uint8(geom.Mul(float64(part), min(light, 1)) + 0.5)
	}
}

// layTexture does nothing with nil. A triangle that has no place in its texture gets the mean colour of that.
func (s *shade) layTexture(texture *mipmap, coat *scene.Coat, triangle *geom.Triangle, eye geom.Vec3, frame *spatial.Transform) {
	if s.texture = texture; texture == nil {
		return
	}
	var uv scene.UV
	if coat.UVs == nil {
		s.texture = &mipmap{texture.levels[len(texture.levels)-1:]}
	} else if uv = coat.UVs[int(s.hit)-coat.Start]; coat.Mirrored {
		uv[1], uv[2] = uv[2], uv[1]
	}
	// A corner's weight at a pixel is in proportion to the volume between the ray and the opposite edge.
	var u, v, w geom.Vec3
	for i := range triangle {
		edge := triangle[(i+1)%3].Vec3().Sub(eye).Cross(triangle[(i+2)%3].Vec3().Sub(eye))
		// Whole repeats are taken off, which keeps the digits for the place within one.
		ownU, ownV := float64(uv[i][0])-math.Floor(float64(uv[0][0])), float64(uv[i][1])-math.Floor(float64(uv[0][1]))
		u, v, w = u.Add(edge.Scale(ownU)), v.Add(edge.Scale(ownV)), w.Add(edge)
	}
	inCamera := func(p geom.Vec3) [3]float32 {
		return [3]float32{float32(p.Dot(frame.X)), float32(p.Dot(frame.Y)), float32(p.Dot(frame.Z))}
	}
	s.u, s.v, s.w = inCamera(u), inCamera(v), inCamera(w)
}

// sample fills a run of a row, from that column on. The texture's level is chosen afresh every few pixels.
func (s *shade) sample(out []uint32, lens *raycast.Lens, column, row int) {
	const span = 8
	left, up := lens.Ray(column, row)
	stepX, stepY := float32(-1/lens.FocalX), float32(1/lens.FocalY)
	at := func(p *[3]float32) (first, step float32) {
		return p[0] + float32(p[1]*left) + float32(p[2]*up), float32(p[1] * stepX)
	}
	u0, du := at(&s.u)
	v0, dv := at(&s.v)
	w0, dw := at(&s.w)
	red, green, blue := uint32(s.colour[0])+1, uint32(s.colour[1])+1, uint32(s.colour[2])+1
	var level *level
	for i := range out {
		n := float32(i)
		inverse := 1 / (w0 + float32(n*dw))
		u, v := float32((u0+float32(n*du))*inverse), float32((v0+float32(n*dv))*inverse)
		if i%span == 0 {
			down := float32(inverse * stepY)
			level = s.texture.levelFor(
				[2]float32{float32((du - float32(u*dw)) * inverse), float32((dv - float32(v*dw)) * inverse)},
				[2]float32{float32((s.u[2] - float32(u*s.w[2])) * down), float32((s.v[2] - float32(v*s.w[2])) * down)})
		}
		texel := level.bilinear(u, v)
		out[i] = texel&0xff*red>>8 | texel>>8&0xff*green>>8<<8 | texel>>16&0xff*blue>>8<<16
	}
}
