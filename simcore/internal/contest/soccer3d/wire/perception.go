package wire

import (
	"encoding/base64"
	"strconv"
	"time"

	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

// Perception is what one agent learns in one cycle.
type Perception struct {
	Now, PlayTime time.Duration
	Mode          string
	Teams         [2]string // left and right; empty while a side has no name
	Scores        [2]int

	Torso          space.Pose
	Gyro, Accel    geom.Vec3 // in the torso's frame
	Joints         []robot.Joint
	Angles, Speeds []float64 // of Joints

	Listening bool // someone spoke, though Heard may be empty
	Heard     []Heard
	Looking   bool // this is a cycle with vision, though Sight may be empty
	Sight     Sight
}

// Heard is a message that reached the microphone.
type Heard struct {
	Azimuth int // degrees, positive to the left
	Payload []byte
}

// Polar is a position as the camera reports it.
type Polar struct {
	Distance           float64 // m
	Azimuth, Elevation float64 // degrees, positive to the left and up
}

// Detection is a point that the camera saw.
type Detection struct {
	Name string
	Polar
}

// SeenPlayer is a robot with at least one marker in view.
type SeenPlayer struct {
	Team    string
	Number  int
	Markers []Detection
}

// Sight is all that the camera saw.
type Sight struct {
	Objects []Detection // landmarks and the ball
	Players []SeenPlayer
}

// text is a message being written.
type text []byte

func (t text) add(parts ...string) text {
	for _, part := range parts {
		t = append(t, part...)
	}
	return t
}

func (t text) whole(n int) text { return strconv.AppendInt(t, int64(n), 10) }

func (t text) seconds(d time.Duration) text { return AppendFixed(t, d.Milliseconds(), 3) }

// values writes each value after a space.
func (t text) values(decimals int, values ...float64) text {
	for _, value := range values {
		t = appendTruncated(append(t, ' '), value, decimals)
	}
	return t
}

func (t text) vector(decimals int, v geom.Vec3) text { return t.values(decimals, v.X, v.Y, v.Z) }

// Append writes the perception's body. Agents match it with regular expressions,
// so order and spacing are part of the protocol.
func (p *Perception) Append(out []byte, dialect Dialect) []byte {
	t := text(out).add("(time (now ").seconds(p.Now).add("))(GS (t ").seconds(p.PlayTime).add(")(pm ", p.Mode, ")")
	for side, key := range [2]string{"(tl ", "(tr "} {
		if p.Teams[side] != "" {
			t = t.add(key, p.Teams[side], ")")
		}
	}
	t = t.add("(sl ").whole(p.Scores[0]).add(")(sr ").whole(p.Scores[1]).add("))")

	t = t.add("(quat (n ", dialect.name("torso_quat"), ") (q").values(3, p.Torso.Rot[:]...).add("))")
	t = t.add("(pos (n torso_pos) (p").vector(3, p.Torso.Pos).add("))")
	t = t.add("(GYR (n ", dialect.name("torso_gyro"), ") (rt").vector(2, p.Gyro.Scale(1/space.Degree)).add("))")
	t = t.add("(ACC (n ", dialect.name("torso_acc"), ") (a").vector(2, p.Accel).add("))")
	for i := range p.Joints {
		name := p.Joints[i].Perceptor
		if dialect == Guide {
			name = p.Joints[i].Effector
		}
		t = t.add("(HJ (n ", name, ")(ax").values(2, p.Angles[i]/space.Degree)
		t = t.add(")(vx").values(2, p.Speeds[i]/space.Degree).add("))")
	}

	if p.Listening {
		t = t.add("(MIC hear ")
		for _, heard := range p.Heard {
			t = t.add("(").whole(heard.Azimuth).add(" ", base64.StdEncoding.EncodeToString(heard.Payload), ")")
		}
		t = t.add(")")
	}
	if p.Looking {
		t = t.add("(See ").detections(p.Sight.Objects, dialect)
		for _, player := range p.Sight.Players {
			t = t.add("(P (team ", player.Team, ")(id ").whole(player.Number).add(")")
			t = t.detections(player.Markers, dialect).add(")")
		}
		t = t.add(")")
	}
	return t
}

func (t text) detections(detections []Detection, dialect Dialect) text {
	for _, d := range detections {
		t = t.add("(", dialect.name(d.Name), " (pol").values(2, d.Distance, d.Azimuth, d.Elevation).add("))")
	}
	return t
}
