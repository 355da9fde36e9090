package yamlfile

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Limits on a file with its aliases written out.
const (
	maxValues    = 1_000_000
	maxTextBytes = 16 << 20
	maxDepth     = 32
	maxKeyBytes  = 256
)

// checker finds the faults that do not depend on what a value is decoded into.
type checker struct {
	values, textBytes int
	open              map[*yaml.Node]bool // The anchored values that it is inside.
}

func (c *checker) check(v Value, depth int) error {
	c.values, c.textBytes = c.values+1, c.textBytes+len(v.node.Value)
	switch {
	case c.open[v.node]:
		return v.Errorf("the aliases form a cycle: *%.40s is inside the value that it stands for; write the value out", v.node.Anchor)
	case c.values > maxValues:
		return v.Errorf("past the limit of %d values, with every alias written out; use fewer aliases", maxValues)
	case c.textBytes > maxTextBytes:
		return v.Errorf("past the limit of %d bytes, with every alias written out; use fewer aliases", maxTextBytes)
	case depth > maxDepth:
		return v.Errorf("past the limit of %d levels of nesting; check the brackets and the indentation", maxDepth)
	case strings.ContainsRune(v.node.Value, utf8.RuneError):
		return v.Errorf("%.40q is in an old encoding such as Windows-1252; save the file as UTF-8", v.node.Value)
	}
	if v.node.Anchor != "" && len(v.node.Content) > 0 {
		c.open[v.node] = true
		defer delete(c.open, v.node)
	}
	for _, node := range v.node.Content {
		if err := c.check(v.child(node, v.path), depth+1); err != nil {
			return err
		}
	}
	if v.is(yaml.MappingNode) {
		return v.checkKeys()
	}
	return nil
}

func (v Value) checkKeys() error {
	lines := map[string]int{}
	isNoMapping := func(source Value) bool { return !source.is(yaml.MappingNode) }
	for pair := range slices.Chunk(v.node.Content, 2) {
		key, at := pair[0], v.child(pair[0], v.path)
		switch first, seen := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return at.Errorf("a key must be a plain name")
		case len(key.Value) > maxKeyBytes:
			return at.Errorf("the key that starts %.40q is past the limit of %d bytes; shorten it", key.Value, maxKeyBytes)
		case seen:
			return at.Errorf("the key %q is also on line %d; keep one of the two%s", key.Value, first, commaHint(key))
		case key.ShortTag() == mergeTag && slices.ContainsFunc(v.child(pair[1], v.path).mergeSources(), isNoMapping):
			return at.Errorf("<< merges only keys and values; write <<: *name, with the star")
		}
		lines[key.Value] = key.Line
	}
	return nil
}
