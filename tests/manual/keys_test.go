package manual_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// keySet maps each key of a YAML mapping to whether it is required.
type keySet map[string]bool

func (set keySet) contains(part keySet) bool {
	for key, required := range part {
		if listed, found := set[key]; !found || required && !listed {
			return false
		}
	}
	return true
}

// Each struct that YAML is decoded into must have all its keys in one section of the page,
// and each key of a section must come from such a struct.
func TestTheManualListsTheKeysOfWorldsAndScenarios(t *testing.T) {
	structs := map[string]keySet{}
	for _, folder := range []string{"format/worldfile", "run/scenario", "sim"} {
		readYAMLTags(t, filepath.Join(testenv.Root(), "simcore", "internal", folder), structs)
	}
	documented := map[string]bool{}
	for title, section := range readKeySections(t) {
		inCode := keySet{}
		for name, keys := range structs {
			if section.contains(keys) {
				documented[name] = true
				for key := range keys {
					inCode[key] = true
				}
			}
		}
		for key := range section {
			if !inCode[key] {
				t.Errorf("docs/keys.md, %q: no struct whose keys are all there has the key %s", title, key)
			}
		}
	}
	for name, keys := range structs {
		if !documented[name] {
			t.Errorf("no section of docs/keys.md lists the keys of %s (true means required): %v", name, keys)
		}
	}
}

// readKeySections returns the keys that the list items of each section start with.
func readKeySections(t *testing.T) map[string]keySet {
	item := regexp.MustCompile("^- (`.*?`)( \\(required\\))?:")
	key := regexp.MustCompile("`([a-z_]+)`")
	sections, title := map[string]keySet{}, ""
	for line := range strings.Lines(readPage(t, filepath.Join(testenv.Root(), "docs", "keys.md"))) {
		if strings.HasPrefix(line, "#") {
			title = strings.Trim(line, "# \n")
			sections[title] = keySet{}
		}
		if match := item.FindStringSubmatch(line); match != nil {
			for _, name := range key.FindAllStringSubmatch(match[1], -1) {
				sections[title][name[1]] = match[2] != ""
			}
		}
	}
	return sections
}

// readYAMLTags adds the structs below a folder that have YAML tags. It reads the source, since most are unexported.
func readYAMLTags(t *testing.T, folder string, structs map[string]keySet) {
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && len(keysOf(spec)) > 0 {
				structs[file.Name.Name+"."+spec.Name.Name] = keysOf(spec)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func keysOf(spec *ast.TypeSpec) keySet {
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		return nil
	}
	keys := keySet{}
	for _, field := range structure.Fields.List {
		if field.Tag == nil {
			continue
		}
		key, option, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("yaml"), ",")
		if key != "" && key != "-" {
			keys[key] = option == "required"
		}
	}
	return keys
}
