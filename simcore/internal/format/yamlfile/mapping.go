package yamlfile

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// mapping lists a mapping's own entries, and then those that it merges in with "<<".
type mapping struct {
	entries []entry
	index   map[string]int // By key. Nil while there are few.
}

type entry struct{ key, value *yaml.Node }

func (m mapping) find(key string) (entry, bool) {
	i, found := m.index[key]
	if m.index == nil {
		i = slices.IndexFunc(m.entries, func(e entry) bool { return e.key.Value == key })
		found = i >= 0
	}
	if !found {
		return entry{}, false
	}
	return m.entries[i], true
}

// add leaves an earlier entry of the same key in place.
func (m *mapping) add(e entry) {
	const few = 16
	if _, found := m.find(e.key.Value); found {
		return
	}
	m.entries = append(m.entries, e)
	if len(m.entries) > few && m.index == nil {
		m.index = map[string]int{}
	}
	for i := len(m.index); m.index != nil && i < len(m.entries); i++ {
		m.index[m.entries[i].key.Value] = i
	}
}

// mapping is empty for any other kind of value. It is made once, so that looking up
// every key takes time in proportion to their number.
func (v Value) mapping() mapping {
	if !v.is(yaml.MappingNode) {
		return mapping{}
	}
	m, known := v.file.mappings[v.node]
	if known {
		return m
	}
	var merged []Value
	for pair := range slices.Chunk(v.node.Content, 2) {
		if pair[0].ShortTag() == mergeTag {
			merged = append(merged, v.child(pair[1], v.path).mergeSources()...)
		} else {
			m.add(entry{pair[0], pair[1]})
		}
	}
	for _, source := range merged {
		for _, e := range source.mapping().entries {
			m.add(e)
		}
	}
	v.file.mappings[v.node] = m
	return m
}

const mergeTag = "!!merge"

// mergeSources returns what the value of a "<<" names: itself, or the items of its list.
func (v Value) mergeSources() (sources []Value) {
	if !v.is(yaml.SequenceNode) {
		return []Value{v}
	}
	for _, item := range v.node.Content {
		sources = append(sources, v.child(item, v.path))
	}
	return sources
}

func (v Value) under(e entry) Value {
	child := v.child(e.value, joinPath(v.path, e.key.Value))
	child.line = e.key.Line
	return child
}
