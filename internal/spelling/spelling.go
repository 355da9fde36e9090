// Package spelling finds the intended word for a mistyped flag, key or name.
package spelling

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Nearest returns the known word that is most like the given one, and whether the two are close enough
// to suggest it.
func Nearest(word string, known []string) (nearest string, near bool) {
	const longest = 100 // Letters compared.
	letters := func(s string) (string, int) {
		cut := strings.ToLower(fmt.Sprintf("%.*s", longest, s))
		return cut, utf8.RuneCountInString(cut)
	}
	typed, length := letters(word)
	best := -1
	for _, candidate := range known {
		other, otherLength := letters(candidate)
		cost := 2 * distance(typed, other)
		// A substring, such as "speed" for "max_speed", counts as closer than its edit distance.
		if min(length, otherLength) >= 3 && (strings.Contains(other, typed) || strings.Contains(typed, other)) {
			cost = min(cost, 3)
		}
		if best < 0 || cost < best {
			nearest, best = candidate, cost
		}
	}
	return nearest, best >= 0 && best <= max(2, length*3/4, min(3, length))
}

// IsTypo reports whether typed is within one edit of meant, or two if that is a long word. It is
// stricter than Nearest, for names that may be similar on purpose.
func IsTypo(typed, meant string) bool {
	const longWord = 8
	editCount := distance(typed, meant)
	return editCount <= 1 || len(meant) >= longWord && editCount == 2
}

// distance returns the edit distance from a to b, counting insertions, deletions, substitutions and
// swaps of neighbouring letters.
func distance(a, b string) int { return edits([]rune(a), []rune(b)) }

func edits(a, b []rune) int {
	twoBack, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		twoBack, previous, row = previous, row, twoBack
		row[0] = i + 1
		for j := range b {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, row[j]+1, previous[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], twoBack[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
