package collada

import (
	"cmp"
	"strconv"

	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
)

// fault reports damage in an element.
func fault(e *xmlfile.Element, format string, args ...any) error {
	return mapfile.Damaged("line "+strconv.Itoa(e.Line)+": "+format, args...)
}

// numbers reads an element's list of numbers from the left, since a list may have millions.
type numbers struct {
	element *xmlfile.Element
	rest    string // It starts with a word, unless it is empty.
}

func numbersIn(e *xmlfile.Element) numbers { return numbers{e, e.Text} }

func (n *numbers) more() bool { return n.rest != "" }

func (n *numbers) word() (string, error) {
	if !n.more() {
		return "", fault(n.element, "<%s> has too few numbers", n.element.Name)
	}
	end := 0
	for end < len(n.rest) && n.rest[end] > ' ' {
		end++
	}
	word := n.rest[:end]
	for end < len(n.rest) && n.rest[end] <= ' ' {
		end++
	}
	n.rest = n.rest[end:]
	return word, nil
}

func (n *numbers) skip(count int) error {
	for range count {
		if _, err := n.word(); err != nil {
			return err
		}
	}
	return nil
}

func (n *numbers) float() (float64, error) {
	word, err := n.word()
	if err != nil {
		return 0, err
	}
	value, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return 0, fault(n.element, "%s", mapfile.NotANumber(word))
	}
	return value, nil
}

func (n *numbers) fill(values []float64) (err error) {
	for i := 0; i < len(values) && err == nil; i++ {
		values[i], err = n.float()
	}
	return err
}

// natural reads a count or an index.
func (n *numbers) natural() (int, error) {
	word, err := n.word()
	if err != nil {
		return 0, err
	}
	value, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		return 0, fault(n.element, "%.20q stands where a count or an index belongs", word)
	}
	return int(value), nil
}

// naturalAttr reads a count or an index from an attribute, or from the fallback if that is absent.
func naturalAttr(e *xmlfile.Element, name, fallback string) (int, error) {
	words := numbers{e, cmp.Or(e.Attr(name), fallback)}
	return words.natural()
}
