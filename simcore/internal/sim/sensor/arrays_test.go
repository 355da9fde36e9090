package sensor

import (
	"testing"
	"time"

	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

func TestEveryKindHasArrays(t *testing.T) {
	m := model.Default()
	for _, kind := range Kinds() {
		spec, _ := NewSpec(kind)
		described, err := Describe(spec)
		if err != nil {
			t.Fatal(err)
		}
		m.Sensors = append(m.Sensors, described)
	}
	suite, err := NewSuite(m, site.New(scene.Builtin()), 10*time.Millisecond, false)
	if err != nil {
		t.Fatal(err)
	}
	for one, info := range suite.All() {
		arrays := suite.Arrays(one)
		if len(arrays) == 0 {
			t.Errorf("%s has no case in Suite.Arrays", info.Name)
		}
		for _, a := range arrays {
			if a.Bytes() == 0 || a.Camera != nil && a.Bytes() != a.Camera.Bytes() {
				t.Errorf("%s has %d bytes", a.Name, a.Bytes())
			}
		}
	}
}
