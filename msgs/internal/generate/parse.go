package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// message is a message type, or one half of a service.
type message struct {
	pkg, kind, name string // such as std_srvs, srv and Trigger_Request
	ros2Only        bool
	constants       []constant
	fields          []*field
}

type constant struct{ ros2Type, ros1Type, name, value string }

type field struct {
	name, ros1Name string
	base           string   // a primitive, or package/Name
	nested         *message // nil for a primitive
	stringBound    int
	suffix         string // "", "[]", "[N]" or "[<=N]"
	size           int    // N
	only           string // "", "ros1", "ros2", "humble" or "lyrical"
	trueIfAbsent   bool
}

func (f *field) isArray() bool    { return f.size > 0 && !strings.Contains(f.suffix, "<=") }
func (f *field) isSequence() bool { return f.suffix != "" && !f.isArray() }

type service struct {
	name              string
	request, response *message
}

// catalog is everything that has been described, in order.
type catalog struct {
	messages []*message
	services []service
}

type primitive struct {
	goType string
	size   int // for a string, that of its length
	id     int // in a type description
}

var primitives = map[string]primitive{
	"int8": {"int8", 1, 2}, "uint8": {"uint8", 1, 3}, "char": {"uint8", 1, 3},
	"int16": {"int16", 2, 4}, "uint16": {"uint16", 2, 5},
	"int32": {"int32", 4, 6}, "uint32": {"uint32", 4, 7},
	"int64": {"int64", 8, 8}, "uint64": {"uint64", 8, 9},
	"float32": {"float32", 4, 10}, "float64": {"float64", 8, 11},
	"bool": {"bool", 1, 15}, "byte": {"uint8", 1, 16}, "string": {"string", 4, 17},
}

var (
	headingLine  = regexp.MustCompile(`^(msg|srv) +(\w+)( +@ros2)?$`)
	constantLine = regexp.MustCompile(`^(\w+)(?:\|(\w+))? +(\w+) *= *(-?[\d.]+)$`)
	fieldLine    = regexp.MustCompile(`^([\w/]+)(?:<=(\d{1,6}))?(\[(?:(?:<=)?(\d{1,6}))?\])? +(\w+(?:\|\w+)?)( +true)?(?: +@(ros1|ros2|humble|lyrical))?$`)
)

// parse adds the descriptions of one package.
func (c *catalog) parse(pkg, text string) error {
	var current, response *message
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if m := headingLine.FindStringSubmatch(line); m != nil {
			current, response = c.begin(message{pkg: pkg, kind: m[1], name: m[2], ros2Only: m[3] != ""})
		} else if line == "---" && response != nil {
			current, response = response, nil
		} else if current == nil || !current.add(line) {
			return fmt.Errorf("line %d: %q is no heading, field or constant", i+1, line)
		}
	}
	return nil
}

func (c *catalog) begin(heading message) (first, second *message) {
	if heading.kind == "msg" {
		c.messages = append(c.messages, &heading)
		return &heading, nil
	}
	request, response := heading, heading
	request.name += "_Request"
	response.name += "_Response"
	c.messages = append(c.messages, &request, &response)
	c.services = append(c.services, service{heading.name, &request, &response})
	return &request, &response
}

func (m *message) add(line string) bool {
	if part := constantLine.FindStringSubmatch(line); part != nil {
		if part[2] == "" {
			part[2] = part[1]
		}
		m.constants = append(m.constants, constant{part[1], part[2], part[3], part[4]})
		return primitives[part[1]].size > 0
	}
	part := fieldLine.FindStringSubmatch(line)
	if part == nil {
		return false
	}
	f := &field{base: part[1], suffix: part[3], name: part[5], trueIfAbsent: part[6] != "", only: part[7]}
	if f.name, f.ros1Name, _ = strings.Cut(f.name, "|"); f.ros1Name == "" {
		f.ros1Name = f.name
	}
	f.stringBound, _ = strconv.Atoi(part[2]) // 0 if absent
	f.size, _ = strconv.Atoi(part[4])
	if primitives[f.base].size == 0 && !strings.Contains(f.base, "/") {
		f.base = m.pkg + "/" + f.base
	}
	m.fields = append(m.fields, f)
	return true
}

// link points each nested field at its type.
func (c *catalog) link() error {
	byName := map[string]*message{}
	for _, m := range c.messages {
		byName[m.shortName()] = m
	}
	for _, m := range c.messages {
		for _, f := range m.fields {
			if f.nested = byName[f.base]; f.nested == nil && primitives[f.base].size == 0 {
				return fmt.Errorf("%s uses %s, which has no description", m.fullName(), f.base)
			}
		}
	}
	return nil
}

func (m *message) shortName() string { return m.pkg + "/" + m.name }
func (m *message) fullName() string  { return m.pkg + "/" + m.kind + "/" + m.name }
