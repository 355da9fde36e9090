package testenv

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// ExpectDiagnosis runs "rosbridge doctor" until it finds just the faults that the patterns
// match, in any order, since peers take a moment to appear. A pattern that starts with
// "note" or "ok" must match an entry of that level. Each entry is matched as
// "LEVEL AREA: TEXT -> REMEDY". The words of line are variables, as NAME=value, and flags.
func ExpectDiagnosis(t testing.TB, line string, patterns ...string) {
	t.Helper()
	for deadline := time.Now().Add(Timeout); ; {
		entries, complaint := diagnose(t, line), ""
		for _, pattern := range patterns {
			if !regexp.MustCompile("(?m)^" + pattern).MatchString(entries) {
				complaint = "nothing matches " + pattern
			}
		}
		if got, want := strings.Count("\n"+entries, "\nfault"), strings.Count("\n"+strings.Join(patterns, "\n"), "\nfault"); got != want {
			complaint = fmt.Sprintf("%d faults, want %d", got, want)
		}
		if complaint == "" {
			t.Logf("doctor %s:\n%s", line, entries)
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("doctor %s: %s, in:\n%s", line, complaint, entries)
		}
	}
}

func diagnose(t testing.TB, line string) string {
	t.Helper()
	cmd := exec.Command(Binary(t, "rosbridge"), "doctor", "--json", "--wait", "1s")
	cmd.Env = cmd.Environ()
	for word := range strings.FieldsSeq(line) {
		if strings.Contains(word, "=") {
			cmd.Env = append(cmd.Env, word)
		} else {
			cmd.Args = append(cmd.Args, word)
		}
	}
	var logs, text strings.Builder
	cmd.Stderr = &logs
	output, _ := cmd.Output() // the status is judged below
	var entries []struct{ Level, Area, Text, Remedy string }
	if err := json.Unmarshal(output, &entries); err != nil || logs.Len() > 0 {
		t.Fatalf("%s: %v\n%s%s", cmd, err, output, &logs)
	}
	status := 0
	for _, entry := range entries {
		fmt.Fprintf(&text, "%s %s: %s -> %s\n", entry.Level, entry.Area, entry.Text, entry.Remedy)
		if entry.Level == "fault" {
			status = 1
			if entry.Remedy == "" {
				t.Errorf("no remedy for: %s", entry.Text)
			}
		}
	}
	if cmd.ProcessState.ExitCode() != status {
		t.Errorf("%s ends with status %d after:\n%s", cmd, cmd.ProcessState.ExitCode(), &text)
	}
	return text.String()
}
