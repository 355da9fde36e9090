package doctor

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// Level says what an entry means for the user.
type Level string

// Only a Fault makes the doctor fail.
const (
	OK    Level = "ok"
	Note  Level = "note"
	Fault Level = "fault"
)

// The areas, in the order in which they are examined.
const (
	coreArea   = "core"
	peersArea  = "peers"
	topicsArea = "topics"
	clocksArea = "clocks"
	framesArea = "frames"
)

// Entry is one thing that the doctor saw.
type Entry struct {
	Level  Level  `json:"level"`
	Area   string `json:"area"`
	Text   string `json:"text"`
	Remedy string `json:"remedy,omitempty"`
}

// Report is all that it saw.
type Report []Entry

func (r *Report) add(level Level, area, remedy, format string, args ...any) {
	entry := Entry{level, area, printable(fmt.Sprintf(format, args...)), printable(remedy)}
	if !slices.Contains(*r, entry) {
		*r = append(*r, entry)
	}
}

func (r *Report) ok(area, format string, args ...any) { r.add(OK, area, "", format, args...) }

func (r *Report) note(area, remedy, format string, args ...any) {
	r.add(Note, area, remedy, format, args...)
}

func (r *Report) fault(area, remedy, format string, args ...any) {
	r.add(Fault, area, remedy, format, args...)
}

// Faults counts the faults.
func (r Report) Faults() (count int) {
	for _, entry := range r {
		if entry.Level == Fault {
			count++
		}
	}
	return count
}

// Print writes the report for a person.
func (r Report) Print(w io.Writer) error {
	var text strings.Builder
	for _, entry := range r {
		level := string(entry.Level)
		if entry.Level == Fault {
			level = strings.ToUpper(level)
		}
		fmt.Fprintf(&text, "%-5s  %-6s  %s\n", level, entry.Area, entry.Text)
		if entry.Remedy != "" {
			fmt.Fprintf(&text, "%13s  %s\n", "->", entry.Remedy)
		}
	}
	fmt.Fprintf(&text, "%s found\n", count(r.Faults(), "fault"))
	_, err := io.WriteString(w, text.String())
	return err
}

// printable keeps the names that peers choose from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// list joins the first few of the distinct names, in order.
func list(names []string) string {
	const most = 6
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
