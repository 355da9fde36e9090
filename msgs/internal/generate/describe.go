package main

import (
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// release is "ros1", or "ros2" for Jazzy and later.
type release string

const (
	ros1 release = "ros1"
	ros2 release = "ros2"
)

var builtInToROS1 = map[string]string{"builtin_interfaces/Time": "time", "builtin_interfaces/Duration": "duration"}

// fieldsIn returns the fields as that release has them.
func (m *message) fieldsIn(r release) (fields []field) {
	for _, f := range m.fields {
		if f.only != "" && f.only != string(r) {
			continue
		}
		fields = append(fields, *f)
		if name, ok := builtInToROS1[f.base]; ok && r == ros1 {
			fields[len(fields)-1].base, fields[len(fields)-1].nested = name, nil
		}
	}
	return fields
}

// reached appends every type that m holds, once each, depth first.
func (m *message) reached(r release, found []*message) []*message {
	for _, f := range m.fieldsIn(r) {
		if f.nested != nil && !slices.Contains(found, f.nested) {
			found = f.nested.reached(r, append(found, f.nested))
		}
	}
	return found
}

func (m *message) constantLines(r release) (lines []string) {
	for _, c := range m.constants {
		typeName := c.ros2Type
		if r == ros1 {
			typeName = c.ros1Type
		}
		lines = append(lines, fmt.Sprintf("%s %s=%s", typeName, c.name, c.value))
	}
	return lines
}

func (m *message) text(r release) string {
	lines := m.constantLines(r)
	for _, f := range m.fieldsIn(r) {
		if f.stringBound > 0 {
			f.base += fmt.Sprintf("<=%d", f.stringBound)
		}
		name := f.name
		if r == ros1 {
			name = f.ros1Name
		}
		lines = append(lines, f.base+f.suffix+" "+name)
	}
	return strings.Join(lines, "\n") + "\n"
}

// fullText is m's definition followed by those that it needs, as both kinds of bag hold it.
func (m *message) fullText(r release) string {
	text := m.text(r)
	for _, nested := range m.reached(r, nil) {
		text += strings.Repeat("=", 80) + "\nMSG: " + nested.shortName() + "\n" + nested.text(r)
	}
	return text
}

// md5Sum is the ROS 1 sum of a message, or of a request and its response.
func md5Sum(parts ...*message) string {
	sum := md5.New()
	for _, m := range parts {
		lines := m.constantLines(ros1)
		for _, f := range m.fieldsIn(ros1) {
			if f.nested != nil {
				lines = append(lines, md5Sum(f.nested)+" "+f.ros1Name)
			} else {
				lines = append(lines, f.base+f.suffix+" "+f.ros1Name)
			}
		}
		sum.Write([]byte(strings.Join(lines, "\n")))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// typeHash follows REP 2016. The spacing of the JSON is part of the rule.
func (m *message) typeHash() string {
	nested := m.reached(ros2, nil)
	slices.SortFunc(nested, func(a, b *message) int { return strings.Compare(a.fullName(), b.fullName()) })
	var others []string
	for _, n := range nested {
		others = append(others, n.typeDescription())
	}
	return fmt.Sprintf("RIHS01_%x", sha256.Sum256(fmt.Appendf(nil,
		`{"type_description": %s, "referenced_type_descriptions": [%s]}`, m.typeDescription(), strings.Join(others, ", "))))
}

// serviceHash is that of a message which holds the service's request, its response, and the
// event by which ROS lets a tool watch its calls.
func (c *catalog) serviceHash(srv service) string {
	info := c.messages[slices.IndexFunc(c.messages, func(m *message) bool { return m.shortName() == "service_msgs/ServiceEventInfo" })]
	event := &message{pkg: srv.request.pkg, kind: "srv", name: srv.name + "_Event", fields: []*field{
		{name: "info", nested: info},
		{name: "request", nested: srv.request, suffix: "[<=1]", size: 1},
		{name: "response", nested: srv.response, suffix: "[<=1]", size: 1},
	}}
	whole := &message{pkg: srv.request.pkg, kind: "srv", name: srv.name, fields: []*field{
		{name: "request_message", nested: srv.request}, {name: "response_message", nested: srv.response}, {name: "event_message", nested: event},
	}}
	return whole.typeHash()
}

func (m *message) typeDescription() string {
	fields := m.fieldsIn(ros2)
	if len(fields) == 0 {
		fields = []field{{name: "structure_needs_at_least_one_member", base: "uint8"}}
	}
	var described []string
	for _, f := range fields {
		nestedName := ""
		if f.nested != nil {
			nestedName = f.nested.fullName()
		}
		described = append(described, fmt.Sprintf(
			`{"name": %q, "type": {"type_id": %d, "capacity": %d, "string_capacity": %d, "nested_type_name": %q}}`,
			f.name, f.typeID(), f.size, f.stringBound, nestedName))
	}
	return fmt.Sprintf(`{"type_name": %q, "fields": [%s]}`, m.fullName(), strings.Join(described, ", "))
}

func (f *field) typeID() int {
	const nested, boundedString, array, boundedSequence, sequence = 1, 21, 48, 96, 144
	id := primitives[f.base].id
	if f.nested != nil {
		id = nested
	} else if f.stringBound > 0 {
		id = boundedString
	}
	switch {
	case f.isArray():
		return id + array
	case f.size > 0:
		return id + boundedSequence
	case f.isSequence():
		return id + sequence
	}
	return id
}
