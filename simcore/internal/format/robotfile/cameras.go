package robotfile

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// image is one of those that a camera gives, with its topics in ROS.
type image struct{ kind, name, image, info, points string }

var cameraTypes = []string{"camera", "depth", "depth_camera", "rgbd", "rgbd_camera", "multicamera", "segmentation", "segmentation_camera"}

func (b *builder) readCameras(s mounted) {
	lenses := s.All("camera")
	if lenses == nil { // Gazebo then takes its defaults, wherever else the file has put the figures.
		lenses = []*xmlfile.Element{nil}
	}
	for _, lens := range lenses {
		own := s
		if p := b.Floats(lens.Child("pose"), 0, 0, 0, 0, 0, 0); s.Attr("type") == "multicamera" {
			own.pose = s.pose.Mul(spatial.Rigid(geom.Vec3{X: p[0], Y: p[1], Z: p[2]}, p[3], p[4], p[5]))
		}
		images := b.imagesOf(s, lens)
		frame, rate := b.opticalFrame(own, lens), b.sensorRate(s, 30)
		for _, one := range images {
			common := model.Sensor{Kind: one.kind, Name: b.freeName(one.name), Frame: frame, Mount: b.mount(own.pose), Rate: rate}
			settings := b.lensSettings(s, lens, &common)
			settings["image_topic"], settings["info_topic"], settings["points_topic"] = b.freeTopic(one.image), b.freeTopic(one.info), b.freeTopic(one.points)
			if lens != lenses[0] {
				settings["baseline"] = b.Float(s.plugin.first("hack_baseline"), 0)
			}
			b.addSensor(s, common, settings)
		}
	}
}

// imagesOf names the topics as Classic's plugins do, or as today's Gazebo and the topic list do.
func (b *builder) imagesOf(s mounted, lens *xmlfile.Element) []image {
	kind := s.Attr("type")
	depth := strings.HasPrefix(kind, "depth") || strings.HasPrefix(kind, "rgbd")
	if p := s.plugin; p.Element != nil {
		name := strings.Trim(cmp.Or(p.text("camera_name"), s.Attr("name")), "/")
		if kind == "multicamera" {
			name += "/" + lens.Attr("name")
		}
		topic := func(parameter, usual string) string {
			given := cmp.Or(p.text(parameter), usual)
			if !strings.HasPrefix(given, "/") {
				given = name + "/" + given
			}
			return p.topic(given, "no parameter")
		}
		images := []image{{"colour", name, topic("image_topic_name", "image_raw"), topic("camera_info_topic_name", "camera_info"), ""}}
		if depth {
			images = append(images, image{
				"depth", name + "/depth", topic("depth_image_topic_name", "depth/image_raw"),
				topic("depth_image_camera_info_topic_name", "depth/camera_info"), topic("point_cloud_topic_name", "points"),
			})
		}
		return images
	}
	name, base := s.Attr("name"), strings.TrimSuffix(s.Value("topic"), "/")
	own := func(suffix, unnamed, usual string) string {
		if base == "" || strings.HasPrefix(base, "__default") {
			return b.topics.rosName(b.modelTopic(fmt.Sprintf("link/%s/sensor/%s/%s", unscoped(s.link), name, unnamed)), name+"/"+usual)
		}
		return b.topics.rosName(path.Clean(base+suffix), name+"/"+usual)
	}
	info := func(suffix string) string {
		if given := cmp.Or(lens.Value("camera_info_topic"), s.Value("camera_info_topic")); given != "" {
			return b.topics.rosName(given, name+"/camera_info")
		}
		return own(suffix, "camera_info", "camera_info")
	}
	switch {
	case strings.HasPrefix(kind, "rgbd"):
		return []image{
			{"colour", name, own("/image", "image", "image_raw"), info("/camera_info"), ""},
			{"depth", name + "/depth", own("/depth_image", "depth_image", "depth/image_raw"), "", own("/points", "points", "points")},
		}
	case depth:
		return []image{{"depth", name, own("", "depth_image", "depth/image_raw"), info("/../camera_info"), own("/points", "depth_image/points", "points")}}
	case strings.HasPrefix(kind, "segmentation"):
		b.note("The segmentation camera %.60q gives Paddock's own labels, as 32SC1.", name)
		return []image{{"labels", name, own("/labels_map", "segmentation/labels_map", "image_raw"), info("/camera_info"), ""}}
	}
	return []image{{"colour", name, own("", "image", "image_raw"), info("/../camera_info"), ""}}
}

func (b *builder) lensSettings(s mounted, lens *xmlfile.Element, common *model.Sensor) map[string]any {
	width, height := b.Float(lens.Child("image", "width"), 320), b.Float(lens.Child("image", "height"), 240)
	near, far := b.Float(lens.Child("clip", "near"), 0.1), b.Float(lens.Child("clip", "far"), 100)
	settings := map[string]any{"width": int(min(width, 1e6)), "height": int(min(height, 1e6)), "range_max": min(far, 100_000)}
	view := b.Float(lens.Child("horizontal_fov"), 1.047)
	if intrinsics := lens.Child("lens", "intrinsics"); intrinsics != nil {
		view = 2 * geom.Atan2(width/2, b.Float(intrinsics.Child("fx"), 277))
		settings["vertical_field_of_view"] = 2 * geom.Atan2(height/2, b.Float(intrinsics.Child("fy"), 277))
	}
	settings["field_of_view"] = view
	// Today's Gazebo marks the right camera of a pair as ROS does, by minus the baseline times the focal length.
	if projection := lens.Child("lens", "projection"); b.Float(projection.Child("tx"), 0) < 0 {
		sin, cos := geom.SinCos(geom.Mul(view, 0.5))
		settings["baseline"] = -b.Float(projection.Child("tx"), 0) / b.Float(projection.Child("p_fx"), geom.Mul(width/2, cos)/sin)
	}
	if slices.ContainsFunc(lens.Child("distortion").All("k1", "k2", "k3", "p1", "p2"), func(e *xmlfile.Element) bool { return b.Float(e, 0) != 0 }) {
		b.note("The camera %.60q has no distortion.", s.Attr("name"))
	}
	switch format := lens.Value("image", "format"); common.Kind {
	case "depth":
		clip := lens.Child("depth_camera", "clip")
		settings["range_min"] = max(b.Float(clip.Child("near"), near), b.Float(s.plugin.first("min_depth", "point_cloud_cutoff"), 0))
		settings["range_max"] = min(b.Float(clip.Child("far"), far), b.Float(s.plugin.first("max_depth", "point_cloud_cutoff_max"), math.MaxFloat32), 100_000)
		settings["even_noise"] = true // as in Gazebo
		fallthrough
	case "colour":
		common.Noise = b.Float(lens.Child("noise", "stddev"), 0)
		if encoding := map[string]string{"L8": "mono8", "L_INT8": "mono8", "B8G8R8": "bgr8", "BGR_INT8": "bgr8"}[format]; encoding != "" && common.Kind == "colour" {
			settings["encoding"] = encoding
		}
	}
	return settings
}

// opticalFrame returns the frame that stamps a camera's images. That is the one which the file names, if the tree lacks it or has it
// turned as an image is. Otherwise it is a link that is so turned, or a new frame, since a cloud would point the wrong way in any other.
func (b *builder) opticalFrame(s mounted, lens *xmlfile.Element) string {
	optical := s.pose.Mul(model.OpticalAxes)
	given := strings.Trim(cmp.Or(lens.Value("optical_frame_id"), s.frameName()), "/")
	fits := func(pose spatial.Transform) bool {
		return agree(pose, optical) && math.Abs(pose.Origin.Z-optical.Origin.Z) < 0.02
	}
	isFree := func(name string) bool {
		if link := findLink(b.tree, name); link != nil {
			// The two cameras of a stereo pair share the left one's frame.
			return fits(link.Pose) || name == given && min(link.Pose.X.Dot(optical.X), link.Pose.Z.Dot(optical.Z)) > 0.9998
		}
		pose, taken := b.sensorFrames[name]
		return name != "" && (!taken || fits(pose) || name == given && s.Attr("type") == "multicamera")
	}
	name := given
	if !isFree(name) {
		name = unscoped(s.link) + "_" + s.Attr("name") + "_optical"
		if i := slices.IndexFunc(b.tree.Links, func(l sdf.Link) bool { return fits(l.Pose) }); i >= 0 {
			name = b.tree.Links[i].Name
		}
		for n := 2; !isFree(name); n++ {
			name = fmt.Sprint(unscoped(s.link), "_", s.Attr("name"), "_optical_", n)
		}
		if given != "" {
			b.note("The camera %.60q stamps its images with %.60q, since %.60q is no optical frame.", s.Attr("name"), name, given)
		}
	}
	if link := findLink(b.tree, name); link != nil && !fits(link.Pose) && s.Attr("type") != "multicamera" {
		b.note("The camera %.60q is %.3f m from its frame %.60q, so what it sees is off by as much, as in Gazebo.", s.Attr("name"), link.Pose.Origin.Sub(optical.Origin).Len(), name)
	}
	if _, taken := b.sensorFrames[name]; !taken {
		b.sensorFrames[name] = optical
	}
	return name
}

// freeTopic returns the topic, or nothing if another sensor has it. Two cameras of Gazebo's may share camera_info.
func (b *builder) freeTopic(topic string) string {
	if slices.ContainsFunc(b.m.Sensors, func(s model.Sensor) bool { return slices.Contains(s.Topics, topic) }) {
		return ""
	}
	return topic
}

// freeName makes a sensor's name one that ROS takes, and that no other has.
func (b *builder) freeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '/' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	if !model.IsROSName(name) {
		name = "sensor_" + strings.ReplaceAll(name, "/", "_")
	}
	for n, base := 2, name; slices.Contains(b.m.SensorNames(), name); n++ {
		name = fmt.Sprint(base, "_", n)
	}
	return name
}
