package coreapi

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
)

// Fault is a reason why simcore is unreachable. Each has a different remedy, which the caller puts
// into words because it knows its own flags.
type Fault int

// The faults, in the order in which a connection meets them.
const (
	NoSuchHost Fault = iota
	NoListener
	NoAnswer
	WantsTLS
	LacksTLS
	Untrusted
	NotACore
	WrongToken
)

// Unreachable is the error for a request that did not reach simcore's API.
type Unreachable struct {
	Fault       Fault
	url, detail string
}

func (u *Unreachable) Error() string {
	format := map[Fault]string{
		WantsTLS:   "the server at %s serves TLS, and %s",
		LacksTLS:   "the server at %s serves no TLS, and %s",
		Untrusted:  "the certificate of %s is not trusted: %s",
		NotACore:   "what listens at %s is not a Paddock core: %s",
		WrongToken: "the core at %s wants its token, and %s",
	}[u.Fault]
	if format == "" {
		format = "no core answers at %s: %s"
	}
	return fmt.Sprintf(format, u.url, u.detail)
}

func (c Client) unreachable(fault Fault, detail string) error {
	return &Unreachable{fault, c.URL, detail}
}

// explain classifies the error of a request that got no complete response.
func (c Client) explain(err error) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return c.unreachable(NoSuchHost, fmt.Sprintf("the name %q is not known here", lookup.Name))
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return c.unreachable(Untrusted, strings.TrimPrefix(certificate.Err.Error(), "x509: "))
	}
	socket, onSocket := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, http.ErrSchemeMismatch):
		return c.unreachable(LacksTLS, "the request used it")
	case errors.Is(err, context.DeadlineExceeded), onSocket && socket.Timeout():
		return c.unreachable(NoAnswer, "the request timed out")
	case onSocket && socket.Op == "dial":
		return c.unreachable(NoListener, innermost(err).Error())
	case onSocket, strings.HasSuffix(err.Error(), "EOF"):
		// A port that Docker or kubectl forwards to nothing accepts the connection and then closes it.
		return c.unreachable(NoListener, "the connection closed with no answer")
	}
	return c.unreachable(NotACore, "it does not speak HTTP")
}

// refusal turns an error response into a *Refusal if it is simcore's JSON, and otherwise into an
// *Unreachable.
func (c Client) refusal(response *http.Response, body []byte) error {
	refusal := &Refusal{Status: response.StatusCode}
	_ = json.Unmarshal(body, refusal) // if it is not JSON, Message stays empty
	switch code := response.StatusCode; {
	case strings.Contains(response.Header.Get("WWW-Authenticate"), `realm="paddock"`):
		if c.Token == "" {
			return c.unreachable(WrongToken, "none was given")
		}
		return c.unreachable(WrongToken, "another was given")
	case refusal.Message != "":
		return refusal
	case code == http.StatusBadRequest && bytes.Contains(body, []byte("HTTPS")):
		return c.unreachable(WantsTLS, "the request did not use it")
	case code >= http.StatusBadGateway && code <= http.StatusGatewayTimeout:
		return c.unreachable(NoListener, fmt.Sprintf("a proxy answers %d %s", code, http.StatusText(code)))
	}
	return c.unreachable(NotACore, fmt.Sprintf("it answers %d %s to %s", response.StatusCode, http.StatusText(response.StatusCode), response.Request.URL.Path))
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
