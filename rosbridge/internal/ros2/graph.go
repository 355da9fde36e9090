package ros2

import (
	"slices"
	"sync"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

// graphTopic is where each participant lists its nodes and their endpoints.
const graphTopic = "ros_discovery_info"

// graph publishes on graphTopic which endpoints belong to this node.
type graph struct {
	participant *rtps.Participant
	config      Config
	writer      *rtps.Writer
	stale       chan struct{} // signalled when publish is due

	mu        sync.Mutex
	endpoints []*rtps.Endpoint
}

func newGraph(participant *rtps.Participant, config Config) (g *graph, err error) {
	g = &graph{participant: participant, config: config, stale: make(chan struct{}, 1)}
	if g.writer, err = participant.NewWriter(describeGraphTopic()); err != nil {
		return nil, err
	}
	g.publish()
	return g, nil
}

// describeGraphTopic returns the endpoint for graphTopic. Its depth is 2, to keep one sample in each
// of the two formats.
func describeGraphTopic() rtps.Endpoint {
	return describe(graphTopic, new(msgs.ParticipantEntitiesInfo).Type(), ros.QoS{Latched: true, Depth: 2})
}

// graphFormat returns the format that an endpoint uses on graphTopic. Humble, which is recognised by
// announcing no type hash, has longer GIDs than later releases. A Humble node on Fast DDS can crash if
// it is sent the short ones.
func graphFormat(endpoint *rtps.Endpoint) msgs.Format {
	if userValue(endpoint, "typehash") == "" {
		return msgs.HumbleCDR
	}
	return msgs.CDR
}

func (g *graph) add(endpoint *rtps.Endpoint) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.endpoints = append(g.endpoints, endpoint)
	g.markStale()
}

func (g *graph) remove(endpoint *rtps.Endpoint) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.endpoints = slices.DeleteFunc(g.endpoints, func(other *rtps.Endpoint) bool { return other == endpoint })
	g.markStale()
}

func (g *graph) markStale() {
	select {
	case g.stale <- struct{}{}:
	default:
	}
}

func (g *graph) ownEndpoints() []*rtps.Endpoint {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.endpoints)
}

func (g *graph) publish() {
	node := msgs.NodeEntitiesInfo{NodeNamespace: g.config.Namespace, NodeName: g.config.Name}
	for _, endpoint := range g.ownEndpoints() {
		if gid := (msgs.Gid{Data: endpoint.GUID}); endpoint.IsWriter {
			node.WriterGidSeq = append(node.WriterGidSeq, gid)
		} else {
			node.ReaderGidSeq = append(node.ReaderGidSeq, gid)
		}
	}
	info := msgs.ParticipantEntitiesInfo{Gid: msgs.Gid{Data: g.participant.GUID()}, NodeEntitiesInfoSeq: []msgs.NodeEntitiesInfo{node}}
	for _, format := range []msgs.Format{msgs.CDR, msgs.HumbleCDR} {
		// It fails only once the participant is closed.
		_ = g.writer.WriteWith(msgs.Append(nil, &info, format), rtps.WriteOptions{
			ReaderFilter: func(reader *rtps.Endpoint) bool { return graphFormat(reader) == format },
		})
	}
}

// OtherPublishers implements ros.Node.
func (n *Node) OtherPublishers(topic string) (ids []string) {
	for _, endpoint := range n.participant.Endpoints(topicName(topic)) {
		if endpoint.IsWriter {
			ids = append(ids, endpoint.GUID.Prefix().String())
		}
	}
	return slices.Compact(ids)
}
