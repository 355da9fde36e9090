package rosconv

import (
	"math"
	"slices"

	"paddock/internal/spatial"
	"paddock/msgs"
	simproto "paddock/proto"
)

func init() {
	sensorKinds["battery"] = sensorKind{topic: Topic{Type: new(msgs.BatteryState).Type(), Depth: 10}, newConverter: newBatteryConverter}
	sensorKinds["dock"] = sensorKind{topic: Topic{Type: new(msgs.PoseStamped).Type(), Depth: 10}, newConverter: newDockConverter}
	sensorKinds["bumper"] = sensorKind{topic: Topic{Type: new(msgs.PointCloud2).Type(), Depth: 25}, newConverter: newBumperConverter}
	sensorKinds["gnss"] = sensorKind{topic: Topic{Type: new(msgs.NavSatFix).Type(), Depth: 10}, newConverter: newFixConverter}
}

func newBatteryConverter(spec *simproto.Sensor, _ Options) (readingConverter, error) {
	settings, err := settingsOf[struct{ Capacity, Voltage float32 }](spec)
	ampereHours := settings.Capacity / settings.Voltage
	m := &msgs.BatteryState{
		Temperature: float32(math.NaN()), Capacity: ampereHours, DesignCapacity: ampereHours, Present: true,
		PowerSupplyHealth: msgs.BatteryStatePowerSupplyHealthGood, PowerSupplyTechnology: msgs.BatteryStatePowerSupplyTechnologyLion,
	}
	return func(reading *simproto.Reading, header msgs.Header) msgs.Message {
		v := reading.GetValues()
		if len(v) < 4 {
			return nil
		}
		m.Header, m.Percentage, m.Charge, m.Voltage, m.Current = header, v[0], v[0]*ampereHours, v[1], v[2]
		switch docked := v[3] != 0; {
		case m.Current > 0:
			m.PowerSupplyStatus = msgs.BatteryStatePowerSupplyStatusCharging
		case docked:
			m.PowerSupplyStatus = msgs.BatteryStatePowerSupplyStatusFull
		default:
			m.PowerSupplyStatus = msgs.BatteryStatePowerSupplyStatusDischarging
		}
		return m
	}, err
}

func newDockConverter(*simproto.Sensor, Options) (readingConverter, error) {
	m := new(msgs.PoseStamped)
	return func(reading *simproto.Reading, header msgs.Header) msgs.Message {
		v := reading.GetValues()
		if len(v) < 7 {
			return nil
		}
		m.Header, m.Pose = header, msgs.Pose{Position: msgs.Point{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}, Orientation: unitQuaternion(v[3:])}
		return m
	}, nil
}

// unitQuaternion takes x, y, z and w, and makes up for their rounding.
func unitQuaternion(q []float32) msgs.Quaternion {
	return quaternion(spatial.Quat{float64(q[3]), float64(q[0]), float64(q[1]), float64(q[2])}.Unit())
}

// newBumperConverter gives a cloud, which Nav2's costmaps and collision monitor can read.
func newBumperConverter(*simproto.Sensor, Options) (readingConverter, error) {
	const size = 12
	m := &msgs.PointCloud2{Height: 1, Fields: positionFields(), PointStep: size, IsDense: true}
	return func(reading *simproto.Reading, header msgs.Header) msgs.Message {
		v := reading.GetValues()
		count := len(v) / 3
		m.Header, m.Width, m.RowStep, m.Data = header, uint32(count), uint32(size*count), slices.Grow(m.Data[:0], size*count)[:size*count]
		for i := range count {
			putPosition(m.Data[size*i:], v[3*i], v[3*i+1], v[3*i+2])
		}
		return m
	}, nil
}

func newFixConverter(spec *simproto.Sensor, _ Options) (readingConverter, error) {
	m := &msgs.NavSatFix{
		Status:                 msgs.NavSatStatus{Status: msgs.NavSatStatusFix, Service: msgs.NavSatStatusServiceGps},
		PositionCovarianceType: msgs.NavSatFixCovarianceTypeDiagonalKnown,
	}
	level := math.Hypot(spec.GetNoise(), spec.GetDrift())
	diagonal(m.PositionCovariance[:], level, level, 2*level)
	return func(reading *simproto.Reading, header msgs.Header) msgs.Message {
		v := reading.GetDoubles()
		if len(v) < 3 {
			return nil
		}
		m.Header, m.Latitude, m.Longitude, m.Altitude = header, v[0], v[1], v[2]
		return m
	}, nil
}
