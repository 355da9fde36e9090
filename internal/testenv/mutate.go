package testenv

import (
	"regexp"
	"slices"
	"strings"
)

var (
	token = regexp.MustCompile(`-?\d+(\.\d+)?(e[-+]?\d+)?|[A-Za-z_]\w*`)
	// oddValues are boundary values for numbers, and values of other types to put in a number's place.
	oddValues = strings.Fields(`0 1 2 3 4 5 7 12 16 64 255 256 -1 -2 0.5 -0.5 0.01 0.001 0.011 0.03 0.1 1.5 3.14159 -3.14159 6.28 10 49 50 100 499 1000
		5120 5121 5122 5123 5125 5126 32768 65535 86400 99999 -99999 1e6 2147483647 2147483648 -2147483648 4294967295 1e12
		9223372036854775807 -9223372036854775808 1e18 1e38 -1e38 1e300 -1e300 1.7e308 1e-9 1e-40 1e-300 5e-324 -0 null [] {} [null] [{}] "" true`)
)

// Mutate edits a JSON or YAML text for fuzzing while keeping its syntax, since the parser would reject
// nearly every random change of bytes. Each three bytes of edits pick a number or a word of the text.
// A number is replaced with one of oddValues, and a word with another word of the text.
func Mutate(text string, edits []byte) string {
	const maxEdits = 16
	if len(edits) < 3 {
		return text
	}
	places := token.FindAllStringIndex(text, -1)
	var words []string
	for _, place := range places {
		if text[place[0]] > '9' {
			words = append(words, text[place[0]:place[1]])
		}
	}
	slices.Sort(words)
	words = slices.Compact(words)
	replacements := map[int]string{}
	for ; len(edits) >= 3 && len(places) > 0 && len(replacements) < maxEdits; edits = edits[3:] {
		start, choices := places[(int(edits[0])<<8|int(edits[1]))%len(places)][0], oddValues
		if text[start] > '9' {
			choices = words
		}
		replacements[start] = choices[int(edits[2])%len(choices)]
	}
	var mutated strings.Builder
	done := 0
	for _, place := range places {
		if replacement, found := replacements[place[0]]; found {
			mutated.WriteString(text[done:place[0]] + replacement)
			done = place[1]
		}
	}
	return mutated.String() + text[done:]
}
