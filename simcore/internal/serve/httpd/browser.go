package httpd

import (
	"crypto/hmac"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// A browser cannot put a header on a page, a script or a WebSocket, so it trades the
// token for a cookie.

//go:embed signin.html
var signInPage string

// opensPage reports whether a browser is being pointed at the viewer.
func opensPage(r *http.Request) bool {
	return r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Upgrade") == "" &&
		strings.Contains(r.Header.Get("Accept"), "text/html")
}

// sessionCookie returns the cookie that stands for the token. Browsers send a cookie to every
// port of a host, so it is named after the port, and the token cannot be read from it.
// It outlives a restart of the core, as an open page must.
func sessionCookie(r *http.Request, token string) *http.Cookie {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("paddock viewer " + r.Host))
	return &http.Cookie{
		Name: "paddock_" + (&url.URL{Host: r.Host}).Port(), Value: hex.EncodeToString(mac.Sum(nil)),
		Path: "/", HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteLaxMode,
	}
}

func hasSessionCookie(r *http.Request, token string) bool {
	want := sessionCookie(r, token)
	cookie, err := r.Cookie(want.Name)
	return err == nil && sameToken(cookie.Value, want.Value)
}

// redirectWithoutToken sends the browser on to an address that is safe to show and to share.
func redirectWithoutToken(w http.ResponseWriter, r *http.Request, token string) {
	if token != "" {
		http.SetCookie(w, sessionCookie(r, token))
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Location", "./") // relative, for a core behind a proxy's path
	w.WriteHeader(http.StatusSeeOther)
}

// askForToken refuses a browser with a page that asks for the token.
func askForToken(w http.ResponseWriter, r *http.Request) {
	_, style, _ := strings.Cut(signInPage, "<style>")
	style, _, _ = strings.Cut(style, "</style>")
	// A browser hashes the style after turning CRLF, which a Windows checkout has, into LF.
	sum := sha256.Sum256([]byte(strings.ReplaceAll(style, "\r", "")))
	w.Header().Set("Content-Security-Policy", fmt.Sprintf(
		"default-src 'none'; style-src 'sha256-%s'; img-src data:; form-action 'self'; frame-ancestors 'none'", base64.StdEncoding.EncodeToString(sum[:])))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusUnauthorized)
	problem := ""
	if r.URL.Query().Has("token") {
		problem = "That is not this core’s token."
	}
	fmt.Fprint(w, strings.Replace(signInPage, "{{problem}}", problem, 1))
}
