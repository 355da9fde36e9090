package sensor

import (
	"math"
	"testing"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

func builtinLidar(t testing.TB, s *site.Site, roll, pitch float64, exactMount bool) *lidar {
	spec := model.Default().Lidars[0]
	spec.Noise, spec.FieldOfView, spec.Facing, spec.Mount = 0, 4.5, 0.7, model.Mount{X: 0.1, Z: 0.21, Roll: roll, Pitch: pitch, Yaw: 0.4}
	l, err := newLidar(&spec, 0, s, exactMount)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAnUpsideDownLidarTakesTheSliceAndSeesTheSame(t *testing.T) {
	s := site.New(scene.Builtin())
	body := &Body{OnPlateau: true, Pose: geom.Pose{X: openSpots(s)[0].X, Y: openSpots(s)[0].Y, Theta: 1}}
	for _, turn := range [][2]float64{{math.Pi, 0}, {-3.1416, 0}, {0, math.Pi}} {
		var scans [2]simproto.SensorPacket
		for i, exact := range []bool{false, true} {
			l := builtinLidar(t, s, turn[0], turn[1], exact)
			if err := proto.Unmarshal(l.Append(nil, body, 0, &Caster{Bodies: poles{}}), &scans[i]); err != nil || l.rays.level == exact {
				t.Fatalf("%v: the wrong path, or %v", turn, err)
			}
		}
		for i, got := range scans[0].Lidar.Ranges {
			if want := scans[1].Lidar.Ranges[i]; got != want && !(math.Abs(float64(got-want)) < 1e-3) {
				t.Fatalf("%v: beam %d is %v, and %v through the whole mesh", turn, i, got, want)
			}
		}
	}
}

func BenchmarkLidarEitherWayUp(b *testing.B) {
	s := site.New(scene.Builtin())
	spots := openSpots(s)
	for name, l := range map[string]*lidar{
		"level": builtinLidar(b, s, 0, 0, false), "upside down": builtinLidar(b, s, 3.14, 0, false), "exact mount": builtinLidar(b, s, 3.14, 0, true),
	} {
		b.Run(name, func(b *testing.B) {
			var packet []byte
			caster, body := &Caster{Bodies: poles{}}, &Body{OnPlateau: true}
			for i := 0; b.Loop(); i++ {
				body.Pose = geom.Pose{X: spots[i%len(spots)].X, Y: spots[i%len(spots)].Y, Theta: float64(i % 7)}
				packet = l.Append(packet[:0], body, 0, caster)
			}
		})
	}
}

func openSpots(s *site.Site) []geom.Vec2 {
	return s.OpenSpots(s.Terrain(site.BodyOf(model.Default())).Level(0), 0.3)
}
