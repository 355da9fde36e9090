package wire

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

// maxTeamName is in bytes. The name is repeated in everybody's perceptions.
const maxTeamName = 100

// Init is an agent's first message.
type Init struct {
	Model, Team string
	Number      int // 0 to 99
}

// ParseInit reads the first group of a message, and ignores what follows.
func ParseInit(body string) (Init, error) {
	for items := range groups(body) {
		if len(items) != 4 || items[0] != "init" || slices.ContainsFunc(items, isGroup) {
			break
		}
		number, err := strconv.Atoi(strings.TrimSpace(items[3]))
		if err != nil {
			return Init{}, fmt.Errorf("the player number %.20q is not a whole number", items[3])
		}
		team := items[2]
		if len(team) > maxTeamName || !utf8.ValidString(team) || strings.ContainsFunc(team, unicode.IsControl) {
			return Init{}, fmt.Errorf("the team name must be at most %d bytes of printable UTF-8", maxTeamName)
		}
		return Init{items[1], team, max(number%100, -(number % 100))}, nil
	}
	return Init{}, errors.New("the first message must be (init <model> <team> <number>)")
}

// Motor is a command for one joint.
type Motor struct {
	Effector           string
	Angle, Speed       float64 // targets, in rad and rad/s
	KP, KD, FeedTorque float64
}

// Speech is something said once.
type Speech struct {
	Volume  float64 // above 0, up to 1
	Payload []byte
}

// Actions is what one message asks of a robot.
type Actions struct {
	Motors []Motor
	Beam   *geom.Pose // as sent, before it is turned to the team's side
	Speech *Speech
}

// Parse replaces a with the actions in body, reusing its memory. It skips unknown
// groups, and stops at the first unreadable number.
func (a *Actions) Parse(body string) {
	*a = Actions{Motors: a.Motors[:0]}
	var v [5]float64
	for items := range groups(body) {
		switch {
		case slices.ContainsFunc(items, isGroup):
		case items[0] == "beam" && len(items) == 4:
			if !numbers(v[:3], items[1:]) {
				return
			}
			a.Beam = &geom.Pose{X: v[0], Y: v[1], Theta: v[2] * space.Degree}
		case items[0] == "SPK" && len(items) == 4:
			if !numbers(v[:1], items[2:3]) {
				return
			}
			payload, err := base64.StdEncoding.DecodeString(items[3])
			if items[1] == "say" && err == nil && len(payload) > 0 && v[0] > 0 {
				a.Speech = &Speech{min(v[0]/100, 1), payload}
			}
		case len(items) == 6:
			if !numbers(v[:], items[1:]) {
				return
			}
			a.Motors = append(a.Motors, Motor{items[0], v[0] * space.Degree, v[1] * space.Degree, v[2], v[3], v[4]})
		}
	}
}
