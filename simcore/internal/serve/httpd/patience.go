package httpd

import (
	"net/http"
	"slices"
	"time"
)

// patience is how long a client may take, so that a stalled one cannot keep its connection for ever.
type patience struct {
	headers time.Duration
	request time.Duration // with its body
	piece   time.Duration // for reading each pieceBytes of an answer
	idle    time.Duration // between requests
}

var usualPatience = patience{headers: 10 * time.Second, request: 20 * time.Second, piece: 30 * time.Second, idle: time.Minute}

const (
	pieceBytes     = 64 << 10
	maxHeaderBytes = 64 << 10
)

func (p patience) server(handler http.Handler) *http.Server {
	return &http.Server{
		ReadHeaderTimeout: p.headers, ReadTimeout: p.request, IdleTimeout: p.idle, MaxHeaderBytes: maxHeaderBytes,
		// WriteTimeout would also count the handler's own time, and that of a large map on a slow link.
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := impatientWriter{w, p.piece}
			defer answer.extend() // for what is still buffered
			handler.ServeHTTP(answer, r)
		}),
	}
}

type impatientWriter struct {
	http.ResponseWriter
	patience time.Duration
}

func (w impatientWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w impatientWriter) extend() {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(w.patience)) // the write reports a closed socket
}

func (w impatientWriter) Write(data []byte) (written int, _ error) {
	for piece := range slices.Chunk(data, pieceBytes) {
		w.extend()
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
