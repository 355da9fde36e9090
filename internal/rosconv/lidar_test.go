package rosconv

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"paddock/msgs"
	simproto "paddock/proto"
)

var inf = float32(math.Inf(1))

func TestSlamToolboxCountsEveryScanRight(t *testing.T) {
	for beams := uint32(1); beams <= 100_000; beams += 1 + beams/2000 {
		for _, view := range []float64{2 * math.Pi, 1.5 * math.Pi, 4.1887, 0.5, 1e-3, 1e-8} {
			for _, start := range []float64{-view / 2, 0, -math.Pi, 3} {
				step := view / float64(beams)
				first, last, increment := angles(&simproto.Lidar{Beams: beams, AngleMin: start, AngleIncrement: step})
				// slam_toolbox counts once in float32, and again in float64.
				narrow, wide := float64((last-first)/increment), (float64(last)-float64(first))/float64(increment)
				if want := float64(beams - 1); math.Round(narrow) != want || math.Round(wide) != want || math.Abs(float64(last)-start-want*step) > 1e-6 {
					t.Fatalf("%d beams over %g from %g: %g to %g by %g", beams, view, start, first, last, increment)
				}
			}
		}
	}
}

func TestFiniteMisses(t *testing.T) {
	data := &simproto.LidarData{Ranges: []float32{1, inf, -inf, 12}}
	for finite, want := range map[bool][]float32{false: {1, inf, -inf, 12}, true: {1, 11.999, -inf, 12}} {
		scan := NewLidar(testModel().Lidars[0], Options{FiniteMisses: finite}).Convert(data, 0).(*msgs.LaserScan)
		if !slices.Equal(scan.Ranges, want) {
			t.Errorf("got %v, want %v", scan.Ranges, want)
		}
	}
}

func TestCloudHoldsTheHitsInFiringOrder(t *testing.T) {
	r := record(testModel(), nil, Options{})
	r.feed(&simproto.SensorPacket{MoreLidars: []*simproto.LidarData{{Index: 1, Ranges: []float32{-inf, 3, 2, inf}}}})
	cloud := r.last("points").(*msgs.PointCloud2)
	if cloud.Width != 2 || len(cloud.Data) != int(cloud.RowStep) || cloud.Header.FrameID != "top" {
		t.Fatalf("%+v", cloud)
	}
	var got []float64
	for point := range slices.Chunk(cloud.Data, int(cloud.PointStep)) {
		for _, field := range cloud.Fields {
			if field.Datatype == msgs.PointFieldUint16 {
				got = append(got, float64(binary.LittleEndian.Uint16(point[field.Offset:])))
			} else {
				got = append(got, float64(math.Float32frombits(binary.LittleEndian.Uint32(point[field.Offset:]))))
			}
		}
	}
	expectNear(t, "x, y, z, intensity, time and ring", got, math.Sqrt(3), 0, 1, 0, 0, 1, 0, 3, 0, 0, 0, 0)
}

func TestScansThatDoNotFitTheModelAreDropped(t *testing.T) {
	r := record(testModel(), nil, Options{})
	r.feed(&simproto.SensorPacket{
		Lidar:      &simproto.LidarData{Ranges: make([]float32, 3)},
		MoreLidars: []*simproto.LidarData{{Index: 1, Ranges: make([]float32, 2)}, {Index: 2}},
	})
	if !slices.Equal(r.topics, []string{"collision"}) {
		t.Errorf("published %v", r.topics)
	}
}

func BenchmarkCloud(b *testing.B) {
	lidar := NewLidar(&simproto.Lidar{Beams: 1800, Rings: 16, AngleIncrement: 0.0035, ElevationIncrement: 0.035}, Options{})
	data := &simproto.LidarData{Ranges: slices.Repeat([]float32{5}, 1800*16), Times: make([]float32, 1800), Intensities: make([]byte, 1800*16)}
	for b.Loop() {
		lidar.Convert(data, 0)
	}
}
