package xmlrpc

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
)

const (
	// MaxCall is the most bytes in a call to us. The largest in ROS lists a topic's publishers.
	MaxCall = 64 << 10
	// MaxResponse is the most bytes in a response. The largest in ROS lists the whole graph.
	MaxResponse = 4 << 20

	// These are the codes of the XML-RPC fault interoperability specification.
	faultParse         = -32700
	faultUnknownMethod = -32601
)

// transport uses no proxy and follows no redirect: a call goes where it is addressed.
var transport = &http.Transport{DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: MaxCall}

// Call calls a method of the server at uri. The server's refusal is a *Fault.
func Call(ctx context.Context, uri, method string, params ...any) (any, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, uri, bytes.NewReader(encodeCall(method, params)))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "text/xml")
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("HTTP status %d in place of an XML-RPC response", response.StatusCode)
	}
	document, err := readBody(response.Body, response.ContentLength, MaxResponse)
	if err != nil {
		return nil, err
	}
	return decodeResponse(document)
}

// Methods is an http.Handler that serves calls by their method's name.
type Methods map[string]func(params []any) any

func (m Methods) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Only browsers send an Origin header, and a web page must not be able to call a node.
	if r.Method != http.MethodPost || r.Header.Get("Origin") != "" {
		http.Error(w, "this port serves only XML-RPC calls from ROS", http.StatusForbidden)
		return
	}
	document, err := readBody(r.Body, r.ContentLength, MaxCall)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	response := m.answer(document)
	w.Header().Set("Content-Type", "text/xml")
	w.Header().Set("Content-Length", strconv.Itoa(len(response))) // roscpp cannot read chunks
	_, _ = w.Write(response)                                      // this fails only if the caller has disconnected
}

func (m Methods) answer(document []byte) []byte {
	name, params, err := decodeCall(document)
	if err != nil {
		return encodeFault(&Fault{faultParse, err.Error()})
	}
	method := m[name]
	if method == nil {
		return encodeFault(&Fault{faultUnknownMethod, fmt.Sprintf("method %.80q is not supported", name)})
	}
	return encodeResponse(method(params))
}

// readBody reads a body of at most limit bytes. The declared length is -1 if it is unknown.
func readBody(body io.Reader, declared, limit int64) ([]byte, error) {
	if declared > limit {
		return nil, fmt.Errorf("a document of %d bytes is over the limit of %d", declared, limit)
	}
	document, err := io.ReadAll(io.LimitReader(body, limit+1))
	if int64(len(document)) > limit {
		return nil, fmt.Errorf("a document is over the limit of %d bytes", limit)
	}
	return document, err
}
