package xmlrpc

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// maxDepth limits the nesting of XML elements. Each level of nested arrays takes three.
const maxDepth = 64

// decoding lets only one document be decoded at a time. Its tree may take thirty times the memory of
// its text, and many peers may send one at once.
var decoding sync.Mutex

// element is a node of a document, without attributes.
type element struct {
	name     string
	text     []byte
	children []*element
}

// all returns the elements at the end of a path of names.
func (e *element) all(path ...string) (found []*element) {
	if len(path) == 0 {
		return []*element{e}
	}
	for _, child := range e.children {
		if child.name == path[0] {
			found = append(found, child.all(path[1:]...)...)
		}
	}
	return found
}

func parse(document []byte, rootName string) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(document))
	var open []*element
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, fmt.Errorf("not a whole <%s>: %w", rootName, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{name: token.Name.Local}
			switch {
			case len(open) == maxDepth:
				return nil, fmt.Errorf("elements nest deeper than the limit of %d", maxDepth)
			case len(open) > 0:
				parent := open[len(open)-1]
				parent.children = append(parent.children, e)
			case e.name != rootName:
				return nil, fmt.Errorf("found <%.40s> in place of <%s>", e.name, rootName)
			}
			open = append(open, e)
		case xml.CharData:
			if len(open) > 0 {
				e := open[len(open)-1]
				e.text = append(e.text, token...)
			}
		case xml.EndElement:
			if len(open) == 1 {
				return open[0], nil
			}
			open = open[:len(open)-1]
		}
	}
}

func decodeCall(document []byte) (method string, params []any, err error) {
	decoding.Lock()
	defer decoding.Unlock()
	root, err := parse(document, "methodCall")
	if err != nil {
		return "", nil, err
	}
	names := root.all("methodName")
	if len(names) != 1 {
		return "", nil, errors.New("a call needs one <methodName>")
	}
	params, err = decodeValues(root.all("params", "param", "value"))
	return strings.TrimSpace(string(names[0].text)), params, err
}

// decodeResponse returns a fault as a *Fault.
func decodeResponse(document []byte) (any, error) {
	decoding.Lock()
	defer decoding.Unlock()
	root, err := parse(document, "methodResponse")
	if err != nil {
		return nil, err
	}
	if faults := root.all("fault", "value"); len(faults) > 0 {
		value, _ := decodeValue(faults[0]) // a malformed fault is still reported as a fault
		members, _ := value.(map[string]any)
		fault := new(Fault)
		fault.Code, _ = members["faultCode"].(int)
		fault.Message, _ = members["faultString"].(string)
		return nil, fault
	}
	results := root.all("params", "param", "value")
	if len(results) != 1 {
		return nil, fmt.Errorf("a response holds one value, not %d", len(results))
	}
	return decodeValue(results[0])
}

func decodeValues(elements []*element) (values []any, err error) {
	values = make([]any, len(elements))
	for i, e := range elements {
		if values[i], err = decodeValue(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func decodeValue(value *element) (result any, err error) {
	if len(value.children) == 0 {
		return string(value.text), nil // as roscpp writes its strings
	}
	typed := value.children[0]
	text := string(typed.text)
	switch typed.name {
	case "string", "base64", "dateTime.iso8601":
		return text, nil
	case "array":
		return decodeValues(typed.all("data", "value"))
	case "struct":
		return decodeStruct(typed)
	case "int", "i4", "i8":
		result, err = strconv.Atoi(strings.TrimSpace(text))
	case "boolean":
		result, err = strconv.ParseBool(strings.TrimSpace(text))
	case "double":
		result, err = strconv.ParseFloat(strings.TrimSpace(text), 64)
	default:
		return nil, fmt.Errorf("<%.40s> is no type of value", typed.name)
	}
	if err != nil {
		return nil, fmt.Errorf("%.40q is no <%s>", text, typed.name)
	}
	return result, nil
}

func decodeStruct(e *element) (members map[string]any, err error) {
	members = map[string]any{}
	for _, member := range e.all("member") {
		names, values := member.all("name"), member.all("value")
		if len(names) != 1 || len(values) != 1 {
			return nil, errors.New("a member needs one <name> and one <value>")
		}
		if members[string(names[0].text)], err = decodeValue(values[0]); err != nil {
			return nil, err
		}
	}
	return members, nil
}
