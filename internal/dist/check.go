package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
)

// checker type-checks our code for each target, which takes seconds where a build with a cold cache
// takes minutes. Of the libraries it reads only the declarations.
type checker struct {
	positions *token.FileSet
	parsed    map[string]*ast.File // by path; most serve every target
}

type importer func(path string) *types.Package

func (i importer) Import(path string) (*types.Package, error) { return i(path), nil }

func checkTypes(targets []target) error {
	c := checker{token.NewFileSet(), map[string]*ast.File{}}
	for _, t := range targets {
		if err := c.check(t); err != nil {
			return fmt.Errorf("%v: %w", t, err)
		}
		fmt.Println(t, "is sound")
	}
	return nil
}

func (c checker) check(t target) error {
	packages, err := t.packages()
	if err != nil {
		return err
	}
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	for _, p := range packages {
		if checked[p.ImportPath] != nil {
			continue
		}
		files, err := c.parse(p)
		if err != nil {
			return err
		}
		config := types.Config{
			IgnoreFuncBodies: !p.Module.Main, Sizes: types.SizesFor("gc", t.goarch),
			Importer: importer(func(path string) *types.Package { return checked[cmp.Or(p.ImportMap[path], path)] }),
		}
		if checked[p.ImportPath], err = config.Check(p.ImportPath, c.positions, files, nil); err != nil {
			return err
		}
	}
	return nil
}

func (c checker) parse(p linkedPackage) (files []*ast.File, err error) {
	for _, name := range p.GoFiles {
		path := filepath.Join(p.Dir, name)
		if c.parsed[path] == nil {
			if c.parsed[path], err = parser.ParseFile(c.positions, path, nil, parser.SkipObjectResolution); err != nil {
				return nil, err
			}
		}
		for _, declaration := range c.parsed[path].Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body == nil && p.Module.Main && len(p.SFiles) == 0 {
				return nil, fmt.Errorf("%s: %s has no body, and no assembly for this processor", path, function.Name)
			}
		}
		files = append(files, c.parsed[path])
	}
	return files, nil
}
