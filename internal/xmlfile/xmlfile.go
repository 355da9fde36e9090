// Package xmlfile reads XML that people wrote into a tree that remembers files and lines.
//
// It is as lenient as Gazebo's parser: a bare &, "--" in a comment, undeclared prefixes and a
// wrong or misplaced declaration all pass, and text is taken as UTF-8. Entities are never expanded.
package xmlfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"paddock/internal/textfile"
)

// The limits keep a tree within a few hundred megabytes.
const (
	maxDepth = 500
	maxAttrs = 200       // of one element
	maxNodes = 1_500_000 // elements and attributes
)

// ErrCutOff is the kind of error for a file that ends inside an element.
var ErrCutOff = errors.New("the file is cut off")

// Parse returns the top element. Errors and elements carry the name, which may be empty.
func Parse(name string, data []byte) (*Element, error) {
	text, err := io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(blankComments(bytes.ToValidUTF8(text, []byte("\ufffd")))))
	decoder.Strict = false
	p := parser{open: []frame{{element: &Element{File: name}}}}
	for {
		line, _ := decoder.InputPos()
		here := Element{File: name, Line: line}
		token, err := decoder.RawToken()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok && !strings.Contains(syntax.Msg, "EOF") {
			return nil, here.Errorf("this is not XML: %.200s", syntax.Msg)
		} else if err != nil {
			return p.finish(&here)
		}
		if err := p.take(token, here); err != nil {
			return nil, err
		}
	}
}

// blankComments overwrites comments and declarations with spaces, since encoding/xml is strict about both.
// Line ends stay.
func blankComments(text []byte) []byte {
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], '<')
		if next < 0 {
			return text
		}
		at += next
		for _, marks := range [...][2]string{{"<!--", "-->"}, {"<?", "?>"}, {"<![CDATA[", "]]>"}} {
			if !bytes.HasPrefix(text[at:], []byte(marks[0])) {
				continue
			}
			length := bytes.Index(text[at+len(marks[0]):], []byte(marks[1]))
			if length < 0 {
				return text[:at]
			}
			end := at + len(marks[0]) + length + len(marks[1])
			for i := at; i < end && marks[1] != "]]>"; i++ {
				if text[i] != '\n' {
					text[i] = ' '
				}
			}
			at = end - 1
			break
		}
	}
}

type parser struct {
	open  []frame // The first stands for the file.
	nodes int
}

type frame struct {
	element *Element
	text    []byte
}

func (p *parser) take(token xml.Token, here Element) error {
	top := &p.open[len(p.open)-1]
	switch token := token.(type) {
	case xml.StartElement:
		p.nodes += 1 + len(token.Attr)
		if len(p.open) > maxDepth || len(token.Attr) > maxAttrs || p.nodes > maxNodes {
			return here.Errorf("the XML is past the limit of %d levels, %d attributes in an element, or %d elements and attributes in all", maxDepth, maxAttrs, maxNodes)
		}
		e := new(here)
		e.Name = prefixed(token.Name)
		for _, attr := range token.Attr {
			e.Attrs = append(e.Attrs, Attr{prefixed(attr.Name), attr.Value})
		}
		top.element.Children = append(top.element.Children, e)
		p.open = append(p.open, frame{element: e})
	case xml.EndElement:
		if name := prefixed(token.Name); len(p.open) == 1 {
			return here.Errorf("</%.40s> closes nothing", name)
		} else if name != top.element.Name {
			return here.Errorf("</%.40s> stands where <%.40s> of line %d should be closed", name, top.element.Name, top.element.Line)
		}
		top.element.Text = string(bytes.TrimSpace(top.text))
		p.open = p.open[:len(p.open)-1]
	case xml.CharData:
		if len(top.text) > 0 || len(bytes.TrimSpace(token)) > 0 {
			top.text = append(top.text, token...)
		}
	case xml.Directive:
		if bytes.Contains(token, []byte("ENTITY")) {
			return here.Errorf("it declares an entity, and those are never expanded; write the text out, or use xacro")
		}
	}
	return nil
}

func (p *parser) finish(end *Element) (*Element, error) {
	top := p.open[len(p.open)-1].element
	switch {
	case len(p.open) > 1:
		return nil, end.Errorf("%w: <%.40s> of line %d is never closed; copy or export it again", ErrCutOff, top.Name, top.Line)
	case len(top.Children) == 0:
		return nil, end.Errorf("it holds no whole XML element")
	case len(top.Children) > 1:
		return nil, top.Children[1].Errorf("<%.40s> follows the end of <%.40s>, which must hold the whole file", top.Children[1].Name, top.Children[0].Name)
	}
	return top.Children[0], nil
}

func prefixed(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// Marshal writes the element as a file, which Parse reads back to the same tree.
func (e *Element) Marshal() []byte {
	b := bytes.NewBufferString("<?xml version=\"1.0\"?>\n")
	e.write(b, 0)
	return b.Bytes()
}

func (e *Element) write(b *bytes.Buffer, depth int) {
	indent := strings.Repeat("  ", min(depth, 12))
	escape := func(text string) { _ = xml.EscapeText(b, []byte(text)) } // A Buffer takes everything.
	fmt.Fprintf(b, "%s<%s", indent, e.Name)
	for _, attr := range e.Attrs {
		fmt.Fprintf(b, ` %s="`, attr.Name)
		escape(attr.Value)
		b.WriteByte('"')
	}
	b.WriteByte('>')
	escape(e.Text)
	if len(e.Children) > 0 {
		b.WriteByte('\n')
		for _, child := range e.Children {
			child.write(b, depth+1)
		}
		b.WriteString(indent)
	}
	fmt.Fprintf(b, "</%s>\n", e.Name)
}
