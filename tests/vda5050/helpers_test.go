//go:build unix

// Package vda5050 tests the real simcore through Mosquitto, with vda-5050-lib as the fleet manager.
package vda5050

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"paddock/internal/testenv"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// startBroker runs Mosquitto on a port of loopback, with further lines of configuration.
func startBroker(t *testing.T, port, settings string) *testenv.Process {
	program := "/usr/sbin/mosquitto"
	if _, err := os.Stat(program); err != nil {
		program = testenv.Program(t, "mosquitto", "mosquitto")
	}
	// Started as root, it would become a user who cannot read the test's files.
	config := write(t, t.TempDir(), "mosquitto.conf", "user root\nlistener "+port+" 127.0.0.1\n"+settings+"\n")
	broker := testenv.Start(t, exec.Command("sh", "-c", `ulimit -n 4096; exec "$0" -c "$1"`, program, config))
	broker.Await("running")
	return broker
}

// hall writes a world in which each vehicle has a strip of floor, with a shelf 2 m ahead.
func hall(t *testing.T, vehicles int) string {
	const length, width, rows = 6, 2, 50
	folder, spawns, shelves := t.TempDir(), "", ""
	for i := range vehicles {
		x, y := 1+i/rows*length, 1+i%rows*width
		spawns += fmt.Sprintf("  start_%d: {x: %d, y: %d}\n", i+1, x, y)
		shelves += fmt.Sprintf("  shelf_%d: {x: %d, y: %d}\n", i+1, x+2, y)
	}
	columns, lines := 10*(vehicles/rows+1)*length, 10*(min(vehicles, rows)+1)*width
	write(t, folder, "hall.pgm", fmt.Sprintf("P5 %d %d 255\n", columns, lines)+strings.Repeat("\xfe", columns*lines))
	write(t, folder, "hall.yaml", "image: hall.pgm\nresolution: 0.1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n")
	return write(t, folder, "world.yaml", fmt.Sprintf("version: 1\nmap: hall.yaml\nfleet: %d\nspawns:\n%sshelves:\n%s", vehicles, spawns, shelves))
}

// watcher is a plain client that keeps the latest message of each topic.
type watcher struct {
	t      *testing.T
	client mqtt.Client
	latest sync.Map
}

func watch(t *testing.T, port string) *watcher {
	w := &watcher{t: t, client: mqtt.NewClient(mqtt.NewClientOptions().AddBroker("tcp://127.0.0.1:" + port).SetAutoReconnect(false))}
	w.wait(w.client.Connect())
	t.Cleanup(func() { w.client.Disconnect(0) })
	w.wait(w.client.Subscribe("uagv/v2/paddock/#", 0, func(_ mqtt.Client, m mqtt.Message) { w.latest.Store(m.Topic(), string(m.Payload())) }))
	return w
}

func (w *watcher) wait(token mqtt.Token) {
	w.t.Helper()
	token.Wait()
	must(w.t, token.Error())
}

func (w *watcher) publish(topic, payload string) {
	w.wait(w.client.Publish("uagv/v2/paddock/"+topic, 0, false, payload))
}

// await waits until the latest message of a topic has all the pieces.
func (w *watcher) await(topic string, pieces ...string) {
	w.t.Helper()
	testenv.Eventually(w.t, fmt.Sprintf("%q on %s", pieces, topic), func() bool {
		latest, _ := w.latest.Load("uagv/v2/paddock/" + topic)
		text, found := latest.(string)
		for _, piece := range pieces {
			found = found && strings.Contains(text, piece)
		}
		return found
	})
}

type counts struct {
	States, Visualizations, Factsheets, Orders, Updates, Cancels, Picks, Drops, Rejections, Lost int
	LongestGap, Seconds                                                                          float64
}

// manage starts manager.js, and returns what waits for its counts.
func manage(t *testing.T, port string, args ...string) func() counts {
	node := testenv.Program(t, "node", "nodejs")
	if _, err := os.Stat("node_modules/vda-5050-lib"); err != nil {
		testenv.Missing(t, "vda-5050-lib is missing: run npm ci in tests/vda5050")
	}
	manager := testenv.Start(t, exec.Command(node, append([]string{"manager.js", "mqtt://127.0.0.1:" + port}, args...)...))
	return func() (c counts) {
		if manager.Wait() != 0 {
			t.Fatal("the manager failed")
		}
		must(t, json.Unmarshal([]byte(manager.Output()), &c))
		return c
	}
}
