// Package spelling measures slips in flags, keys and names.
package spelling

// Edits counts the letters to add, drop or change, and the neighbours to swap, that turn a into b.
func Edits(a, b string) int { return edits([]rune(a), []rune(b)) }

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
