package gltf

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// look is the part of a glTF file's JSON that says how surfaces look. It is read apart, so that no fault in it stops a load.
type look struct {
	Materials []struct {
		Name       string
		PBR        *reflection `json:"pbrMetallicRoughness"`
		Extensions struct {
			Glossy *reflection `json:"KHR_materials_pbrSpecularGlossiness"`
		}
	}
	Textures []struct {
		Source     *natural
		Extensions struct {
			WebP struct{ Source *natural } `json:"EXT_texture_webp"`
		}
	}
	Images []struct {
		Name, URI  string
		BufferView *natural
	}
}

type reflection struct {
	BaseColorFactor, DiffuseFactor   []float64
	BaseColorTexture, DiffuseTexture *textureInfo
}

type textureInfo struct {
	Index, TexCoord natural
	Extensions      struct {
		Transform struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
		} `json:"KHR_texture_transform"`
	}
}

// material is one of the file's, with the way that its texture is laid on.
type material struct {
	*scene.Material
	mapping *textureInfo
}

func (d *decoder) readLook() (l look) {
	for _, part := range []struct {
		text json.RawMessage
		into any
	}{{d.Materials, &l.Materials}, {d.Textures, &l.Textures}, {d.Images, &l.Images}} {
		if err := json.Unmarshal(part.text, part.into); err != nil && part.text != nil {
			d.textures.Fail("its materials", err)
		}
	}
	return l
}

// material reads one on first use. It is zero if the file has no such material.
func (d *decoder) material(index natural) material {
	if known, ok := d.materials[index]; ok || int(index) >= len(d.look.Materials) {
		return known
	}
	source := &d.look.Materials[index]
	r := cmp.Or(source.Extensions.Glossy, source.PBR, new(reflection))
	m := material{&scene.Material{Name: source.Name, Colour: scene.White}, cmp.Or(r.BaseColorTexture, r.DiffuseTexture)}
	if factor := slices.Concat(r.BaseColorFactor, r.DiffuseFactor); len(factor) >= 3 {
		m.Colour = scene.ColourOf(toScreen(factor[0]), toScreen(factor[1]), toScreen(factor[2]))
	}
	if m.mapping != nil && int(m.mapping.Index) < len(d.look.Textures) {
		texture := d.look.Textures[m.mapping.Index]
		m.Texture = d.image(*cmp.Or(texture.Source, texture.Extensions.WebP.Source, new(natural(len(d.look.Images)))))
	}
	d.materials[index] = m
	return m
}

// toScreen converts one of glTF's linear figures to sRGB.
func toScreen(linear float64) float64 {
	if linear <= 0.0031308 {
		return geom.Mul(12.92, linear)
	}
	return geom.Mul(1.055, math.Pow(linear, 1/2.4)) - 0.055
}

func (d *decoder) image(index natural) *scene.Texture {
	if known, ok := d.images[index]; ok || d.textures == nil {
		return known
	}
	d.images[index] = d.readImage(index)
	return d.images[index]
}

func (d *decoder) readImage(index natural) *scene.Texture {
	name := fmt.Sprint("image ", index)
	if int(index) >= len(d.look.Images) {
		return d.textures.Fail(name, errors.New("it is missing, or in a format such as KTX2"))
	}
	var data []byte
	var err error
	switch image := d.look.Images[index]; {
	case image.BufferView != nil && d.textures.Full():
		err = fmt.Errorf("the map's textures are past the limit of %d bytes", scene.MaxTexturesBytes)
	case image.BufferView != nil:
		geometryBytes := d.bytesRead
		data, _, err = d.view(*image.BufferView)
		d.bytesRead = geometryBytes
		delete(d.views, *image.BufferView)
	case strings.HasPrefix(image.URI, "data:"):
		_, encoded, _ := strings.Cut(image.URI, ";base64,")
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	default:
		return d.textures.Beside(image.URI, d.open)
	}
	if name = cmp.Or(d.look.Images[index].Name, name); err != nil {
		return d.textures.Fail(name, err)
	}
	return d.textures.Read(name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// uvs returns where a surface's corners lie in its texture, or nil if it has none.
func (d *decoder) uvs(s *surface, m material) []scene.UV {
	mapping := cmp.Or(m.mapping, new(textureInfo))
	if d.textures == nil || mapping.TexCoord > 1 || s.uvsAt[mapping.TexCoord] == nil || m.mapping == nil && !d.textures.KeepUVs {
		return nil
	}
	places, err := d.array(*s.uvsAt[mapping.TexCoord], "VEC2")
	if err != nil || places.count < s.positions.count {
		d.textures.Fail("a texture", cmp.Or(err, errors.New("a mesh has too few coordinates in it")))
		return nil
	}
	transform := mapping.Extensions.Transform
	scale := cmp.Or(transform.Scale, &[2]float64{1, 1})
	sin, cos := geom.SinCos(-transform.Rotation)
	uvs := make([]scene.UV, s.count)
	for i := range uvs {
		for k, vertex := range s.corners(i) {
			if s.indices != nil {
				vertex, _ = s.indices.index(vertex, s.positions.count) // The positions have been read with it.
			}
			p := geom.Vec2{X: geom.Mul(places.at(vertex, 0), scale[0]), Y: geom.Mul(places.at(vertex, 1), scale[1])}.Rotate(sin, cos)
			uvs[i][k] = [2]float32{float32(p.X + transform.Offset[0]), float32(p.Y + transform.Offset[1])}
		}
	}
	return uvs
}
