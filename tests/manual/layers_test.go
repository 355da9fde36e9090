// Package manual_test holds the manual and the code to each other: imports to its tables, and links to files.
package manual_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

var (
	tableHead = regexp.MustCompile("^\\| In `([\\w/]+)`")
	quoted    = regexp.MustCompile("`([^`]+)`")
)

// layer is a folder that a table of the architecture lists. Paths count from the repository's root.
type layer struct {
	folder    string
	mayImport []string
}

func within(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

// readLayers reads the tables. In the last column a name is a folder of that table, or else of the
// repository, and the word "below" stands for the table's later rows.
func readLayers(t *testing.T) (layers []*layer) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	var parent string
	var above []*layer // those that may import the rows below them
	folders := func(cell string) (found []string) {
		for _, name := range quoted.FindAllStringSubmatch(cell, -1) {
			folder := path.Join(parent, name[1])
			if _, err := os.Stat(filepath.Join(testenv.Root(), folder)); err != nil {
				folder = name[1]
			}
			if _, err := os.Stat(filepath.Join(testenv.Root(), folder)); err != nil {
				t.Errorf("docs/architecture.md lists %s, which is not there", name[1])
			}
			found = append(found, folder)
		}
		return found
	}
	for line := range strings.Lines(string(text)) {
		if head := tableHead.FindStringSubmatch(line); head != nil {
			parent, above = head[1], nil
			continue
		}
		cells := strings.Split(line, "|")
		if parent == "" || len(cells) != 5 {
			parent = ""
			continue
		}
		row := folders(cells[1])
		for _, upper := range above {
			upper.mayImport = append(upper.mayImport, row...)
		}
		for _, folder := range row {
			l := &layer{folder, append(folders(cells[3]), folder)}
			layers = append(layers, l)
			if strings.Contains(cells[3], "below") {
				above = append(above, l)
			}
		}
	}
	return layers
}

// listImports returns what each package below the patterns imports, with ours named from the repository's root.
func listImports(t *testing.T, patterns ...string) map[string][]string {
	list := exec.Command("go", append([]string{"list", "-e", "-tags", "mujoco", "-f", `{{.ImportPath}} {{join .Imports " "}}`}, patterns...)...)
	list.Dir, list.Stderr = testenv.Root(), t.Output()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		imports[strings.TrimPrefix(paths[0], "paddock/")] = paths[1:]
	}
	return imports
}

func TestImportsKeepToTheLayers(t *testing.T) {
	layers := readLayers(t)
	for pkg, imports := range listImports(t, "./simcore/internal/...", "./rosbridge/internal/...", "./internal/...") {
		// The longest match counts, so a row can make an exception for one package of a folder.
		var own *layer
		for _, l := range layers {
			if within(pkg, l.folder) && (own == nil || len(l.folder) > len(own.folder)) {
				own = l
			}
		}
		if own == nil {
			t.Errorf("docs/architecture.md does not list %s", pkg)
			continue
		}
		for _, imported := range imports {
			imported, ours := strings.CutPrefix(imported, "paddock/")
			if ours && !slices.ContainsFunc(own.mayImport, func(folder string) bool { return within(imported, folder) }) {
				t.Errorf("%s imports %s, which docs/architecture.md does not allow for %s", pkg, imported, own.folder)
			}
		}
	}
}

func TestOnlyTheCommandLinesKnowFlags(t *testing.T) {
	for pkg, imports := range listImports(t, "./simcore/internal/...", "./rosbridge/internal/...", "./internal/...") {
		if within(pkg, "simcore/internal/cli") || within(pkg, "internal/command") || pkg == "internal/dist" {
			continue
		}
		for _, imported := range imports {
			if imported == "paddock/internal/command" || strings.Contains(imported, "urfave/cli") {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
}

func TestTheSimulationHasNoFileSocketClockOrFlag(t *testing.T) {
	wallClock := regexp.MustCompile(`\btime\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)\(`)
	for pkg, imports := range listImports(t, "./simcore/internal/sim/...") {
		for _, imported := range imports {
			if slices.ContainsFunc([]string{"os", "io/fs", "net", "flag", "log"}, func(banned string) bool { return within(imported, banned) }) {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
		sources, _ := filepath.Glob(filepath.Join(testenv.Root(), pkg, "*.go")) // the pattern is well formed
		for _, source := range sources {
			text, err := os.ReadFile(source)
			if err != nil {
				t.Fatal(err)
			}
			if call := wallClock.Find(text); call != nil && !strings.HasSuffix(source, "_test.go") {
				t.Errorf("%s calls %s)", source, call)
			}
		}
	}
}
