package scenario

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
)

// coreVariables returns the variables, as NAME=value, that lead a command to the run's core.
func (r Run) coreVariables() ([]string, error) {
	host, port, _ := net.SplitHostPort(r.Port.Address()) // which is well formed
	variables := []string{"SIM_PORT=" + port, "SIM_TOKEN=" + r.Listen.Token}
	if r.Listen.CertFile == "" {
		return append(variables, "SIM_HOST="+host, "SIM_TLS=false"), nil // whatever the caller exports
	}
	certificate, err := readCertificate(r.Listen.CertFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert: %w", err)
	}
	names := []string{host, r.Listen.Listen}
	if host == "127.0.0.1" || host == "::1" {
		names = append(names, "localhost")
	}
	valid := slices.IndexFunc(names, func(name string) bool { return certificate.VerifyHostname(name) == nil })
	if valid < 0 {
		return nil, fmt.Errorf("--tls-cert is not valid for %s, where the controllers call the core: add that to its subject alternative names, or give one of those in --listen", host)
	}
	trusted, err := r.writeTrusted(certificate)
	if err != nil {
		return nil, fmt.Errorf("--keep: %w", err)
	}
	return append(variables, "SIM_HOST="+names[valid], "SIM_TLS=true", "SSL_CERT_FILE="+trusted), nil
}

// readCertificate returns the first certificate of a PEM file, which may hold a key too.
func readCertificate(path string) (*x509.Certificate, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			return x509.ParseCertificate(block.Bytes)
		}
	}
	return nil, fmt.Errorf("%s holds no certificate", path)
}

// writeTrusted adds the core's certificate to those in the caller's SSL_CERT_FILE, and returns
// the new file's absolute path. Only certificates are copied, since CI publishes the folder.
func (r Run) writeTrusted(certificate *x509.Certificate) (string, error) {
	bundle := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})
	inherited, _ := os.ReadFile(os.Getenv("SSL_CERT_FILE")) // mostly there is none
	for block, rest := pem.Decode(inherited); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			bundle = append(bundle, pem.EncodeToMemory(block)...)
		}
	}
	path, err := filepath.Abs(filepath.Join(r.Folder, "trusted.pem"))
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(path, bundle, 0o644)
}
