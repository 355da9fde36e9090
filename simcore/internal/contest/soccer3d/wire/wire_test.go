package wire

import (
	"bytes"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"paddock/internal/spatial"
	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

func TestNumbersAreCutAndShort(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0.0", -0.004: "-0.0", 21: "21.0", 31.409: "31.4", -1.819: "-1.81", 0.05: "0.05", 1e-9: "0.0", 1e7: "10000000.0", 59.999: "59.99",
	} {
		if got := string(appendTruncated(nil, value, 2)); got != want {
			t.Errorf("%v reads %s, want %s", value, got, want)
		}
	}
}

func FuzzNumber(f *testing.F) {
	f.Add(0.29)
	f.Add(math.Inf(-1))
	f.Fuzz(func(t *testing.T, value float64) {
		got := string(appendTruncated(nil, value, 3))
		want := strconv.FormatFloat(math.Trunc(value*1000)/1000, 'f', -1, 64)
		if !strings.Contains(want, ".") {
			want += ".0"
		}
		if math.Abs(value) < 1e11 && got != want || strings.Trim(got, "-.0123456789") != "" {
			t.Errorf("%v reads %s, want %s", value, got, want)
		}
	})
}

func TestInit(t *testing.T) {
	for body, want := range map[string]Init{
		"(init T1 Blue 1)":                  {"T1", "Blue", 1},
		"x (init  K1 Équipe -107 )(beam 1 ": {"K1", "Équipe", 7},
		"(init T1 B -9223372036854775808)":  {"T1", "B", 8},
		"":                                  {}, "(init T1 Blue)": {}, "(init T1 Blue 1 2)": {}, "(init T1 Blue 1.5)": {}, "(init T1 (Blue) 1)": {},
		"(syn)(init T1 Blue 1)": {}, "(init T1 Bl\nue 1)": {}, "(init T1 \xff 1)": {}, "(init T1 Blue 1": {},
	} {
		if got, err := ParseInit(body); got != want || (err == nil) != (want != Init{}) {
			t.Errorf("%q gives %+v, %v", body, got, err)
		}
	}
}

func TestActions(t *testing.T) {
	head := []Motor{{"he1", math.Pi / 2, -math.Pi, 25, 0.6, 1e-5}}
	const move = "(he1 90 -180 25.00 0.6 1e-05)"
	for body, want := range map[string]Actions{
		"":                                   {},
		"(syn)(say hello)()(a (b) 1 2 3 4)":  {},
		") noise " + move + "\n(he2 1 2":     {Motors: head},
		move + "(he2 x 0 0 0 0)(beam 1 2 0)": {Motors: head},
		move + "(he2 nan 0 0 0 0)" + move:    {Motors: head},
		"(beam 9 9 9)(beam -1 2 180)":        {Beam: &geom.Pose{X: -1, Y: 2, Theta: math.Pi}},
		"(SPK say 250 aGVsbG8=)":             {Speech: &Speech{1, []byte("hello")}},
		"(SPK say 0 AA==)(SPK shout 9 AA==)(SPK say 9 A)(beam 1 2)": {},
	} {
		var got Actions
		got.Parse(body)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", body, got, want)
		}
	}
}

func TestCommands(t *testing.T) {
	turned := space.Pose{Pos: geom.Vec3{X: 1, Y: 2, Z: 3}, Rot: spatial.Quat{0, 0, 0, 1}}
	for body, want := range map[string][]Command{
		"(kickOff l)(kickOff Right)(kickOff)(kickOff None)":        {KickOff{"Left"}, KickOff{"Right"}, KickOff{}, KickOff{}},
		"(playMode PlayOn)(killsim)(dropBall)(reqfullstate)":       {DropBall{}, RequestFull{}},
		"(ball (vel 1 0 0))(ball (vel 4 5 6) (pos 1 2 3))":         {MoveBall{turned.Pos, geom.Vec3{X: 4, Y: 5, Z: 6}}},
		"(agent (unum 2)(team Red)(pos 1 2 3))(agent (pos 0 0 0))": {MoveAgent{"Red", 2, space.At(1, 2, 3)}},
		"(agent (team Left)(unum 0)(move3d 1 2 3 0 0 0 7))":        {MoveAgent{"Left", 0, turned}},
		"(agent (team Left)(unum 0)(move 1 2 3 90))":               {MoveAgent{"Left", 0, space.Pose{Pos: turned.Pos, Rot: space.Yaw(math.Pi / 2)}}},
		"(dropBall)(ball (pos inf 0 0))(dropBall)":                 {DropBall{}},
	} {
		if got := ParseCommands(body); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", body, got, want)
		}
	}
}

func FuzzMessages(f *testing.F) {
	for _, seed := range []string{"", "(init T1 Blue 1)", "(beam 1 2 3)(he1 0 0 1 1 0)(SPK say 5 AA==)", "(agent (unum 1)(team L)(move3d 0 0 1 0 0 0 0))(ball (pos 1 2 3))"} {
		f.Add(seed)
	}
	f.Add("(kickOff Left)(dropBall)(reqfullstate)(ball (vel 1 -2e3 0.5))(agent (team R)(unum 11)(move 1 2 3 90))(agent (unum 2)(team L)(pos 0 0 1))")
	f.Fuzz(func(t *testing.T, body string) {
		if init, err := ParseInit(body); err == nil && (init.Number < 0 || init.Number > 99 || init.Team == "" || strings.ContainsAny(init.Team, "() \n")) {
			t.Errorf("accepted %+v", init)
		}
		var actions Actions
		actions.Parse(body)
		for _, m := range actions.Motors {
			if math.IsNaN(0*m.Angle + 0*m.Speed + 0*m.KP + 0*m.KD + 0*m.FeedTorque) {
				t.Errorf("accepted %+v", m)
			}
		}
		for _, command := range ParseCommands(body) {
			if move, ok := command.(MoveAgent); ok && !(math.Abs(move.To.Rot.Rotate(geom.Vec3{X: 1}).Len()-1) < 1e-9) {
				t.Errorf("accepted %+v", move)
			}
		}
	})
}

func FuzzFraming(f *testing.F) {
	f.Add(append(Message(nil), Message([]byte("(syn)"))...))
	f.Add([]byte("(init T1 Blue 1)"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var again []byte
		reader := bytes.NewReader(stream)
		for body, err := ReadMessage(reader); err == nil; body, err = ReadMessage(reader) {
			again = append(again, Message(body)...)
		}
		if !bytes.HasPrefix(stream, again) {
			t.Errorf("read %q from %q", again, stream)
		}
	})
}

func TestPerceptionInBothDialects(t *testing.T) {
	spot := Polar{2.219, -0.001, -26.425}
	p := Perception{
		Now: 20600 * time.Millisecond, Mode: "PlayOn", Teams: [2]string{"Blue"}, Scores: [2]int{1, 0},
		Torso: space.At(-3, 21, 0.6735), Gyro: geom.Vec3{Z: 1}, Accel: geom.Vec3{Z: 9.809},
		Joints: robot.Find("T1").Joints[:1], Angles: []float64{0.5}, Speeds: []float64{0},
		Listening: true, Heard: []Heard{{-18, []byte("hello")}, {40, []byte{0}}},
		Looking: true, Sight: Sight{[]Detection{{"g_rlp", spot}, {"B", spot}}, []SeenPlayer{{"Red", 11, []Detection{{"head", spot}}}}},
	}
	league := "(time (now 20.6))(GS (t 0.0)(pm PlayOn)(tl Blue)(sl 1)(sr 0))(quat (n torso_quat) (q 1.0 0.0 0.0 0.0))" +
		"(pos (n torso_pos) (p -3.0 21.0 0.673))(GYR (n torso_gyro) (rt 0.0 0.0 57.29))(ACC (n torso_acc) (a 0.0 0.0 9.8))" +
		"(HJ (n q_hj1)(ax 28.64)(vx 0.0))(MIC hear (-18 aGVsbG8=)(40 AA==))" +
		"(See (g_rlp (pol 2.21 -0.0 -26.42))(B (pol 2.21 -0.0 -26.42))(P (team Red)(id 11)(head (pol 2.21 -0.0 -26.42))))"
	guide := strings.NewReplacer("torso_quat", "torso", "torso_gyro", "torso", "torso_acc", "torso",
		"q_hj1", "he1", "g_rlp", "G2R", "(B ", "(ball ", "(head ", "(head-vismarker ").Replace(league)
	for dialect, want := range map[Dialect]string{League: league, Guide: guide} {
		if got := string(p.Append(nil, dialect)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", dialect, got, want)
		}
	}
	p.Heard, p.Sight = nil, Sight{}
	if got := string(p.Append(nil, League)); !strings.HasSuffix(got, "(vx 0.0))(MIC hear )(See )") {
		t.Errorf("with nothing heard or seen: %s", got)
	}
}
