package outfile

import (
	"bytes"
	"encoding/xml"
	"io"
	"regexp"
)

// Kind is a sort of file, known by its content.
type Kind struct {
	// Name completes "it is not ...", such as "a JUnit report".
	Name string
	// Matches reads as much of a file as it needs, from the start.
	Matches func(io.Reader) bool
}

// sniffBytes is how much is read of a text file, which may open with comments.
const sniffBytes = 64 << 10

// WithPrefix is the kind of the files that start with magic.
func WithPrefix(name, magic string) Kind {
	return Kind{name, func(r io.Reader) bool { return string(Head(r, len(magic))) == magic }}
}

// Head returns the first n bytes, or as many as can be read.
func Head(r io.Reader, n int) []byte {
	head, _ := io.ReadAll(io.LimitReader(r, int64(n)))
	return head
}

// JUnit is a test report in XML.
var JUnit = Kind{"a JUnit report", func(r io.Reader) bool {
	decoder := xml.NewDecoder(io.LimitReader(r, sniffBytes))
	for {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		switch token := token.(type) {
		case xml.StartElement:
			return token.Name.Local == "testsuites" || token.Name.Local == "testsuite"
		case xml.CharData:
			if len(bytes.Trim(token, " \t\r\n\ufeff")) > 0 {
				return false
			}
		}
	}
}}

var (
	imageKey      = regexp.MustCompile(`(?m)^\x{feff}?["']?image["']? *:`)
	resolutionKey = regexp.MustCompile(`(?m)^\x{feff}?["']?resolution["']? *:`)
	pgmMagic      = regexp.MustCompile(`^P[25][\s#]`)
)

// MapYAML is the description of a map_server map.
var MapYAML = Kind{"a map_server YAML file", func(r io.Reader) bool {
	head := Head(r, sniffBytes)
	return imageKey.Match(head) && resolutionKey.Match(head)
}}

// MapPGM is a map_server map's image as a PGM.
var MapPGM = Kind{"a PGM image", func(r io.Reader) bool { return pgmMagic.Match(Head(r, 3)) }}
