package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

func pages() []string {
	docs, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	top, _ := filepath.Glob(filepath.Join(testenv.Root(), "*.md"))
	return append(top, docs...)
}

func readPage(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

// anchors returns the fragments that lead to a page's headings, as GitHub spells them.
func anchors(text string) (fragments []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		fragments = append(fragments, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return fragments
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:\s]*)(?:#([^)]*))?\)`)
	for _, page := range pages() {
		for _, match := range link.FindAllStringSubmatch(readPage(t, page), -1) {
			target, fragment := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			if err != nil || fragment != "" && !slices.Contains(anchors(readPage(t, target)), fragment) {
				t.Errorf("%s links to %s, which is not there", filepath.Base(page), match[0][1:])
			}
		}
	}
}

func TestTheSourcePathsInTheManualExist(t *testing.T) {
	path := regexp.MustCompile("(?:[ `]|\\./)((?:simcore|rosbridge|internal|tests|examples|launch|containers|proto)/[\\w./-]*\\w)")
	for _, page := range pages() {
		if filepath.Base(page) == "architecture.md" { // its examples name files that the reader is to add
			continue
		}
		for _, match := range path.FindAllStringSubmatch(readPage(t, page), -1) {
			_, err := os.Stat(filepath.Join(testenv.Root(), match[1]))
			if err != nil && match[1] != "containers/kubernetes/token.env" { // the reader makes that
				t.Errorf("%s names %s, which is not there", filepath.Base(page), match[1])
			}
		}
	}
}
