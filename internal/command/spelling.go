package command

import "paddock/internal/spelling"

// Nearest is [spelling.Nearest] for a caller that wants the name however far it is.
func Nearest(word string, candidates []string) string {
	nearest, _ := spelling.Nearest(word, candidates)
	return nearest
}

// IsTypo is [spelling.IsTypo].
func IsTypo(typed, meant string) bool { return spelling.IsTypo(typed, meant) }
