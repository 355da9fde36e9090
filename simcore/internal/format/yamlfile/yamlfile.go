// Package yamlfile reads YAML as people write it by hand, into structs with yaml tags.
//
// It takes UTF-8, UTF-16 with its mark, any line ends, and numbers and booleans in their usual
// spellings, quoted or not. It refuses what is ambiguous (0,05), NaN and infinity, and
// duplicate keys. Every error is one line: "file:line: key.path: cause; remedy".
//
// Whatever the file leaves out keeps the value that the caller preset. Besides plain types,
// lists and structs, a field may be a [Value] to decode later, or an [Unmarshaler].
// Tags take these options:
//
//	`yaml:"speed,required"`  the key must be there
//	`yaml:",inline"`         a struct whose keys sit beside this struct's own
package yamlfile

import (
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// MaxBytes bounds a file's size. The parser needs some hundred times as much memory.
const MaxBytes = 2 << 20

// Options say how to read a file.
type Options struct {
	// Strict makes an unknown key an error, which names the nearest known key.
	Strict bool
}

// Unmarshaler is a type that decodes itself, such as one with a short and a long form.
type Unmarshaler interface{ UnmarshalValue(Value) error }

// Error is a problem at a position in a file.
type Error struct {
	File string
	Line int    // From 1; 0 if the fault is the whole file's.
	Path string // Such as "robots[2].speed".
	Err  error
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += fmt.Sprint(":", e.Line)
	}
	if e.Path != "" {
		place += ": " + e.Path
	}
	// A key may hold a line break or a terminal's escape, and other packages' errors may too.
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, place+": "+e.Err.Error())
}

func (e *Error) Unwrap() error { return e.Err }

// Value is a YAML node with its file, line and key path. The zero Value is absent.
// The values of one file belong to one goroutine.
type Value struct {
	node *yaml.Node // Nil if absent.
	file *file
	line int
	path string
}

// file is what the values of one file share.
type file struct {
	name     string
	options  Options
	mappings map[*yaml.Node]mapping // A cache.
}

func (v Value) child(node *yaml.Node, path string) Value {
	v.line, v.path = node.Line, path
	for node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	v.node = node
	return v
}

// Exists reports whether the file has this value.
func (v Value) Exists() bool { return v.node != nil }

// Node returns the parser's view of the value, or nil if it is absent.
func (v Value) Node() *yaml.Node { return v.node }

// Line returns the value's line or, if it is absent, the line of the nearest value around it.
func (v Value) Line() int { return v.line }

// Key returns the value under a key of a mapping, which may be absent.
func (v Value) Key(name string) Value {
	if e, found := v.mapping().find(name); found {
		return v.under(e)
	}
	v.node, v.path = nil, joinPath(v.path, name)
	return v
}

// Keys lists a mapping's keys in the file's order.
func (v Value) Keys() []string {
	var keys []string
	for _, e := range v.mapping().entries {
		keys = append(keys, e.key.Value)
	}
	return keys
}

// Index returns item i of a list, which may be absent.
func (v Value) Index(i int) Value {
	v.path = fmt.Sprintf("%s[%d]", v.path, i)
	if v.is(yaml.SequenceNode) && i >= 0 && i < len(v.node.Content) {
		return v.child(v.node.Content[i], v.path)
	}
	v.node = nil
	return v
}

// Errorf returns an [*Error] at the value's place.
func (v Value) Errorf(format string, args ...any) error {
	fault := &Error{Line: v.line, Path: v.path, Err: fmt.Errorf(format, args...)}
	if v.file != nil {
		fault.File = v.file.name
	}
	return fault
}

func (v Value) is(kind yaml.Kind) bool { return v.node != nil && v.node.Kind == kind }

// IsNull reports whether the value is there but blank, as after a key that has nothing below it.
func (v Value) IsNull() bool { return v.is(yaml.ScalarNode) && v.node.ShortTag() == "!!null" }

func joinPath(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
