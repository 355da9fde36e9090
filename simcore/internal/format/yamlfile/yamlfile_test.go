package yamlfile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"paddock/simcore/internal/format/yamlfile"
)

type wheel struct {
	Radius float64 `yaml:"radius"`
	Driven bool    `yaml:"driven"`
}

type limits struct {
	MaxSpeed float64 `yaml:"max_speed"`
}

type robot struct {
	Name   string     `yaml:"name,required"`
	Limits limits     `yaml:",inline"`
	Seed   uint64     `yaml:"seed"`
	Beams  int16      `yaml:"beams"`
	Noisy  bool       `yaml:"noisy"`
	Pose   [3]float64 `yaml:"pose"`
	Wheels []wheel    `yaml:"wheels"`
	Gain   *float64   `yaml:"gain"`
	Caster *wheel     `yaml:"caster"`
}

var strict = yamlfile.Options{Strict: true}

func decode(text string, into any, options yamlfile.Options) error {
	root, err := yamlfile.Parse("r.yaml", []byte(text), options)
	if err != nil {
		return err
	}
	return root.Decode(into)
}

const sample = `# A comment with an accent: é
name: Zoë 1
max_speed: 0.05
seed: 18446744073709551615
noisy: true
pose: [1, -2.5, 0]
wheels:
  - &left {radius: 0.1, driven: true}
  - {<<: *left, radius: 0.3}
caster: {radius: 0.1, driven: true}
`

func TestEveryWayOfSavingGivesOneResult(t *testing.T) {
	want := robot{
		Name: "Zoë 1", Limits: limits{0.05}, Seed: 1<<64 - 1, Beams: 360, Noisy: true, Pose: [3]float64{1, -2.5, 0},
		Wheels: []wheel{{0.1, true}, {0.3, true}},
		Caster: &wheel{0.1, true},
	}
	files := map[string]string{"plain": sample, "mark": "\ufeff" + sample, "fences": "---\n" + sample + "---\n"}
	for _, change := range [][2]string{
		{"\n", "\r\n"}, {"\n", "\r"}, {": ", ":\u00a0"}, {"accent: é", "\xe9"},
		{"0.05", "5e-2"}, {"0.05", `"0.05"`}, {"0.05", "+.05"}, {"0.05", "' 5E-02 '"}, {"-2.5", "\u22122.5"},
		{"true", "Yes"}, {"true", "ON"}, {"true", "1"}, {"true", `"True"`}, {"[1, -2.5, 0]", "[1,-2.5,0]"},
		{"noisy", "beams: 3.6e2\nnoisy"}, {"noisy", "beams: 0360\nnoisy"},
	} {
		files[change[1]] = strings.ReplaceAll(sample, change[0], change[1])
	}
	files["UTF-16LE"], _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	files["UTF-16BE"], _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range files {
		got := robot{Beams: 360}
		if err := decode(text, &got, strict); err != nil {
			t.Errorf("%q: %v", name, err)
		} else if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q:\n%s", name, diff)
		}
	}
}

var faults = map[string]string{
	"a\x00:\x00 \x001\x00":              "save it as UTF-8",
	"":                                  "r.yaml: the file is empty",
	"max_speed: 1":                      `r.yaml:1: the key "name" is missing`,
	"name: a\nmax_sped: 1":              `r.yaml:2: unknown key "max_sped"; did you mean "max_speed"?`,
	"name: a\nspeed: 1":                 `unknown key "speed"; did you mean`,
	"name: a\nwheels:\n- {}\n- raduis:": `r.yaml:4: wheels[1]: unknown key "raduis"; did you mean "radius"?`,
	"caster: {colour: red}":             "of radius, driven",
	"name: a\nname: b":                  `r.yaml:2: the key "name" is also on line 1`,
	"max_speed: 0,05":                   `r.yaml:1: max_speed: "0,05" is ambiguous`,
	"beams: 1,080":                      "ambiguous",
	"pose: [1,5, 2]":                    `"1,5" is ambiguous`,
	"pose: [0,05,2]":                    `"0,05" is ambiguous`,
	"caster: {radius: 0,5}":             "decimal comma",
	"pose: [1, 2]":                      "expected 3 values, not 2",
	"max_speed: .nan":                   "not a finite number",
	"max_speed: -Infinity":              "not a finite number",
	"max_speed: 1e999":                  "not a finite number",
	"max_speed: 5 cm":                   `expected a plain number, not "5 cm"`,
	"max_speed:":                        "there is no value",
	"beams: 1.5":                        "a whole number",
	"beams: 40000":                      "out of range",
	"seed: -1":                          "out of range",
	"noisy: 2":                          "true or false",
	"caster: {<<: left}":                "write <<: *name",
	"gain:":                             "there is no value",
	"wheels: 4":                         "expected a list",
	"name: Zo\xeb":                      "save the file as UTF-8",
	"caster:\n\tradius: 1":              "r.yaml:2: not valid YAML: a tab",
	"```yaml\nname: a\n```":             "r.yaml:1: not valid YAML: this line is a Markdown fence",
	"name: [a":                          "not valid YAML",
	"name: a\n---\nname: b":             "r.yaml:3: a second document",
	"wheels: &w [*w]":                   "the aliases form a cycle: *w",
	"version https://git-lfs.github.com/spec/v1\n": "Git LFS pointer",
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range faults {
		err := decode(text, new(robot), strict)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	tripling := "a: &a [x, x]\n"
	for c := 'b'; c <= 'z'; c++ {
		tripling += strings.NewReplacer("N", string(c), "P", string(c-1)).Replace("N: &N [*P, *P, *P]\n")
	}
	for want, text := range map[string]string{
		"1000000 values": tripling,
		"16777216 bytes": "a: &a " + strings.Repeat("x", 20_000) + "\nb: [" + strings.Repeat("*a, ", 1000) + "]",
		"32 levels":      strings.Repeat("[", 40) + strings.Repeat("]", 40),
		"256 bytes":      strings.Repeat("k", 300) + ": 1",
		"2097152 bytes":  strings.Repeat("\n", yamlfile.MaxBytes+1),
	} {
		if _, err := yamlfile.Parse("r.yaml", []byte(text), strict); err == nil || !strings.Contains(err.Error(), "limit of "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLookingUpAKeyDoesNotGoThroughTheOthers(t *testing.T) {
	text := "<<: [{k7: merged, other: first}, {other: second}]\n"
	for i := range 100 {
		text += fmt.Sprintf("k%d: %d\n", i, i)
	}
	root, err := yamlfile.Parse("r.yaml", []byte(text), strict)
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"k0": "0", "k7": "7", "k99": "99", "other": "first", "absent": ""} {
		var got string
		if err := root.Key(key).Decode(&got); err != nil || got != want {
			t.Errorf("%s is %q, want %q; error %v", key, got, want, err)
		}
	}
	if n := testing.AllocsPerRun(1, func() { root.Key("k99") }); n > 0 {
		t.Errorf("a look-up allocates %v times", n)
	}
}

func TestPresetsAreNotWrittenThrough(t *testing.T) {
	preset := robot{Caster: &wheel{Radius: 1}}
	got := preset
	if err := decode("name: a\ncaster: {driven: y}\nother: 1", &got, yamlfile.Options{}); err != nil {
		t.Fatal(err)
	}
	if *got.Caster != (wheel{1, true}) || preset.Caster.Driven {
		t.Errorf("got %+v from the preset %+v", got, preset)
	}
}

type refuser struct{}

func (*refuser) UnmarshalValue(yamlfile.Value) error { return errors.New("never") }

func TestLaterErrorsKnowTheirPlace(t *testing.T) {
	var file struct {
		Later yamlfile.Value `yaml:"later"`
		Raw   yamlfile.Value `yaml:"raw"`
	}
	if err := decode("later:\n  - 1\n  - 2\nraw:\n  radus: 1", &file, strict); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{
		"r.yaml:3: later[1]: odd":                                    file.Later.Index(1).Errorf("odd"),
		"r.yaml:4: raw.absent: odd":                                  file.Raw.Key("absent").Errorf("odd"),
		"r.yaml:1: later: never":                                     file.Later.Decode(new(refuser)),
		`r.yaml:5: raw: unknown key "radus"; did you mean "radius"?`: file.Raw.Decode(new(wheel)),
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func isControl(r rune) bool { return r < ' ' }

func FuzzDecode(f *testing.F) {
	f.Add(sample)
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		err := decode(text, new(robot), strict)
		if err != nil && (!strings.HasPrefix(err.Error(), "r.yaml") || strings.ContainsFunc(err.Error(), isControl)) {
			t.Errorf("not one line that names the file: %q", err)
		}
	})
}
