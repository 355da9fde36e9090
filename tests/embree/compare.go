package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed testdata/peer.c
var peerSource string

// leastAgreement is the share of rays that must be within a millimetre. The others
// graze an edge, where float32 may fall either way, or leak through Embree's fast test.
const leastAgreement = 0.9995

var errNoEmbree = errors.New("found no Embree 4: install conda-forge's embree, and set EMBREE_ROOT to its prefix")

// rig runs both programs, with its files in dir.
type rig struct {
	dir, simcore string
	// seconds is the least time for which Embree is measured.
	seconds float64
	// flags go to each run of simcore bench.
	flags []string
}

// result is what either program prints.
type result struct {
	Triangles      int     `json:"triangles"`
	Version        string  `json:"version"`
	Mode           string  `json:"mode"`
	RaysPerSecond  float64 `json:"rays_per_second"`
	MeanRange      float64 `json:"mean_range"`
	MeanDepth      float64 `json:"mean_depth"`
	Agreement      float64 `json:"agreement"`
	RealTimeFactor float64 `json:"real_time_factor"`
}

func run(cmd *exec.Cmd) ([]byte, error) {
	var log bytes.Buffer
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, bytes.TrimSpace(log.Bytes()))
	}
	return out, nil
}

func measure(ctx context.Context, program string, args ...string) (r result, err error) {
	out, err := run(exec.CommandContext(ctx, program, args...))
	if err != nil {
		return r, err
	}
	return r, json.Unmarshal(out, &r)
}

func (r rig) peer() string { return filepath.Join(r.dir, "peer") }

func (r rig) buildPeer(ctx context.Context) error {
	for _, root := range []string{os.Getenv("EMBREE_ROOT"), os.Getenv("CONDA_PREFIX"), "/usr/local", "/usr"} {
		include, lib := filepath.Join(root, "include"), filepath.Join(root, "lib")
		if _, err := os.Stat(filepath.Join(include, "embree4")); err != nil {
			continue
		}
		cmd := exec.CommandContext(ctx, "cc", "-O3", "-march=native", "-Wall", "-Wextra", "-Werror", "-o", r.peer(), "-x", "c", "-",
			"-isystem", include, "-L", lib, "-Wl,-rpath,"+lib, "-Wl,--allow-shlib-undefined", "-lembree4", "-lm")
		cmd.Stdin = strings.NewReader(peerSource)
		_, err := run(cmd)
		return err
	}
	return errNoEmbree
}

// mapFile generates a kind of map. A name with an extension is a file already.
func (r rig) mapFile(ctx context.Context, name string, triangles int) (string, error) {
	if filepath.Ext(name) != "" {
		return name, nil
	}
	dir, err := os.MkdirTemp(r.dir, "map")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "generated.glb")
	_, err = run(exec.CommandContext(ctx, r.simcore, "map", "generate", "--kind", name, "--triangles", fmt.Sprint(triangles), "-o", path))
	return path, err
}

// paddock measures a lidar preset, or a camera such as depth-640x480.
func (r rig) paddock(ctx context.Context, mapFile, sensor string, flags ...string) (result, error) {
	args := []string{"bench", "lidar", "--lidar", sensor}
	if size, isCamera := strings.CutPrefix(sensor, "depth-"); isCamera {
		args = []string{"bench", "camera", "--size", size}
	}
	return measure(ctx, r.simcore, slices.Concat(args, []string{"--json", "--map", mapFile}, r.flags, flags)...)
}

// compare runs Paddock and then Embree on the same rays. It fails if their ranges differ.
func (r rig) compare(ctx context.Context, mapFile, sensor string) (ours, theirs result, err error) {
	dump := filepath.Join(r.dir, "rays")
	defer os.Remove(dump)
	if ours, err = r.paddock(ctx, mapFile, sensor, "--dump", dump); err != nil {
		return ours, theirs, err
	}
	if theirs, err = measure(ctx, r.peer(), dump, fmt.Sprint(r.seconds)); err != nil {
		return ours, theirs, err
	}
	if ours.MeanRange += ours.MeanDepth; theirs.Agreement < leastAgreement || math.Abs(ours.MeanRange-theirs.MeanRange) > 0.001 {
		err = fmt.Errorf("the ranges differ: %.4f%% are within a millimetre, and the means are %.4f m and Embree's %.4f m",
			100*theirs.Agreement, ours.MeanRange, theirs.MeanRange)
	}
	return ours, theirs, err
}
