package httpd

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestABrowserTradesTheTokenForACookie(t *testing.T) {
	get := func(token, url string, headers ...string) *httptest.ResponseRecorder {
		request, answer := httptest.NewRequest(http.MethodGet, url, nil), httptest.NewRecorder()
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		guard(Options{Token: token}, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(answer, request)
		return answer
	}
	const token, core = "s3cret", "http://localhost:9001"
	opened := get(token, core+"/?token="+token, "Accept", "text/html")
	cookie, attributes, _ := strings.Cut(opened.Header().Get("Set-Cookie"), ";")
	if opened.Code != http.StatusSeeOther || opened.Header().Get("Location") != "./" || strings.Contains(cookie, token) || !strings.Contains(attributes, "HttpOnly") {
		t.Fatalf("%d %v", opened.Code, opened.Header())
	}
	for name, test := range map[string]struct {
		answer *httptest.ResponseRecorder
		want   int
	}{
		"the cookie":               {get(token, core+"/viewer/main.js", "Cookie", cookie), 200},
		"no cookie":                {get(token, core+"/viewer/main.js"), 401},
		"an altered cookie":        {get(token, core+"/", "Cookie", cookie+"0"), 401},
		"a core with a new token":  {get("other", core+"/", "Cookie", cookie), 401},
		"a core on another port":   {get(token, "http://localhost:9002/", "Cookie", cookie), 401},
		"a wrong token":            {get(token, core+"/?token=x", "Accept", "text/html"), 401},
		"another port's page":      {get(token, core+"/v1/stream", "Cookie", cookie, "Origin", "http://localhost:3000"), 403},
		"another page's picture":   {get(token, core+"/metrics", "Cookie", cookie, "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "image"), 403},
		"a link from another site": {get(token, core+"/", "Cookie", cookie, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"), 200},
	} {
		if test.answer.Code != test.want || test.answer.Header().Get("Set-Cookie") != "" {
			t.Errorf("%s: %d %v, want %d", name, test.answer.Code, test.answer.Header(), test.want)
		}
	}
}
