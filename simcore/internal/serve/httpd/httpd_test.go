package httpd

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

func TestGuard(t *testing.T) {
	open, locked := Options{AllowedHosts: []string{"Sim.example.org", "*.lab.example"}}, Options{Token: "s3cret"}
	for name, test := range map[string]struct {
		options     Options
		url         string
		header, set string
		want        int
	}{
		"loopback":              {open, "http://127.0.0.1:9001/", "", "", 200},
		"IPv6":                  {open, "http://[::1]:9001/", "", "", 200},
		"a Compose service":     {open, "http://simcore:9001/", "", "", 200},
		"the Docker host":       {open, "http://host.docker.internal:9001/", "", "", 200},
		"an allowed name":       {open, "http://sim.example.org/", "", "", 200},
		"an allowed domain":     {open, "http://a.lab.example/", "", "", 200},
		"a look-alike":          {open, "http://notlab.example/", "", "", 403},
		"a rebound name":        {open, "http://evil.example:9001/", "Origin", "http://evil.example:9001", 403},
		"the core's own page":   {open, "http://localhost:9001/", "Origin", "http://localhost:9001", 200},
		"another site's page":   {open, "http://localhost:9001/", "Origin", "http://evil.example", 403},
		"another port's page":   {open, "http://localhost:9001/", "Origin", "http://localhost:3000", 403},
		"a sandboxed page":      {open, "http://localhost:9001/", "Origin", "null", 403},
		"no token":              {locked, "http://localhost/metrics", "", "", 401},
		"a wrong token":         {locked, "http://localhost/", "Authorization", "Bearer s3cre", 401},
		"a token in the header": {locked, "http://any.example/", "Authorization", "bearer s3cret", 200},
		"a token in the query":  {locked, "http://localhost/?token=s3cret", "", "", 200},
		"health":                {locked, "http://any.example/healthz", "", "", 200},
	} {
		request, answer := httptest.NewRequest(http.MethodGet, test.url, nil), httptest.NewRecorder()
		if test.header != "" {
			request.Header.Set(test.header, test.set)
		}
		guard(test.options, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(answer, request)
		if answer.Code != test.want {
			t.Errorf("%s: %d %s, want %d", name, answer.Code, answer.Body, test.want)
		}
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate, and a client that trusts it
	defer lender.Close()
	certificate := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "both.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(file, both, 0o600); err != nil {
		t.Fatal(err)
	}
	port, err := Listen(Options{Listen: "127.0.0.1", CertFile: file, KeyFile: file})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- port.Serve(ctx, http.NotFoundHandler()) }()
	response, err := lender.Client().Get(port.URL() + "/healthz")
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	stop()
	if err := <-served; err != nil || response.StatusCode != http.StatusOK || response.TLS == nil {
		t.Errorf("status %d; serving ended with %v", response.StatusCode, err)
	}
}
