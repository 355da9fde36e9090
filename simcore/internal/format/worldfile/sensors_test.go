package worldfile

import (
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
		"{name: sonar}":                      `:6: .*no kind of sensor: choose from .*range`,
		"{kind: range, rang_max: 2}":         `:6: .*"range_max"`,
		"{kind: range, settings: 2}":         `:6: .*"settings"`,
		"{kind: range, range_min: 5}":        `:6: .*range_min.* below range_max`,
		"{kind: range, field_of_view: 25}":   `:6: .*write 25deg`,
		"{kind: range, radiation: x-ray}":    `:6: .*ultrasound or infrared`,
		"{kind: range, rate: 1000}":          `:6: .*rate.* to 100`,
		"{kind: range, name: scan}":          `:6: .*already in use`,
		"{kind: range, frame: sonar_0_link}": `:6: .*already in use`,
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
