package robotfile

import (
	"cmp"
	"math"

	"paddock/internal/spatial"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/sensor"
)

// addSensor adds one of the kinds in package sensor. One that Paddock cannot have is left out, with a note, since the robot may do without it.
func (b *builder) addSensor(s mounted, common model.Sensor, settings map[string]any) {
	common.Mount.Z = max(common.Mount.Z, 0.001)
	described, err := sensor.WithSettings(common, settings)
	if err == nil {
		err = b.m.CheckAdded(described)
	}
	if err != nil {
		b.note("The sensor %.60q is left out: its %v.", s.Attr("name"), err)
		return
	}
	b.m.Sensors = append(b.m.Sensors, described)
}

func (b *builder) readGNSS(s mounted) {
	const metresPerDegree = 111_320
	noise := cmp.Or(s.Child("navsat"), s.Child("gps")).Child("position_sensing", "horizontal", "noise")
	common := model.Sensor{
		Kind: "gnss", Name: b.topic(s, "navsat", "", "gps/fix"), Frame: b.frame(s), Mount: b.mount(s.pose), Rate: b.sensorRate(s, 1),
		Noise: b.Float(noise.Child("stddev"), 0), Drift: math.Hypot(b.Float(noise.Child("bias_mean"), 0), b.Float(noise.Child("bias_stddev"), 0)),
	}
	// SDF gives these in metres, but Gazebo adds them to degrees, so files have either. No receiver is right to a millimetre.
	if max(common.Noise, common.Drift) < 0.001 {
		common.Noise, common.Drift = min(common.Noise*metresPerDegree, 10), common.Drift*metresPerDegree
	}
	b.addSensor(s, common, nil)
}

// readBumper makes one for the whole outline, at the robot's origin.
func (b *builder) readBumper(s mounted) {
	name := b.topic(s, "contact", "", "bumper")
	if p := s.plugin; p.Element != nil {
		name = p.topic("bumper_states", "bumperTopicName")
	} else if own := s.Value("contact", "topic"); own != "" {
		name = b.topics.rosName(own, "bumper")
	}
	b.note("The contact sensor %.60q covers the whole outline, and sends the places of contact as a PointCloud2.", s.Attr("name"))
	frame := b.freeName(s.Attr("name") + "_contacts")
	b.addSensor(s, model.Sensor{Kind: "bumper", Name: name, Frame: frame, Mount: model.Mount{Z: b.mount(s.pose).Z}, Rate: b.sensorRate(s, 50)}, nil)
}

// readBattery takes Gazebo's, whose load does not depend on the motion.
func (b *builder) readBattery(p plugin) {
	volts, ampereHours := b.Float(p.first("voltage", "open_circuit_voltage_constant_coef"), 24), b.Float(p.first("capacity"), 4)
	topic := b.topics.rosName(b.modelTopic("battery/"+p.text("battery_name")+"/state"), "battery_state")
	root := mounted{Element: p.Element, pose: spatial.Identity}
	b.addSensor(root, model.Sensor{Kind: model.BatteryKind, Name: topic, Frame: b.d.RootFrame, Mount: b.mount(root.pose), Rate: 5}, map[string]any{
		"voltage": volts, "capacity": volts * ampereHours, "charge": min(b.Float(p.first("initial_charge"), ampereHours)/max(ampereHours, 1e-9), 1),
		"idle_power": b.Float(p.first("power_load"), 0), "drive_power": 0, "turn_power": 0,
	})
}
