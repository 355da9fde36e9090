package seedcup

import (
	"strings"
	"testing"

	"paddock/simcore/internal/contest/seedcup/rules"
)

const smallMap = `[["0","_","_","_","1"],["_","9","6","9","_"],["a","b","c","d","e"],["_","9","f","9","g"],["2","_","_","_","3"]]`

func TestConfigOverridesOnlyWhatItHolds(t *testing.T) {
	text := "{\r\n\"map_size\": 14.0, \"bomb_time\": 1, \"mark_dead\": 0, \"bomb_range\": 4, \"bom_num\": 3, \"host\": null}\r\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, file := range []string{text, "\xef\xbb\xbf" + text, utf16} {
		c, _ := Preset("four")
		notes, err := c.parse([]byte(file))
		if err != nil {
			t.Fatal(err)
		}
		if c.Size != 15 || c.Fuse != 3 || c.DeathPenalty != 1 || c.Players != 4 || c.PeriodMS != 350 || c.Port != 9999 || c.Published {
			t.Errorf("got %+v", c)
		}
		want := `map_size cannot be 14; using 15|bomb_time cannot be 1; using 3|ignoring the unknown key "bom_num"`
		if got := strings.Join(notes, "|"); got != want {
			t.Errorf("got the notes %s", got)
		}
	}
}

func TestPresets(t *testing.T) {
	for stage, want := range map[string][6]int{
		"preliminary": {2, 15, 1200, 500, 12000, 5},
		"duel":        {2, 15, 1200, 350, 1, 7},
		"four":        {4, 19, 1500, 350, 1, 7},
	} {
		c, err := Preset(stage)
		if got := [6]int{c.Players, c.Size, c.MaxRound, c.PeriodMS, c.DeathPenalty, c.ItemKinds}; err != nil || got != want {
			t.Errorf("%s: got %v, %v", stage, got, err)
		}
	}
}

var badConfigs = map[string]string{
	"{\n\"port\": 1,\n}":     "line 3: ",
	"\r\n":                   "is empty",
	`[1]`:                    "one JSON object",
	"{\"host\": \"\xe9\"}":   "not UTF-8",
	`{"map_size": "15"}`:     `map_size is "15": it must be a whole number`,
	`{"map_size": 7.5}`:      "map_size is 7.5",
	`{"port": 70000}`:        "port is 70000",
	`{"black_list": "a"}`:    "black_list is",
	`{"custom_map": [[9]]}`:  "one-character strings",
	`{"custom_map": [[""]]}`: "row 1, cell 1",
	`{"map_size": 7, "custom_map": ` + smallMap + `}`:                  "has 5 rows, but the map's size is 7",
	`{"custom_map": ` + strings.Replace(smallMap, "c", "x", 1) + `}`:   "row 3, cell 3 is 'x'",
	`{"custom_map": ` + strings.Replace(smallMap, `"c",`, "", 1) + `}`: "row 3 has 4 cells",
}

func TestBadConfigIsExplained(t *testing.T) {
	for file, want := range badConfigs {
		c, _ := Preset("")
		if _, err := c.parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", file, err, want)
		}
	}
}

// FuzzConfig checks that whatever is accepted can be played.
func FuzzConfig(f *testing.F) {
	for file := range badConfigs {
		f.Add([]byte(file))
	}
	f.Add([]byte(`{"player_num": 4, "mud_random": 100, "item_kinds": 1, "custom_map": ` + smallMap + `}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		c, _ := Preset("")
		if _, err := c.parse(file); err != nil {
			return
		}
		g, err := setup{Version: setupVersion, Settings: c.Settings, Entrants: make([]rules.Entrant, c.Players)}.open()
		if err != nil {
			t.Fatal(err)
		}
		if err := g.Step([]byte{0, 5, 1, 2}); err != nil {
			t.Fatal(err)
		}
	})
}
