package record

import (
	"testing"
	"time"
)

func TestRepeatedContactsAreOneCollision(t *testing.T) {
	var contacts Contacts
	for _, c := range []struct {
		milliseconds int
		kind, text   string
		repeats      bool
	}{
		{0, "collision", "a collides", false},
		{1500, "collision", "a collides", true},
		{1600, "collision", "b collides", false},
		{3000, "collision", "a collides", true},
		{3100, "collision", "a and b collide", false},
		{4900, "collision", "b collides", true},
		{5000, "collision", `b hits robot "a"`, true},
		{5100, "collision", `a hits robot "b"`, true},
		{5200, "collision", "a and c collide", false},
		{5300, "collision", "a hits the map", false},
		{5400, "collision", `a hits box "crate"`, false},
		{5500, "collision", `a hits box "crate"`, true},
		{5600, "collision", `c hits box "crate"`, false},
		{7500, "collision", `a hits box "crate"`, false},
		{8000, "call", "goal for blue", false},
		{8100, "call", "goal for blue", false},
	} {
		if got := contacts.Repeats(Mark{time.Duration(c.milliseconds) * time.Millisecond, c.kind, c.text}); got != c.repeats {
			t.Errorf("%q at %d ms: repeats is %t", c.text, c.milliseconds, got)
		}
	}
}

func FuzzContacts(f *testing.F) {
	f.Add("a and b collide")
	f.Add(`a hits robot "b"`)
	f.Add("")
	f.Fuzz(func(t *testing.T, text string) {
		var contacts Contacts
		if mark := (Mark{Kind: "collision", Text: text}); contacts.Repeats(mark) || !contacts.Repeats(mark) {
			t.Errorf("%q should be new once, and then repeat", text)
		}
	})
}
