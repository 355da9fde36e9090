package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// shipped is what an archive takes from the checkout, as git's pathspecs.
var shipped = []string{"LICENSE", "README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs", "examples", "launch", "proto/*.proto", "python/pyproject.toml", "python/src"}

// file is one entry of an archive.
type file struct {
	name       string // with slashes
	data       []byte
	executable bool
}

// sourceFiles takes only what git tracks, so that no stray map, recording or token is released.
func sourceFiles() (files []file, err error) {
	list := exec.Command("git", append([]string{"ls-files", "-z", "--error-unmatch", "--"}, shipped...)...)
	list.Stderr = os.Stderr
	names, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("listing the files to ship: %w: run this at the top of a git clone", err)
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(names), "\x00"), "\x00") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, data, bytes.HasPrefix(data, []byte("#!"))}) // modes differ between checkouts
	}
	spellOutDeadLinks(files)
	return files, nil
}
