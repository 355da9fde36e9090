package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`^(?i:licen[cs]e|copying|notice|patents|edl-v10)([-.](?i:txt|md|\w+\.txt))?$`)

// printLicences prints the licences for one program. It is for a container image's build stage, which
// has only that program's source.
func printLicences(program string) error {
	programs = []string{program}
	text, err := target{runtime.GOOS, runtime.GOARCH}.licences()
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}

// licences returns the licence and notice files of all that is linked in for the target.
func (t target) licences() ([]byte, error) {
	packages, err := t.packages()
	if err != nil {
		return nil, err
	}
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	paths := map[string]string{} // by title
	for _, p := range packages {
		if err := p.findLicences(strings.TrimSpace(string(goRoot)), paths); err != nil {
			return nil, err
		}
	}
	text := []byte("Paddock contains the following work of others.\n")
	for _, title := range slices.Sorted(maps.Keys(paths)) {
		licence, err := os.ReadFile(paths[title])
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n%s\n%s\n\n%s\n", strings.Repeat("=", 80), title, bytes.TrimSpace(licence))
	}
	return text, nil
}

func (p linkedPackage) findLicences(goRoot string, paths map[string]string) error {
	top, owner := p.Module.Dir, p.Module.Path+" "+p.Module.Version
	switch {
	case p.Module.Main: // where we embed others' data, a README beside it says whose it is
		for _, embedded := range p.EmbedFiles {
			credits := path.Join(path.Dir(embedded), "README.md")
			if _, err := os.Stat(filepath.Join(p.Dir, credits)); err == nil {
				paths[path.Join(p.ImportPath, credits)] = filepath.Join(p.Dir, credits)
			}
		}
		return nil
	case p.Standard:
		top, owner = goRoot, "Go"
	}
	// A module may hold parts under other licences, each in the folder that it covers.
	found := false
	for folder := p.Dir; strings.HasPrefix(folder, top); folder = filepath.Dir(folder) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if file := filepath.Join(folder, entry.Name()); licenceName.MatchString(entry.Name()) {
				paths[owner+": "+filepath.ToSlash(file[len(top)+1:])], found = file, true
			}
		}
	}
	if !found {
		return fmt.Errorf("%s has no licence file in or above %s", owner, p.Dir)
	}
	return nil
}
