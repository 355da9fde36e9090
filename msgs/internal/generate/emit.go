package main

import (
	"bytes"
	"fmt"
	"go/format"
	"strings"
)

const header = "// Code generated from types/ by internal/generate. DO NOT EDIT.\n\npackage msgs\n"

type source struct{ bytes.Buffer }

func (s *source) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

// emit returns the Go file of one package.
func (c *catalog) emit(pkg string) ([]byte, error) {
	var s source
	s.line(header)
	for _, m := range c.messages {
		if m.pkg == pkg {
			s.declaration(m)
			s.typeValue(m)
			s.encoder(m)
			s.decoder(m)
		}
	}
	for _, srv := range c.services {
		if srv.request.pkg == pkg {
			s.service(srv, c.serviceHash(srv))
		}
	}
	return format.Source(s.Bytes())
}

// emitIndex returns the list by which tests reach every type.
func (c *catalog) emitIndex() ([]byte, error) {
	var s source
	s.line(header + "\nvar allTypes = []*Type{")
	for _, m := range c.messages {
		s.line("type%s,", m.goName())
	}
	s.line("}")
	return format.Source(s.Bytes())
}

func (s *source) declaration(m *message) {
	s.line("// %s is %s.\ntype %[1]s struct {", m.goName(), m.fullName())
	for _, f := range m.fields {
		element := primitives[f.base].goType
		if f.nested != nil {
			element = f.nested.goName()
		}
		if f.isArray() {
			element = f.suffix + element
		} else if f.isSequence() {
			element = "[]" + element
		}
		s.line("%s %s %s", f.goName(), element, onlyComments[f.only])
	}
	s.line("}\n")
	if len(m.constants) > 0 {
		s.line("// The constants of %s.\nconst (", m.goName())
		for _, c := range m.constants {
			s.line("%s%s %s = %s", m.goName(), constantName(m.goName(), c.name), primitives[c.ros2Type].goType, c.value)
		}
		s.line(")\n")
	}
}

func (s *source) typeValue(m *message) {
	s.line("var type%s = &Type{", m.goName())
	s.line("Name: %q,\nHash: %q,\nSchema: %q,", m.fullName(), m.typeHash(), m.fullText(ros2))
	if !m.ros2Only {
		s.line("MD5: %q,\nDefinition: %q,", md5Sum(m), m.fullText(ros1))
	}
	s.line("New: func() Message { return new(%s) },\n}\n", m.goName())
	s.line("// Type implements Message.\nfunc (*%s) Type() *Type { return type%[1]s }\n", m.goName())
}

func (s *source) service(srv service, hash string) {
	name := srv.request.pkg + "/srv/" + srv.name
	s.line("// %sService is %s.\nvar %[1]sService = &Service{\nName: %[2]q,\nHash: %[3]q,", srv.name, name, hash)
	if !srv.request.ros2Only {
		s.line("MD5: %q,", md5Sum(srv.request, srv.response))
	}
	s.line("Request: type%s,\nResponse: type%s,\n}\n", srv.request.goName(), srv.response.goName())
}

var (
	onlyComments   = map[string]string{"ros1": "// ROS 1 only", "ros2": "// ROS 2 only", "humble": "// Humble only", "lyrical": "// from Lyrical on"}
	onlyConditions = map[string]string{"ros1": "== ROS1", "ros2": "!= ROS1", "humble": "== HumbleCDR", "lyrical": "== LyricalCDR"}
)

// eachField emits body for each field, under the condition on the codec's format that it needs.
func (s *source) eachField(m *message, codec string, body func(f *field, value string)) {
	for _, f := range m.fields {
		if f.trueIfAbsent && codec == "d" {
			s.line("m.%s = true", f.goName())
		}
		if f.only != "" {
			s.line("if %s.format %s {", codec, onlyConditions[f.only])
		}
		body(f, "m."+f.goName())
		if f.only != "" {
			s.line("}")
		}
	}
}

func (s *source) encoder(m *message) {
	s.line("func (m *%s) encode(e encoder) encoder {", m.goName())
	if len(m.fields) == 0 {
		s.line("if e.format != ROS1 {\ne = e.uint8(0)\n}")
	}
	s.eachField(m, "e", func(f *field, value string) {
		if f.isSequence() {
			s.line("e = e.count(len(%s))", value)
		}
		switch element := primitives[f.base].goType; {
		case f.suffix == "":
			s.line("%s", f.encodeOne(value))
		case element == "uint8" || strings.HasPrefix(element, "float"):
			s.line("e = e.%ss(%s[:])", element, value)
		default:
			s.line("for i := range %s {\n%s\n}", value, f.encodeOne(value+"[i]"))
		}
	})
	s.line("return e\n}\n")
}

func (f *field) encodeOne(value string) string {
	switch element := primitives[f.base].goType; {
	case f.nested != nil:
		return fmt.Sprintf("e = %s.encode(e)", value)
	case strings.HasPrefix(element, "int"):
		return fmt.Sprintf("e = e.u%s(u%[1]s(%s))", element, value)
	default:
		return fmt.Sprintf("e = e.%s(%s)", element, value)
	}
}

func (s *source) decoder(m *message) {
	s.line("func (m *%s) decode(d *decoder) {", m.goName())
	s.eachField(m, "d", func(f *field, value string) {
		if f.isSequence() {
			s.line("%s = resize(%[1]s, d.count(%d, %d))", value, max(1, f.leastElementSize()), f.size)
		}
		switch {
		case f.suffix == "":
			s.line("%s", f.decodeOne(value))
		case primitives[f.base].goType == "uint8":
			s.line("copy(%s[:], d.take(len(%[1]s)))", value)
		default:
			s.line("for i := range %s {\n%s\n}", value, f.decodeOne(value+"[i]"))
		}
	})
	s.line("}\n")
}

func (f *field) decodeOne(value string) string {
	switch p := primitives[f.base]; {
	case f.nested != nil:
		return value + ".decode(d)"
	case p.goType == "string":
		return fmt.Sprintf("%s = d.string(%[1]s, %d)", value, f.stringBound)
	case p.goType == "uint64":
		return value + " = d.number(8)"
	case strings.Contains(p.goType, "int"):
		return fmt.Sprintf("%s = %s(d.number(%d))", value, p.goType, p.size)
	default:
		return fmt.Sprintf("%s = d.%s()", value, p.goType)
	}
}

// leastElementSize is a lower bound on the bytes of one element, in any format.
func (f *field) leastElementSize() (size int) {
	if f.nested == nil {
		return primitives[f.base].size
	}
	for _, inner := range f.nested.fields {
		switch {
		case inner.only != "":
		case inner.isSequence():
			size += 4
		default:
			size += max(1, inner.size) * inner.leastElementSize()
		}
	}
	return size
}

func (m *message) goName() string { return strings.ReplaceAll(m.name, "_", "") }

func (f *field) goName() string {
	if f.name == "type" {
		return "Kind" // Type is taken by the method
	}
	return camel(f.name)
}

var initialisms = map[string]bool{"id": true, "ok": true, "uri": true, "uv": true}

// constantName drops a first word that the type's name ends in: STATE_PAUSED of SimulationState is Paused.
func constantName(typeName, name string) string {
	if first, rest, _ := strings.Cut(name, "_"); rest != "" && strings.HasSuffix(typeName, camel(first)) {
		return camel(rest)
	}
	return camel(name)
}

func camel(snake string) (name string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(snake), func(r rune) bool { return r == '_' }) {
		if initialisms[word] {
			name += strings.ToUpper(word)
		} else {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return name
}
