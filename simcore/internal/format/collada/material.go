package collada

import (
	"cmp"
	"slices"
	"strings"

	"paddock/internal/xmlfile"
	"paddock/simcore/internal/sim/scene"
)

// run is the triangles of one primitive, before a placement binds a material to its symbol.
type run struct {
	span
	symbol string
	uvs    []scene.UV
}

// coats appends those of a placement, whose first triangle has that index in the mesh.
func (d *decoder) coats(coats scene.Coats, p *placement, start int) scene.Coats {
	own := d.geometries[p.geometry]
	bindings := p.instance.Child("bind_material", "technique_common").All("instance_material")
	for _, r := range d.runs[p.geometry] {
		target := r.symbol // Some exporters bind nothing, and give the material's id as the symbol.
		for _, binding := range bindings {
			if binding.Attr("symbol") == r.symbol {
				target = binding.Attr("target")
			}
		}
		coat := scene.Coat{Start: start + r.start - own.start, End: start + r.end - own.start, Material: d.material(target), Mirrored: p.transform.Mirrors()}
		if d.textures != nil && d.textures.KeepUVs || coat.Material != nil && coat.Material.Texture != nil {
			coat.UVs = r.uvs
		}
		if (coat.Material != nil || coat.UVs != nil) && coat.End > coat.Start {
			coats = append(coats, coat)
		}
	}
	return coats
}

func (d *decoder) find(kind, url string) *xmlfile.Element {
	return d.byID[reference{kind, strings.TrimPrefix(url, "#")}]
}

// material reads one on first use. No fault in it stops a load.
func (d *decoder) material(url string) *scene.Material {
	e := d.find("material", url)
	if known, ok := d.materials[e]; ok || e == nil {
		return known
	}
	profile := d.find("effect", e.Child("instance_effect").Attr("url")).Child("profile_COMMON")
	shader := cmp.Or(profile.Child("technique").All("phong", "blinn", "lambert", "constant")...)
	source := cmp.Or(shader.Child("diffuse"), shader.Child("emission"))
	m := &scene.Material{Name: cmp.Or(e.Attr("name"), e.Attr("id")), Colour: scene.Plain}
	var parts [3]float64
	if words := (numbers{e, source.Value("color")}); words.fill(parts[:]) == nil {
		m.Colour = scene.ColourOf(parts[0], parts[1], parts[2])
	}
	if sampler := source.Child("texture").Attr("texture"); sampler != "" {
		image := d.imageOf(profile, sampler)
		if m.Texture = d.textures.Beside(cmp.Or(image.Value("init_from", "ref"), image.Value("init_from"), sampler), d.open); m.Texture != nil {
			m.Colour = scene.White
		}
	}
	d.materials[e] = m
	return m
}

// imageOf follows a sampler, and in version 1.4 its surface, to the image. Many exporters name the image itself.
func (d *decoder) imageOf(profile *xmlfile.Element, name string) *xmlfile.Element {
	parameters := slices.Concat(profile.All("newparam"), profile.Child("technique").All("newparam"))
	for range 2 {
		if i := slices.IndexFunc(parameters, func(e *xmlfile.Element) bool { return e.Attr("sid") == name }); i >= 0 {
			p := parameters[i]
			name = cmp.Or(p.Value("sampler2D", "source"), p.Child("sampler2D", "instance_image").Attr("url"), p.Value("surface", "init_from"))
		}
	}
	return d.find("image", name)
}

// places reads the texture coordinates that an <input> leads to, with V turned to run downwards. It returns nil if they cannot be read.
func (d *decoder) places(mesh, link *xmlfile.Element) [][2]float32 {
	source, err := d.source(mesh, link)
	if known, ok := d.uvs[source]; ok || err != nil {
		return known
	}
	array := source.Child("float_array")
	stride, err := naturalAttr(cmp.Or(source.Child("technique_common", "accessor"), source), "stride", "2")
	var places [][2]float32
	for values := (numbers{source, array.Value()}); err == nil && stride >= 2 && values.more() && len(places) < scene.MaxVertices; {
		var uv [2]float64
		err = cmp.Or(values.fill(uv[:]), values.skip(stride-2))
		places = append(places, [2]float32{float32(uv[0]), float32(1 - uv[1])})
	}
	d.uvs[source] = places
	return places
}
