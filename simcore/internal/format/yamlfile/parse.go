package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"paddock/internal/textfile"
)

// Parse reads a file's structure. The name is for errors.
func Parse(name string, data []byte, options Options) (Value, error) {
	whole := Value{file: &file{name, options, map[*yaml.Node]mapping{}}}
	switch {
	case len(data) > MaxBytes:
		return whole, whole.Errorf("the file is larger than the limit of %d bytes for YAML; check that it is the right file", MaxBytes)
	case textfile.IsLFSPointer(data):
		return whole, whole.Errorf("%w", textfile.ErrLFSPointer)
	}
	text, err := io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	if err != nil {
		return whole, whole.Errorf("%w", err)
	}
	// Bytes of an old encoding do no harm in a comment. In a value, check refuses them.
	source := normaliser.Replace(strings.ToValidUTF8(string(text), string(utf8.RuneError)))
	parser := yaml.NewDecoder(strings.NewReader(source))
	root := whole
	for {
		var document yaml.Node
		if err := parser.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return whole, syntaxError(name, source, err)
		}
		if next := whole.child(document.Content[0], ""); !next.IsNull() {
			if root.Exists() {
				return whole, next.Errorf("a second document starts here; remove the --- above it")
			}
			root = next
		}
	}
	if !root.Exists() {
		return whole, whole.Errorf("the file is empty; it should hold lines such as \"key: value\"")
	}
	return root, (&checker{open: map[*yaml.Node]bool{}}).check(root, 0)
}

// normaliser cleans up what editors and web pages put into text: other line ends, no-break spaces
// and stray byte-order marks.
var normaliser = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "", "\u200b", "", "\x1a", "")

var syntaxPattern = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func syntaxError(name, source string, err error) error {
	match := syntaxPattern.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1]) // Zero if the parser names no line.
	cause, remedy := match[2], "check the indentation, colons, quotes and brackets here and just above"
	if strings.Contains(cause, "control characters") {
		remedy = "this is not a text file in UTF-8; if it is text, save it as UTF-8"
	} else if strings.Contains(cause, "escape") || strings.Contains(cause, "hexdecimal") {
		remedy = "put a path with backslashes in single quotes"
	}
	for i, text := range strings.Split(source, "\n") {
		if i+1 >= line && i <= line && strings.HasPrefix(strings.TrimLeft(text, " "), "\t") {
			line, cause, remedy = i+1, "a tab indents this line", "indent with spaces"
			break
		}
		if strings.HasPrefix(text, "```") {
			line, cause, remedy = i+1, "this line is a Markdown fence", "remove it and its partner"
			break
		}
	}
	return &Error{File: name, Line: line, Err: fmt.Errorf("not valid YAML: %s; %s", cause, remedy)}
}
