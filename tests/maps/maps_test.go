// Package maps_test runs `simcore map` on maps that other programs made.
package maps_test

import (
	"bytes"
	"encoding/json"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"paddock/internal/testenv"
)

// tool runs `simcore map` in a folder of its own.
type tool struct {
	*testing.T
	binary, folder string
}

func newTool(t *testing.T) tool { return tool{t, testenv.Binary(t, "simcore"), t.TempDir()} }

func (t tool) try(args ...string) (output []byte, complaint string) {
	t.Helper()
	var logs strings.Builder
	cmd := exec.Command(t.binary, append([]string{"map"}, args...)...)
	cmd.Dir, cmd.Stderr = t.folder, &logs
	output, err := cmd.Output()
	if err == nil {
		return output, ""
	}
	if strings.Count(logs.String(), "\n") != 1 {
		t.Fatalf("%v ended with %v, and not with one line:\n%s", args, err, &logs)
	}
	return nil, logs.String()
}

func (t tool) run(args ...string) []byte {
	t.Helper()
	output, complaint := t.try(args...)
	if complaint != "" {
		t.Fatal(complaint)
	}
	return output
}

func (t tool) read(name string) []byte {
	t.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(t.folder, name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (t tool) parse(text []byte, into any) {
	t.Helper()
	if err := json.Unmarshal(text, into); err != nil {
		t.Fatal(err)
	}
}

func TestPublicMapsLoadOrAreRefused(test *testing.T) {
	t := newTool(test)
	var expected map[string]map[string]any
	t.parse(t.read(testenv.Shared(t, "maps/expected.json")), &expected)
	for name, want := range expected {
		output, complaint := t.try("info", "--json", testenv.Shared(t, "maps/"+name))
		word, must := want["refuse"].(string)
		if may, ok := want["or_refuse"].(string); ok {
			word = may
			delete(want, "or_refuse")
		}
		if complaint != "" || must {
			if word == "" || !strings.Contains(complaint, word) {
				t.Errorf("%s: got the error %q, want one with %q", name, complaint, word)
			}
			continue
		}
		var got map[string]any
		t.parse(output, &got)
		for key, value := range want {
			if !cmp.Equal(value, got[key], cmpopts.EquateApprox(0, 0.001)) {
				t.Errorf("%s: %s is %v, want %v", name, key, got[key], value)
			}
		}
		if strings.Contains(name, "aws-") && strings.HasSuffix(name, ".glb") && math.Abs(got["floor"].(float64)-0.034) > 0.001 {
			t.Errorf("%s: the floor is at %v, want 0.034", name, got["floor"])
		}
	}
}

// The reference scans were cast by brute force, without Paddock. AMCL needs each of
// their hits to be on an occupied cell, and the planner needs the way there to be known.
// The exception is a beam that slips into a slit narrower than a cell, which the map closes.
func TestExportMatchesTheWarehouseScans(test *testing.T) {
	t := newTool(test)
	var scans []struct {
		X, Y, Theta float64
		Ranges      []float64
	}
	t.parse(t.read(testenv.Shared(t, "maps/aws-warehouse.scans.json")), &scans)
	occupied := map[string]int{}
	for _, slice := range []string{"--slice=false", "--slice=true"} {
		t.run("export", "--force", slice, testenv.Shared(t, "maps/aws-warehouse.glb"))
		var grid struct {
			Width, Height, Occupied int
			Resolution              float64
			Origin                  [2]float64
		}
		t.parse(t.run("info", "--json", "map.yaml"), &grid)
		occupied[slice] = grid.Occupied
		image := t.read("map.pgm")
		slipped := 0
		for _, scan := range scans {
			for i, distance := range scan.Ranges {
				sin, cos := math.Sincos(scan.Theta + float64(i-180)*math.Pi/180)
				grey := func(along float64) byte {
					column, row := int((scan.X+along*cos-grid.Origin[0])/grid.Resolution), int((scan.Y+along*sin-grid.Origin[1])/grid.Resolution)
					return image[len(image)-(row+1)*grid.Width+column]
				}
				walled, hidden := false, false
				for along := 0.0; along < distance+0.01 && distance > 0 && !hidden; along += 0.01 {
					cell := grey(min(along, distance-1e-4))
					walled, hidden = walled || cell == 0, cell == 205
				}
				switch {
				case hidden && walled:
					slipped++
				case hidden:
					t.Fatalf("%s: beam %d from %v, %v crosses an unknown cell", slice, i, scan.X, scan.Y)
				// Ranges are rounded to 0.1 mm, which may carry a hit into the next cell.
				case distance > 0 && grey(distance-1e-4) != 0 && grey(distance+1e-4) != 0:
					t.Errorf("%s: beam %d from %v, %v ends on no wall", slice, i, scan.X, scan.Y)
				}
			}
		}
		if slipped > 360*len(scans)/200 {
			t.Errorf("%s: %d of %d beams pass through a wall of the map", slice, slipped, 360*len(scans))
		}
	}
	if occupied["--slice=false"] <= occupied["--slice=true"] {
		t.Errorf("the body meets no more than the lidar: %v", occupied)
	}
}

func TestExportAndImportRoundTrip(test *testing.T) {
	t := newTool(test)
	t.run("export", "-o", "first/entrepôt 1.yaml")
	t.run("export", "-o", "as png.yaml", "--image", "png", "first/entrepôt 1.yaml")
	t.run("export", "-o", "second/entrepôt 1.yaml", "--map", "as png.yaml")
	for _, name := range []string{"entrepôt 1.yaml", "entrepôt 1.pgm"} {
		if !bytes.Equal(t.read("first/"+name), t.read("second/"+name)) {
			t.Errorf("%s changed", name)
		}
	}
	if text := string(t.read("as png.yaml")); !strings.Contains(text, "free_thresh: 0.196\n") || !strings.Contains(text, ", 0]\n") {
		t.Errorf("unknown cells would read as free, or there is a yaw:\n%s", text)
	}
}

func TestPictureShowsWhatOnlyTheBodyMeets(test *testing.T) {
	t := newTool(test)
	t.run("picture", testenv.Shared(t, "maps/aws-warehouse.glb"))
	picture, err := png.Decode(bytes.NewReader(t.read("map-picture.png")))
	if err != nil {
		t.Fatal(err)
	}
	orange := 0
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if red, _, blue, _ := picture.At(x, y).RGBA(); red > 0xc000 && blue == 0 {
				orange++
			}
		}
	}
	if orange < 10_000 {
		t.Errorf("%d pixels show pallets and overhangs", orange)
	}
}

func TestMistakesGetOneLine(test *testing.T) {
	t := newTool(test)
	t.run("export")
	before := t.read("map.pgm")
	for args, want := range map[string]string{
		"info absent.glb":               "absent.glb: file does not exist",
		"info .":                        "a folder",
		"info map.yaml --jsno":          "did you mean --json?",
		"info map.yaml map.yaml":        "one map too many",
		"info --map-up w map.yaml":      "--map-up",
		"info --map-scale 0 map.yaml":   "--map-scale",
		"info --map-floor NaN map.yaml": "--map-floor",
		"info --map-scale 2":            "built-in",
		"export --resolution 0.1":       "--force",
		"export --resolution 0.0001":    "--resolution",
		"export --image gif":            "--image",
		"export --lidar-height 1":       "--slice",
		"export -o map.pgm":             ".yaml",
		"export -o map.pgm/inner.yaml":  "cannot be written",
		"picture --body-height -1":      "--body-height",
	} {
		if _, complaint := t.try(strings.Fields(args)...); !strings.Contains(complaint, want) {
			t.Errorf("%s: got %q, want %q", args, complaint, want)
		}
	}
	if !bytes.Equal(before, t.read("map.pgm")) {
		t.Error("a refused export changed a file")
	}
}

func TestTheSharedCasesFindTheirFloors(t *testing.T) {
	tool := newTool(t)
	for _, name := range []string{"turned.glb", "scan.glb", "one-low-step.glb", "walls.glb", "utm.yaml"} {
		var info struct{ Floor float64 }
		if tool.parse(tool.run("info", "--json", testenv.Shared(t, "cases/maps/"+name)), &info); math.Abs(info.Floor) > 0.02 {
			t.Errorf("%s has its floor at %v", name, info.Floor)
		}
	}
	if text := string(tool.run("info", testenv.Shared(t, "cases/maps/sill.glb"))); !strings.Contains(text, "a sill of 25 mm") || !strings.Contains(text, "max_step: 0.025") {
		t.Errorf("the sill gives:\n%s", text)
	}
}
