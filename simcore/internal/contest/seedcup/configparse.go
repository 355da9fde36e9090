package seedcup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"paddock/internal/textfile"
)

// ignoredKeys are the original's keys that have no effect on play, there or here.
var ignoredKeys = []string{
	"player_name", "bomb_range", "potion_probability_list", "custom_icon", "game_snapshot",
	"game_print_map", "game_print_map_ascii", "log_print_stdout",
	"server_max_connection_num", "epoll_max_events_num", "epoll_timeout",
}

// configKeys decodes a file's values one by one, and keeps the first error.
type configKeys struct {
	unread map[string]json.RawMessage
	notes  []string
	err    error
}

// parse overrides c with the keys in data. The notes tell of values adjusted or ignored.
func (c *Config) parse(data []byte) (notes []string, err error) {
	values, err := parseObject(data)
	if err != nil {
		return nil, err
	}
	k := configKeys{unread: values}
	if k.has("mud_random") {
		c.Published = true
	}
	if k.has("custom_map") {
		c.CustomMap = k.customMap()
		if !k.has("map_size") && c.CustomMap != nil {
			c.Size = len(c.CustomMap)
		}
	}
	for _, n := range c.Numbers() {
		k.number(n.Key, n.Value)
		effective := min(max(*n.Value, n.Min), n.Max)
		if n.Key == "map_size" {
			effective |= 1
		}
		stock := n.Key == "mark_dead" && *n.Value == 0 // not worth a warning at every start
		if effective != *n.Value && !stock {
			k.notes = append(k.notes, fmt.Sprintf("%s cannot be %d; using %d", n.Key, *n.Value, effective))
		}
		*n.Value = effective
	}
	var seed, delayMS int
	if k.number("seed_random", &seed) {
		c.Seed = &seed
	}
	if k.number("timer_initial_value", &delayMS) {
		c.FirstDelay = time.Duration(min(max(delayMS, 0), math.MaxInt32)) * time.Millisecond
	}
	if k.number("port", &c.Port) && (c.Port < 0 || c.Port > math.MaxUint16) {
		return nil, fmt.Errorf("port is %d: it must be from 0 to 65535", c.Port)
	}
	k.take("host", &c.Host, "a string")
	k.take("result_path", &c.ResultPath, "a string")
	k.take("black_list", &c.BlackList, "an array of names")
	if k.err != nil {
		return nil, k.err
	}
	for _, key := range slices.Sorted(maps.Keys(k.unread)) {
		if !slices.Contains(ignoredKeys, key) {
			k.notes = append(k.notes, fmt.Sprintf("ignoring the unknown key %q", key))
		}
	}
	return k.notes, c.Check()
}

// parseObject reads a JSON object in UTF-8, or in the encoding that its byte order mark names.
func parseObject(data []byte) (map[string]json.RawMessage, error) {
	data, err := io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the text is not UTF-8: save it again in that encoding")
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the file is empty: write {} for the stock settings")
	}
	var values map[string]json.RawMessage
	err = json.Unmarshal(data, &values)
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("line %d: %w: the file must be strict JSON, with no comments or trailing commas", line, err)
	}
	if err != nil || values == nil {
		return nil, errors.New(`the file must hold one JSON object, such as {"map_size": 15}`)
	}
	maps.DeleteFunc(values, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return values, nil
}

func (k *configKeys) has(key string) bool { return k.unread[key] != nil }

// take decodes a key's value, and reports whether it was present and valid.
func (k *configKeys) take(key string, into any, want string) bool {
	value := k.unread[key]
	delete(k.unread, key)
	if value == nil {
		return false
	}
	if json.Unmarshal(value, into) != nil {
		k.fail(fmt.Errorf("%s is %.40s: it must be %s", key, bytes.Join(bytes.Fields(value), []byte(" ")), want))
		return false
	}
	return true
}

func (k *configKeys) fail(err error) {
	if k.err == nil {
		k.err = err
	}
}

// number takes a whole number, however it is spelt: 15, 15.0 or 1.5e1.
func (k *configKeys) number(key string, into *int) bool {
	const exact = 1 << 53 // beyond this a float64 skips whole numbers
	var value float64
	if !k.take(key, &value, "a whole number, without quotes") {
		return false
	}
	if value != math.Trunc(value) || math.Abs(value) >= exact {
		k.fail(fmt.Errorf("%s is %v: it must be a whole number of at most 15 digits", key, value))
		return false
	}
	*into = int(value)
	return true
}

func (k *configKeys) customMap() []string {
	var cells [][]string
	if !k.take("custom_map", &cells, `an array of rows, each an array of one-character strings such as "_" or "9"`) {
		return nil
	}
	var rows []string
	for x, row := range cells {
		for y, cell := range row {
			if utf8.RuneCountInString(cell) != 1 {
				k.fail(fmt.Errorf("custom_map row %d, cell %d is %.20q: it must be one character", x+1, y+1, cell))
			}
		}
		rows = append(rows, strings.Join(row, ""))
	}
	return rows
}
