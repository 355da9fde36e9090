package main

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// relativeLink matches a Markdown link to a file: its text, and the path before any anchor.
var relativeLink = regexp.MustCompile(`\[([^\]]*)\]\(([^)#:]+)(?:#[^)]*)?\)`)

// spellOutDeadLinks replaces each link to a file that is not shipped with that file's path in the
// source.
func spellOutDeadLinks(files []file) {
	for i, page := range files {
		if path.Ext(page.name) != ".md" {
			continue
		}
		files[i].data = relativeLink.ReplaceAllFunc(page.data, func(link []byte) []byte {
			parts := relativeLink.FindSubmatch(link)
			target := path.Join(path.Dir(page.name), string(parts[2]))
			if slices.ContainsFunc(files, func(f file) bool { return strings.HasPrefix(f.name+"/", target+"/") }) {
				return link
			}
			return fmt.Appendf(nil, "%s (`%s` in the source)", parts[1], target)
		})
	}
}
