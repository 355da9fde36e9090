package httpd

import (
	"net/http"
	"slices"
	"time"
)

// deadlines are how long a client may take, so that a stalled one cannot keep its connection for ever.
type deadlines struct {
	headers time.Duration
	request time.Duration // with its body
	chunk   time.Duration // for reading each chunkBytes of an answer
	idle    time.Duration // between requests
}

var defaultDeadlines = deadlines{headers: 10 * time.Second, request: 20 * time.Second, chunk: 30 * time.Second, idle: time.Minute}

const (
	chunkBytes     = 64 << 10
	maxHeaderBytes = 64 << 10
)

func (p deadlines) server(handler http.Handler) *http.Server {
	return &http.Server{
		ReadHeaderTimeout: p.headers, ReadTimeout: p.request, IdleTimeout: p.idle, MaxHeaderBytes: maxHeaderBytes,
		// WriteTimeout would also count the handler's own time, and that of a large map on a slow link.
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := deadlineWriter{w, p.chunk}
			defer answer.extend() // for what is still buffered
			handler.ServeHTTP(answer, r)
		}),
	}
}

type deadlineWriter struct {
	http.ResponseWriter
	timeout time.Duration
}

func (w deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w deadlineWriter) extend() {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(w.timeout)) // the write reports a closed socket
}

func (w deadlineWriter) Write(data []byte) (written int, _ error) {
	for chunk := range slices.Chunk(data, chunkBytes) {
		w.extend()
		n, err := w.ResponseWriter.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
