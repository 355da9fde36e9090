package scenario

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"
)

// FileName makes a user's name safe as part of a file's.
func FileName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, name)
}

func verdict(passed bool) string {
	if passed {
		return "pass"
	}
	return "FAIL"
}

// Print writes a run as a table. A brief one leaves out the checks that passed.
func (r Result) Print(w io.Writer, brief bool) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s  %s, seed %d: %.1f simulated seconds in %.1f s\n", verdict(r.Passed()), r.Scenario, r.Seed, r.Seconds, r.WallSeconds)
	for _, check := range r.Checks {
		if !brief || !check.Passed {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", verdict(check.Passed), check.Robot, check.Name, check.Detail)
		}
	}
	if r.Report != nil && !brief {
		fmt.Fprint(table, r.Report.Table("  "))
	}
	if r.Kept != "" {
		fmt.Fprintf(table, "  the recording and the controllers' output are in %s\n", r.Kept)
	}
	return table.Flush()
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Time     float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes JUnit XML, with a suite for each run and a case for each check.
func WriteJUnit(w io.Writer, results []Result) error {
	var report struct {
		XMLName  xml.Name     `xml:"testsuites"`
		Tests    int          `xml:"tests,attr"`
		Failures int          `xml:"failures,attr"`
		Suites   []junitSuite `xml:"testsuite"`
	}
	for _, result := range results {
		suite := junitSuite{Name: fmt.Sprintf("%s, seed %d", result.Scenario, result.Seed), Tests: len(result.Checks), Time: result.WallSeconds}
		for _, check := range result.Checks {
			one := junitCase{Class: suite.Name, Name: strings.TrimPrefix(check.Robot+": "+check.Name, ": "), Output: check.Detail}
			if !check.Passed {
				one.Failure = &junitFailure{Message: check.Detail, Text: check.Detail}
				if result.Kept != "" {
					one.Failure.Text += "\nrecording and output: " + result.Kept
				}
				suite.Failures++
			}
			suite.Cases = append(suite.Cases, one)
		}
		report.Tests, report.Failures = report.Tests+suite.Tests, report.Failures+suite.Failures
		report.Suites = append(report.Suites, suite)
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
