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

// zippers are reused because each holds a megabyte, and a match makes many assets a second.
var zippers = sync.Pool{New: func() any {
	zipper, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return zipper
}}

// NewAsset keeps body, which must not change afterwards.
func NewAsset(contentType string, body []byte) *Asset {
	sum := sha256.Sum256(body)
	return &Asset{contentType, body, fmt.Sprintf(`W/"%x"`, sum[:12]), sync.OnceValue(func() []byte {
		var zipped bytes.Buffer
		zipper := zippers.Get().(*gzip.Writer)
		defer zippers.Put(zipper)
		zipper.Reset(&zipped)
		_, _ = zipper.Write(body) // a buffer never fails
		_ = zipper.Close()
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
