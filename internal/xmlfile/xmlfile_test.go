package xmlfile

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestWhatGazeboAcceptsLoads(t *testing.T) {
	const plain = `<a><b name="x & y"> 1 2 </b></a>`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="utf-16"?>` + plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"a bare ampersand":          plain,
		"dashes in a comment":       "<!---- a -- b ---->" + plain,
		"a late, wrong declaration": "\n<!-- c -->\n<?xml version='1.6' encoding='ISO-8859-1'?>" + plain,
		"a mark and CRLF":           "\ufeff" + strings.ReplaceAll(plain, ">", ">\r\n"),
		"UTF-16":                    wide,
		"Latin-1 in other text":     strings.Replace(plain, "</a>", "<c>caf\xe9</c></a>", 1),
		"a document type":           "<!DOCTYPE a>" + plain,
		"CDATA":                     `<a><b name="x &amp; y"><![CDATA[1]]> <!-- --></b><c><![CDATA[<!--]]></c></a>`,
		"an undeclared prefix":      strings.Replace(plain, "</a>", "<x:y/></a>", 1),
	} {
		root, err := Parse("f", []byte(text))
		if err != nil || root.Child("b").Attr("name") != "x & y" || !strings.HasPrefix(root.Value("b"), "1") {
			t.Errorf("%s: got %+v, %v", name, root.Child("b"), err)
		}
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"<a>\n<!--\n-->\n<b>\n</a>": "f:5: </a> stands where <b> of line 4 should be closed",
		"<a>\n<b x='":               "cut off",
		"<a><!-- b":                 "cut off",
		"<a/></b>":                  "closes nothing",
		"<a/>\n<a/>":                "f:2: <a> follows the end",
		"just text":                 "no whole XML element",
		"<a><<":                     "not XML",
		`<!DOCTYPE a [<!ENTITY e "ee">]><a>&e;</a>`:   "declares an entity",
		strings.Repeat("<a>", maxDepth+1):             "past the limit",
		"<a>" + strings.Repeat("<b c='' d=''/>", 5e5): "past the limit",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrCutOff) != (want == "cut off") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestNumbersKeepTheFirstFault(t *testing.T) {
	for text, want := range map[string]string{"1,5 2": "decimal point", "${x} 2": "xacro", "nan 1": "finite", "1": "has 1 numbers, and needs 2"} {
		var n Numbers
		got := n.Floats(&Element{Name: "size", Text: text, Line: 3}, 7, 8)
		n.Float(&Element{Text: "later"}, 0)
		if n.Err == nil || !strings.Contains(n.Err.Error(), want) || !strings.HasPrefix(n.Err.Error(), "line 3: <size>") || got[0] != 7 {
			t.Errorf("%q: got %v, %v", text, got, n.Err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`<?xml version="1.0"?><!-- c --><a b="&lt;&">t<x:c/><![CDATA[<]]></a>`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse("f", []byte(text))
		if err != nil {
			return
		}
		again, err := Parse("f", root.Marshal())
		if err != nil || !bytes.Equal(again.Marshal(), root.Marshal()) {
			t.Errorf("what was written does not read back: %v", err)
		}
	})
}
