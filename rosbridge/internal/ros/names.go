package ros

import (
	"fmt"
	"regexp"
	"strings"
)

// Names is a node's name and namespace, and the remapping of its topics and services.
type Names struct {
	// MayRepeatNamespace takes a relative name that starts with the namespace as being in it already.
	MayRepeatNamespace bool
	Node               string // such as "paddock_bridge"
	Namespace          string // "/", or such as "/robot_1"
	rules              []rule
}

// rule is one remapping rule, "node:from:=to". If node is empty, it applies to every node.
type rule struct{ node, from, to string }

const token = `[A-Za-z_][A-Za-z0-9_]*`

var (
	validNode      = regexp.MustCompile(`^` + token + `$`)
	validNamespace = regexp.MustCompile(`^(/|(/` + token + `)+)$`)
	validName      = regexp.MustCompile(`^(~|(~/|~|/)?` + token + `(/` + token + `)*)$`)
)

// NewNames applies remapping rules, as ROS 2 writes them, to a node's default name.
// Of several rules for one name, the first counts.
func NewNames(node string, remaps []string) (Names, error) {
	n := Names{Node: node, Namespace: "/"}
	for _, text := range remaps {
		r, err := parseRule(text)
		if err != nil {
			return n, fmt.Errorf("remapping %q: %w", text, err)
		}
		n.rules = append(n.rules, r)
	}
	// The node is renamed first, and all other rules see its new name.
	if to, ok := n.firstRule(func(from string) bool { return from == "__node" }); ok {
		n.Node = to
	}
	if to, ok := n.firstRule(func(from string) bool { return from == "__ns" }); ok {
		n.Namespace = to
	}
	return n, nil
}

func parseRule(text string) (r rule, err error) {
	from, to, ok := strings.Cut(text, ":=")
	if !ok {
		return r, fmt.Errorf("write it as from:=to")
	}
	from = strings.NewReplacer("rostopic://", "", "rosservice://", "").Replace(from)
	if node, rest, ok := strings.Cut(from, ":"); ok {
		r.node, from = node, rest
	}
	r.from, r.to = from, to
	switch from {
	case "__node", "__name":
		r.from = "__node"
		if !validNode.MatchString(to) {
			return r, fmt.Errorf("a node's name has only letters, digits and _, and starts with no digit")
		}
	case "__ns":
		if !validNamespace.MatchString(to) {
			return r, fmt.Errorf("a namespace looks like /robot_1, with a leading slash and only letters, digits and _")
		}
	default:
		for _, name := range []string{from, to} {
			if err := CheckName(name); err != nil {
				return r, err
			}
		}
	}
	return r, nil
}

func (n Names) firstRule(matches func(from string) bool) (to string, ok bool) {
	for _, r := range n.rules {
		if (r.node == "" || r.node == n.Node) && matches(r.from) {
			return r.to, true
		}
	}
	return "", false
}

// Resolve returns the full name of a topic or service. The name is absolute ("/tf"),
// relative to the namespace ("scan") or private to the node ("~/reset").
func (n Names) Resolve(name string) string {
	name = n.expand(name)
	if to, ok := n.firstRule(func(from string) bool { return n.expand(from) == name }); ok {
		return n.expand(to)
	}
	return name
}

func (n Names) expand(name string) string {
	if strings.HasPrefix(name, "/") {
		return name
	}
	if rest, private := strings.CutPrefix(name, "~"); private {
		name = strings.TrimSuffix(n.Node+"/"+strings.TrimPrefix(rest, "/"), "/")
	}
	if n.MayRepeatNamespace && strings.HasPrefix("/"+name, n.Namespace+"/") {
		return "/" + name
	}
	return strings.TrimSuffix(n.Namespace, "/") + "/" + name
}

// CheckName returns an error if ROS would refuse the name for a topic or service.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%q is no ROS name: between slashes use letters, digits and _, and start with no digit", name)
	}
	return nil
}
