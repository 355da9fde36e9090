package command

import (
	"cmp"
	"slices"

	"paddock/internal/spelling"
)

// Nearest returns the candidate that is the fewest edits from word, or "" if there is none.
func Nearest(word string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b string) int {
		return cmp.Or(cmp.Compare(spelling.Edits(word, a), spelling.Edits(word, b)), cmp.Compare(a, b))
	})
}

// IsTypo reports whether typed is within a slip of meant, or two in a long word.
func IsTypo(typed, meant string) bool {
	const longWord = 8
	return spelling.Edits(typed, meant) <= 1 || len(meant) >= longWord && spelling.Edits(typed, meant) == 2
}
