package httpd

import "net/http"

// Routes holds handlers by their patterns, as [http.ServeMux] spells them.
type Routes map[string]http.HandlerFunc

// Handler returns a mux of the routes as they are now.
func (routes Routes) Handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.HandleFunc(pattern, handler)
	}
	return mux
}
