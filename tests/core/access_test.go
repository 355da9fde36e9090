package core_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"go.yaml.in/yaml/v3"

	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

const token = "correct-horse-battery"

// eachServer runs check on a fleet, a replay and a contest, in a network of their own, where
// listening on every address reaches nobody. Start takes further flags.
func eachServer(t *testing.T, check func(t *testing.T, start func(flags ...string) *testenv.Core)) {
	t.Parallel()
	if !testenv.InNamespace(t) {
		return
	}
	recording := filepath.Join(t.TempDir(), "run.mcap")
	testenv.StartCore(t, "--record", recording).Stop(os.Interrupt)
	for name, words := range map[string][2][]string{
		"fleet":   {},
		"replay":  {{"replay"}, {recording}},
		"contest": {{"simuro", "--blue", "builtin", "--yellow", "builtin"}},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, func(flags ...string) *testenv.Core {
				return testenv.StartCore(t, slices.Concat(words[0], []string{"--port", "0"}, flags, words[1])...)
			})
		})
	}
}

// ask sends a request, written as "METHOD url", with headers as names and values in turn.
func ask(t *testing.T, web *http.Client, line string, headers ...string) (status int, body string) {
	t.Helper()
	method, url, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	must(t, err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := web.Do(request)
	must(t, err)
	defer response.Body.Close()
	if response.StatusCode == http.StatusSwitchingProtocols {
		return response.StatusCode, ""
	}
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(text)
}

var (
	plainWeb  = &http.Client{Transport: &http.Transport{}, Timeout: testenv.Timeout}
	handshake = []string{"Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="}
)

// guardedRoutes returns every route of the reference but /healthz, and some that it lacks.
func guardedRoutes(t *testing.T, base string) (lines []string) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "openapi.yaml"))
	must(t, err)
	var reference struct{ Paths map[string]map[string]any }
	must(t, yaml.Unmarshal(text, &reference))
	for path, item := range reference.Paths {
		for method := range item {
			if path != "/healthz" && method != "parameters" {
				lines = append(lines, strings.ToUpper(method)+" "+base+regexp.MustCompile(`\{.*?\}`).ReplaceAllString(path, "1"))
			}
		}
	}
	if len(lines) < 30 {
		t.Fatalf("the reference has only %v", lines)
	}
	for _, path := range []string{"/", simproto.StreamPath, "/anything", "/healthz/", "/healthz/../api/v1/status", "//healthz"} {
		lines = append(lines, "GET "+base+path)
	}
	return lines
}

func TestEveryRouteButHealthNeedsTheToken(t *testing.T) {
	eachServer(t, func(t *testing.T, start func(...string) *testenv.Core) {
		core := start("--listen", "0.0.0.0", "--token", token)
		base := "http://" + core.Address
		for _, line := range guardedRoutes(t, base) {
			for _, headers := range [][]string{nil, handshake, {"Authorization", "Bearer " + token + "x"}, {"Authorization", "Bearer "}} {
				if status, body := ask(t, plainWeb, line, headers...); status != http.StatusUnauthorized || strings.Contains(body, token) {
					t.Errorf("%s with %v: %d %s", line, headers, status, body)
				}
			}
		}
		for line, headers := range map[string][]string{
			"/healthz": nil, "/metrics": {"Authorization", "Bearer " + token}, "/api/v1/status?token=" + token: nil,
		} {
			if status, body := ask(t, plainWeb, "GET "+base+line, headers...); status != http.StatusOK || strings.Contains(body, token) {
				t.Errorf("%s: %d %s", line, status, body)
			}
		}
		if status, _ := ask(t, plainWeb, "POST "+base+"/api/v1/time/step?token="+token, "Origin", "http://evil.example"); status != http.StatusForbidden {
			t.Errorf("another site's page, with the token: %d", status)
		}
		core.Stop(os.Interrupt)
		if strings.Contains(core.Output(), token) || strings.Contains(core.Output(), "no --token") {
			t.Error("the log has the token, or misses it")
		}
	})
}

func TestNoStrangersPageDrivesACoreThatListensEverywhere(t *testing.T) {
	eachServer(t, func(t *testing.T, start func(...string) *testenv.Core) {
		if strings.Contains(start().Output(), "no --token") {
			t.Error("loopback draws a warning")
		}
		core := start("--listen", "0.0.0.0", "--allow-host", "sim.example.org")
		core.Await("WARN.*beyond this machine with no --token")
		base := "http://" + core.Address
		for _, line := range guardedRoutes(t, base) {
			for _, headers := range [][]string{
				{"Origin", "http://evil.example"},
				{"Host", "evil.example:9001", "Origin", "http://evil.example:9001"}, // a rebound name is its own origin
				{"Host", "evil.example:9001"},
			} {
				for _, headers := range [][]string{headers, slices.Concat(headers, handshake)} {
					if status, body := ask(t, plainWeb, line, headers...); status != http.StatusForbidden {
						t.Errorf("%s with %v: %d %s", line, headers, status, body)
					}
				}
			}
		}
		for _, host := range []string{"simcore:9001", "192.0.2.7:9001", "sim.example.org"} {
			if status, body := ask(t, plainWeb, "GET "+base+"/api/v1/status", "Host", host, "Origin", "http://"+host); status != http.StatusOK {
				t.Errorf("as %s: %d %s", host, status, body)
			}
		}
	})
}

// privateAuthority issues a certificate for 127.0.0.1, and returns simcore's flags for it.
func privateAuthority(t *testing.T) (flags []string, authorityFile string, trust *tls.Config) {
	folder := t.TempDir()
	save := func(name, kind string, data []byte, err error) string {
		must(t, err)
		path := filepath.Join(folder, name)
		must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600))
		return path
	}
	authorityKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	from, to := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test authority"}, NotBefore: from, NotAfter: to,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	data, err := x509.CreateCertificate(rand.Reader, authority, authority, authorityKey.Public(), authorityKey)
	authorityFile = save("authority.pem", "CERTIFICATE", data, err)
	authority, err = x509.ParseCertificate(data)
	must(t, err)
	trust = &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(authority)

	server := &x509.Certificate{NotBefore: from, NotAfter: to, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	data, err = x509.CreateCertificate(rand.Reader, server, authority, key.Public(), authorityKey)
	flags = []string{"--tls-cert", save("core.pem", "CERTIFICATE", data, err)}
	data, err = x509.MarshalPKCS8PrivateKey(key)
	return append(flags, "--tls-key", save("core.key", "PRIVATE KEY", data, err)), authorityFile, trust
}

func TestTLSByFlags(t *testing.T) {
	eachServer(t, func(t *testing.T, start func(...string) *testenv.Core) {
		flags, _, trust := privateAuthority(t)
		core := start(flags...)
		web := &http.Client{Transport: &http.Transport{TLSClientConfig: trust}}
		if status, body := ask(t, web, "GET https://"+core.Address+"/api/v1/status"); status != http.StatusOK {
			t.Errorf("%d %s", status, body)
		}
		if status, body := ask(t, plainWeb, "GET http://"+core.Address+"/api/v1/status"); status != http.StatusBadRequest {
			t.Errorf("with no TLS: %d %s", status, body)
		}
	})
}

func TestEveryClientPresentsTheTokenOverTLSAndNoneRepeatsIt(t *testing.T) {
	t.Parallel()
	simcorePath, rosbridgePath := testenv.Binary(t, "simcore"), testenv.Binary(t, "rosbridge")
	if !testenv.InNamespace(t) {
		return
	}
	flags, authorityFile, trust := privateAuthority(t)
	recording := filepath.Join(t.TempDir(), "run.mcap")
	core := testenv.StartCore(t, append(flags, "--port", "9001", "--token", token, "--record", recording)...)
	const url = "https://127.0.0.1:9001"
	processes := []*testenv.Process{core.Process}
	run := func(path, line string, variables ...string) *testenv.Process {
		cmd := exec.Command(path, strings.Fields(line)...)
		cmd.Env = slices.Concat(os.Environ(), []string{"SIM_TOKEN=" + token, "SSL_CERT_FILE=" + authorityFile}, variables)
		processes = append(processes, testenv.Start(t, cmd))
		return processes[len(processes)-1]
	}

	conn, err := client.Dial(t.Context(), url, client.Options{Token: token, TLS: trust})
	must(t, err)
	defer conn.Close()
	_, err = conn.Join(t.Context(), nil)
	for scans := 0; scans < 3; {
		must(t, err)
		var message *simproto.ServerMessage
		message, err = conn.Next(t.Context())
		if slices.ContainsFunc(message.GetBatch().GetPackets(), func(p *simproto.SensorPacket) bool { return p.Lidar != nil }) {
			scans++
		}
	}
	if _, err := client.Dial(t.Context(), url+"/?token="+token+"x", client.Options{TLS: trust}); !errors.Is(err, client.ErrToken) || strings.Contains(err.Error(), token) {
		t.Errorf("with a wrong token in the address: %v", err)
	}

	// The bridges run at once, so each needs a domain of its own.
	run(rosbridgePath, "--tls").Await("joined the core")
	run(rosbridgePath, "--tls", "ROS_DOMAIN_ID=1", "SSL_CERT_FILE=").Await("unknown authority")
	run(rosbridgePath, "--tls", "ROS_DOMAIN_ID=2", "SIM_TOKEN="+token+"x").Await("refused the token")
	run(rosbridgePath, "", "ROS_DOMAIN_ID=3").Await("HTTPS server")
	run(rosbridgePath, "--help").Wait()
	run(simcorePath, "time status --core "+url).Await("running")
	run(simcorePath, "time status --core "+url+"/?token="+token).Await("with no query")
	run(simcorePath, "time status --core "+url, "SSL_CERT_FILE=").Await("authority")
	run(simcorePath, "bench load --robots 2 --seconds 0.1 --core "+url).Await("real-time factor")
	run(simcorePath, "--help").Wait()
	run(simcorePath, "--port 0", "SIM_TOKEN="+token+"\n").Await("has a line break")

	for _, process := range slices.Backward(processes) {
		process.Stop(os.Interrupt)
		if strings.Contains(process.Output(), token) {
			t.Errorf("%s prints the token", process.Cmd)
		}
	}
	if content := unpack(t, recording); bytes.Contains(content, []byte(token)) || !bytes.Contains(content, []byte(`"add_robot"`)) {
		t.Error("the recording has the token, or was not unpacked")
	}
}

// unpack returns a file, and after it the content of each Zstandard frame in it.
func unpack(t *testing.T, path string) []byte {
	file, err := os.ReadFile(path)
	must(t, err)
	decoder, err := zstd.NewReader(nil)
	must(t, err)
	defer decoder.Close()
	const magic = "\x28\xb5\x2f\xfd"
	content := slices.Clone(file)
	for _, frame := range bytes.Split(file, []byte(magic))[1:] {
		content, _ = decoder.DecodeAll(append([]byte(magic), frame...), content) // what follows the frame is an error
	}
	return content
}
