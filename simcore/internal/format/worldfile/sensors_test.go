package worldfile

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paddock/internal/resource"
	"paddock/simcore/internal/sim/model"
)

func TestTheVersion1SensorsAlwaysMeanTheSame(t *testing.T) {
	f, err := Load("testdata/sensors-v1.yaml", resource.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []model.Sensor{{
		Kind: "range", Name: "range", Frame: "range_link", Mount: model.Mount{Z: 0.15}, Rate: 20, Noise: 0.005,
		Settings: []byte(`{"radiation":"ultrasound","field_of_view":0.5,"range_min":0.02,"range_max":4}`),
	}, {
		Kind: "range", Name: "cliff", Frame: "eye", Mount: model.Mount{X: 0.2, Z: 0.05, Pitch: math.Pi / 2}, Rate: 50, Noise: 0.001,
		Settings: []byte(`{"radiation":"infrared","field_of_view":0.1,"range_min":0.01,"range_max":0.3}`),
	}}
	if diff := cmp.Diff(want, f.Setup.Models[0].Sensors); diff != "" || !f.Setup.LooseGoals {
		t.Errorf("%+v\n%s", f.Setup, diff)
	}
}

func TestABadSensorIsRefusedWithItsLine(t *testing.T) {
	for entry, want := range map[string]string{
		"{name: sonar}":                                 `:6: .*no kind of sensor: choose from .*range`,
		"{kind: range, rang_max: 2}":                    `:6: .*"range_max"`,
		"{kind: range, settings: 2}":                    `:6: .*"settings"`,
		"{kind: range, range_min: 5}":                   `:6: .*range_min.* below range_max`,
		"{kind: range, field_of_view: 25}":              `:6: .*write 25deg`,
		"{kind: range, radiation: x-ray}":               `:6: .*ultrasound or infrared`,
		"{kind: depth, width: 4000, height: 4000}":      `:6: .*16000000 pixels, but the limit`,
		"{kind: colour, width: 0}":                      `:6: .*width.* from 1 to 4096`,
		"{kind: depth, encoding: rgb8}":                 `:6: .*32FC1 or 16UC1`,
		"{kind: depth, encoding: 16UC1, range_max: 70}": `:6: .*65.535`,
		"{preset: d455}":                                `:6: .*d435, oak_d`,
		"{preset: d435, rate: 1000}":                    `:6: .*rate.* to 100`,
		"{kind: battery, charge: 80}":                   `:6: .*charge.* from 0 to 1`,
		"{kind: bumper, drift: 1}":                      `:6: .*only for the kind gnss`,
		"{kind: colour, range_min: 1}":                  `:6: .*range_min.* only for a depth camera`,
		"{kind: range, rate: 1000}":                     `:6: .*rate.* to 100`,
		"{kind: range, name: scan}":                     `:6: .*already in use`,
		"{kind: range, frame: sonar_0_link}":            `:6: .*already in use`,

		"{kind: colour, name: tête, image_topic: i, info_topic: j}": `:6: .*\.name: it is "tête",`,
	} {
		path := filepath.Join(t.TempDir(), "w.yaml")
		text := "version: 1\nmodels:\n  m:\n    sensors:\n    - {kind: range, name: sonar_0}\n    - " + entry
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path, resource.Options{}); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}

func TestTheVersion1FittingsAlwaysMeanTheSame(t *testing.T) {
	f, err := Load("testdata/fittings-v1.yaml", resource.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, d := f.Setup.Models[0], f.Setup.Datum
	datum := struct{ latitude, longitude, altitude, heading float64 }{d.Latitude, d.Longitude, d.Altitude, d.Heading}
	got := fmt.Sprintln(f.Finishes, datum, f.Setup.Docks, m.Lidars[0].Sweep, m.Lidars[0].Intensity, m.IMU.OrientationNoise, m.IMU.OrientationDrift, f.Setup.Things[0].Body)
	for _, s := range m.Sensors {
		got += fmt.Sprintln(s.Kind, s.Name, s.Frame, s.Mount, s.Rate, s.Noise, s.Drift, string(s.Settings))
	}
	for _, p := range f.panels {
		got += fmt.Sprintln(p.Name, p.Pose, p.Z, p.Width, p.Height, p.Material.Retroreflective)
	}
	want, err := os.ReadFile("testdata/fittings-v1.txt")
	if diff := cmp.Diff(string(want), got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestTheVersion1DatumMayLieOffTheOrigin(t *testing.T) {
	f, err := Load("testdata/datum-v1.yaml", resource.Options{})
	if err != nil || fmt.Sprint(f.Setup.Datum) != "{48.5 9 0 0 10 -20}" {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestAMarkersPictureMustBeWhole(t *testing.T) {
	picture, err := os.ReadFile("testdata/sign-v1.png")
	folder := t.TempDir()
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, "cut.png"), picture[:50], 0o600),
		os.WriteFile(filepath.Join(folder, "w.yaml"), []byte("version: 1\nmarkers: {m: {image: cut.png, x: 0, y: 0}}"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Load(filepath.Join(folder, "w.yaml"), resource.Options{}); err == nil || !regexp.MustCompile(`:2: .*cut.png`).MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}
