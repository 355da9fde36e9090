package record

import (
	"math"
	"strings"
	"testing"

	"paddock/internal/rosconv"
	simproto "paddock/proto"
	"paddock/simcore/internal/sim/model"
)

func TestAPresentationMustFitARecordingAndAStamp(t *testing.T) {
	for name, told := range map[string]*simproto.Presentation{
		"no time":          {Since: math.NaN()},
		"a negative stamp": {Since: 1, StampOffset: -2e9},
		"a late stamp":     {StampOffset: math.MaxInt64},
		"a long prefix":    {Conversion: &simproto.Conversion{FramePrefix: strings.Repeat("a", 17<<10)}},
	} {
		if simproto.CheckPresentation(told) == nil {
			t.Errorf("one with %s is accepted", name)
		}
	}
	if err := simproto.CheckPresentation(&simproto.Presentation{Since: 50, StampOffset: -48e9}); err != nil {
		t.Errorf("a graph behind the core is refused: %v", err)
	}
}

func FuzzDecodePresentation(f *testing.F) {
	f.Add([]byte(`{"robot":"r","after":5}`))
	f.Add([]byte(`{"robot":"r","presentation":{"since":1,"conversion":{"odom_covariance":[1,"NaN"],"joint_positions":[1,2,3]},"later":1}}`))
	f.Fuzz(func(_ *testing.T, message []byte) {
		if p, err := DecodePresentation(message); err == nil {
			rosconv.NewRobot(model.Default().Proto(), nil, rosconv.Options{}).Resume(p.Told.GetConversion(), p.After)
		}
	})
}
