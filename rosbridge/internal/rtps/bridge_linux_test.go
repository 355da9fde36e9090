package rtps

import (
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/msgs"
)

// The real bridge is sent a message that is too large, and parts of twenty that never end.
func TestTheBridgeOutlastsMessagesPastItsLimits(t *testing.T) {
	program := testenv.Binary(t, "rosbridge")
	if !testenv.InNamespace(t) {
		return
	}
	core := testenv.StartCore(t, "--port", "9001")
	cmd := exec.Command(program)
	cmd.Env = []string{"ROS_LOCALHOST_ONLY=1"}
	bridge := testenv.Start(t, cmd)

	p := must(NewParticipant(Config{Range: Loopback, Logger: quiet.Logger}))
	defer p.Close()
	writers := make([]*Writer, 21)
	for i := range writers {
		writers[i] = must(p.NewWriter(Endpoint{Topic: "rt/cmd_vel", Type: new(msgs.Twist).Type().DDSName()}))
	}
	testenv.Eventually(t, "the bridge to subscribe", func() bool { matched, _ := writers[0].Matched(); return matched > 0 })
	socket := must(net.DialUDP("udp4", nil, net.UDPAddrFromAddrPort(p.Peers()[0].Address)))
	defer socket.Close()
	var e encoder
	data := make([]byte, 60000)
	send := func(w *Writer, sequence int64, fragment, size int) {
		e.begin(p.prefix)
		e.fragmentFrom(w.self.GUID.entity(), sequence, fragment, size, data)
		must(socket.Write(e.bytes))
	}

	sequence := int64(0)
	testenv.Eventually(t, "a message of 4 GB to be refused", func() bool {
		sequence++
		send(writers[1], sequence, 1, 4e9)
		return strings.Contains(bridge.Output(), "too large")
	})
	start := time.Now()
	for fragment := range 300 { // 360 MB in all
		for i, w := range writers[1:] {
			send(w, sequence+1, 1+fragment, MaxSampleSize)
			if i%2 == 0 {
				time.Sleep(time.Millisecond) // or the kernel would drop most
			}
		}
	}
	// A busy machine drops more datagrams, which must then be sent again.
	next := 0
	testenv.Eventually(t, "the memory for reassembly to fill", func() bool {
		for _, w := range writers[1:] {
			send(w, sequence+1, 1+next%500, MaxSampleSize)
		}
		next++
		return strings.Contains(bridge.Output(), "does not fit")
	})
	before := core.Robots()[0].Theta
	testenv.Eventually(t, "the robot to obey a sound message", func() bool {
		return writers[0].Write(msgs.Append(nil, &msgs.Twist{Angular: msgs.Vector3{Z: 1}}, msgs.CDR)) == nil && core.Robots()[0].Theta != before
	})
	peak := testenv.PeakMegabytes(t, bridge.Cmd.Process.Pid)
	t.Logf("the bridge took %.0f MB, and obeyed %.1f s after the flood began", peak, time.Since(start).Seconds())
	if peak > 300 {
		t.Error("it kept more than its limit")
	}
}
