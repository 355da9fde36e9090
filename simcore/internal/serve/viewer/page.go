// Package viewer is the page that shows a fleet or a contest. It embeds the folder web as
// it is, with no build step.
package viewer

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"paddock/simcore/internal/serve/httpd"
)

// AssetPattern is the route of ServeAsset.
const AssetPattern = "GET /viewer/{file...}"

// policy lets the page reach its own core and nothing else, and forbids making markup from text.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

//go:embed web
var web embed.FS

// contentTypes is our own table because the system's may be wrong: Windows often calls .js plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

var assets = sync.OnceValue(func() map[string]*httpd.Asset {
	assets := map[string]*httpd.Asset{}
	_ = fs.WalkDir(web, "web", func(name string, _ fs.DirEntry, _ error) error { // embedded files cannot fail
		if body, err := web.ReadFile(name); err == nil {
			assets[strings.TrimPrefix(name, "web/")] = httpd.NewAsset(contentTypes[path.Ext(name)], body)
		}
		return nil
	})
	return assets
})

// ServePage answers with the page, which asks /api/v1/status what it is to show.
func ServePage(w http.ResponseWriter, r *http.Request) { serve(w, r, "index.html") }

// ServeAsset answers with one of the page's scripts, styles or pictures.
func ServeAsset(w http.ResponseWriter, r *http.Request) { serve(w, r, r.PathValue("file")) }

func serve(w http.ResponseWriter, r *http.Request, name string) {
	asset := assets()[name]
	if asset == nil {
		httpd.Error(w, http.StatusNotFound, "the viewer has no such file")
		return
	}
	w.Header().Set("Content-Security-Policy", policy)
	asset.ServeHTTP(w, r)
}
