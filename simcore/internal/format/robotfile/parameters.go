package robotfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"paddock/internal/resource"
	"paddock/internal/textfile"
	"paddock/simcore/internal/sim/model"
)

// The limits on a topic list, and on a file of controllers' parameters.
const (
	maxYAMLBytes = 256 << 10
	maxKeyBytes  = 500
)

// parseYAML returns nil for an empty file. A tree of nodes expands no alias, and takes a repeated key, as ROS does.
func parseYAML(text resource.Text) (*yaml.Node, error) {
	if len(text.Data) > maxYAMLBytes {
		return nil, fmt.Errorf("%s is past the limit of %d bytes", text.Name, maxYAMLBytes)
	}
	var document yaml.Node
	switch err := yaml.NewDecoder(textfile.NewReader(bytes.NewReader(text.Data))).Decode(&document); {
	case errors.Is(err, io.EOF):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", text.Name, err)
	}
	return document.Content[0], nil
}

// parameters holds ROS parameters by dotted names, such as base.linear.x.max_velocity. A scalar is a list of one.
type parameters map[string][]string

// launchArgument is what a launch file would fill in, which is nearly always an empty prefix.
var launchArgument = regexp.MustCompile(`\$\((arg|var) [^)]*\)`)

func (p parameters) read(text resource.Text) error {
	root, err := parseYAML(text)
	if root != nil {
		p.add("", root)
	}
	return err
}

func (p parameters) add(name string, node *yaml.Node) {
	scalar := func(node *yaml.Node) string {
		if node.Alias != nil {
			node = node.Alias
		}
		return launchArgument.ReplaceAllString(node.Value, "")
	}
	switch {
	case len(name) > maxKeyBytes:
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if key := pair[0].Value; key == "ros__parameters" {
				p.add(name, pair[1])
			} else {
				p.add(name+"."+path.Base(key), pair[1]) // A node's namespace does not matter here.
			}
		}
	case node.Kind == yaml.SequenceNode:
		p[name] = nil
		for _, item := range node.Content {
			p[name] = append(p[name], scalar(item))
		}
	default:
		p[name] = []string{scalar(node)}
	}
}

// driveController returns the name and kind of the first controller that drives a base.
func (p parameters) driveController() (string, model.DriveKind) {
	for _, key := range slices.Sorted(maps.Keys(p)) {
		if owner, isType := strings.CutSuffix(key, ".type"); isType {
			if kind, drives := controllerKinds[path.Base(p.text(key))]; drives {
				return owner[strings.LastIndex(owner, ".")+1:], kind
			}
		}
	}
	return "", ""
}

// of returns those of one node, with those for all nodes.
func (p parameters) of(node string) parameters {
	own := parameters{}
	for _, owner := range []string{".**.", "." + node + "."} {
		for _, key := range slices.Sorted(maps.Keys(p)) {
			if _, name, found := strings.Cut(key, owner); found {
				own[name] = p[key]
			}
		}
	}
	return own
}

// list joins the values of all the keys.
func (p parameters) list(keys ...string) (values []string) {
	for _, key := range keys {
		values = append(values, p[key]...)
	}
	return values
}

func (p parameters) text(key string) string { return strings.Join(p[key], " ") }

// isNaN reports the value with which a controller's limit is switched off.
func isNaN(text string) bool { return strings.EqualFold(strings.TrimPrefix(text, "."), "nan") }

// number returns the value of the first key that has one, or 0.
func (p parameters) number(keys ...string) (float64, error) {
	for _, key := range keys {
		if text := p.text(key); text != "" && !isNaN(text) {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil || math.IsInf(value, 0) {
				return 0, fmt.Errorf("the controller's parameter %s is %.40q, where a number belongs", key, text)
			}
			return value, nil
		}
	}
	return 0, nil
}
