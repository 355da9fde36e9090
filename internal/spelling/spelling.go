// Package spelling measures slips in flags, keys and names.
package spelling

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Nearest returns the known word that is most like the given one, and whether the
// two are near enough for one to be a slip for the other.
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
		// "speed" for "max_speed" is nearer than the count of missing letters says.
		if min(length, otherLength) >= 3 && (strings.Contains(other, typed) || strings.Contains(typed, other)) {
			cost = min(cost, 3)
		}
		if best < 0 || cost < best {
			nearest, best = candidate, cost
		}
	}
	return nearest, best >= 0 && best <= max(2, length*3/4, min(3, length))
}

// IsTypo reports whether typed is within a slip of meant, or two in a long word. It is
// stricter than Nearest, for names that may well be alike on purpose.
func IsTypo(typed, meant string) bool {
	const longWord = 8
	slips := distance(typed, meant)
	return slips <= 1 || len(meant) >= longWord && slips == 2
}

// distance counts the letters to add, drop or change, and the neighbours to swap, that turn a into b.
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
