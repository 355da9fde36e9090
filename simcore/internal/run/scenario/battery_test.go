package scenario

import (
	"math"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/world"
)

func TestARunThatEndsBeforeItsFirstTickReportsTheChargeThatItHad(t *testing.T) {
	unwatched := &track{Robot: &Robot{Expect: Expectations{MinCharge: new(0.5)}}, robot: new(world.Robot), power: power{least: math.Inf(1)}}
	unwatched.robot.Drained = 0.75
	var got string
	unwatched.checkPower(func(passed bool, _, detail string) {
		if !passed {
			got = detail
		}
	})
	if !strings.HasPrefix(got, "25.0%") {
		t.Errorf("its failure is %q", got)
	}
}
