package sense

import (
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/contest/soccer3d/wire"
	"paddock/simcore/internal/sim/geom"
)

// t1 stands with its joints at zero.
func t1(side rules.Side, number int, at geom.Pose) robot.Figure {
	m := robot.Find("T1")
	bodies := []space.Pose{m.Standing(at)}
	for _, body := range m.Bodies[1:] {
		bodies = append(bodies, bodies[body.Parent].Compose(body.Pose()))
	}
	return robot.Figure{ID: rules.ID{Side: side, Number: number}, Team: []string{"Blue", "Red"}[side], Model: m, Bodies: bodies}
}

func arranged(vision Vision, figures ...robot.Figure) *Scene {
	field, _ := rules.FindField("fifa7vs7")
	scene := NewScene(field, vision)
	scene.Arrange(geom.Vec3{Z: rules.BallRadius}, figures)
	return scene
}

func names(detections []wire.Detection) (list []string) {
	for _, d := range detections {
		list = append(list, d.Name)
	}
	return list
}

func TestSightFromTheSpawnPointEqualsTheTranscript(t *testing.T) {
	transcript, err := os.ReadFile(testenv.Shared(t, "protocols/rcssservermj-transcript.txt"))
	if err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`\(See .*`).FindString(string(transcript))
	blue := t1(rules.Left, 1, geom.Pose{X: -3, Y: 21, Theta: -math.Pi / 2})
	perception := wire.Perception{Looking: true, Sight: arranged(Vision{}, blue).See(blue, nil)}
	if got := string(perception.Append(nil, wire.League)); want == "" || !strings.HasSuffix(got, want) {
		t.Errorf("got %s\nwant it to end in %s", got, want)
	}
}

func TestTheViewEndsAtSixtyDegreesAsSent(t *testing.T) {
	scene := arranged(Vision{})
	for angle, want := range map[float64]bool{60.009: true, -60.009: true, 60.011: false, -60.011: false, 170: false} {
		sin, cos := math.Sincos(angle * space.Degree)
		for _, point := range []geom.Vec3{{X: cos, Y: sin}, {X: cos, Z: sin}} {
			if _, seen := scene.detect(space.At(0, 0, 0), point, nil); seen != want {
				t.Errorf("%v at %v degrees: seen is %v", point, angle, seen)
			}
		}
	}
}

func TestOcclusion(t *testing.T) {
	viewer := t1(rules.Left, 1, geom.Pose{X: -6})
	blocker, behind := t1(rules.Right, 2, geom.Pose{X: -4.5, Theta: math.Pi}), t1(rules.Right, 3, geom.Pose{X: -2, Theta: math.Pi})
	alone := arranged(Vision{Occlusion: true}, viewer).See(viewer, nil)
	if got, want := names(alone.Objects), names(arranged(Vision{}, viewer).See(viewer, nil).Objects); !slices.Equal(got, want) {
		t.Errorf("on an empty field it sees %v, want %v", got, want)
	}
	for _, occlusion := range []bool{false, true} {
		sight := arranged(Vision{Occlusion: occlusion}, viewer, blocker, behind).See(viewer, nil)
		seen, last := names(sight.Objects), sight.Players[len(sight.Players)-1]
		ball, farHead := slices.Contains(seen, "B"), last.Number == 3 && last.Markers[0].Name == "head"
		if ball == occlusion || farHead == occlusion || !slices.Contains(seen, "l_ruf") {
			t.Errorf("occlusion %v: sees %v and %+v", occlusion, seen, sight.Players)
		}
		if got := names(sight.Players[0].Markers); !slices.Equal(got, []string{"head", "lfoot", "rfoot"}) {
			t.Errorf("occlusion %v: of the robot in front it sees %v", occlusion, got)
		}
	}
}

func TestNoiseHasItsStatedSize(t *testing.T) {
	viewer := t1(rules.Left, 1, geom.Pose{X: -6})
	exact := arranged(Vision{}, viewer).See(viewer, nil).Objects
	scene, random := arranged(Vision{Noise: true}, viewer), rand.New(rand.NewPCG(1, 2))
	const frames = 3000
	var detections, phantoms, misnamed, distance2, angle2 float64
	for range frames {
		for _, d := range scene.See(viewer, random).Objects {
			miss := func(e wire.Detection) float64 {
				return math.Hypot(100*(d.Distance/e.Distance-1), 2*math.Hypot(d.Azimuth-e.Azimuth, d.Elevation-e.Elevation))
			}
			truth := slices.MinFunc(exact, func(a, b wire.Detection) int { return int(1000 * (miss(a) - miss(b))) })
			if miss(truth) > 6 { // standard deviations
				phantoms++
				continue
			}
			detections++
			distance, angle := d.Distance/truth.Distance-1, d.Azimuth-truth.Azimuth
			distance2, angle2 = distance2+distance*distance, angle2+angle*angle
			if d.Name != truth.Name {
				misnamed++
			}
		}
	}
	for what, ratio := range map[string]float64{
		"losses":         (1 - detections/frames/float64(len(exact))) / 0.01,
		"wrong names":    misnamed / detections / 0.05,
		"distance error": math.Sqrt(distance2/detections) / 0.01,
		"angle error":    math.Sqrt(angle2/detections) / 0.5,
	} {
		if math.Abs(ratio-1) > 0.15 {
			t.Errorf("%s: %.2f times the stated figure", what, ratio)
		}
	}
	if phantoms < 5 || phantoms > 30 {
		t.Errorf("%v phantoms, want about 15", phantoms)
	}
}

func TestAnonymousVision(t *testing.T) {
	viewer := t1(rules.Left, 1, geom.Pose{X: -6})
	scene, random := arranged(Vision{Anonymous: true}, viewer, t1(rules.Right, 2, geom.Pose{X: 3})), rand.New(rand.NewPCG(1, 2))
	orders := map[string]bool{}
	for range 20 {
		sight := scene.See(viewer, random)
		order := strings.Join(names(sight.Objects), "")
		orders[order] = true
		if len(order) != len(sight.Objects) || strings.Trim(order, "LTXPGB") != "" || sight.Players[0].Team != "1" {
			t.Fatalf("sees %+v", sight)
		}
	}
	if len(orders) < 5 {
		t.Errorf("only these orders came: %v", orders)
	}
}

func TestHearing(t *testing.T) {
	voice := func(number int, x, y float64, text string) Voice {
		return Voice{rules.ID{Number: number}, geom.Vec3{X: x, Y: y}, wire.Speech{Volume: 1, Payload: []byte(text)}}
	}
	me, ear, random := rules.ID{}, space.At(0, 0, 0), rand.New(rand.NewPCG(1, 2))
	voices := []Voice{voice(0, 0, 0, "me"), voice(1, 2, -0.7, "ten bytes!"), voice(2, 1, 0, "eleven byte"), voice(3, -2, 0.001, "behind")}
	if heard := Hear(me, ear, voices, random); len(heard) != 2 || heard[0].Azimuth != -19 || heard[1].Azimuth != 179 || string(heard[1].Payload) != "behind" {
		t.Errorf("heard %+v", heard)
	}
	voices[1].From, voices[3].From = geom.Vec3{X: 2}, geom.Vec3{X: 2}
	voices = append(voices, voice(4, 8, 0, "far"))
	const tries = 4000
	arrivals := 0
	for range tries {
		arrivals += len(Hear(me, ear, voices, random)) - 2
	}
	if got, want := float64(arrivals)/tries, math.Log(1+(math.E-1)*math.Pow(10, -0.6)); math.Abs(got-want) > 0.03 {
		t.Errorf("the fourth voice arrives with a chance of %v, want %v", got, want)
	}
}
