package robotfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/sensor"
)

// mounted is a sensor on its link, with what all kinds share.
type mounted struct {
	*xmlfile.Element
	link   string
	plugin plugin // Classic's, which publishes it
	// pose is in the root's frame, and offset in its link's.
	pose, offset spatial.Transform
}

func (b *builder) readSensors() {
	b.sensorFrames = map[string]spatial.Transform{}
	var later []func() // These make way for the others' names.
	for _, link := range b.physical.Links {
		for _, s := range link.Sensors {
			at := mounted{Element: s.Element, link: link.Name, pose: link.Pose.Mul(s.Pose), offset: s.Pose}
			if i := slices.IndexFunc(at.All("plugin"), func(e *xmlfile.Element) bool { return plugin{e}.isClassic() }); i >= 0 {
				at.plugin = plugin{at.All("plugin")[i]}
			}
			switch kind := at.Attr("type"); {
			case len(b.m.Lidars) > model.MaxLidars || len(b.m.Sensors) > model.MaxSensors:
				return // The model's check names the limit.
			case slices.Contains([]string{"ray", "gpu_ray", "lidar", "gpu_lidar"}, kind):
				b.readRays(at)
			case kind == "imu" && !b.m.HasIMU():
				b.readIMU(at)
			case slices.Contains(cameraTypes, kind):
				later = append(later, func() { b.readCameras(at) })
			case kind == "gps" || kind == "navsat":
				later = append(later, func() { b.readGNSS(at) })
			case kind == "contact":
				later = append(later, func() { b.readBumper(at) })
			case kind == "imu":
				b.note("The IMU %.60q is left out, since a robot has only one.", at.Attr("name"))
			default:
				b.note("The %.40s sensor %.60q is left out.", kind, at.Attr("name"))
			}
		}
	}
	if p := b.plugin("rosimu"); p.Element != nil && !b.m.HasIMU() {
		b.readIMUPlugin(p)
	}
	for _, read := range later[:min(len(later), 2*model.MaxSensors)] {
		read()
	}
	if p := b.plugin("linearbattery"); p.Element != nil {
		b.readBattery(p)
	}
}

func (b *builder) mount(pose spatial.Transform) model.Mount {
	pose.Origin.Z = max(pose.Origin.Z+b.lift, 0) // A root on the floor may be a little under it.
	return model.MountOf(pose)
}

// frameName returns that which the file gives a sensor's messages, if any.
func (s mounted) frameName() string {
	return strings.Trim(cmp.Or(s.plugin.text("frame_name", "frame_id"), s.Value("frame_id"), s.Value("gz_frame_id"), s.Value("ignition_frame_id")), "/")
}

// frame returns the name that stamps a sensor's messages. If none is given, that is its link's, unless it is off that link.
func (b *builder) frame(s mounted) string {
	name := s.frameName()
	if name == "" && (s.plugin.Element != nil || agree(s.offset, spatial.Identity)) {
		name = s.link
	}
	name = cmp.Or(name, s.link+"_"+s.Attr("name"))
	if link := findLink(b.tree, name); link != nil && b.d.URDF != "" && !agree(link.Pose, s.pose) {
		b.note("The sensor %.60q is not where the URDF has its frame %.60q, so its readings are off by as much, as in Gazebo.", s.Attr("name"), name)
	}
	if _, taken := b.sensorFrames[name]; !taken {
		b.sensorFrames[name] = s.pose
	}
	return name
}

// agree reports whether two poses are within 2 cm and a degree, seen from above.
func agree(a, b spatial.Transform) bool {
	return a.Origin.XY().Sub(b.Origin.XY()).Len() < 0.02 && min(a.X.Dot(b.X), a.Z.Dot(b.Z)) > 0.9998
}

// topic returns a sensor's name in ROS. Today's Gazebo puts the suffix after the sensor's own topic.
func (b *builder) topic(s mounted, kind, suffix, usual string) string {
	if s.plugin.Element != nil {
		return s.plugin.topic("~/out", "topicName")
	}
	own := s.Value("topic")
	if own == "" || strings.HasPrefix(own, "__default") {
		own = b.modelTopic(fmt.Sprintf("link/%s/sensor/%s/%s", unscoped(s.link), s.Attr("name"), kind))
		if slices.ContainsFunc(b.m.Lidars, func(l model.Lidar) bool { return l.Name == usual }) {
			usual = fmt.Sprint(usual, "_", len(b.m.Lidars)+1)
		}
	}
	return b.topics.rosName(own+suffix, usual)
}

func (b *builder) sensorRate(s mounted, usual float64) float64 {
	rate := b.Float(s.Child("update_rate"), 0)
	if rate <= 0 {
		b.note("The sensor %.60q gives no rate, so %g Hz is assumed.", s.Attr("name"), usual)
		return usual
	}
	return b.rate(fmt.Sprintf("%.40q", s.Attr("name")), rate)
}

// fan returns the count and the limits of a scan's <horizontal> or <vertical>.
func (b *builder) fan(e *xmlfile.Element, samples float64) (count int, least, most float64) {
	samples = b.Float(e.Child("samples"), samples) * b.Float(e.Child("resolution"), 1)
	return int(min(max(math.Round(samples), 1), 1e6)), b.Float(e.Child("min_angle"), 0), b.Float(e.Child("max_angle"), 0)
}

func (b *builder) readRays(s mounted) {
	rays := cmp.Or(s.Child("lidar"), s.Child("ray"))
	lidar := model.Lidar{Frame: b.frame(s), Mount: b.mount(s.pose), Rate: b.sensorRate(s, 10), BothEdges: true}
	var first, last float64
	lidar.Beams, first, last = b.fan(rays.Child("scan", "horizontal"), 640)
	lidar.Rings, lidar.ElevationMin, lidar.ElevationMax = b.fan(rays.Child("scan", "vertical"), 1)
	lidar.RangeMin, lidar.RangeMax = b.Float(rays.Child("range", "min"), 0), b.Float(rays.Child("range", "max"), 0)
	lidar.Noise = cmp.Or(b.Float(rays.Child("noise", "stddev"), 0), b.Float(s.plugin.first("gaussian_noise"), 0))
	if last < first {
		b.Fail(s.Errorf("the sensor's max_angle is below its min_angle"))
	}
	// Files write a full turn as 6.29 or so, and one beam needs no width at all.
	lidar.FieldOfView = min(max(last-first, 1e-6), 2*math.Pi)
	lidar.Facing = first + geom.Mul(lidar.FieldOfView, 0.5)
	output := strings.ToLower(s.plugin.text("output_type"))
	if strings.HasSuffix(output, "range") || s.plugin.is("rosrange", "rossonar") {
		b.readRange(s, lidar)
		return
	}
	if lidar.Rings == 1 || strings.HasSuffix(output, "laserscan") || s.plugin.is("roslaser", "rosgpulaser") {
		lidar.Rings, lidar.ElevationMin, lidar.ElevationMax = 1, 0, 0
		lidar.Name = b.topic(s, "scan", "", "scan")
		if strings.Contains(output, "pointcloud") {
			b.note("The lidar %.60q has one ring, so it sends a LaserScan in place of a point cloud.", s.Attr("name"))
		}
	} else {
		lidar = lidar.WithRings()
		lidar.Name = b.topic(s, "scan", "/points", "points")
	}
	b.m.Lidars = append(b.m.Lidars, lidar)
}

func (b *builder) readRange(s mounted, rays model.Lidar) {
	radiation := "ultrasound"
	if cmp.Or(s.plugin.text("radiation_type", "radiation"), "infrared") == "infrared" && !s.plugin.is("rossonar") {
		radiation = "infrared"
	}
	common := model.Sensor{Kind: "range", Name: b.topic(s, "scan", "", "range"), Frame: rays.Frame, Mount: rays.Mount, Rate: rays.Rate, Noise: rays.Noise}
	described, err := sensor.WithSettings(common, map[string]any{
		"radiation": radiation, "field_of_view": max(rays.FieldOfView, 0.001), "range_min": rays.RangeMin, "range_max": rays.RangeMax,
	})
	if err != nil {
		b.Fail(s.Errorf("the range sensor's %w", err))
	}
	b.m.Sensors = append(b.m.Sensors, described)
}

// readIMU takes the greatest noise of the three axes for all of them.
func (b *builder) readIMU(s mounted) {
	imu := model.IMU{Frame: b.frame(s), Mount: b.mount(s.pose), Rate: b.sensorRate(s, model.MaxRate)}
	imu.Orientation = xmlfile.IsTrue(s.Value("imu", "enable_orientation"), true)
	noise := func(quantity, oldName string) (deviation, bias float64) {
		sources := []*xmlfile.Element{s.Child("imu", "noise", oldName)}
		for _, axis := range s.Child("imu", quantity).All("x", "y", "z") {
			sources = append(sources, axis.Child("noise"))
		}
		for _, e := range sources {
			deviation = max(deviation, b.Float(e.Child("stddev"), 0))
			bias = max(bias, math.Hypot(b.Float(e.Child("bias_mean"), 0), b.Float(e.Child("bias_stddev"), 0)))
		}
		return cmp.Or(deviation, b.Float(s.plugin.first("gaussian_noise"), 0)), bias
	}
	imu.AccelerationNoise, imu.AccelerationBias = noise("linear_acceleration", "accel")
	imu.TurnRateNoise, imu.TurnRateBias = noise("angular_velocity", "rate")
	b.m.IMU, b.d.Topics.IMU = imu, b.topic(s, "imu", "", "imu")
}

// readIMUPlugin reads an IMU of ROS 1 that is a plugin of the whole model, and no sensor.
func (b *builder) readIMUPlugin(p plugin) {
	link := findLink(b.physical, p.text("body_name"))
	if link == nil {
		link = &sdf.Link{Name: b.d.RootFrame, Pose: spatial.Identity}
	}
	noise := func(name string) float64 {
		return cmp.Or(slices.Max(b.Floats(p.first(name), 0, 0, 0)), b.Float(p.first("gaussian_noise"), 0))
	}
	s := mounted{Element: p.Element, link: link.Name, plugin: p, pose: link.Pose, offset: spatial.Identity}
	b.m.IMU = model.IMU{
		Frame: b.frame(s), Mount: b.mount(s.pose), Rate: b.rate("the IMU", cmp.Or(b.Float(p.first("update_rate"), 0), model.MaxRate)),
		AccelerationNoise: noise("accel_gaussian_noise"), TurnRateNoise: noise("rate_gaussian_noise"), Orientation: true,
	}
	b.d.Topics.IMU = p.topic("imu", "topicName")
}
