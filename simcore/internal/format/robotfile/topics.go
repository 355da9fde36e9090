package robotfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"paddock/internal/resource"
)

// topicList is the configuration of ros_gz_bridge, which gives Gazebo's topics their names in ROS.
type topicList []*bridgedTopic

type bridgedTopic struct {
	ros, gazebo string
	used        bool
}

func (b *builder) readTopicList(text resource.Text) {
	root, err := parseYAML(text)
	b.Fail(err)
	if text.Name == "" || err != nil {
		return
	}
	if root == nil || root.Kind != yaml.SequenceNode {
		b.Fail(fmt.Errorf("%s is no topic list for ros_gz_bridge, whose entries each start with a dash", text.Name))
		return
	}
	for _, node := range root.Content {
		entry := parameters{}
		entry.add("", node)
		ros, gazebo := entry.text(".ros_topic_name"), cmp.Or(entry.text(".gz_topic_name"), entry.text(".ign_topic_name"))
		either := cmp.Or(entry.text(".topic_name"), ros, gazebo)
		if either == "" && entry.text(".service_name") == "" {
			b.Fail(fmt.Errorf("%s:%d: the entry names no topic", text.Name, node.Line))
		} else if either != "" {
			b.topics = append(b.topics, &bridgedTopic{ros: strings.Trim(cmp.Or(ros, either), "/"), gazebo: cmp.Or(gazebo, either)})
		}
	}
}

func (l topicList) given() bool { return len(l) > 0 }

// find returns the entry for one of Gazebo's topics, or nil. A relative entry may have a namespace put before it, and
// a topic that Gazebo names after the model has the name that the robot was spawned under, which we cannot know.
func (l topicList) find(gazebo string) *bridgedTopic {
	name := "/" + strings.Trim(gazebo, "/")
	_, afterModel, _ := strings.Cut(strings.TrimPrefix(name, "/model/"), "/")
	for _, matches := range []func(*bridgedTopic) bool{
		func(t *bridgedTopic) bool { return "/"+strings.Trim(t.gazebo, "/") == name },
		func(t *bridgedTopic) bool {
			return strings.HasPrefix(name, "/model/") && strings.Contains(t.gazebo, "model/") && strings.HasSuffix(t.gazebo, "/"+afterModel)
		},
		func(t *bridgedTopic) bool {
			return !strings.HasPrefix(name, "/model/") && t.gazebo[0] != '/' && strings.HasSuffix(name, "/"+t.gazebo)
		},
	} {
		if i := slices.IndexFunc(l, matches); i >= 0 {
			l[i].used = true
			return l[i]
		}
	}
	return nil
}

// rosName returns the list's name for a topic. One that it lacks keeps its own, unless that is one of Gazebo's long defaults.
func (l topicList) rosName(gazebo, usual string) string {
	if entry := l.find(gazebo); entry != nil {
		return entry.ros
	}
	if strings.HasPrefix(gazebo, "/model/") {
		return usual
	}
	return strings.Trim(gazebo, "/")
}

func (b *builder) noteUnusedTopics() {
	for _, topic := range b.topics {
		if !topic.used && !slices.Contains([]string{"clock", "tf", "tf_static", b.d.Topics.JointStates}, topic.ros) {
			b.note("The listed topic %.80q is left out.", topic.ros)
		}
	}
}
