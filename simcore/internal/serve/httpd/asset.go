package httpd

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// Asset is a body that many may ask for. It is compressed at most once, and a client
// that has it already is told so.
type Asset struct {
	contentType string
	body        []byte
	tag         string
	zipped      func() []byte
}

// gzipWriters are reused because each holds a megabyte, and a match makes many assets a second.
var gzipWriters = sync.Pool{New: func() any {
	gzipWriter, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return gzipWriter
}}

// NewAsset keeps body, which must not change afterwards.
func NewAsset(contentType string, body []byte) *Asset {
	sum := sha256.Sum256(body)
	return &Asset{contentType, body, fmt.Sprintf(`W/"%x"`, sum[:12]), sync.OnceValue(func() []byte {
		var zipped bytes.Buffer
		gzipWriter := gzipWriters.Get().(*gzip.Writer)
		defer gzipWriters.Put(gzipWriter)
		gzipWriter.Reset(&zipped)
		_, _ = gzipWriter.Write(body) // a buffer never fails
		_ = gzipWriter.Close()
		return zipped.Bytes()
	})}
}

func (a *Asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	if header.Get("Cache-Control") == "" {
		header.Set("Cache-Control", "private, no-cache")
	}
	header.Set("ETag", a.tag)
	header.Set("Vary", "Accept-Encoding")
	if r.Header.Get("If-None-Match") == a.tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	body := a.body
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		body = a.zipped()
	}
	header.Set("Content-Type", a.contentType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // the client has gone
}
