package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

var programs = []string{"./simcore", "./rosbridge"}

// target is a GOOS and a GOARCH.
type target struct{ goos, goarch string }

func (t target) String() string { return t.goos + "/" + t.goarch }

// goCommand returns a go command for the target. It overrides any setting of this machine that would
// change the programs.
func (t target) goCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("go", append(args, programs...)...)
	cmd.Env = append(os.Environ(), "GOOS="+t.goos, "GOARCH="+t.goarch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0",
		"GOFLAGS=-mod=readonly", "GOEXPERIMENT=", "GOWORK=off")
	cmd.Stderr = os.Stderr
	return cmd
}

// linkedPackage holds the fields that we use from the output of "go list".
type linkedPackage struct {
	Dir, ImportPath             string
	Standard                    bool
	GoFiles, SFiles, EmbedFiles []string
	ImportMap                   map[string]string
	Module                      struct {
		Path, Version, Dir string
		Main               bool
	}
}

// packages returns all that the programs are made of, each after its imports.
func (t target) packages() (all []linkedPackage, err error) {
	listing, err := t.goCommand("list", "-deps", "-json=Dir,ImportPath,Standard,GoFiles,SFiles,EmbedFiles,ImportMap,Module").Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More() && err == nil; {
		all = append(all, linkedPackage{})
		err = decoder.Decode(&all[len(all)-1])
	}
	return all, err
}

func (t target) compile(r release) (files []file, err error) {
	folder, err := os.MkdirTemp("", "paddock-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	build := t.goCommand("build", fmt.Sprint("-trimpath=", r.trimPaths), "-buildvcs=false", "-o", folder,
		"-ldflags=-s -w -X paddock/internal/buildinfo.Version="+r.version)
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	if err := t.compileClockLibrary(folder); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		files = append(files, file{"bin/" + entry.Name(), data, true})
	}
	return files, err
}

// compileClockLibrary needs a C compiler for the target. Cross compilers go by Debian's names.
func (t target) compileClockLibrary(folder string) error {
	if t.goos != "linux" {
		return nil
	}
	compiler := map[string]string{"amd64": "x86_64-linux-gnu-gcc", "arm64": "aarch64-linux-gnu-gcc"}[t.goarch]
	if t == (target{runtime.GOOS, runtime.GOARCH}) {
		compiler = "cc"
	}
	if _, err := exec.LookPath(compiler); err != nil {
		return fmt.Errorf("the clock library needs %s: install Debian's crossbuild-essential-%s, or leave this target out", compiler, t.goarch)
	}
	build := exec.Command("rosbridge/internal/stackclock/preload/build.sh", folder)
	build.Env, build.Stderr = append(os.Environ(), "CC="+compiler), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building the clock library: %w", err)
	}
	return nil
}
