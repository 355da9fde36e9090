package ros1

import (
	"bytes"
	"errors"
	"io"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

func encode(h header) []byte {
	var buf bytes.Buffer
	_ = h.write(&buf)
	return buf.Bytes()
}

func framed(fields ...string) []byte {
	var data []byte
	for _, field := range fields {
		data = appendFrame(data, []byte(field))
	}
	return appendFrame(nil, data)
}

var badHeaders = map[string][]byte{
	"over the limit of 262144": []byte("GET "),
	"runs past its end":        appendFrame(nil, []byte{0xff, 0xff, 0xff, 0xff, 'a'}),
	"field 2 of the header":    appendFrame(nil, append(appendFrame(nil, []byte("a=b")), 1)),
	"is not name=value":        framed("topic"),
	"more than 128 fields":     framed(strings.Fields(strings.Repeat("a=b ", maxFields+1))...),
	"needs callerid":           framed(),
	`does not offer "/other"`:  framed("callerid=/a", "md5sum=*", "topic=/other"),
	"we offer std_msgs/String": framed("callerid=/a", "md5sum=0", "topic=/text"),
}

func TestBadHeadersAreRefusedWithTheReason(t *testing.T) {
	node := startNode(t, "/node")
	publisher := advertise(t, node, "/text", stringType, ros.QoS{})
	for want, data := range badHeaders {
		conn := dial(t, node)
		_, err := conn.Write(data)
		check(t, err)
		if reply, err := readHeader(conn); err != nil || !strings.Contains(reply["error"], want) {
			t.Errorf("got %v and %v, want %q", reply, err, want)
		}
		if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("after %q the connection gives %v", want, err)
		}
	}
	if mismatches := node.Mismatches(); len(mismatches) != 1 || publisher.Matches().Total != 0 {
		t.Errorf("mismatches %v, matches %v", mismatches, publisher.Matches())
	}
}

func TestASilentPeerIsDropped(t *testing.T) {
	t.Parallel()
	if reply, err := readHeader(dial(t, startNode(t, "/node"))); err != nil || !strings.Contains(reply["error"], "timeout") {
		t.Errorf("got %v and %v", reply, err)
	}
}

func TestConnectionsOverTheLimitAreClosed(t *testing.T) {
	l, err := listen(loopback + ":0")
	check(t, err)
	defer l.Close()
	l.open.Store(maxConnections - 1)
	accepted := make(chan net.Conn, 2)
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			accepted <- conn
		}
	}()
	for range 2 { // a closed connection frees its place
		connect(t, l.Addr().String())
		last := <-accepted
		if _, err := connect(t, l.Addr().String()).Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Fatalf("one too many gives %v", err)
		}
		check(t, last.Close())
	}
}

func TestAnOversizedMessageIsReportedAndNeverDelivered(t *testing.T) {
	from, to := startNode(t, "/from"), startNode(t, "/to")
	advertise(t, from, "/text", stringType, ros.QoS{Latched: true}).Publish(&msgs.String{Data: strings.Repeat("x", maxMessage)})
	_, err := to.Subscribe("/text", ros.QoS{}, func(msgs.Message) { t.Error("it was delivered") }, stringType)
	check(t, err)
	introduce(t, to, "/text", from.uri)
	testenv.Eventually(t, "a report", func() bool {
		mismatches := to.Mismatches()
		return len(mismatches) == 1 && strings.Contains(mismatches[0].Reason, "over the limit")
	})
}

func connect(t *testing.T, address string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	check(t, conn.SetDeadline(time.Now().Add(testenv.Timeout)))
	return conn
}

func TestAPeerThatIsStillWritingLearnsWhyItIsRefused(t *testing.T) {
	conn := dial(t, startNode(t, "/node"))
	check(t, conn.(*net.TCPConn).SetWriteBuffer(16<<10))
	check(t, header{"message_definition": strings.Repeat("x", 4*maxHeader)}.write(conn))
	if reply, err := readHeader(conn); err != nil || !strings.Contains(reply["error"], "over the limit") {
		t.Errorf("got %v and %v", reply, err)
	}
}

func TestADeclaredSizeAloneTakesNoMemory(t *testing.T) {
	const frames = 100
	unsent := appendFrame(nil, make([]byte, maxMessage))[:100]
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range frames {
		if _, err := readFrame(bytes.NewReader(unsent), nil, maxMessage); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatal(err)
		}
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / frames; each > maxMessage/16 {
		t.Errorf("%d bytes took %d", len(unsent), each)
	}
}
