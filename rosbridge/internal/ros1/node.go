// Package ros1 is a ROS 1 node: XML-RPC with the master and other nodes, and TCPROS for
// topics and services.
package ros1

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros1/xmlrpc"
)

const (
	// peerTimeout is how long a peer may take to answer a call or to send a connection header.
	peerTimeout = 4 * time.Second
	// maxConnections limits each of the node's two ports. A subscriber uses one connection for each
	// topic.
	maxConnections = 2048
)

// Node implements ros.Node. It works with no master, and registers when one appears.
type Node struct {
	config    Config
	uri       string // of the node API
	tcpPort   int
	registrar *registrar

	ctx          context.Context // ends with Close
	cancel       context.CancelFunc
	unregister   context.CancelFunc // makes the registrar unregister the node and stop
	shutdownOnce sync.Once
	running      sync.WaitGroup
	connections  atomic.Int32 // counts all connections ever made, to give each an id

	mu            sync.Mutex
	publishers    map[string]*publisher
	subscriptions map[string]*subscription
	services      map[string]*service
	mismatches    map[ros.Mismatch]time.Time // when each subscriber was last refused
}

// NewNode starts to listen, and to look for the master.
func NewNode(config Config) (*Node, error) {
	api, err := listen(config.listenAddress())
	if err != nil {
		return nil, err
	}
	tcpros, err := listen(config.listenAddress())
	if err != nil {
		return nil, errors.Join(err, api.Close())
	}
	n := &Node{
		config: config, uri: "http://" + net.JoinHostPort(config.Host, strconv.Itoa(api.port())) + "/", tcpPort: tcpros.port(),
		publishers: map[string]*publisher{}, subscriptions: map[string]*subscription{}, services: map[string]*service{},
		mismatches: map[ros.Mismatch]time.Time{},
	}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	membership, unregister := context.WithCancel(n.ctx)
	n.unregister = unregister
	n.registrar = newRegistrar(config, n.uri, n.beginShutdown)

	server := &http.Server{Handler: n.api(), ReadTimeout: peerTimeout, WriteTimeout: 2 * peerTimeout, MaxHeaderBytes: 8 << 10}
	n.running.Go(func() { _ = server.Serve(api) }) // until Close
	n.running.Go(func() { n.accept(tcpros) })
	n.running.Go(func() { n.registrar.run(membership) })
	n.running.Go(func() { n.registrar.graph.probe(n.ctx, config) })
	n.running.Go(func() {
		<-n.ctx.Done()
		_ = tcpros.Close() // nothing is lost if these fail
		// The answer to "rosnode kill" may still be on its way.
		grace, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = server.Shutdown(grace)
		_ = server.Close()
	})
	return n, nil
}

// beginShutdown unregisters from the master at once and calls OnShutdown. Registering anything more
// would displace the node that has taken over the name.
func (n *Node) beginShutdown(reason string) {
	n.shutdownOnce.Do(func() {
		n.unregister()
		if n.config.OnShutdown != nil {
			n.config.OnShutdown(reason)
		}
	})
}

// call calls a method of the master or node API. All of them take the caller's name first, and answer
// with a status code, a message and a value. It returns the value.
func (c Config) call(ctx context.Context, uri, method string, params ...any) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, peerTimeout)
	defer cancel()
	result, err := xmlrpc.Call(ctx, uri, method, append([]any{c.Name}, params...)...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	if at[int](result, 0) != success {
		return nil, fmt.Errorf("%s: %w: %.200q", method, errRefused, at[string](result, 1))
	}
	return at[any](result, 2), nil
}

var errRefused = errors.New("refused")

// at returns an item of an XML-RPC array, or zero if there is none of that type.
func at[T any](array any, index int) (item T) {
	if items, _ := array.([]any); index < len(items) {
		item, _ = items[index].(T)
	}
	return item
}

// texts returns the strings of an XML-RPC array.
func texts(array any) (all []string) {
	items, _ := array.([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			all = append(all, text)
		}
	}
	return all
}

func (n *Node) accept(listener net.Listener) {
	for n.ctx.Err() == nil {
		conn, err := listener.Accept()
		if err != nil {
			sleep(n.ctx, 100*time.Millisecond) // out of file descriptors, or closed
		} else {
			n.running.Go(func() { n.serveConn(conn.(*countedConn)) })
		}
	}
}

// serveConn serves a subscriber or a service client until it disconnects.
func (n *Node) serveConn(conn *countedConn) {
	defer conn.Close()
	defer context.AfterFunc(n.ctx, func() { _ = conn.Close() })()
	_ = conn.SetDeadline(time.Now().Add(peerTimeout)) // fails only if closed, as the read then does
	request, err := readHeader(conn)
	if err == nil {
		err = n.dispatch(conn, request)
	}
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	if err != nil {
		slog.Debug("refused a ROS 1 connection", "from", conn.RemoteAddr(), "cause", err)
		_ = header{"error": err.Error()}.write(conn) // best effort
	}
	// Closing a socket with unread bytes resets the connection, and the peer might then never read the
	// error. So drain it first.
	_ = conn.CloseWrite()
	_, _ = io.CopyN(io.Discard, conn, maxMessage)
}

// dispatch hands a connection to the publisher or service that its header names. If it is refused, the
// error gives the reason.
func (n *Node) dispatch(conn *countedConn, request header) error {
	name := cmp.Or(request["topic"], request["service"])
	n.mu.Lock()
	publisher, service := n.publishers[request["topic"]], n.services[request["service"]]
	n.mu.Unlock()
	var err error
	switch {
	case name == "" || request["callerid"] == "" || request["md5sum"] == "":
		return errors.New("the header needs callerid, md5sum, and topic or service")
	case publisher != nil:
		err = publisher.serve(conn, request)
	case service != nil:
		err = service.serve(conn, request)
	default:
		return fmt.Errorf("%s does not offer %.200q", n.config.Name, name)
	}
	if err != nil {
		n.noteRefusal(ros.Mismatch{Topic: name, Peer: request.caller(), Reason: err.Error()})
	}
	return err
}

// addEndpoint adds an endpoint to one of the node's maps, and has it registered with the master.
func addEndpoint[T any](n *Node, endpoints map[string]T, endpoint T, r *registration) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.ctx.Err() != nil {
		return net.ErrClosed
	}
	if _, taken := endpoints[r.name]; taken {
		return fmt.Errorf("a ROS 1 node has one %s of %s: remap one of the two", r.role, r.name)
	}
	endpoints[r.name] = endpoint
	n.registrar.add(r)
	return nil
}

// removeEndpoint undoes addEndpoint. It does nothing if the endpoint has been removed already.
func removeEndpoint[T comparable](n *Node, endpoints map[string]T, endpoint T, k key) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if endpoints[k.name] == endpoint {
		delete(endpoints, k.name)
		n.registrar.remove(k)
	}
}

// Bundle implements ros.Node. Each topic has connections of its own, so none can be shared.
func (n *Node) Bundle(publish func()) { publish() }

// ID implements ros.Node. It is the node's name, which the master keeps unique.
func (n *Node) ID() string { return n.config.Name }

// OtherPublishers implements ros.Node.
func (n *Node) OtherPublishers(topic string) []string {
	return n.registrar.graph.livePublishers(topic, n.config.Name)
}

// Close implements ros.Node. It waits a few seconds at most for the master.
func (n *Node) Close() error {
	n.mu.Lock()
	n.cancel()
	n.mu.Unlock()
	n.running.Wait()
	return nil
}

// sleep waits for d, and returns false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
