package record

import (
	"fmt"
	"regexp"
	"time"

	"paddock/simcore/internal/sim/world"
)

// contactGap is how long two bodies must be apart before their next contact is a new collision.
// A robot that shoves is stopped and starts again many times a second.
const contactGap = 2 * time.Second

// A file names the bodies of a collision only in the text of its mark. These patterns match what
// describeCollision writes, and the wordings in older files.
var (
	twoBodies = regexp.MustCompile(`^(?:(.+) and (.+) collide|(.+) hits (?:the )?robot "?(.+?)"?|(.+?) hits (.+))$`)
	oneRobot  = regexp.MustCompile(`^(.+) collides$`)
)

// Contacts tells a new collision from a repeat of one that is going on. The zero value is ready.
type Contacts struct {
	// latest is when each pair of bodies touched, and under an empty second name when each touched anything.
	latest map[[2]string]time.Duration
}

// Repeats reports whether a mark only continues a collision. It must see the marks in order of time.
func (c *Contacts) Repeats(mark Mark) bool {
	if mark.Kind != "collision" {
		return false
	}
	if c.latest == nil {
		c.latest = map[[2]string]time.Duration{}
	}
	a, b := bodiesIn(mark.Text)
	pair := [2]string{max(a, b), min(a, b)}
	before, seen := c.latest[pair]
	c.latest[pair], c.latest[[2]string{a}], c.latest[[2]string{b}] = mark.At, mark.At, mark.At
	return seen && mark.At-before < contactGap
}

// describeCollision returns the text of the mark for the contacts that began in the latest step.
// bodiesIn parses it, so the two change together.
func describeCollision(w *world.World) string {
	var names []string
	var obstacle string
	for _, r := range w.Robots() {
		if r.ContactBegan() {
			names, obstacle = append(names, r.Name), r.Obstacle()
		}
	}
	switch len(names) {
	case 0:
		return "a collision"
	case 1:
		return names[0] + " hits " + obstacle
	case 2:
		return names[0] + " and " + names[1] + " collide"
	}
	return fmt.Sprintf("%s and %d others collide", names[0], len(names)-1)
}

// bodiesIn returns who collided. The second is empty if the text does not say what was hit.
func bodiesIn(text string) (a, b string) {
	if m := twoBodies.FindStringSubmatch(text); m != nil {
		return m[1] + m[3] + m[5], m[2] + m[4] + m[6] // only one alternative has matched
	}
	if m := oneRobot.FindStringSubmatch(text); m != nil {
		return m[1], ""
	}
	return text, ""
}
