package zenoh

import (
	"slices"
	"strings"
	"testing"
)

// sequences returns all lists of up to most chunks.
func sequences(most int, chunks ...string) [][]string {
	all := [][]string{nil}
	for i := 0; len(all[i]) < most; i++ {
		for _, chunk := range chunks {
			all = append(all, append(slices.Clone(all[i]), chunk))
		}
	}
	return all[1:]
}

func matchesKey(expression, key []string) bool {
	if len(expression) == 0 {
		return len(key) == 0
	}
	plain := len(key) > 0 && key[0][0] != '@'
	if expression[0] == "**" {
		return matchesKey(expression[1:], key) || plain && matchesKey(expression, key[1:])
	}
	return len(key) > 0 && (expression[0] == key[0] || expression[0] == "*" && plain) && matchesKey(expression[1:], key[1:])
}

func TestIntersectAgreesWithASearchForACommonKey(t *testing.T) {
	keys, expressions := sequences(4, "a", "b", "@c"), sequences(3, "a", "b", "@c", "*", "**")
	matched := make([][][]string, len(expressions))
	for i, e := range expressions {
		matched[i] = slices.DeleteFunc(slices.Clone(keys), func(key []string) bool { return !matchesKey(e, key) })
	}
	for i, a := range expressions {
		for _, b := range expressions {
			want := slices.ContainsFunc(matched[i], func(key []string) bool { return matchesKey(b, key) })
			if x, y := strings.Join(a, "/"), strings.Join(b, "/"); Intersect(x, y) != want {
				t.Fatalf("%s and %s: want %v", x, y, want)
			}
		}
	}
	if !Intersect("0/scan", "0/s$*n") || Intersect("0/scans", "0/s$*n") {
		t.Error("$* must stand for text within a chunk")
	}
}
