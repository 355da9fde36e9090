package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

func TestBenchLidarCountsItsRays(t *testing.T) {
	poses := filepath.Join(t.TempDir(), "deux pósés.csv")
	if err := os.WriteFile(poses, []byte("0,0,0\r\n1,0,2\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := run(exec.Command(testenv.Binary(t, "simcore"), "bench", "lidar", "--lidar", "2d-1080", "--poses", poses, "--repeat", "7", "--threads", "3", "--json"))
	if err != nil {
		t.Fatal(err)
	}
	var got struct {
		result
		Rays int `json:"rays"`
	}
	if err := json.Unmarshal(out, &got); err != nil || got.Rays != 2*7*1080 || got.RaysPerSecond <= 0 || got.MeanRange <= 1 || got.MeanRange >= 30 {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestBadFlagsGiveOneLine(t *testing.T) {
	for line, want := range map[string]string{
		"bench lidar":                              "--lidar is needed; give one of 2d-1080",
		"bench lidar --lidar 4d":                   `--lidar "4d" is not available`,
		"bench lidar --lidar vlp16 --repeat 0":     "--repeat is 0",
		"bench lidar --lidar vlp16 --poses no.csv": "--poses: open no.csv",
		"bench camera --size 640":                  "a width and a height",
		"bench camera --size 9999x2":               "width is 9999, but must be from 1 to 4096",
		"bench camera --fov 87":                    "field_of_view is 87",
		"map generate --kind castle":               "give one of depot, offices",
		"map generate --triangles 5":               "--triangles: a generated map has 100 to",
		"map generate -o depot.stl":                "does not end in .glb",
	} {
		cmd := exec.Command(testenv.Binary(t, "simcore"), strings.Fields(line)...)
		cmd.Dir = t.TempDir()
		if out, err := cmd.CombinedOutput(); err == nil || strings.Count(string(out), "\n") != 1 || !strings.Contains(string(out), want) {
			t.Errorf("%s: got %q, %v; want %q", line, out, err, want)
		}
	}
}
