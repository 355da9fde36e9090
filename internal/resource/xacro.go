package resource

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"paddock/internal/xmlfile"
)

// xacroTimeout is far more than a real robot takes on a busy machine.
const xacroTimeout = time.Minute

// NeedsXacro reports whether xacro would change anything that Paddock reads. Worlds often use it only to
// switch their plugins and windows on and off.
func NeedsXacro(root *xmlfile.Element) bool {
	var hasArguments, substitutes bool
	var needs func(e *xmlfile.Element) bool
	needs = func(e *xmlfile.Element) bool {
		switch e.Name {
		case "xacro:arg":
			hasArguments = true
			return false
		case "xacro:if", "xacro:unless":
			return root.Child("world") == nil || len(e.All("plugin", "gui", "light", "scene", "physics")) < len(e.Children)
		}
		hasCall := func(text string) bool { return strings.Contains(text, "$(arg ") || strings.Contains(text, "${") }
		substitutes = substitutes || hasCall(e.Text) || slices.ContainsFunc(e.Attrs, func(a xmlfile.Attr) bool { return hasCall(a.Value) })
		return strings.HasPrefix(e.Name, "xacro:") || slices.ContainsFunc(e.Children, needs)
	}
	return needs(root) || hasArguments && substitutes
}

// XacroArgs collects the values of a repeated flag. One value, such as a variable's, may hold several with spaces between.
type XacroArgs []string

var nextArg = regexp.MustCompile(`\s+\w+:=`)

// Set implements [flag.Value].
func (a *XacroArgs) Set(arg string) error {
	for arg = strings.TrimSpace(arg); arg != ""; {
		end := len(arg)
		if next := nextArg.FindStringIndex(arg); next != nil {
			end = next[0]
		}
		if err := CheckXacroArg(arg[:end]); err != nil {
			return err
		}
		*a, arg = append(*a, arg[:end]), strings.TrimSpace(arg[end:])
	}
	return nil
}

func (a *XacroArgs) String() string { return strings.Join(*a, " ") }

// CheckXacroArg refuses what xacro would take for a file or an option.
func CheckXacroArg(arg string) error {
	if name, _, found := strings.Cut(arg, ":="); !found || name == "" || name[0] == '-' {
		return fmt.Errorf("%.60q is no argument for xacro; write NAME:=VALUE", arg)
	}
	return nil
}

// expand runs the real xacro.
func (r *Resolver) expand(path string) ([]byte, error) {
	if _, err := ReadFile(path, MaxXMLBytes); err != nil {
		return nil, err
	}
	program, err := exec.LookPath("xacro")
	if err != nil {
		return nil, fmt.Errorf("%s needs xacro, which is not on the PATH; source your ROS installation, or expand the file where it is with `xacro %s > %s` and give the result",
			path, filepath.Base(path), expandedName(filepath.Base(path)))
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	prefix, err := os.MkdirTemp("", "paddock-xacro-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(prefix)
	environment, realPaths, err := r.indexPackages(prefix)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), xacroTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, append([]string{absolute}, r.options.XacroArgs...)...)
	var complaint bytes.Buffer
	command.Env, command.Stderr, command.WaitDelay = environment, &complaint, time.Second
	output, err := readOutput(command, cancel)
	switch {
	case len(output) > MaxXMLBytes:
		return nil, fmt.Errorf("xacro makes more than the limit of %d bytes of %s", MaxXMLBytes, path)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("xacro has not finished %s after %v", path, xacroTimeout)
	case err != nil:
		return nil, fmt.Errorf("xacro refuses %s (%w): %.1000q; it finds packages on --resource-path, and takes arguments from --xacro-arg",
			path, err, realPaths.Replace(strings.Join(strings.Fields(complaint.String()), " ")))
	}
	return []byte(realPaths.Replace(string(output))), nil
}

// readOutput runs a command, and stops it once it has written more than MaxXMLBytes.
func readOutput(command *exec.Cmd, stop func()) ([]byte, error) {
	pipe, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	output, err := io.ReadAll(io.LimitReader(pipe, MaxXMLBytes+1))
	if len(output) > MaxXMLBytes {
		stop()
	}
	return output, errors.Join(err, command.Wait())
}

func expandedName(name string) string {
	if stem := strings.TrimSuffix(name, ".xacro"); stem != name && IsDescription(stem) {
		return stem
	} else if stem != name {
		return stem + ".urdf"
	}
	return "expanded-" + name
}

// indexPackages makes an install prefix of links, so that $(find) also finds packages that were never built.
// It returns xacro's environment, and what turns paths through the links into real ones.
func (r *Resolver) indexPackages(prefix string) (environment []string, realPaths *strings.Replacer, err error) {
	index, links := filepath.Join(prefix, "share", "ament_index", "resource_index", "packages"), filepath.Join(prefix, "share")
	if err := os.MkdirAll(index, 0o700); err != nil {
		return nil, nil, err
	}
	r.scanPackages()
	var pairs []string
	for name, folder := range r.packages {
		folder, err := filepath.Abs(folder)
		if err != nil {
			return nil, nil, err
		}
		link := filepath.Join(links, name)
		if os.Symlink(folder, link) != nil {
			continue // Windows lets few users make links, and xacro still finds what is installed.
		}
		if err := os.WriteFile(filepath.Join(index, name), nil, 0o600); err != nil {
			return nil, nil, err
		}
		pairs = append(pairs, link+"/", folder+"/")
	}
	first := func(variable, folder string) string {
		return variable + "=" + strings.Join(append([]string{folder}, filepath.SplitList(os.Getenv(variable))...), string(filepath.ListSeparator))
	}
	return append(os.Environ(), first("AMENT_PREFIX_PATH", prefix), first("ROS_PACKAGE_PATH", links)), strings.NewReplacer(pairs...), nil
}
