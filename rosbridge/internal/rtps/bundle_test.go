package rtps

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
)

type sendLog struct {
	transport
	sent []string
}

func (l *sendLog) send(datagram []byte, to netip.AddrPort) {
	l.sent = append(l.sent, to.String()+" "+string(datagram[headerSize:]))
}

func TestBundlesKeepTheOrderAndTheirLimit(t *testing.T) {
	log := new(sendLog)
	p := &Participant{transport: &bundler{transport: log, isLocal: netip.Addr.IsLoopback}}
	send := func(to, body string) {
		p.transport.send(append(make([]byte, headerSize), body...), netip.MustParseAddrPort(to))
	}
	const near, far = "127.0.0.1:1", "192.0.2.1:1"
	long, directed := strings.Repeat("x", 1000), string([]byte{kindInfoDestination})
	p.Bundle(func() {
		for _, body := range []string{"a", long, long, directed, "b", "c"} {
			send(near, body)
			send(far, body)
		}
	})
	send(near, "d")
	want := []string{
		far + " a" + long, near + " a" + long + long, near + " " + directed, far + " " + long, far + " " + directed,
		near + " bc", far + " bc", near + " d",
	}
	if !slices.Equal(log.sent, want) {
		t.Errorf("sent %.20q", log.sent)
	}
}
