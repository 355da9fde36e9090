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
	"paddock/simcore/internal/format/sdf"
)

// Recorder is an [sdf.Files] that remembers what is asked of it. The first XML file is the world.
type Recorder struct {
	sdf.Files
	targets   map[reference]string // the path that each URI led to
	documents []*xmlfile.Element
	// names are in the packed folder, by path. Each file but the world gets a numbered folder, so none clash.
	names  map[string]string
	copies []string // the paths of meshes and images
}

type reference struct{ uri, from string }

// NewRecorder passes all requests on to files.
func NewRecorder(files sdf.Files) *Recorder {
	return &Recorder{Files: files, targets: map[reference]string{}, names: map[string]string{}}
}

var plainName = regexp.MustCompile(`[^\w.-]`)

// Find implements [sdf.Files].
func (r *Recorder) Find(uri, from string) (string, error) {
	path, err := r.Files.Find(uri, from)
	if err == nil {
		r.targets[reference{uri, from}] = path
		if r.names[path] == "" {
			r.names[path] = filepath.Join("files", strconv.Itoa(len(r.names)), plainName.ReplaceAllString(filepath.Base(path), "_"))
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

// Open implements [sdf.Files]. A file that no URI led to is a buffer of the mesh before it, and keeps its place beside that.
func (r *Recorder) Open(path string) (*mapfile.File, error) {
	if r.names[path] == "" {
		mesh := r.copies[len(r.copies)-1]
		beside, err := filepath.Rel(filepath.Dir(mesh), path)
		if err != nil || !filepath.IsLocal(beside) {
			return nil, fmt.Errorf("%s lies outside the folder of %s, which needs it; export the mesh as one .glb", path, mesh)
		}
		r.names[path] = filepath.Join(filepath.Dir(r.names[mesh]), beside)
		r.copies = append(r.copies, path, mesh)
	} else {
		r.copies = append(r.copies, path)
	}
	return r.Files.Open(path)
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
	save := func(path string, content io.Reader) error {
		name := filepath.Join(folder, r.names[path])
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
		if err := save(root.File, strings.NewReader(string(r.relink(root).Marshal()))); err != nil {
			return err
		}
	}
	for _, path := range r.copies {
		file, err := r.Files.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(save(path, file), file.Close()); err != nil {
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
		if e.Name == "uri" || e.Name == "parameters" {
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
