package floorplan

import (
	"slices"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/scene"
)

func TestALevelMayNotStandUpThroughTheFloorAbove(t *testing.T) {
	hall := slices.Concat(block(0, 0, -0.1, 10, 6, 0), closedHall)
	upper := mapOf(t, hall).Raised(1.6) // so that the walls below reach into its own
	for name, c := range map[string]struct {
		lower   *scene.Map
		refused bool
	}{
		"the same walls":  {mapOf(t, hall), false},
		"a low rack":      {mapOf(t, hall, block(4, 2, 0, 5, 4, 1.5)), false},
		"a tower outside": {mapOf(t, hall, block(12, 2, 0, 13, 4, 9)), false},
		"a tall rack":     {mapOf(t, hall, block(4, 2, 0, 5, 4, 4)), true},
	} {
		if err := CheckStoreys([]*scene.Map{c.lower, upper}); (err != nil) != c.refused || c.refused && !strings.Contains(err.Error(), "4.00 m high") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
