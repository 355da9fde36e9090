package command

import (
	"cmp"
	"slices"
)

// Nearest returns the candidate that is the fewest edits from word, or "" if there is none.
func Nearest(word string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b string) int {
		return cmp.Or(cmp.Compare(edits(word, a), edits(word, b)), cmp.Compare(a, b))
	})
}

// IsTypo reports whether typed is within a slip of meant, or two in a long word.
func IsTypo(typed, meant string) bool {
	const longWord = 8
	return edits(typed, meant) <= 1 || len(meant) >= longWord && edits(typed, meant) == 2
}

// edits counts the letters to add, drop or change, and the neighbours to swap, that turn a into b.
func edits(a, b string) int {
	twoBack, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		twoBack, previous, row = previous, row, twoBack
		row[0] = i + 1
		for j := range len(b) {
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
