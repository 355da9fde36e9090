// Package ros2 is a ROS 2 node on DDS. It follows the conventions that rmw_fastrtps and
// rmw_cyclonedds add to DDS, from Humble on: names, type hashes, the graph's discovery
// topic and the framing of services.
package ros2

import (
	"cmp"
	"errors"
	"log/slog"
	"sync"

	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

// Node implements ros.Node.
type Node struct {
	config      Config
	log         *slog.Logger
	participant *rtps.Participant
	graph       *graph
	since       string // see sinceKey

	done    chan struct{}
	workers sync.WaitGroup
	stop    func() error

	mu            sync.Mutex
	subscriptions map[*subscription]bool
}

var _ ros.Node = (*Node)(nil)

// NewNode joins the graph. Close leaves it.
func NewNode(config Config) (*Node, error) {
	if config.Name == "" {
		return nil, errors.New("a ROS 2 node needs a name")
	}
	config.Namespace = cmp.Or(config.Namespace, "/")
	n := &Node{
		config:        config,
		log:           cmp.Or(config.Logger, slog.Default()),
		since:         startStamp(),
		done:          make(chan struct{}),
		subscriptions: map[*subscription]bool{},
	}
	var err error
	n.participant, err = rtps.NewParticipant(rtps.Config{
		Domain: config.Domain, Range: config.Range, StaticPeers: config.StaticPeers,
		UserData: "enclave=/;", StackClock: config.StackClock, Logger: n.log, Apart: keptApart,
	})
	if err != nil {
		return nil, err
	}
	if err := n.checkCommandTopic(); err != nil {
		return nil, errors.Join(err, n.participant.Close())
	}
	if n.graph, err = newGraph(n.participant, config); err != nil {
		return nil, errors.Join(err, n.participant.Close())
	}
	n.stop = sync.OnceValue(func() error {
		n.mu.Lock()
		close(n.done)
		n.mu.Unlock()
		n.workers.Wait()
		return n.participant.Close()
	})
	n.workers.Go(n.watch)
	return n, nil
}

// ID implements ros.Node. It is the participant's GUID prefix.
func (n *Node) ID() string { return n.participant.GUID().Prefix().String() }

// Bundle implements ros.Node.
func (n *Node) Bundle(publish func()) { n.participant.Bundle(publish) }

// Close implements ros.Node. It waits for running handlers, so they must not call it.
func (n *Node) Close() error { return n.stop() }

// spawn runs a goroutine that Close waits for, unless the node is closed.
func (n *Node) spawn(work func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	select {
	case <-n.done:
	default:
		n.workers.Go(work)
	}
}

// watch follows changes to the graph, ours and others', until the node closes.
func (n *Node) watch() {
	for {
		select {
		case <-n.done:
			return
		case <-n.graph.stale:
			n.graph.publish()
		case <-n.participant.Changed():
			n.yieldOnConflict()
			n.mu.Lock()
			for s := range n.subscriptions {
				if err := s.syncReaders(); err != nil {
					n.log.Warn("cannot subscribe", "topic", rosName(s.topic), "cause", err)
				}
			}
			n.mu.Unlock()
		}
	}
}

func (n *Node) openWriter(endpoint rtps.Endpoint) (*rtps.Writer, error) {
	writer, err := n.participant.NewWriter(endpoint)
	if err == nil {
		n.graph.add(writer.Endpoint())
	}
	return writer, err
}

func (n *Node) closeWriter(writer *rtps.Writer) {
	writer.Close()
	n.graph.remove(writer.Endpoint())
}

func (n *Node) openReader(endpoint rtps.Endpoint, handle func(rtps.Sample)) (*rtps.Reader, error) {
	reader, err := n.participant.NewReader(endpoint, handle)
	if err == nil {
		n.graph.add(reader.Endpoint())
	}
	return reader, err
}

func (n *Node) closeReader(reader *rtps.Reader) {
	reader.Close()
	n.graph.remove(reader.Endpoint())
}
