package wire

import (
	"strconv"
	"strings"

	"paddock/internal/spatial"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

// Command is a monitor's KickOff, DropBall, MoveBall, MoveAgent or RequestFull.
type Command interface{ command() }

// KickOff starts play. Side is "Left", "Right", or empty to toss a coin.
type KickOff struct{ Side string }

// DropBall lets play go on from where the ball is.
type DropBall struct{}

// MoveBall sets the ball's position and velocity.
type MoveBall struct{ Pos, Velocity geom.Vec3 }

// MoveAgent sets a robot down. Team is "Left", "Right" or a team's name.
type MoveAgent struct {
	Team   string
	Number int
	To     space.Pose
}

// RequestFull asks for the whole scene in the stream's next message.
type RequestFull struct{}

func (KickOff) command()     {}
func (DropBall) command()    {}
func (MoveBall) command()    {}
func (MoveAgent) command()   {}
func (RequestFull) command() {}

// ParseCommands reads a monitor's message. It skips unknown and incomplete commands,
// and stops at the first unreadable number.
func ParseCommands(body string) []Command {
	var commands []Command
	for items := range groups(body) {
		switch items[0] {
		case "kickOff":
			commands = append(commands, parseKickOff(items[1:]))
		case "dropBall":
			commands = append(commands, DropBall{})
		case "reqfullstate":
			commands = append(commands, RequestFull{})
		case "ball", "agent":
			move, readable := parseMove(items[1:])
			switch {
			case !readable:
				return commands
			case !move.placed:
			case items[0] == "ball":
				commands = append(commands, MoveBall{move.To.Pos, move.velocity})
			case move.Team != "" && move.Number >= 0:
				commands = append(commands, move.MoveAgent)
			}
		}
	}
	return commands
}

func parseKickOff(arguments []string) KickOff {
	if len(arguments) > 0 {
		switch arguments[0] {
		case "Left", "left", "L", "l":
			return KickOff{"Left"}
		case "Right", "right", "R", "r":
			return KickOff{"Right"}
		}
	}
	return KickOff{}
}

// move gathers the inner groups of a ball or agent command.
type move struct {
	MoveAgent
	velocity geom.Vec3
	placed   bool
}

var vectorLengths = map[string]int{"pos": 3, "vel": 3, "move": 4, "move3d": 7}

func parseMove(arguments []string) (m move, readable bool) {
	m.Number = -1
	for items := range groups(strings.Join(arguments, " ")) {
		key, values := items[0], items[1:]
		switch {
		case key == "team" && len(values) == 1:
			m.Team = values[0]
		case key == "unum" && len(values) == 1:
			var err error
			m.Number, err = strconv.Atoi(values[0])
			if err != nil {
				return m, false
			}
		case len(values) > 0 && len(values) == vectorLengths[key]:
			v := make([]float64, len(values))
			if !numbers(v, values) {
				return m, false
			}
			m.set(key, v)
		}
	}
	return m, true
}

func (m *move) set(key string, v []float64) {
	if key == "vel" {
		m.velocity = space.Vec(v)
		return
	}
	m.To, m.placed = space.At(v[0], v[1], v[2]), true
	switch key {
	case "move":
		m.To.Rot = space.Yaw(v[3] * space.Degree)
	case "move3d":
		m.To.Rot = spatial.Quat(v[3:]).Unit()
	}
}
