// Package gzsim runs the real Gazebo as a peer, on Linux: a server with no window that renders with
// Mesa on the CPU, and the worlds that it needs.
package gzsim

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"paddock/internal/xmlfile"
)

// SensorsSystem returns the world's plugin that renders lidars and cameras. The renderer is "ogre2", Gazebo's default, or "ogre".
func SensorsSystem(renderer string) string {
	return `<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"><render_engine>` + renderer + `</render_engine></plugin>`
}

// groundPlane has no visual, since a level lidar cannot see it. As a collision it has no end.
const groundPlane = `<model name="ground_plane"><static>true</static><link name="link">
<collision name="plane"><geometry><plane><normal>0 0 1</normal></plane></geometry></collision></link></model>`

// Gazebo would have to download these two models.
var (
	groundURI = regexp.MustCompile(`(?i)/ground.plane$`)
	sunURI    = regexp.MustCompile(`(?i)/sun$`)
)

// Scenery returns a world file's models and lights, followed by the added elements, as a world that
// can be stored in any folder. The file's physics, plugins and actors are left out. Every model
// becomes static, as it is in Paddock.
func Scenery(world, added string) ([]byte, error) {
	root, err := parse(world)
	if err != nil {
		return nil, err
	}
	top := root.Child("world")
	if top == nil {
		return nil, fmt.Errorf("%s has no <world>: give a Gazebo world in SDF", world)
	}
	var kept []*xmlfile.Element
	for _, e := range top.All("model", "include", "frame", "light") {
		switch uri := e.Value("uri"); {
		case groundURI.MatchString(uri):
			added += groundPlane
		case !sunURI.MatchString(uri):
			makeStatic(e)
			kept = append(kept, e)
		}
	}
	extras, err := xmlfile.Parse("", []byte("<world>"+added+"</world>"))
	if err != nil {
		return nil, err
	}
	top.Children = slices.Concat(kept, extras.Children)
	return root.Marshal(), nil
}

func makeStatic(e *xmlfile.Element) {
	if static := e.Child("static"); static != nil {
		static.Text = "true"
	} else if e.Name == "model" || e.Name == "include" {
		e.Children = append(e.Children, &xmlfile.Element{Name: "static", Text: "true"})
	}
}

// Modernise rewrites the SDF files below a folder, without the inertias and the URIs of Gazebo
// Classic that today's Gazebo refuses. Static models need no inertia.
func Modernise(folder string) error {
	return filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".sdf" {
			return err
		}
		root, err := parse(path)
		if err != nil {
			return err
		}
		root.Walk(func(e *xmlfile.Element) {
			e.Text = strings.Replace(e.Text, "file://models/", "model://", 1)
			if e.Name == "inertial" {
				e.Children = nil
			}
		})
		return os.WriteFile(path, root.Marshal(), 0o644)
	})
}

// parse reads a file and makes its relative paths absolute, since Gazebo does not look beside the
// file for what that includes.
func parse(path string) (*xmlfile.Element, error) {
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	root, err := xmlfile.Parse(path, text)
	if err != nil {
		return nil, err
	}
	root.Walk(func(e *xmlfile.Element) {
		if e.Text == "" || e.Name != "uri" && !strings.HasPrefix(e.Text, "..") {
			return
		}
		beside := filepath.Join(folder, e.Text)
		if _, err := os.Stat(beside); err == nil {
			e.Text = beside
		}
	})
	return root, nil
}
