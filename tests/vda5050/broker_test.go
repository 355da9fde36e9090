//go:build unix

package vda5050

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"paddock/internal/testenv"
)

func readExample(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", "vda5050", name))
	must(t, err)
	return string(text)
}

func TestVehiclesOutliveTheirBrokerAndSayHowTheyLeave(t *testing.T) {
	t.Parallel()
	port := freePort(t)
	core := testenv.StartCore(t, "--world", filepath.Join(testenv.Root(), "examples", "vda5050", "world.yaml"), "--mqtt", "tcp://127.0.0.1:"+port, "--speed", "max")
	core.Await("keeps trying")
	broker := startBroker(t, port, "allow_anonymous true")
	w := watch(t, port)
	w.await("fleet_1/connection", `"ONLINE"`)
	w.publish("fleet_1/order", `{"orderId": "torn", "nodes": 3}`)
	w.await("fleet_1/state", `"validationError"`, `"torn"`)

	core.Call("PATCH", "/api/v1/time", `{"paused": true}`, nil)
	w.publish("fleet_1/order", readExample(t, "order.json"))
	w.await("fleet_1/state", `"orderId":"move-shelf"`, `"errors":[]`)
	must(t, broker.Cmd.Process.Signal(syscall.SIGSTOP))
	core.Call("PATCH", "/api/v1/time", `{"paused": false}`, nil)
	testenv.Eventually(t, "the shelf to arrive while the broker stalls", func() bool {
		var things []struct {
			X       float64
			Carrier string
		}
		core.Call("GET", "/api/v1/things", nil, &things)
		return things[0].X > 5.9 && things[0].Carrier == ""
	})
	core.Call("PATCH", "/api/v1/time", `{"speed": 1}`, nil)
	broker.Stop(os.Kill)
	startBroker(t, port, "allow_anonymous true")
	w = watch(t, port)
	w.await("fleet_1/state", `"orderId":"move-shelf"`, `"nodeStates":[]`, `"loads":[]`)
	w.await("fleet_1/factsheet", `"DIFF"`)

	core.Call("POST", "/api/v1/robots", `{"name": "late", "fleet": true}`, nil)
	w.await("late/connection", `"ONLINE"`)
	core.Call("DELETE", "/api/v1/robots/late", nil, nil)
	w.await("late/connection", `"OFFLINE"`, `"headerId":1,`)
	core.Stop(os.Kill)
	watch(t, port).await("fleet_1/connection", `"CONNECTIONBROKEN"`)
}

func TestABrokerWithTLSAndPasswords(t *testing.T) {
	t.Parallel()
	folder, port := t.TempDir(), freePort(t)
	passwords := write(t, folder, "passwords", "")
	must(t, exec.Command(testenv.Program(t, "mosquitto_passwd", "mosquitto"), "-b", passwords, "fleet", "sesame").Run())
	server := httptest.NewTLSServer(nil) // for its certificate, which is valid for 127.0.0.1
	server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certificate := write(t, folder, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	keyFile := write(t, folder, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	startBroker(t, port, "certfile "+certificate+"\nkeyfile "+keyFile+"\npassword_file "+passwords)
	world := hall(t, 1)
	for want, args := range map[string][]string{
		`msg="connected`:    {"--mqtt-ca", certificate, "--mqtt-password", "sesame"},
		"not Authorized":    {"--mqtt-ca", certificate, "--mqtt-password", "sesamum"},
		"unknown authority": {"--mqtt-password", "sesame"},
	} {
		core := testenv.StartCore(t, append(args, "--world", world, "--mqtt", "ssl://127.0.0.1:"+port, "--mqtt-user", "fleet")...)
		if core.Await(want); core.Stop(os.Interrupt) != 0 || strings.Contains(core.Output(), "sesam") {
			t.Errorf("it printed %s", core.Output())
		}
	}
}
