package install

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// expectOfCore checks the doctor's diagnosis of simcore. It turns discovery off, so that the doctor
// does not wait for a ROS graph.
func expectOfCore(t *testing.T, address, line string, patterns ...string) {
	t.Helper()
	_, port, _ := net.SplitHostPort(address)
	testenv.ExpectDiagnosis(t, "ROS_LOCALHOST_ONLY= ROS_AUTOMATIC_DISCOVERY_RANGE=OFF SIM_PORT="+port+" "+line, append(patterns, "fault peers: .* is OFF")...)
}

// certificate writes a self-signed certificate for 127.0.0.1.
func certificate(t *testing.T) (cert, key string) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	private, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	must(t, err)
	cert, key = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(t, os.WriteFile(cert, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	must(t, os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	return cert, key
}

func TestDoctorTellsWhyTheCoreIsOutOfReach(t *testing.T) {
	if !isolate(t) {
		return
	}
	expectOfCore(t, ":9001", "", `fault core: no core answers .* connection refused -> start simcore`)
	expectOfCore(t, ":9001", "SIM_HOST=nowhere.invalid", `fault core: .* "nowhere.invalid" is not known here -> set SIM_HOST`)

	plain := testenv.StartCore(t, "--token", "s3cret")
	expectOfCore(t, plain.Address, "", `fault core: .* wants its token, and none was given -> set SIM_TOKEN`)
	expectOfCore(t, plain.Address, "--token guess", `fault core: .* wants its token, and another was given`)
	expectOfCore(t, plain.Address, "--token s3cret --tls", `fault core: .* serves no TLS.* -> unset SIM_TLS`)
	expectOfCore(t, plain.Address, "--token s3cret", `ok core: .* with 0 robots`)

	cert, key := certificate(t)
	secure := testenv.StartCore(t, "--tls-cert", cert, "--tls-key", key)
	expectOfCore(t, secure.Address, "", `fault core: .* serves TLS.* -> set SIM_TLS`)
	expectOfCore(t, secure.Address, "--tls", `fault core: the certificate .* not trusted: .*unknown authority`)
	expectOfCore(t, secure.Address, "--tls SSL_CERT_FILE="+cert, `ok core`)

	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: plain.Address})
	for want, handler := range map[string]http.HandlerFunc{
		"is not a Paddock core: it answers 404":         http.NotFound,
		"is not a Paddock core: its answer is not":      func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"status": "up"}`) },
		"is not a Paddock core: it does not speak":      hijacked("SSH-2.0-other\r\n"),
		"no core answers .* closed with no answer":      hijacked(""),
		"its stream does not open.* pass WebSockets on": func(w http.ResponseWriter, r *http.Request) { r.Header.Del("Upgrade"); proxy.ServeHTTP(w, r) },
	} {
		server := httptest.NewServer(handler)
		expectOfCore(t, server.Listener.Addr().String(), "--token s3cret", "fault core: .*"+want)
		server.Close()
	}
	contest := testenv.StartCore(t, "simuro", "--blue", "builtin", "--yellow", "builtin")
	expectOfCore(t, contest.Address, "", `fault core: .* hosts the contest simuro`)
}

func hijacked(answer string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprint(conn, answer)
			conn.Close()
		}
	}
}

func TestDoctorTellsWhyTimeStandsStill(t *testing.T) {
	if !isolate(t) {
		return
	}
	core := testenv.StartCore(t, "--lockstep", "--lockstep-deadline", "1h")
	expectOfCore(t, core.Address, "", `note core: .* time starts when the first robot joins`)

	conn, err := client.Dial(t.Context(), core.Address, client.Options{})
	must(t, err)
	defer conn.Close()
	_, err = conn.Join(t.Context(), &simproto.Join{Name: "mute", ControlRate: 10})
	must(t, err)
	expectOfCore(t, core.Address, "", `fault core: .* lockstep, .* the controller of mute answers`)

	core.Call(http.MethodPatch, "/api/v1/time", `{"paused": true}`, nil)
	expectOfCore(t, core.Address, "", `fault core: the core is paused.*simcore time resume`)
	if robots := core.Robots(); len(robots) != 1 || !robots[0].Connected {
		t.Errorf("after the doctor, the robots are %+v", robots)
	}
}
