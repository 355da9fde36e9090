// Package sdfpack copies a Gazebo world, with the files that loading it took, into a folder that needs no
// search path, cache or xacro.
package sdfpack

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/meshfile"
	"paddock/simcore/internal/format/sdf"
)

// Recorder is an [sdf.Files] that remembers what is asked of it. The first XML file is the world.
type Recorder struct {
	sdf.Files
	targets   map[reference]string // the path that each URI led to
	documents []*xmlfile.Element
	// names are in the packed folder, by path. Each file but the world gets a numbered folder, so none clash.
	names map[string]string
	// copies has the path of each mesh, image and script, by its name in the packed folder.
	copies map[string]string
	// anchor is the path that a URI led to last, or the mesh that was opened last. A file that no URI names keeps its place beside it.
	anchor string
}

type reference struct{ uri, from string }

// NewRecorder passes all requests on to files.
func NewRecorder(files sdf.Files) *Recorder {
	return &Recorder{Files: files, targets: map[reference]string{}, names: map[string]string{}, copies: map[string]string{}}
}

var plainName = regexp.MustCompile(`[^\w.-]`)

// Find implements [sdf.Files].
func (r *Recorder) Find(uri, from string) (string, error) {
	path, err := r.Files.Find(uri, from)
	if err == nil {
		r.targets[reference{uri, from}], r.anchor = path, path
		if r.names[path] == "" {
			// A mesh lies as deep as in a model, so that it finds its textures in ../materials.
			r.names[path] = filepath.Join("files", strconv.Itoa(len(r.names)), "model", "meshes", plainName.ReplaceAllString(filepath.Base(path), "_"))
		}
	}
	return path, err
}

// ReadXML implements [sdf.Files].
func (r *Recorder) ReadXML(path string) (*xmlfile.Element, error) {
	root, err := r.Files.ReadXML(path)
	if err != nil {
		return nil, err
	}
	name := "world.sdf"
	if len(r.documents) > 0 {
		name = filepath.Join(filepath.Dir(r.names[path]), "model.sdf")
	}
	r.names[path], r.names[root.File], r.documents = name, name, append(r.documents, root)
	return root, nil
}

// Open implements [sdf.Files].
func (r *Recorder) Open(path string) (*mapfile.File, error) {
	file, err := r.Files.Open(path)
	if err != nil {
		return nil, err
	}
	if folder := r.names[filepath.Dir(path)]; folder != "" { // It holds a material's scripts or textures.
		r.copies[filepath.Join(folder, filepath.Base(path))] = path
	}
	if name := r.names[path]; name != "" {
		if r.copies[name] = path; meshfile.Reads(path) {
			r.anchor = path
		}
	}
	if path == r.anchor || !meshfile.Reads(r.anchor) {
		return file, nil
	}
	beside, err := filepath.Rel(filepath.Dir(r.anchor), path)
	if err != nil || !filepath.IsLocal(filepath.Join("model", "meshes", beside)) {
		file.Close()
		return nil, fmt.Errorf("%s lies too far from %s, which needs it; export the mesh as one .glb", path, r.anchor)
	}
	r.copies[filepath.Join(filepath.Dir(r.names[r.anchor]), beside)] = path
	return file, nil
}

// Pack writes a folder that is new or empty, whole or not at all, and returns the path of its world.
// Anyone may read it, since the core's container runs as another user.
func (r *Recorder) Pack(folder string) (world string, err error) {
	folder = filepath.Clean(folder)
	if entries, err := os.ReadDir(folder); len(entries) > 0 || err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", fmt.Errorf("%s exists, and is no empty folder; remove it, or choose another --output", folder)
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), ".packing-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := r.write(draft); err != nil {
		return "", err
	}
	err = filepath.WalkDir(draft, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			return os.Chmod(path, 0o755)
		}
		return errors.Join(err, os.Chmod(path, 0o644))
	})
	if err != nil {
		return "", err
	}
	_ = os.Remove(folder) // It is empty, or absent.
	return filepath.Join(folder, "world.sdf"), os.Rename(draft, folder)
}

func (r *Recorder) write(folder string) error {
	written := map[string]bool{}
	save := func(name string, content io.Reader) error {
		name = filepath.Join(folder, name)
		if written[name] {
			return nil
		}
		written[name] = true
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		file, err := os.Create(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	}
	for _, root := range r.documents {
		if err := save(r.names[root.File], strings.NewReader(string(r.relink(root).Marshal()))); err != nil {
			return err
		}
	}
	for name, path := range r.copies {
		file, err := r.Files.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(save(name, file), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// relink returns a copy whose URIs are paths within the packed folder.
func (r *Recorder) relink(root *xmlfile.Element) *xmlfile.Element {
	rewrite := func(text *string) {
		if target, found := r.targets[reference{strings.TrimSpace(*text), root.File}]; found {
			relative, _ := filepath.Rel(filepath.Dir(r.names[root.File]), r.names[target]) // Both are within one folder.
			*text = filepath.ToSlash(relative)
		}
	}
	clone := root.Clone()
	clone.Walk(func(e *xmlfile.Element) {
		if e.Name == "uri" || e.Name == "parameters" || e.Name == "albedo_map" {
			rewrite(&e.Text)
		}
		for i := range e.Attrs {
			if e.Name == "mesh" {
				rewrite(&e.Attrs[i].Value)
			}
		}
	})
	return clone
}
