package ros1

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros1/xmlrpc"
)

// maxGraphCalls is how many nodes are asked for their types at once.
const maxGraphCalls = 32

// Snapshot asks the master for its nodes, and each of them for its topics' types. It registers nothing.
func Snapshot(ctx context.Context, config Config) (snapshot ros.Snapshot, err error) {
	state, err := config.call(ctx, config.Master, "getSystemState")
	if err != nil {
		return nil, err
	}
	members := map[string]*ros.Member{}
	for k, names := range new(graph).update(state, time.Now()) {
		for _, name := range names {
			if members[name] == nil {
				members[name] = &ros.Member{Name: name}
			}
			switch member := members[name]; k.role {
			case asPublisher:
				member.Publishes = append(member.Publishes, ros.Endpoint{Topic: k.name, ID: name})
			case asSubscriber:
				member.Subscribes = append(member.Subscribes, ros.Endpoint{Topic: k.name})
			}
		}
	}
	var calls sync.WaitGroup
	semaphore := make(chan struct{}, maxGraphCalls)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		member := members[name]
		snapshot = append(snapshot, member)
		semaphore <- struct{}{}
		calls.Go(func() {
			member.Failure = config.fetchTypes(ctx, member)
			<-semaphore
		})
	}
	calls.Wait()
	return snapshot, ctx.Err()
}

func (c Config) fetchTypes(ctx context.Context, member *ros.Member) error {
	uri, err := c.call(ctx, c.Master, "lookupNode", member.Name)
	if err != nil {
		return err
	}
	member.Process, _ = uri.(string)
	for method, endpoints := range map[string][]ros.Endpoint{"getPublications": member.Publishes, "getSubscriptions": member.Subscribes} {
		slices.SortFunc(endpoints, func(a, b ros.Endpoint) int { return cmp.Compare(a.Topic, b.Topic) })
		answer, err := c.call(ctx, member.Process, method)
		if err != nil && !errors.As(err, new(*xmlrpc.Fault)) { // not every client library has these methods
			return err
		}
		types := map[string]string{}
		rows, _ := answer.([]any)
		for _, row := range rows {
			types[at[string](row, 0)] = endpointType(at[string](row, 1))
		}
		for i := range endpoints {
			endpoints[i].Type = types[endpoints[i].Topic]
		}
	}
	return nil
}

// endpointType converts a ROS 1 type name to the form of ros.Endpoint.Type.
func endpointType(name string) string {
	switch name {
	case wildcard:
		return ""
	case "tf/tfMessage": // it has the same MD5 sum, which is all that ROS 1 compares
		name = "tf2_msgs/TFMessage"
	}
	return strings.Replace(name, "/", "/msg/", 1)
}

// Trace implements ros.Tracer.
func (n *Node) Trace(topic string, qos ros.QoS, handle func(publisher string, m msgs.Message), typ *msgs.Type) error {
	_, err := n.subscribe(topic, qos, []*msgs.Type{typ}, func(_ *msgs.Type, publisher string) func([]byte) {
		message := typ.New()
		return func(data []byte) {
			if msgs.Decode(data, message, msgs.ROS1) == nil {
				handle(publisher, message)
			}
		}
	})
	return err
}

// UsesSimTime reads /use_sim_time, which is false unless it is set.
func UsesSimTime(ctx context.Context, config Config) (bool, error) {
	value, err := config.call(ctx, config.Master, "getParam", "/use_sim_time")
	if errors.Is(err, errRefused) {
		return false, nil
	}
	return value == true, err
}
