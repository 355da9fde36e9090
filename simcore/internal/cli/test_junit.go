package cli

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"paddock/internal/outfile"
	"paddock/internal/spelling"
	"paddock/simcore/internal/run/scenario"
)

// junitIntervalFactor keeps interim reports to a twentieth of a sweep's time, however long they grow.
const junitIntervalFactor = 20

// junitFile is the report that --junit names. Until the last run has ended it holds a failure,
// so that a test which is killed leaves no passing report. With no path it writes nothing.
type junitFile struct {
	path string
	due  time.Time // of the next interim report
}

// failJUnitInAdvance writes a failing report before the command line is parsed. If parsing
// fails no action runs, and the report of an earlier test would otherwise stay.
func failJUnitInAdvance(words []string) {
	if path := findJUnitPath(words); path != "" {
		report := junitFile{path: path}
		// The action tries again, and reports any error.
		_ = report.writeInterim(nil, "simcore refused its command line, or was killed before the first run: see its error output")
	}
}

// findJUnitPath returns the value of --junit in a line that means to run a test, even a line with mistakes.
func findJUnitPath(words []string) (path string) {
	isHelp := func(word string) bool { return word == "-h" || word == "-help" || word == "--help" }
	if len(words) == 0 || slices.ContainsFunc(words, isHelp) {
		return ""
	}
	if flagFirst := strings.HasPrefix(words[0], "-"); !spelling.IsTypo(words[0], "test") && !flagFirst {
		return ""
	}
	for i, word := range words {
		if word == "--" {
			break
		}
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !strings.HasPrefix(word, "-") || !spelling.IsTypo(name, "junit") {
			continue
		}
		if !joined && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
			value = words[i+1]
		}
		path = value
	}
	return path
}

// writeInterim writes the results so far, and a failure that says why there are no more.
func (f *junitFile) writeInterim(results []scenario.Result, why string) error {
	if f.path == "" || time.Now().Before(f.due) || !canBeRewritten(f.path) {
		return nil
	}
	began := time.Now()
	err := f.write(append(slices.Clip(results), unfinishedTest(why)))
	f.due = time.Now().Add(junitIntervalFactor * time.Since(began))
	return err
}

// canBeRewritten is false for a pipe or a standard stream, which must get one report only.
func canBeRewritten(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return true // writing says what is wrong, if anything
	}
	return info.Mode().IsRegular() && !slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(stream *os.File) bool {
		own, err := stream.Stat()
		return err == nil && os.SameFile(own, info)
	})
}

func (f *junitFile) write(results []scenario.Result) error {
	if f.path == "" {
		return nil
	}
	var report bytes.Buffer
	err := scenario.WriteJUnit(&report, results)
	if err == nil {
		err = outfile.Write(outfile.File{Path: f.path, Kind: outfile.JUnit, Data: report.Bytes()})
	}
	if err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}

// unfinishedTest is the failure that a report shows in place of the runs that were not made.
func unfinishedTest(why string) scenario.Result {
	return scenario.Result{Scenario: "simcore test", Checks: []scenario.Check{scenario.Unfinished(why)}}
}
