package yamlfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"paddock/internal/spelling"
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
		cost := 2 * spelling.Edits(typed, other)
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
