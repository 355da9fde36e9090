// Package resource finds the files that Gazebo and ROS descriptions refer to, and reads those
// descriptions, through the real xacro where they need it. Only [Fetch] uses the network.
package resource

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Options add to what the environment says.
type Options struct {
	// Paths are folders that hold models or packages, or are packages or install prefixes. They are searched first.
	Paths []string
	// XacroArgs are written NAME:=VALUE.
	XacroArgs []string
}

// pathVariables hold the folders that Gazebo, of any age, and ROS 1 search.
var pathVariables = []string{
	"GZ_SIM_RESOURCE_PATH", "IGN_GAZEBO_RESOURCE_PATH", "GAZEBO_MODEL_PATH", "GAZEBO_RESOURCE_PATH", "SDF_PATH", "GZ_FILE_PATH", "ROS_PACKAGE_PATH",
}

// Resolver finds files on this machine. It serves one goroutine.
type Resolver struct {
	options Options
	// search are the folders of the options and the environment, and near those around the files read so far.
	search, near []string
	packages     map[string]string // folders by name, of the packages in all scanned folders
	scanned      map[string]bool
}

// New reads the environment.
func New(o Options) *Resolver {
	r := &Resolver{options: o, packages: map[string]string{}, scanned: map[string]bool{}}
	for _, path := range o.Paths {
		r.search = append(r.search, path)
		for _, name := range []string{"share", "models"} {
			if inner := filepath.Join(path, name); isFolder(inner) {
				r.search = append(r.search, inner)
			}
		}
	}
	for _, name := range pathVariables {
		r.search = append(r.search, filepath.SplitList(os.Getenv(name))...)
	}
	for _, prefix := range filepath.SplitList(os.Getenv("AMENT_PREFIX_PATH")) {
		if prefix != "" {
			r.search = append(r.search, filepath.Join(prefix, "share"))
		}
	}
	if home, err := os.UserHomeDir(); err == nil && isFolder(filepath.Join(home, ".gazebo", "models")) {
		r.search = append(r.search, filepath.Join(home, ".gazebo", "models"))
	}
	r.search = slices.DeleteFunc(r.search, func(path string) bool { return path == "" })
	return r
}

var findCall = regexp.MustCompile(`^(?:file://)?\$\(find(?:-pkg-share)?\s+([^\s)]+)\s*\)`)

// Find returns the file or folder that a URI names, or a *NotFoundError. From is the file that holds the URI.
func (r *Resolver) Find(uri, from string) (string, error) {
	plain := findCall.ReplaceAllString(strings.ReplaceAll(uri, `\`, "/"), "package://$1")
	scheme, rest, hasScheme := strings.Cut(plain, "://")
	if !hasScheme {
		scheme, rest = "file", plain
	}
	missing := &NotFoundError{URI: uri}
	switch strings.ToLower(scheme) {
	case "file":
		missing.Sought = r.pathCandidates(rest, from)
	case "model", "package":
		missing.Sought = r.namedCandidates(rest, from)
	case "http", "https":
		missing.Fuel = parseFuel(plain)
		missing.Sought = missing.Fuel.candidates()
	}
	for _, path := range missing.Sought {
		unescaped, _ := url.PathUnescape(path) // It is empty, and so not found, if the path has a bare %.
		for _, path := range []string{path, unescaped} {
			if _, err := os.Stat(path); err == nil {
				return path, nil
			}
		}
	}
	return "", missing
}

func (r *Resolver) pathCandidates(path, from string) []string {
	if filepath.IsAbs(path) {
		return []string{path}
	}
	return under(slices.Concat([]string{filepath.Dir(from)}, r.search, r.near), path)
}

// namedCandidates serves model:// and package:// alike, as Gazebo does.
func (r *Resolver) namedCandidates(path, from string) []string {
	name, inside, _ := strings.Cut(strings.TrimLeft(path, "/"), "/")
	candidates := under(r.search, path)
	if folder := r.Package(name); folder != "" {
		candidates = append(candidates, filepath.Join(folder, inside))
	}
	candidates = append(candidates, under(r.near, path)...)
	// A model names itself, and its folder may have been renamed, as each in Fuel's cache is.
	if folder := filepath.Dir(from); inside != "" && namesModel(folder, name) {
		candidates = append(candidates, filepath.Join(folder, inside))
	}
	return unique(candidates)
}

// namesModel reports whether a folder holds the model of that name, by its model.config or, in a cache, its parent folder.
func namesModel(folder, name string) bool {
	config, err := readXML(filepath.Join(folder, "model.config"))
	fold := strings.NewReplacer(" ", "", "_", "", "%20", "").Replace
	return err == nil && (strings.EqualFold(fold(config.Value("name")), fold(name)) || strings.EqualFold(fold(filepath.Base(filepath.Dir(folder))), fold(name)))
}

func under(folders []string, path string) (paths []string) {
	for _, folder := range folders {
		paths = append(paths, filepath.Join(folder, path))
	}
	return unique(paths)
}

func unique(paths []string) (kept []string) {
	for _, path := range paths {
		if !slices.Contains(kept, path) {
			kept = append(kept, path)
		}
	}
	return kept
}

// maxClimb is how many folders above a file its package may start.
const maxClimb = 4

// lookNear adds the folders that a launch file would put on Gazebo's path: those from a file up to
// its package's parent, or up to its folder's parent if it has no package, and their models folders.
func (r *Resolver) lookNear(file string) {
	folder, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return
	}
	chain := []string{folder}
	for len(chain) <= maxClimb+1 {
		chain = append(chain, filepath.Dir(chain[len(chain)-1]))
	}
	top := slices.IndexFunc(chain[:maxClimb+1], func(folder string) bool { return packageName(folder) != "" })
	for _, folder := range chain[:max(top, 0)+2] {
		r.near = append(r.near, folder)
		if models := filepath.Join(folder, "models"); isFolder(models) {
			r.near = append(r.near, models)
		}
	}
	r.near = unique(r.near)
}

// Package returns the folder of a ROS package that is, or lies in, a searched folder, or "".
// A clone's folder need not have the package's name.
func (r *Resolver) Package(name string) string {
	r.scanPackages()
	return r.packages[name]
}

func (r *Resolver) scanPackages() {
	for _, folder := range slices.Concat(r.search, r.near) {
		if r.scanned[folder] {
			continue
		}
		r.scanned[folder] = true
		entries, _ := os.ReadDir(folder) // A folder on a search path need not exist.
		folders := []string{folder}
		for _, entry := range entries {
			folders = append(folders, filepath.Join(folder, entry.Name()))
		}
		for _, folder := range folders {
			if name := packageName(folder); name != "" {
				r.packages[name] = cmp.Or(r.packages[name], folder)
			}
		}
	}
}

var packageNames = regexp.MustCompile(`^[\w-]+$`)

func packageName(folder string) string {
	manifest, _ := readXML(filepath.Join(folder, "package.xml")) // Most folders have none.
	return packageNames.FindString(manifest.Value("name"))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
