package resource

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// NotFoundError says where a URI was sought.
type NotFoundError struct {
	URI    string
	Sought []string
	// Fuel is set if the URI names a model on a Fuel server, or a file of one.
	Fuel *FuelModel
}

func (e *NotFoundError) Error() string {
	switch {
	case e.Fuel != nil:
		return fmt.Sprintf("%.300q: the Fuel model %.80q is in no cache (sought in %s); download it with `simcore map fetch` and this file's name",
			e.URI, e.Fuel.Name, strings.Join(e.Fuel.cacheFolders(), ", "))
	case len(e.Sought) == 0:
		return fmt.Sprintf("%.300q", e.URI)
	}
	return fmt.Sprintf("%.300q, sought at %.2000q", e.URI, e.Sought)
}

// Missing lists all that a description refers to and that was not found, each URI once.
type Missing []*NotFoundError

// maxMissing ends a search that has plainly gone wrong.
const maxMissing = 2000

// Note adds err to the list if it is a *NotFoundError, and returns any other. It returns the list when that is full.
func (m *Missing) Note(err error) error {
	notFound, ok := errors.AsType[*NotFoundError](err)
	if !ok {
		return err
	}
	if !slices.ContainsFunc(*m, func(e *NotFoundError) bool { return e.URI == notFound.URI }) {
		*m = append(*m, notFound)
	}
	if len(*m) >= maxMissing {
		return *m
	}
	return nil
}

// Err returns the list as an error, or nil if it is empty.
func (m Missing) Err() error {
	if len(m) == 0 {
		return nil
	}
	return m
}

func (m Missing) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d of the files that it refers to cannot be found", len(m))
	if slices.ContainsFunc(m, func(e *NotFoundError) bool { return e.Fuel == nil }) {
		text.WriteString("; give the folders that hold their models or packages to --resource-path (RESOURCES in Compose)")
	}
	for _, e := range m {
		text.WriteString("\n  " + e.Error())
	}
	return text.String()
}
