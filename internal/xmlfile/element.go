package xmlfile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Element is a node of the tree. A nil one stands for an element that is absent, and every method takes it.
type Element struct {
	// Name includes its prefix, as in xacro:include.
	Name     string
	Attrs    []Attr
	Children []*Element
	// Text has no space around it.
	Text string
	File string
	Line int
}

// Attr is an attribute.
type Attr struct{ Name, Value string }

// Child follows the first child of each name in turn.
func (e *Element) Child(path ...string) *Element {
	for _, name := range path {
		if e == nil {
			break
		}
		i := slices.IndexFunc(e.Children, func(child *Element) bool { return child.Name == name })
		if i < 0 {
			return nil
		}
		e = e.Children[i]
	}
	return e
}

// All returns the children that have any of the names, in the file's order.
func (e *Element) All(names ...string) (found []*Element) {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if slices.Contains(names, child.Name) {
			found = append(found, child)
		}
	}
	return found
}

// Attr returns an attribute's value with no space around it, or "".
func (e *Element) Attr(name string) string {
	if e == nil {
		return ""
	}
	for _, attr := range e.Attrs {
		if attr.Name == name {
			return strings.TrimSpace(attr.Value)
		}
	}
	return ""
}

// Value returns the text of the element that Child finds, or "".
func (e *Element) Value(path ...string) string {
	if found := e.Child(path...); found != nil {
		return found.Text
	}
	return ""
}

// Walk visits the element and all below it, parents first.
func (e *Element) Walk(visit func(*Element)) {
	if e == nil {
		return
	}
	visit(e)
	for _, child := range e.Children {
		child.Walk(visit)
	}
}

// Clone returns a copy that shares no element.
func (e *Element) Clone() *Element {
	if e == nil {
		return nil
	}
	clone := *e
	clone.Attrs, clone.Children = slices.Clone(e.Attrs), slices.Clone(e.Children)
	for i, child := range clone.Children {
		clone.Children[i] = child.Clone()
	}
	return &clone
}

// Errorf returns an error that starts with where the element stands.
func (e *Element) Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	switch {
	case e == nil:
		return err
	case e.File == "":
		return fmt.Errorf("line %d: %w", e.Line, err)
	}
	return fmt.Errorf("%s:%d: %w", e.File, e.Line, err)
}

// IsTrue reads a flag as Gazebo does. An empty text gives the fallback.
func IsTrue(text string, fallback bool) bool {
	if text == "" {
		return fallback
	}
	return text == "1" || strings.EqualFold(text, "true")
}

// Numbers reads numbers from elements, and keeps the first error, so that a run of readings needs one check.
type Numbers struct{ Err error }

// Fail keeps err unless there is an earlier one.
func (n *Numbers) Fail(err error) {
	if n.Err == nil {
		n.Err = err
	}
}

// Float reads an element's one number.
func (n *Numbers) Float(e *Element, fallback float64) float64 { return n.Floats(e, fallback)[0] }

// Floats reads as many finite numbers as the fallback has, which it returns if the text is empty or wrong.
func (n *Numbers) Floats(e *Element, fallback ...float64) []float64 {
	if e == nil {
		return fallback
	}
	return n.parse(e, "<"+e.Name+">", e.Text, fallback)
}

// AttrFloats is Floats for an attribute.
func (n *Numbers) AttrFloats(e *Element, name string, fallback ...float64) []float64 {
	return n.parse(e, name, e.Attr(name), fallback)
}

func (n *Numbers) parse(e *Element, what, text string, fallback []float64) []float64 {
	if text == "" {
		return fallback
	}
	values := make([]float64, 0, len(fallback))
	for word := range strings.FieldsSeq(text) {
		value, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			n.Fail(e.Errorf("%.40s has %.30q where a finite number belongs%s", what, word, numberHint(word)))
			return fallback
		}
		values = append(values, value)
	}
	if len(values) != len(fallback) {
		n.Fail(e.Errorf("%.40s has %d numbers, and needs %d", what, len(values), len(fallback)))
		return fallback
	}
	return values
}

func numberHint(word string) string {
	switch {
	case strings.Contains(word, "$"):
		return "; expand the file with xacro first"
	case strings.Contains(word, ","):
		return "; write a decimal point, and only spaces between numbers"
	}
	return ""
}
