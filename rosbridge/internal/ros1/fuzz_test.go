package ros1

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// idleNode returns a node that has no sockets and never dials.
func idleNode(t *testing.T) *Node {
	before := slog.SetLogLoggerLevel(slog.LevelError)
	n := &Node{
		config: Config{Name: "/node", Host: loopback}, mismatches: map[ros.Mismatch]time.Time{},
		publishers: map[string]*publisher{}, subscriptions: map[string]*subscription{}, services: map[string]*service{},
	}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	n.unregister, n.registrar = func() {}, newRegistrar(n.config, "", n.beginShutdown)
	t.Cleanup(func() {
		n.cancel()
		slog.SetLogLoggerLevel(before)
	})
	return n
}

// scriptedConn is a connection whose peer's bytes are all given in advance.
type scriptedConn struct {
	net.Conn
	sent     io.Reader
	received bytes.Buffer
}

func (c *scriptedConn) Read(data []byte) (int, error)  { return c.sent.Read(data) }
func (c *scriptedConn) Write(data []byte) (int, error) { return c.received.Write(data) }
func (*scriptedConn) SetDeadline(time.Time) error      { return nil }
func (*scriptedConn) Close() error                     { return nil }

// samples holds what the bridge subscribes to, and each way of nesting that ROS 1 types have.
var samples = []msgs.Message{
	&msgs.Twist{Linear: msgs.Vector3{X: 0.5}},
	&msgs.TwistStamped{Header: msgs.Header{FrameID: "base_link"}},
	&msgs.PoseWithCovarianceStamped{Header: msgs.Header{FrameID: "map"}},
	new(msgs.Clock),
	&msgs.LaserScan{Ranges: []float32{1, 2}, Intensities: []float32{3}},
	&msgs.PointCloud2{Fields: []msgs.PointField{{Name: "x"}, {}}, Data: []byte{1, 2, 3, 4}},
	&msgs.JointState{Name: []string{"left", ""}, Position: []float64{1}},
	&msgs.TFMessage{Transforms: make([]msgs.TransformStamped, 2)},
	&msgs.DiagnosticArray{Status: []msgs.DiagnosticStatus{{Values: make([]msgs.KeyValue, 2)}, {}}},
	&msgs.MarkerArray{Markers: []msgs.Marker{{Text: "a", Points: make([]msgs.Point, 1)}}},
	&msgs.OccupancyGrid{Data: []int8{-1, 100}},
}

// FuzzMessages checks that a decoded message encodes to the bytes that it came from, even if its value
// is reused.
func FuzzMessages(f *testing.F) {
	for i, sample := range samples {
		f.Add(uint8(i), msgs.Append(nil, sample, msgs.ROS1))
	}
	f.Fuzz(func(t *testing.T, index uint8, data []byte) {
		sample := samples[int(index)%len(samples)]
		fresh, reused := sample.Type().New(), sample.Type().New()
		check(t, msgs.Decode(msgs.Append(nil, sample, msgs.ROS1), reused, msgs.ROS1))
		if msgs.Decode(data, fresh, msgs.ROS1) != nil {
			return
		}
		check(t, msgs.Decode(data, reused, msgs.ROS1))
		again := msgs.Append(nil, fresh, msgs.ROS1)
		if len(again) > len(data) || !bytes.Equal(again, msgs.Append(nil, reused, msgs.ROS1)) {
			t.Fatalf("it was read as %+v, and into a used message as %+v", fresh, reused)
		}
		for i, b := range again {
			if isTrue := b == 1 && data[i] != 0; b != data[i] && !isTrue {
				t.Fatalf("byte %d was %d and is written as %d", i, data[i], b)
			}
		}
		if msgs.Decode(again[:len(again)-1], fresh, msgs.ROS1) == nil {
			t.Error("it decodes without its last byte")
		}
	})
}

// FuzzPublisher plays a publisher, from its header on, to a typed and a raw subscription.
func FuzzPublisher(f *testing.F) {
	var types []*msgs.Type
	for _, sample := range samples {
		typ, frame := sample.Type(), appendFrame(nil, msgs.Append(nil, sample, msgs.ROS1))
		types = append(types, typ)
		f.Add(slices.Concat(encode(header{"type": typ.ROS1Name(), "md5sum": typ.MD5, "message_definition": "Header h"}), frame, frame))
	}
	for _, data := range badHeaders {
		f.Add(data)
	}
	f.Add(encode(header{"error": "no"}))
	f.Add(appendFrame(encode(header{"type": "a/B", "md5sum": "0"}), make([]byte, 2*firstChunk+1)))
	f.Fuzz(func(t *testing.T, stream []byte) {
		node := idleNode(t)
		var typed int
		var raw []byte
		first, err := node.Subscribe("/typed", ros.QoS{}, func(msgs.Message) { typed++ }, types...)
		check(t, err)
		second, err := node.SubscribeRaw("/raw", ros.QoS{}, func(typ *msgs.Type, data []byte) {
			if raw == nil {
				advertise(t, node, "/raw", typ, ros.QoS{Latched: true}).PublishRaw(data)
			}
			raw = appendFrame(raw, data)
		})
		check(t, err)
		for _, s := range []ros.Subscription{first, second} {
			in := &publisherConn{subscription: s.(*subscription)}
			if in.listen(node.ctx, &scriptedConn{sent: bytes.NewReader(stream)}) == nil {
				t.Error("it ended with no reason")
			}
		}

		rest := bytes.NewReader(stream)
		h, err := readHeader(rest)
		if err != nil && (typed > 0 || raw != nil) || !bytes.HasPrefix(stream[len(stream)-rest.Len():], raw) {
			t.Errorf("after the header %q and %v, it delivered %d messages and %q", h, err, typed, raw)
		}
		if typed > 0 && !slices.ContainsFunc(types, func(typ *msgs.Type) bool { return typ.MD5 == h["md5sum"] }) {
			t.Errorf("it took messages with the sum %q", h["md5sum"])
		}
		if again, err := readHeader(bytes.NewReader(encode(h))); err != nil || !maps.Equal(h, again) {
			t.Errorf("%q was read again as %q, %v", h, again, err)
		}
	})
}

// FuzzClient plays a subscriber or a service's client, on a real connection. The node must
// answer with a header, keep to whole frames, and let go when the peer has finished.
func FuzzClient(f *testing.F) {
	node, err := NewNode(Config{Name: "/node", Master: nowhere, Host: loopback})
	if err != nil {
		f.Fatal(err)
	}
	defer node.Close()
	text, err := node.Advertise("/text", stringType, ros.QoS{Latched: true})
	if err == nil {
		text.Publish(&msgs.String{Data: "latched"})
		_, err = node.Serve("/greet", msgs.TriggerService, func(msgs.Message) msgs.Message { return new(msgs.TriggerResponse) })
	}
	if err != nil {
		f.Fatal(err)
	}
	for _, data := range badHeaders {
		f.Add(data)
	}
	f.Add(framed("callerid=/a", "md5sum="+stringType.MD5, "topic=/text", "tcp_nodelay=1", "type=std_msgs/String"))
	f.Add(framed("callerid=/a", "md5sum=*", "service=/greet", "probe=1"))
	f.Add(slices.Concat(framed("callerid=/a", "md5sum=*", "service=/greet", "persistent=1"), framed(), framed("padding")))
	f.Fuzz(func(t *testing.T, stream []byte) {
		conn := dial(t, node).(*net.TCPConn)
		check(t, conn.SetLinger(0)) // avoids TIME_WAIT, in which the ports would run out
		_, err := conn.Write(stream)
		check(t, err)
		check(t, conn.CloseWrite())
		reply, err := readHeader(conn)
		check(t, err)
		rest, err := io.ReadAll(conn)
		if errors.Is(err, os.ErrDeadlineExceeded) { // only a timeout is a failure; a reset is fine
			t.Fatal("the node holds on to the connection")
		}

		request, _ := readHeader(bytes.NewReader(stream))
		switch _, refused := reply["error"]; {
		case refused && len(rest) > 0:
			t.Errorf("%q came after a refusal", rest)
		case !refused && request["md5sum"] != wildcard && request["md5sum"] != reply["md5sum"]:
			t.Errorf("%q was answered with %q", request, reply)
		case reply["topic"] != "" && !bytes.HasPrefix(framed("latched"), rest):
			t.Errorf("the topic gave %q", rest)
		}
	})
}

// FuzzAPI posts a document to the node's API, which must answer in XML-RPC.
func FuzzAPI(f *testing.F) {
	array := func(values string) string { return "<array><data><value>" + values + "</value></data></array>" }
	for method := range new(Node).api() {
		for _, last := range []string{array(array("TCPROS")), array(nowhere + "</value><value><i4>1</i4>")} {
			f.Add("<?xml version='1.0'?><methodCall><methodName>" + method + "</methodName><params><param><value>/a</value></param>" +
				"<param><value><string>/text</string></value></param><param><value>" + last + "</value></param></params></methodCall>")
		}
	}
	f.Fuzz(func(t *testing.T, document string) {
		node := idleNode(t)
		advertise(t, node, "/text", stringType, ros.QoS{})
		_, err := node.Subscribe("/text", ros.QoS{}, func(msgs.Message) {}, stringType)
		check(t, err)
		node.cancel() // so that no URI in the document is called

		response := httptest.NewRecorder()
		node.api().ServeHTTP(response, &http.Request{Method: http.MethodPost, Body: io.NopCloser(strings.NewReader(document))})
		if response.Code != http.StatusOK {
			return
		}
		var answer struct {
			XMLName xml.Name   `xml:"methodResponse"`
			Values  []struct{} `xml:"params>param>value>array>data>value"`
			Fault   *struct{}  `xml:"fault"`
		}
		if err := xml.Unmarshal(response.Body.Bytes(), &answer); err != nil || (len(answer.Values) == 3) == (answer.Fault != nil) {
			t.Errorf("%v: %s", err, response.Body)
		}
	})
}
