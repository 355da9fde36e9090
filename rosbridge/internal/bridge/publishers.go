package bridge

import (
	"fmt"

	"paddock/internal/rosconv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// publishers is a rosconv.Sink with a publisher for each topic that the robot has. All are reliable, which
// matches both kinds of subscriber.
type publishers []ros.Publisher

func advertise(node ros.Node, names ros.Names, topics []rosconv.Topic) (publishers, error) {
	all := make(publishers, len(topics))
	for i, topic := range topics {
		if topic.Name == "" {
			continue
		}
		// The bridge listens on the transforms' topics too, and to the stack's description.
		shared := topic.Type == rosconv.TFTopic.Type || topic == rosconv.DescriptionTopic
		err := ros.CheckName(topic.Name)
		if err == nil {
			all[i], err = node.Advertise(names.Resolve(topic.Name), topic.Type, ros.QoS{Depth: topic.Depth, Latched: topic.Latched, Simulator: shared})
		}
		if err != nil {
			return nil, fmt.Errorf("advertising the model's topics: %w", err)
		}
	}
	return all, nil
}

func (o publishers) Wants(topic int) bool              { return o[topic] != nil && o[topic].Matches().Current > 0 }
func (o publishers) Publish(topic int, m msgs.Message) { o[topic].Publish(m) }

func (o publishers) withdraw(topic int) {
	if o[topic] != nil {
		_ = o[topic].Close() // at worst the topic stays listed
		o[topic] = nil
	}
}
