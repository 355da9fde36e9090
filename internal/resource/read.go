package resource

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paddock/internal/textfile"
	"paddock/internal/xmlfile"
)

// MaxXMLBytes bounds a world, a model or a robot, after xacro.
const MaxXMLBytes = 32 << 20

// IsDescription reports whether a name is that of an SDF, URDF or xacro file.
func IsDescription(name string) bool {
	return slices.Contains([]string{".sdf", ".world", ".urdf", ".xacro", ".model"}, strings.ToLower(filepath.Ext(name)))
}

// ReadFile reads a regular file of up to limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	// Look before opening, since opening a pipe would wait for its writer.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w; check the path", path, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a folder, a device or a pipe; name a file", path)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s has %d bytes, and the limit is %d", path, info.Size(), limit)
	}
	data, err := os.ReadFile(path)
	if textfile.IsLFSPointer(data) {
		return nil, fmt.Errorf("%s: %w", path, textfile.ErrLFSPointer)
	}
	return data, err
}

func readXML(path string) (*xmlfile.Element, error) {
	data, err := ReadFile(path, MaxXMLBytes)
	if err != nil {
		return nil, err
	}
	return xmlfile.Parse(path, data)
}

// ReadXML reads a description, or that of the model in a folder. The elements' File is the file that was read.
// The folders around it are searched from then on.
func (r *Resolver) ReadXML(path string) (root *xmlfile.Element, err error) {
	if isFolder(path) {
		if path, err = modelFile(path); err != nil {
			return nil, err
		}
	}
	r.lookNear(path)
	if !strings.EqualFold(filepath.Ext(path), ".xacro") {
		if root, err = readXML(path); err != nil || !NeedsXacro(root) {
			return root, err
		}
	}
	expanded, err := r.expand(path)
	if err != nil {
		return nil, err
	}
	if root, err = xmlfile.Parse(path, expanded); err != nil {
		return nil, fmt.Errorf("after xacro, %w", err)
	}
	return root, nil
}

// modelFile returns the newest description that a folder's model.config lists.
func modelFile(folder string) (string, error) {
	name, newest := "model.sdf", -1
	config, err := readXML(filepath.Join(folder, "model.config"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	for _, entry := range config.All("sdf") {
		if version := MinorVersion(entry); version > newest && entry.Text != "" {
			name, newest = entry.Text, version
		}
	}
	return filepath.Join(folder, name), nil
}

// MinorVersion returns the 7 of an element's version="1.7", or 0.
func MinorVersion(e *xmlfile.Element) (minor int) {
	_, _ = fmt.Sscanf(e.Attr("version"), "1.%d", &minor) // It stays 0 for anything else.
	return minor
}
