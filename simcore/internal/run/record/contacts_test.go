package record

import (
	"testing"
	"time"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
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

func TestBodiesInReadsWhatDescribeCollisionWrites(t *testing.T) {
	type robot struct {
		name        string
		x, y, speed float64
	}
	for name, c := range map[string]struct {
		robots []robot
		a, b   string
	}{
		"a wall":          {[]robot{{"fork lift", 3, 0, 1}}, "fork lift", "the map"},
		"the floor's end": {[]robot{{"a", -4, 0, -1}}, "a", "the edge of the floor"},
		"a robot at rest": {[]robot{{"a", 0, 0, 1}, {"fork lift", 1, 0, 0}}, "a", "fork lift"},
		"two at once":     {[]robot{{"a", 3, 0, 1}, {"b", 3, 1, 1}}, "a", "b"},
		"three at once":   {[]robot{{"a", 3, 0, 1}, {"b", 3, 1, 1}, {"c", 3, 2, 1}}, "a", "2 others"},
	} {
		t.Run(name, func(t *testing.T) {
			floor := scene.AppendBox(nil, geom.Vec3{X: -5, Y: -5, Z: -0.1}, geom.Vec3{X: 5, Y: 5})
			m, err := floorplan.NewMap("wall", scene.AppendBox(floor, geom.Vec3{X: 4, Y: -5}, geom.Vec3{X: 5, Y: 5, Z: 2}))
			must(t, err)
			w, err := world.New(site.New(m), world.Setup{Seed: 1}, 1)
			must(t, err)
			defer w.Close()
			for _, r := range c.robots {
				_, err := w.AddRobot(world.AddRobot{Name: r.name, Pose: &geom.Pose{X: r.x, Y: r.y}})
				must(t, err)
			}
			for step := 0; step < 500 && w.Totals().Collisions == 0; step++ {
				for i, r := range w.Robots() {
					must(t, w.Drive(r, geom.Twist{Linear: c.robots[i].speed}))
				}
				w.Step()
			}
			text := describeCollision(w)
			if a, b := bodiesIn(text); a != c.a || b != c.b {
				t.Errorf("%q is read as %q and %q, want %q and %q", text, a, b, c.a, c.b)
			}
		})
	}
}
