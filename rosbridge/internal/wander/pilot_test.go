package wander

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"paddock/internal/rosconv"
	"paddock/internal/spatial"
	"paddock/msgs"
)

func newPilot() *pilot {
	return &pilot{speed: 0.5, radius: 0.25, random: rand.New(rand.NewPCG(1, 2))}
}

// scanOf sees only the beams given, by their degrees to the left of ahead.
func scanOf(at time.Duration, beams map[int]float32) *msgs.LaserScan {
	scan := &msgs.LaserScan{Header: msgs.Header{Stamp: rosconv.Stamp(at)}, AngleMin: -math.Pi, AngleIncrement: math.Pi / 180, RangeMin: 0.12}
	for degrees := -180; degrees < 180; degrees++ {
		distance, hit := beams[degrees]
		if !hit {
			distance = float32(math.Inf(1))
		}
		scan.Ranges = append(scan.Ranges, distance)
	}
	return scan
}

func TestItTurnsAwayFromWhatBlocksItsLane(t *testing.T) {
	for name, c := range map[string]struct {
		beams        map[int]float32
		linear, turn float64
	}{
		"open floor":      {nil, 0.5, 0},
		"behind":          {map[int]float32{-180: 0.3}, 0.5, 0},
		"a bad reading":   {map[int]float32{0: float32(math.NaN())}, 0.5, 0},
		"ahead, left":     {map[int]float32{10: 0.4}, 0, -turnRate},
		"ahead, right":    {map[int]float32{-10: 0.4}, 0, turnRate},
		"too near to see": {map[int]float32{10: float32(math.Inf(-1))}, 0, -turnRate},
	} {
		linear, angular := newPilot().steer(scanOf(time.Second, c.beams), spatial.Identity, false)
		if linear != c.linear || !(math.Abs(angular-c.turn) <= 0.3) {
			t.Errorf("%s: %v m/s and %v rad/s, want %v and about %v", name, linear, angular, c.linear, c.turn)
		}
	}
}

func TestAfterABumpItBacksUpTurnsAndGoesOn(t *testing.T) {
	p := newPilot()
	for i, want := range []float64{-backingSpeed, -backingSpeed, 0, 0, 0.5} {
		if linear, _ := p.steer(scanOf(time.Minute+time.Duration(i)*time.Second/2, nil), spatial.Identity, i == 0); linear != want {
			t.Errorf("step %d: %v m/s, want %v", i, linear, want)
		}
	}
	p.steer(scanOf(time.Hour, nil), spatial.Identity, true)
	if linear, _ := p.steer(scanOf(time.Second, nil), spatial.Identity, false); linear != 0.5 {
		t.Errorf("after time went back: %v m/s", linear)
	}
}

func TestATurnThatLeadsNowhereEndsInBackingUp(t *testing.T) {
	p, wall := newPilot(), map[int]float32{0: 0.4}
	p.steer(scanOf(time.Second, wall), spatial.Identity, false)
	if linear, _ := p.steer(scanOf(2*time.Second+longestTurn, wall), spatial.Identity, false); linear >= 0 {
		t.Errorf("%v m/s", linear)
	}
}
