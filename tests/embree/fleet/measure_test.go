package fleet

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

// scripted is a simulator of three robots that takes 2 ms of CPU time for each scan, after an hour of loading.
type scripted struct {
	sent    int
	driving bool
	// fault may change a scan, and loses it by returning false.
	fault func(*scan) bool
}

func (f *scripted) next(context.Context) (scan, error) {
	for {
		s := scan{robot: f.sent % 3, number: f.sent / 3, ranges: slices.Repeat([]float32{5}, beams)}
		f.sent++
		if f.driving {
			s.ranges = slices.Repeat([]float32{float32(1 + s.number%2)}, beams)
		}
		if f.fault == nil || f.fault(&s) {
			return s, nil
		}
	}
}

func (f *scripted) drive(context.Context) { f.driving = true }

func (f *scripted) CPUTime() (time.Duration, error) {
	return time.Hour + time.Duration(f.sent)*2*time.Millisecond, nil
}

func TestTheFigureLeavesLoadingOut(t *testing.T) {
	r, err := measure(t.Context(), &scripted{}, 3, 0)
	if err != nil {
		t.Fatal(err)
	}
	// Ten scans make a robot-second, which so takes 20 ms.
	if r.scans != 3*leastPeriods || math.Abs(r.robotsPerCore()-50) > 1 {
		t.Errorf("got %d scans and %.1f robots a core, want %d and 50", r.scans, r.robotsPerCore(), 3*leastPeriods)
	}
}

func TestABadScanGivesNoFigure(t *testing.T) {
	const middle, last = 2*warmUp + leastPeriods/2, 2*warmUp + leastPeriods - 1
	for _, test := range []struct {
		name   string
		number int
		fault  func(*scan) bool
		want   string
	}{
		{"lost", middle, func(*scan) bool { return false }, "lost or repeated: robot 2"},
		{"the last is lost", last, func(*scan) bool { return false }, "lost or repeated: robot 2"},
		{"repeated", middle, func(s *scan) bool { s.number--; return true }, "lost or repeated: robot 2"},
		{"no beams", middle, func(s *scan) bool { s.ranges = nil; return true }, "has 0 beams"},
		{"zeros", middle, func(s *scan) bool { clear(s.ranges); return true }, "is empty"},
		{"misses", middle, func(s *scan) bool { s.ranges = slices.Repeat([]float32{float32(math.Inf(1))}, beams); return true }, "is empty"},
		{"stuck", middle, func(s *scan) bool { s.ranges = slices.Repeat([]float32{float32(2 - s.number%2)}, beams); return true }, "stopped driving"},
	} {
		sim := &scripted{fault: func(s *scan) bool { return s.robot != 2 || s.number != test.number || test.fault(s) }}
		if _, err := measure(t.Context(), sim, 3, 0); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.name, err, test.want)
		}
	}
}

func TestRobotsMustStartToDrive(t *testing.T) {
	parked := &scripted{fault: func(s *scan) bool { s.ranges = slices.Repeat([]float32{5}, beams); return true }}
	s := &subscriber{parked, make([]scan, 3)}
	if err := s.startDriving(t.Context(), 0); err == nil || !strings.Contains(err.Error(), "does not start") {
		t.Errorf("got %v", err)
	}
}

func TestAgreeingOnMissesCountsForNothing(t *testing.T) {
	miss := float32(math.Inf(1))
	if share := agreement([][]float32{{1, 2, 3, miss, miss}}, [][]float32{{1.05, 2.5, miss, 4, miss}}); share != 0.25 {
		t.Errorf("got %v, want 0.25", share)
	}
}
