package wire

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// groups yields the items of each complete top-level group of text. An item is an
// atom, or an inner group with its brackets. The slice is reused between groups.
func groups(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		items := make([]string, 0, 8)
		depth, start := 0, 0
		for i := range len(text) {
			c := text[i]
			if c != '(' && c != ')' && c != ' ' {
				continue
			}
			if depth == 1 && i > start {
				items = append(items, text[start:i])
			}
			switch {
			case c == '(':
				depth++
				if depth == 2 {
					start = i
				}
			case c == ')' && depth > 0:
				depth--
				switch depth {
				case 1:
					items = append(items, text[start:i+1])
				case 0:
					if len(items) > 0 && !yield(items) {
						return
					}
					items = items[:0]
				}
			}
			if depth <= 1 {
				start = i + 1
			}
		}
	}
}

func isGroup(item string) bool { return item[0] == '(' }

// numbers reads as many items as into has room for. Only finite values count as numbers.
func numbers(into []float64, items []string) bool {
	if len(items) != len(into) {
		return false
	}
	for i, item := range items {
		value, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return false
		}
		into[i] = value
	}
	return true
}
