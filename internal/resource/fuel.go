package resource

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// FuelModel is a model on a Fuel server.
type FuelModel struct {
	// Server is the URL up to the owner, such as https://fuel.gazebosim.org/1.0.
	Server            string
	Host, Owner, Name string
	// Version is a number, or tip.
	Version string
	// File is a path within the model, or empty for all of it.
	File string
}

var fuelPath = regexp.MustCompile(`^(/[\d.]+)?/([^/]+)/models/([^/]+)(?:/(\d+|tip))?(?:/files/(.+))?/?$`)

// parseFuel returns nil for any other URL.
func parseFuel(uri string) *FuelModel {
	address, err := url.Parse(uri)
	if err != nil {
		return nil
	}
	parts := fuelPath.FindStringSubmatch(address.Path)
	// Each of these becomes the name of a folder.
	isName := func(name string) bool { return filepath.IsLocal(name) && name != "." }
	if parts == nil || !isName(address.Hostname()) || !isName(parts[2]) || !isName(parts[3]) {
		return nil
	}
	return &FuelModel{
		Server: address.Scheme + "://" + address.Host + cmp.Or(parts[1], "/1.0"), Host: address.Hostname(),
		Owner: parts[2], Name: parts[3], Version: cmp.Or(parts[4], "tip"), File: parts[5],
	}
}

// fuelHosts are the names that the public server has had.
var fuelHosts = []string{"fuel.gazebosim.org", "fuel.ignitionrobotics.org"}

// ownCache is where Fetch puts models. Gazebo rewrites the files in its own cache, so it must not find ours there.
func ownCache() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "paddock", "fuel"), err
}

func (*FuelModel) cacheFolders() []string {
	caches := []string{os.Getenv("GZ_FUEL_CACHE_PATH"), os.Getenv("IGN_FUEL_CACHE_PATH")}
	if home, err := os.UserHomeDir(); err == nil {
		caches = append(caches, filepath.Join(home, ".gz", "fuel"), filepath.Join(home, ".ignition", "fuel"))
	}
	if own, err := ownCache(); err == nil {
		caches = append(caches, own)
	}
	return slices.DeleteFunc(caches, func(cache string) bool { return cache == "" })
}

// candidates lists the paths that the caches would have it under. Gazebo's releases differ in letter case and escapes.
func (m *FuelModel) candidates() (paths []string) {
	if m == nil {
		return nil
	}
	hosts := []string{m.Host}
	if slices.Contains(fuelHosts, m.Host) {
		hosts = append(hosts, fuelHosts...)
	}
	escaped := func(name string) string { return url.PathEscape(strings.ToLower(name)) }
	for _, cache := range m.cacheFolders() {
		for _, host := range hosts {
			for _, spell := range []func(string) string{strings.ToLower, escaped, strings.Clone} {
				folder := filepath.Join(cache, host, spell(m.Owner), "models", spell(m.Name))
				paths = append(paths, filepath.Join(folder, m.versionIn(folder), m.File))
			}
		}
	}
	return unique(paths)
}

func (m *FuelModel) versionIn(folder string) string {
	if m.Version != "tip" {
		return m.Version
	}
	entries, _ := os.ReadDir(folder) // Most caches lack it.
	newest := 1
	for _, entry := range entries {
		if version, err := strconv.Atoi(entry.Name()); err == nil {
			newest = max(newest, version)
		}
	}
	return strconv.Itoa(newest)
}
