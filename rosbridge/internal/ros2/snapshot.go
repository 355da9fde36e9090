package ros2

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"paddock/msgs"
	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

// GraphListener is a node that also learns which node each endpoint of the graph belongs to.
type GraphListener struct {
	*Node

	mu    sync.Mutex
	lists map[rtps.Prefix][]msgs.NodeEntitiesInfo
}

// NewGraphListener joins the graph. Close leaves it.
func NewGraphListener(config Config) (*GraphListener, error) {
	node, err := NewNode(config)
	if err != nil {
		return nil, err
	}
	s := &GraphListener{Node: node, lists: map[rtps.Prefix][]msgs.NodeEntitiesInfo{}}
	if _, err := node.participant.NewReader(describeGraphTopic(), s.receive); err != nil {
		return nil, errors.Join(err, node.Close())
	}
	return s, nil
}

func (s *GraphListener) receive(sample rtps.Sample) {
	var info msgs.ParticipantEntitiesInfo
	if msgs.Decode(sample.Payload, &info, graphFormat(sample.Writer)) == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.lists[sample.Writer.GUID.Prefix()] = info.NodeEntitiesInfoSeq
	}
}

// Snapshot returns what has been discovered so far. It leaves out services.
func (s *GraphListener) Snapshot() (snapshot ros.Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	owners, unowned := map[rtps.GUID]*ros.Member{}, map[rtps.Prefix]*ros.Member{}
	peers := s.participant.Peers()
	for _, peer := range peers {
		process := ros.Member{Process: fmt.Sprintf("%v at %v", peer.Vendor, peer.Address), Paddock: peer.Vendor == 0}
		unowned[peer.Prefix] = &process
		for _, node := range s.lists[peer.Prefix] {
			member := process
			member.Name = path.Join(node.NodeNamespace, node.NodeName)
			snapshot = append(snapshot, &member)
			for _, gids := range [][]msgs.Gid{node.ReaderGidSeq, node.WriterGidSeq} {
				for _, gid := range gids {
					owners[gid.Data] = &member
				}
			}
		}
	}
	for _, endpoint := range s.participant.AllEndpoints() {
		member := owners[endpoint.GUID]
		if member == nil {
			member = unowned[endpoint.GUID.Prefix()]
		}
		if member != nil && strings.HasPrefix(endpoint.Topic, topicName("/")) {
			addEndpoint(member, endpoint)
		}
	}
	for _, peer := range peers {
		if rest := unowned[peer.Prefix]; len(s.lists[peer.Prefix]) == 0 || len(rest.Publishes)+len(rest.Subscribes) > 0 {
			snapshot = append(snapshot, rest)
		}
	}
	return snapshot
}

// Trace implements ros.Tracer.
func (s *GraphListener) Trace(topic string, qos ros.QoS, handle func(publisher string, m msgs.Message), typ *msgs.Type) error {
	message := typ.New()
	_, err := s.openReader(describe(topicName(topic), typ, qos), func(sample rtps.Sample) {
		if msgs.Decode(sample.Payload, message, msgs.CDR) == nil {
			handle(sample.Writer.GUID.String(), message)
		}
	})
	return err
}

func addEndpoint(member *ros.Member, endpoint *rtps.Endpoint) {
	list := &member.Subscribes
	if endpoint.IsWriter {
		list = &member.Publishes
	}
	*list = append(*list, ros.Endpoint{
		Topic: rosName(endpoint.Topic), Type: rmw.TypeName(endpoint.Type), Policy: endpoint.UnmetPolicy(), ID: endpoint.GUID.String(),
		QoS: ros.QoS{Latched: endpoint.QoS.TransientLocal, BestEffort: !endpoint.QoS.Reliable, Relay: isRelay(endpoint)},
	})
}
