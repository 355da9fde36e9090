package sensors_test

import (
	"math"
	"testing"

	simproto "paddock/proto"
)

// poseAt returns where a robot was at a time, which has held its speeds since then.
func poseAt(now *simproto.OdometryData, time float64) (x, y, theta float64) {
	radius := float64(now.VLinear / now.VAngular)
	theta = now.Theta + float64(now.VAngular)*(time-now.Timestamp)
	return now.X + radius*(math.Sin(theta)-math.Sin(now.Theta)), now.Y - radius*(math.Cos(theta)-math.Cos(now.Theta)), theta
}

func TestEachBeamIsTrueForItsTime(t *testing.T) {
	for keys, want := range map[string]struct{ first, last, within float64 }{
		"preset: vlp16":                          {0.09, 0, 0.001},
		"preset: vlp16, sweep: counterclockwise": {0, 0.09, 0.001},
		"preset: vlp16, sweep: none":             {0, 0, 0.001},
		"sweep: true":                            {0, 0.1, 0.025}, // Its beams are cast in runs of 2 ms.
		"sweep: false":                           {0, 0, 0.001},
	} {
		t.Run(keys, func(t *testing.T) {
			r := start(t, inRoom(t, "models: {default: {lidars: [{mount: {z: 0.5}, "+keys+"}]}}"), 0.3, -0.6, 0)
			packet, spec := r.drive(15, 0.9, 1.5), r.joined.Model.Lidars[0]
			scan, beams := packet.Lidar, int(spec.Beams)
			delay := func(beam int) float64 {
				switch {
				case scan.Times != nil:
					return float64(scan.Times[beam])
				case spec.Sweep == simproto.Lidar_SWEEP_COUNTERCLOCKWISE:
					return float64(beam) / spec.Rate / float64(beams)
				}
				return 0
			}
			near(t, "the first beam's delay", delay(0), want.first, 0.001)
			near(t, "the last beam's delay", delay(beams-1), want.last, 0.001)
			for i, got := range scan.Ranges {
				x, y, theta := poseAt(packet.GroundTruth, scan.Timestamp+delay(i%beams))
				around, up := theta+spec.AngleMin+float64(i%beams)*spec.AngleIncrement, spec.ElevationMin+float64(i/beams)*spec.ElevationIncrement
				truth := toRoom([3]float64{x, y, 0.5}, [3]float64{math.Cos(up) * math.Cos(around), math.Cos(up) * math.Sin(around), math.Sin(up)})
				if float64(got) != truth && !(math.Abs(float64(got)-truth) < want.within) {
					t.Fatalf("beam %d is %v, want %v", i, got, truth)
				}
			}
		})
	}
}

func TestIntensityFollowsMaterialAndAngle(t *testing.T) {
	r := start(t, inRoom(t, "reflectors: {tape: {x: 0, y: -4.99, width: 0.5, theta: 90deg}}\nmaterials: {window: glass}"), 0, 0, 0)
	scan := r.drive(2, 0, 0).Lidar
	for what, want := range map[string]struct {
		degrees   int
		intensity float64
	}{"white": {0, 100}, "white at 40 degrees": {40, 77}, "black": {-180, 10}, "the reflector": {-90, 255}, "nothing beyond the glass": {90, 0}} {
		near(t, what, float64(scan.Intensities[180+want.degrees]), want.intensity, 1)
	}
}

func TestGlassStopsBodiesButNotBeams(t *testing.T) {
	for keys, want := range map[string]struct{ stop, beyond float64 }{
		"glass: {pane: {from: [-1, 4], to: [1, 4]}}": {3.99, 1.01}, "materials: {window: glass}": {5, math.Inf(1)},
	} {
		packet := start(t, inRoom(t, keys), 0, 3, math.Pi/2).drive(30, 1, 0)
		near(t, "the robot's front", packet.GroundTruth.Y+0.22, want.stop, 0.01)
		if got := float64(packet.Lidar.Ranges[180]) - 0.22; !packet.Collision || got != want.beyond && math.Abs(got-want.beyond) > 0.01 {
			t.Errorf("%s: contact %v, with %v m free ahead", keys, packet.Collision, got)
		}
	}
}
