package httpd

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// privateNames are names that no stranger's DNS server answers for, so that none can
// be pointed at this machine from outside (DNS rebinding).
var privateNames = []string{"*.localhost", "*.local", "*.internal", "*.svc"}

func guard(options Options, next http.Handler) http.Handler {
	hosts := slices.Concat(privateNames, options.AllowedHosts)
	if own, err := os.Hostname(); err == nil {
		hosts = append(hosts, own)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		switch {
		case r.URL.Path == "/healthz":
			fmt.Fprintln(w, "ok")
		case options.Token != "" && !sameToken(presentedToken(r), options.Token) && !hasSessionCookie(r, options.Token):
			w.Header().Set("WWW-Authenticate", `Bearer realm="paddock"`)
			if opensPage(r) {
				askForToken(w, r)
				return
			}
			Error(w, http.StatusUnauthorized, "this core needs its token: send the header Authorization: Bearer TOKEN, or add ?token=TOKEN to the address")
		case options.Token == "" && !knownHost(r.Host, hosts): // a page that rebinds a name cannot know the token
			Error(w, http.StatusForbidden, fmt.Sprintf("the core does not answer to the name %q: start it with --allow-host for that name, or with --token", r.Host))
		case !sameOrigin(r):
			Error(w, http.StatusForbidden, "requests from another site's page are refused")
		case opensPage(r) && r.URL.Query().Has("token"):
			redirectWithoutToken(w, r, options.Token)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func presentedToken(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	return r.URL.Query().Get("token")
}

// sameToken takes the same time whatever the tokens' contents and lengths.
func sameToken(a, b string) bool {
	hashA, hashB := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(hashA[:], hashB[:]) == 1
}

// knownHost accepts addresses, names with no domain (localhost, a Compose service) and the patterns.
func knownHost(hostAndPort string, patterns []string) bool {
	host := strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostAndPort}).Hostname(), "."))
	if _, err := netip.ParseAddr(host); err == nil || !strings.Contains(host, ".") {
		return true
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		suffix, wild := strings.CutPrefix(strings.ToLower(pattern), "*")
		return host == suffix || wild && strings.HasSuffix(host, suffix)
	})
}

// sameOrigin accepts programs, which send no Origin, the core's own page, and links to it.
func sameOrigin(r *http.Request) bool {
	// Another site's <img> or <script> sends no Origin either.
	if site := r.Header.Get("Sec-Fetch-Site"); (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document" {
		return false
	}
	header := r.Header.Get("Origin")
	if header == "" {
		return true
	}
	origin, err := url.Parse(header)
	return err == nil && origin.Host != "" && strings.EqualFold(origin.Host, r.Host)
}
