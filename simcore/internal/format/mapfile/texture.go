package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"paddock/simcore/internal/sim/scene"
)

// Opener opens a file that lies beside a mesh. The name is a relative path with forward slashes.
type Opener func(name string) (*File, error)

// Textures reads those of one map, and keeps one copy of each. One that cannot be had never stops a
// load: its surfaces keep their plain colour. The zero value is ready, and nil reads none.
type Textures struct {
	// KeepUVs asks for those of a mesh that has no texture too, since a Gazebo world may give it one.
	KeepUVs bool

	byContent map[uint64]*scene.Texture
	seed      maphash.Seed
	bytes     int64
	problems  []string
}

// Beside returns the texture that a mesh names, or nil. As Gazebo does, it also looks for the name
// alone, beside the mesh and in its model's folder of textures.
func (t *Textures) Beside(name string, open Opener) *scene.Texture {
	if t == nil {
		return nil
	}
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "file://")
	unescaped, _ := url.PathUnescape(name)
	var failure error
	for _, spelt := range []string{name, cmp.Or(unescaped, name)} {
		for _, candidate := range []string{spelt, "../materials/textures/" + path.Base(spelt), path.Base(spelt)} {
			// A URL or an absolute path is another machine's.
			if first, _, _ := strings.Cut(candidate, "/"); first == "" || strings.Contains(first, ":") {
				continue
			}
			file, err := open(candidate)
			if err == nil {
				defer file.Close()
				return t.Read(name, file.SectionReader)
			}
			failure = cmp.Or(failure, err)
		}
	}
	return t.Fail(name, cmp.Or(failure, errors.New("it names no file")))
}

// Read returns the texture in a file, or nil.
func (t *Textures) Read(name string, file *io.SectionReader) *scene.Texture {
	if t == nil {
		return nil
	}
	texture, err := t.Load(name, file)
	if err != nil {
		return t.Fail(name, err)
	}
	return texture
}

// Load is Read for a caller that cannot do without the texture.
func (t *Textures) Load(name string, file *io.SectionReader) (*scene.Texture, error) {
	if file.Size() > scene.MaxTextureBytes {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", file.Size(), scene.MaxTextureBytes)
	}
	texture := &scene.Texture{Name: path.Base(name), Encoded: make([]byte, file.Size())}
	if _, err := io.ReadFull(file, texture.Encoded); err != nil {
		return nil, err
	}
	if t.byContent == nil {
		t.byContent, t.seed = map[uint64]*scene.Texture{}, maphash.MakeSeed()
	}
	key := maphash.Bytes(t.seed, texture.Encoded)
	if known := t.byContent[key]; known != nil {
		return known, nil
	}
	if _, _, err := texture.Size(); err != nil {
		return nil, err
	}
	if t.bytes += file.Size(); t.Full() {
		return nil, fmt.Errorf("the map's textures are past the limit of %d bytes", scene.MaxTexturesBytes)
	}
	t.byContent[key] = texture
	return texture, nil
}

// Full reports whether the limit on all textures has been passed.
func (t *Textures) Full() bool { return t.bytes > scene.MaxTexturesBytes }

// Fail notes why a texture or a material cannot be had, and returns nil.
func (t *Textures) Fail(name string, cause error) *scene.Texture {
	const most = 1000
	if t == nil {
		return nil
	}
	if problem := fmt.Sprintf("%.100q (%.200s)", name, cause); len(t.problems) < most && !slices.Contains(t.problems, problem) {
		t.problems = append(t.problems, problem)
	}
	return nil
}

// Warnings returns one line for all that could not be had, or none.
func (t *Textures) Warnings() []string {
	const listed = 3
	if len(t.problems) == 0 {
		return nil
	}
	list := strings.Join(t.problems[:min(len(t.problems), listed)], ", ")
	if len(t.problems) > listed {
		list += fmt.Sprintf(" and %d more", len(t.problems)-listed)
	}
	return []string{"cameras see a plain colour in place of " + list}
}
