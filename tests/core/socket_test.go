// Package core_test runs the real simcore binary against clients on real sockets.
package core_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	simproto "paddock/proto"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// join opens the plain protocol. A receive buffer of 0 means the system's.
func join(t *testing.T, core *testenv.Core, query string, receiveBuffer int) *websocket.Conn {
	t.Helper()
	dialer := websocket.Dialer{NetDial: (&net.Dialer{Control: limitReceiveBuffer(receiveBuffer)}).Dial}
	socket, response, err := dialer.Dial("ws://"+core.Address+"/?"+query, nil)
	must(t, err)
	response.Body.Close()
	t.Cleanup(func() { socket.Close() })
	must(t, socket.SetReadDeadline(time.Now().Add(2*testenv.Timeout)))
	return socket
}

func nextScan(t *testing.T, socket *websocket.Conn) *simproto.LidarData {
	t.Helper()
	for {
		_, frame, err := socket.ReadMessage()
		must(t, err)
		packet := &simproto.SensorPacket{}
		must(t, proto.Unmarshal(frame, packet))
		if packet.Lidar != nil {
			return packet.Lidar
		}
	}
}

func TestTheWarehouseScansComeThroughTheSocket(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(testenv.Shared(t, "maps/aws-warehouse.scans.json"))
	must(t, err)
	var references []struct {
		X, Y, Theta float64
		Ranges      []*float64
	}
	must(t, json.Unmarshal(text, &references))
	core := testenv.StartCore(t, "--map", testenv.Shared(t, "maps/aws-warehouse.glb"), "--noise=false")
	core.Await(`triangles=15003 min=-6.990,-10.453,-0.090 max=7.010,10.468,10.124 floor=0.034`)
	if len(references) != 5 {
		t.Fatalf("%d reference scans", len(references))
	}
	for _, reference := range references {
		socket := join(t, core, fmt.Sprintf("x=%v&y=%v&theta=%v", reference.X, reference.Y, reference.Theta), 0)
		ranges, agree := nextScan(t, socket).Ranges, 0
		for beam, want := range reference.Ranges {
			if got := float64(ranges[beam]); want == nil && math.IsInf(got, 1) || want != nil && math.Abs(got-*want) <= 0.005 {
				agree++
			}
		}
		t.Logf("at (%v, %v), %d of %d beams agree", reference.X, reference.Y, agree, len(ranges))
		if float64(agree) < 0.995*360 {
			t.Fail()
		}
		socket.Close()
		testenv.Eventually(t, "the robot to leave", func() bool { return len(core.Robots()) == 0 })
	}
}

// The stall is counted in the other client's scans, so that a busy machine changes nothing.
func TestAStalledClientGetsLiveScansSoonAndDisturbsNobody(t *testing.T) {
	t.Parallel()
	core := testenv.StartCore(t)
	stalled, other := join(t, core, "name=stalled", 4096), join(t, core, "name=other", 0)
	nextScan(t, stalled)
	now := nextScan(t, other).Timestamp
	for range 80 {
		next := nextScan(t, other).Timestamp
		if math.Abs(next-now-0.1) > 1e-9 {
			t.Fatalf("the other client's scans jump from %v to %v", now, next)
		}
		now = next
	}
	old := 0
	for nextScan(t, stalled).Timestamp < now {
		old++
	}
	robots := core.Robots()
	t.Logf("%d old scans; %d packets dropped", old, robots[0].Dropped)
	if old > 30 || robots[0].Dropped == 0 || robots[1].Dropped != 0 {
		t.Errorf("%d old scans came before live ones; robots: %+v", old, robots)
	}
}

func TestAPythonClientOfThePlainProtocol(t *testing.T) {
	t.Parallel()
	script := filepath.Join(testenv.Root(), "tests", "core", "plain.py")
	python, generated := findPython(t), t.TempDir()
	protoc := exec.Command(testenv.Program(t, "protoc", "protobuf-compiler"), "-I", "proto", "--python_out", generated, "proto/sim.proto")
	protoc.Dir = testenv.Root()
	if output, err := protoc.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	core := testenv.StartCore(t, "--noise=false", "--lockstep", "--speed", "max")
	client := exec.Command(python, script, "ws://"+core.Address+"/?x=20&y=0")
	client.Env = append(os.Environ(), "PYTHONPATH="+generated)
	testenv.Start(t, client).Await(`robot 1 stopped at x = 26\.0`) // the wall is at 27
}

func findPython(t *testing.T) string {
	t.Helper()
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(python, "-c", "import google.protobuf, websocket; websocket.create_connection").Run() == nil {
			return python
		}
	}
	testenv.Missing(t, "needs Python 3 with protobuf and websocket-client: install python3-protobuf and python3-websocket")
	return ""
}
