package record

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Limits on one JSON message. The largest fleet's keyframe has a fifth as many elements.
const (
	maxElements = 600_000
	// maxOuterList is for one list of robots, things or shapes, whose items take the most memory.
	maxOuterList = maxShapes
	maxDepth     = 32
)

var errUnreadable = errors.New("the world is too large to be read back")

// encodeJSON refuses what DecodeJSON would, so that whatever is recorded opens.
func encodeJSON(value any) ([]byte, error) {
	message, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	if err := checkJSON(message); err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	return message, nil
}

// DecodeJSON reads a JSON message.
func DecodeJSON[T any](message []byte) (value T, err error) {
	if err := checkJSON(message); err != nil {
		return value, err
	}
	if err := json.Unmarshal(message, &value); err != nil {
		return value, fmt.Errorf("a message is damaged: %w", err)
	}
	return value, nil
}

// checkJSON counts the elements of a message's arrays, since two bytes of text can become a struct of hundreds.
func checkJSON(message []byte) error {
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
			open = append(open, c)
			if len(open) > maxDepth {
				return fmt.Errorf("a message is nested over %d deep", maxDepth)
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
			elements++
			if len(open) != 2 {
				continue
			}
			inOuterList++
			if inOuterList > maxOuterList {
				return fmt.Errorf("a message lists too many robots, things or shapes: the limit is %d", maxOuterList)
			}
		}
	}
	if elements > maxElements {
		return fmt.Errorf("a message lists %d items, and the limit is %d", elements, maxElements)
	}
	return nil
}
