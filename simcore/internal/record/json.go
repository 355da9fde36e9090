package record

import (
	"encoding/json"
	"fmt"
)

// Limits on one JSON message. The largest fleet's keyframe has a fifth as many elements.
const (
	maxElements = 600_000
	// maxOuterList is for one list of robots, things or shapes, whose items take the most memory.
	maxOuterList = maxShapes
	maxDepth     = 32
)

// DecodeJSON reads a JSON message. It counts the elements of its arrays first, since two
// bytes of text can become a struct of hundreds.
func DecodeJSON[T any](message []byte) (value T, err error) {
	var open []byte
	elements, inOuterList, inString := 0, 0, false
	for i := 0; i < len(message); i++ {
		switch c := message[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			if open = append(open, c); len(open) > maxDepth {
				return value, fmt.Errorf("a message is nested over %d deep", maxDepth)
			}
			if len(open) == 2 {
				inOuterList = 1
			}
			if c == '[' && i+1 < len(message) && message[i+1] != ']' {
				elements++ // the first, which has no comma
			}
		case len(open) == 0:
		case c == ']' || c == '}':
			open = open[:len(open)-1]
		case c == ',' && open[len(open)-1] == '[':
			if elements++; len(open) != 2 {
				continue
			}
			if inOuterList++; inOuterList > maxOuterList {
				return value, fmt.Errorf("a message lists too many robots, things or shapes: the limit is %d", maxOuterList)
			}
		}
	}
	if elements > maxElements {
		return value, fmt.Errorf("a message lists %d items, and the limit is %d", elements, maxElements)
	}
	if err := json.Unmarshal(message, &value); err != nil {
		return value, fmt.Errorf("a message is damaged: %w", err)
	}
	return value, nil
}
