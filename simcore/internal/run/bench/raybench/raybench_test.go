package raybench

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
)

func TestPosesAsPeopleSaveThem(t *testing.T) {
	want := []geom.Pose{{X: 1, Y: -2.5, Theta: 0.3}, {X: 4e1}}
	for _, text := range []string{
		"1,-2.5,0.3\n4e1,0,0",
		"x,y,theta\r1,-2.5,0.3\r4e1,0,0\r",
		"x;y;theta\n1;-2,5;0,3;\n40;0;0;\n",
		"1\t-2.5\t0.3\n#\n40\t0\t0\n",
		"\ufeffX,Y,Theta\r\n1,-2.5,0.3\r\n4e1,0,0\r\n,,\r\n",
		"# dock\n\"x\",\"y\",\"theta\"\n 1 , -2.5,\t0.3 # first\n\n\"40\",0,0\n",
	} {
		if got, err := ReadPoses(strings.NewReader(text)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestBadPoses(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "there are no poses",
		"x,y,theta\n":               "there are no poses",
		"1,2,3\n1 2 3":              `line 2: "1 2 3" is not a pose`,
		"1,2,3\n#N/A,2,3":           `line 2: "#N/A" is not a number`,
		"1,2,3,4":                   "line 1",
		"1,NaN,3":                   `"NaN" is not a number`,
		"1,2,1e10":                  `"1e10" is not a number between`,
		strings.Repeat("1", 70_000): "too long",
	} {
		if _, err := ReadPoses(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzReadPoses(f *testing.F) {
	f.Add([]byte("x,y,theta\r\n1,2,3 # one\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		poses, err := ReadPoses(bytes.NewReader(data))
		if (err == nil) != (len(poses) > 0) || slices.ContainsFunc(poses, func(p geom.Pose) bool { return math.IsNaN(p.X + p.Y + p.Theta) }) {
			t.Errorf("got %v, %v", poses, err)
		}
	})
}

func TestMeanRangeInASquareRoom(t *testing.T) {
	room := &scene.Map{Triangles: scene.AppendBox(nil, geom.Vec3{X: -4, Y: -4, Z: 5}, geom.Vec3{X: 4, Y: 4, Z: 6}), Floor: 5}
	lidar, _ := model.LidarPreset("2d-1080")
	bench, err := NewLidar(room, lidar, raycast.Kernels()[0])
	if err != nil {
		t.Fatal(err)
	}
	// From the middle it is the mean of 4/cos over an eighth of a turn. From far away, all miss.
	want := (4*math.Asinh(1)/(math.Pi/4) + lidar.RangeMax) / 2
	if got, err := bench.MeanRange(t.Context(), []geom.Pose{{Theta: 1}, {X: 100}}); err != nil || math.Abs(got-want) > 1e-4 {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := bench.Time(ctx, []geom.Pose{{}}, math.MaxInt32, 3); err == nil {
		t.Error("an interrupted run gave a time")
	}
}
