package robotfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/sdf"
)

// plugin is a <plugin>, or nothing. ROS 1 writes wheelSeparation where the others write wheel_separation, so
// its parameters are found in either spelling.
type plugin struct{ *xmlfile.Element }

var punctuation = strings.NewReplacer("_", "", "-", "")

func fold(name string) string { return punctuation.Replace(strings.ToLower(name)) }

// is reports whether the name of the plugin's library holds any of the words, which are folded.
func (p plugin) is(words ...string) bool {
	library := fold(path.Base(p.Attr("filename")))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(library, word) })
}

// isClassic tells the plugins of gazebo_ros_pkgs from those of today's Gazebo.
func (p plugin) isClassic() bool { return p.is("gazeboros") }

// all returns the parameters with any of the names.
func (p plugin) all(names ...string) (found []*xmlfile.Element) {
	for _, name := range names {
		for i := 0; p.Element != nil && i < len(p.Children); i++ {
			if fold(p.Children[i].Name) == fold(name) {
				found = append(found, p.Children[i])
			}
		}
	}
	return found
}

func (p plugin) first(names ...string) *xmlfile.Element { return cmp.Or(p.all(names...)...) }

func (p plugin) text(names ...string) string { return p.first(names...).Value() }

func (p plugin) texts(names ...string) (texts []string) {
	for _, e := range p.all(names...) {
		texts = append(texts, e.Text)
	}
	return texts
}

// remapping returns what a rule renames a topic to, or "".
func (p plugin) remapping(name string) string {
	for _, rule := range p.Child("ros").All("remapping", "argument") {
		if from, to, found := strings.Cut(rule.Text, ":="); found && strings.TrimPrefix(strings.TrimSpace(from), "/") == name {
			return strings.TrimSpace(to)
		}
	}
	return ""
}

// topic returns where a Classic plugin puts the topic that it calls name. In ROS 1 a parameter says so, and
// in ROS 2 a remapping.
func (p plugin) topic(name, ros1Parameter string) string {
	ros, topic := p.Child("ros"), cmp.Or(p.remapping(name), name)
	if ros == nil {
		topic = cmp.Or(p.Value(ros1Parameter), name)
	}
	if private, isPrivate := strings.CutPrefix(topic, "~"); isPrivate {
		topic = p.Attr("name") + private
	}
	if !strings.HasPrefix(topic, "/") {
		topic = path.Join(cmp.Or(ros.Value("namespace"), p.Value("robotNamespace")), topic)
	}
	return strings.Trim(topic, "/")
}

// drivePlugins are the libraries, folded, that move a robot.
var drivePlugins = []string{"diffdrive", "skidsteer", "planarmove", "mecanumdrive", "velocitycontrol", "ackermann"}

// controlPlugins run ros2_control or ros_control within Gazebo.
var controlPlugins = []string{"ros2control", "roscontrol"}

// IsRobot reports whether a model, such as one that stands in a world, has a plugin that drives it on wheels.
func IsRobot(m *sdf.Model) bool {
	drives := func(e *xmlfile.Element) bool {
		p := plugin{e}
		// A world's crates and people are moved by VelocityControl too, at a speed that it gives them.
		return p.is(drivePlugins...) && (!p.is("velocitycontrol") || p.first("initial_linear", "initial_angular") == nil)
	}
	// A model that only wraps an <include> is what it includes.
	return slices.ContainsFunc(m.Plugins, drives) || len(m.Links) == 0 && len(m.Models) == 1 && IsRobot(m.Models[0])
}

// plugin returns the robot's first plugin whose library has any of the words.
func (b *builder) plugin(words ...string) plugin {
	if i := slices.IndexFunc(b.physical.Plugins, func(e *xmlfile.Element) bool { return plugin{e}.is(words...) }); i >= 0 {
		return plugin{b.physical.Plugins[i]}
	}
	return plugin{}
}

// noteUnusedPlugins lists those of the robot that Paddock has nothing in place of.
func (b *builder) noteUnusedPlugins(drive plugin) {
	for _, e := range b.physical.Plugins {
		p := plugin{e}
		understood := p.is("jointstatepublisher", "odometrypublisher", "p3d", "rosimu", "sensorssystem", "imusystem", "navsatsystem", "contactsystem", "linearbattery", "default")
		if !understood && e != drive.Element {
			b.note("The plugin %.80q is left out.", path.Base(p.Attr("filename")))
		}
	}
}
