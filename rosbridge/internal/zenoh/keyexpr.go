package zenoh

import (
	"path"
	"strings"
)

// Intersect reports whether some key matches both expressions. A chunk * stands for any one chunk, ** for any
// number, and $* for any text within one. No wildcard matches a chunk that starts with @. Only b may have $*.
func Intersect(a, b string) bool {
	// Most pairs differ before their first **, which this finds with no allocation.
	for !strings.HasPrefix(a, "**") && !strings.HasPrefix(b, "**") {
		if a == "" || b == "" {
			return a == b
		}
		var x, y string
		x, a, _ = strings.Cut(a, "/")
		y, b, _ = strings.Cut(b, "/")
		if !chunksIntersect(x, y) {
			return false
		}
	}
	isSlash := func(r rune) bool { return r == '/' }
	xs, ys := strings.FieldsFunc(a, isSlash), strings.FieldsFunc(b, isSlash)
	// reached[j] says that the chunks of a so far can match the first j of b.
	reached, next := make([]bool, len(ys)+1), make([]bool, len(ys)+1)
	reached[0] = true
	for i := 0; ; i++ {
		x := chunkAt(xs, i)
		for j := range reached {
			y := chunkAt(ys, j)
			switch {
			case !reached[j]:
			case x == "**" || y == "**":
				next[j] = next[j] || x == "**" || isPlain(x)
				if j < len(ys) && (y == "**" || isPlain(y)) {
					reached[j+1] = true
				}
			case x != "" && y != "" && chunksIntersect(x, y):
				next[j+1] = true
			}
		}
		if i == len(xs) {
			return reached[len(ys)]
		}
		reached, next = next, reached
		clear(next)
	}
}

func chunkAt(chunks []string, i int) string {
	if i < len(chunks) {
		return chunks[i]
	}
	return ""
}

// isPlain reports whether a wildcard can stand for a chunk.
func isPlain(chunk string) bool { return chunk != "" && chunk[0] != '@' }

func chunksIntersect(x, y string) bool {
	switch {
	case x == y:
		return true
	case !isPlain(x) || !isPlain(y):
		return false
	case x == "*" || y == "*":
		return true
	case strings.Contains(y, "$*"):
		matched, _ := path.Match(strings.ReplaceAll(y, "$*", "*"), x) // a malformed pattern matches nothing
		return matched
	}
	return false
}
