package servetest

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"

	"paddock/internal/testenv"
	"paddock/simcore/internal/serve/httpd"
)

// operations returns what docs/openapi.yaml gives that tag, by the routes' patterns.
func operations(t *testing.T, tag string) map[string]*openapi3.Operation {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromFile(filepath.Join(testenv.Root(), "docs", "openapi.yaml"))
	Must(t, err)
	Must(t, document.Validate(t.Context()))
	for _, schema := range document.Components.Schemas {
		schema.Value.AdditionalProperties.Has = new(false) // so that a key which the file lacks fails
	}
	found := map[string]*openapi3.Operation{}
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			if slices.Contains(operation.Tags, tag) && path != "/healthz" { // package httpd answers that
				found[method+" "+path] = operation
			}
		}
	}
	return found
}

// CheckOpenAPI demands the same routes in both, then sends each the file's example and checks
// the answer against the file. Target gives the handler and path to use.
func CheckOpenAPI(t *testing.T, tag string, routes httpd.Routes, target func(path string) (http.Handler, string)) {
	documented := operations(t, tag)
	var served []string
	for pattern := range routes {
		served = append(served, strings.NewReplacer("{$}", "", "...", "").Replace(pattern))
	}
	slices.Sort(served)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(documented)), served); diff != "" {
		t.Fatalf("routes (-docs/openapi.yaml +served):\n%s", diff)
	}
	slices.Reverse(served) // deletions last
	for _, pattern := range served {
		operation := documented[pattern]
		if operation.Responses.Status(http.StatusSwitchingProtocols) != nil {
			continue
		}
		var body []byte
		if operation.RequestBody != nil {
			body, _ = json.Marshal(operation.RequestBody.Value.Content.Get("application/json").Example)
		}
		method, path, _ := strings.Cut(pattern, " ")
		handler, path := target(strings.Replace(path, "{file}", "main.js", 1))
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, httptest.NewRequest(method, path, bytes.NewReader(body)))
		checkAnswer(t, pattern, operation.Responses.Status(answer.Code), answer)
	}
}

func checkAnswer(t *testing.T, pattern string, documented *openapi3.ResponseRef, answer *httptest.ResponseRecorder) {
	contentType := answer.Header().Get("Content-Type")
	switch {
	case documented == nil:
		t.Errorf("%s: the example got %d %s", pattern, answer.Code, answer.Body)
	case len(documented.Value.Content) == 0:
	case documented.Value.Content.Get(contentType) == nil:
		t.Errorf("%s: the file does not have the type %q", pattern, contentType)
	case contentType == "application/json":
		var value any
		Must(t, json.Unmarshal(answer.Body.Bytes(), &value))
		if err := documented.Value.Content.Get(contentType).Schema.Value.VisitJSON(value); err != nil {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}
