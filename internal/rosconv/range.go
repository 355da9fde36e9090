package rosconv

import (
	"math"

	"paddock/msgs"
	simproto "paddock/proto"
)

func init() {
	sensorKinds["range"] = sensorKind{topic: Topic{Type: new(msgs.Range).Type(), Depth: 10}, newConverter: newRangeConverter}
}

func newRangeConverter(spec *simproto.Sensor, options Options) (readingConverter, error) {
	settings, err := settingsOf[struct {
		Radiation   string  `json:"radiation"`
		FieldOfView float32 `json:"field_of_view"`
		RangeMin    float32 `json:"range_min"`
		RangeMax    float32 `json:"range_max"`
	}](spec)
	if err != nil {
		return nil, err
	}
	m := &msgs.Range{
		RadiationType: msgs.RangeUltrasound, FieldOfView: settings.FieldOfView,
		MinRange: settings.RangeMin, MaxRange: settings.RangeMax, Variance: float32(spec.GetNoise() * spec.GetNoise()),
	}
	if settings.Radiation == "infrared" {
		m.RadiationType = msgs.RangeInfrared
	}
	return func(reading *simproto.Reading, header msgs.Header) msgs.Message {
		if len(reading.GetValues()) == 0 {
			return nil
		}
		m.Header, m.Range = header, reading.Values[0]
		if options.FiniteMisses && m.Range > math.MaxFloat32 {
			// Nav2's range layer discards anything greater, and takes anything less for an echo.
			m.Range = m.MaxRange
		}
		return m
	}, nil
}
