package xmlrpc

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func call(value string) string {
	return "<methodCall><methodName>echo</methodName><params><param>" + value + "</param></params></methodCall>"
}

var echo = Methods{"echo": func(params []any) any { return params }}

func TestValuesAsPeersWriteThem(t *testing.T) {
	for text, want := range map[string]any{
		"<value> bare &amp; spaced </value>":                " bare & spaced ",
		"<value/>":                                          "",
		"<value>\n<i4> -7 </i4>\n</value>":                  -7,
		"<value><boolean>1</boolean></value>":               true,
		"<value><double>1e-3</double></value>":              0.001,
		"<value><string>a<![CDATA[<b>]]>é</string></value>": "a<b>é",
		"<value><array><data/></array></value>":             []any{},
		"<value><struct><member><name>a</name><value>b</value></member></struct></value>": map[string]any{"a": "b"},
	} {
		_, params, err := decodeCall([]byte(prologue + call(text)))
		if diff := cmp.Diff([]any{want}, params); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

var brokenCalls = map[string]string{
	"":                                     "not a whole <methodCall>",
	call("<value>")[:60]:                   "not a whole <methodCall>",
	"<html></html>":                        "found <html>",
	"<methodCall/>":                        "needs one <methodName>",
	call("<value><int>x</int></value>"):    `"x" is no <int>`,
	call("<value><nil/></value>"):          "no type of value",
	call(strings.Repeat("<value>", 10000)): "limit of 64",
	call("<value><struct><member/></struct></value>"):             "a member needs",
	`<!DOCTYPE a [<!ENTITY b "c">]>` + call("<value>&b;</value>"): "invalid character entity",
}

func TestBrokenCallsGetAFault(t *testing.T) {
	for text, want := range brokenCalls {
		_, err := decodeResponse(echo.answer([]byte(text)))
		if fault := new(Fault); !errors.As(err, &fault) || fault.Code != faultParse || !strings.Contains(fault.Message, want) {
			t.Errorf("%.80s: got %v, want %q", text, err, want)
		}
	}
}

func TestCallsOverHTTP(t *testing.T) {
	server := httptest.NewServer(echo)
	defer server.Close()
	want := []any{"<é>\r\n&", 3, false, 0.5, []any{[]any{}}, map[string]any{"k<": "v"}}
	got, err := Call(t.Context(), server.URL, "echo", want...)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if _, err := Call(t.Context(), server.URL, "other"); !errors.As(err, new(*Fault)) {
		t.Errorf("an unknown method gave %v", err)
	}
}

func TestTheServerRefusesLargeCallsAndWebPages(t *testing.T) {
	large := call("<value>" + strings.Repeat("x", MaxCall) + "</value>")
	fromPage := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(call("<value/>")))
	fromPage.Header.Set("Origin", "http://localhost:8000")
	for want, request := range map[string]*http.Request{
		"bytes is over the limit":    httptest.NewRequest(http.MethodPost, "/", strings.NewReader(large)),
		"document is over the limit": httptest.NewRequest(http.MethodPost, "/", io.MultiReader(strings.NewReader(large))),
		"only XML-RPC calls":         fromPage,
	} {
		response := httptest.NewRecorder()
		echo.ServeHTTP(response, request)
		if response.Code < 400 || !strings.Contains(response.Body.String(), want) {
			t.Errorf("got %d %.80q, want %q", response.Code, response.Body, want)
		}
	}
}

func TestTheClientRefusesLargeResponsesAndRedirects(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"over the limit": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, MaxResponse+1)) },
		"status 307": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/other", http.StatusTemporaryRedirect)
		},
	} {
		server := httptest.NewServer(handler)
		if _, err := Call(t.Context(), server.URL, "echo"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		server.Close()
	}
}

// FuzzDocuments checks that whatever is read can be written and read again.
func FuzzDocuments(f *testing.F) {
	values := []any{"a", 1, true, 2.5, []any{"TCPROS"}, map[string]any{"k": []any{}}}
	f.Add(encodeCall("echo", values))
	f.Add(encodeResponse(values))
	f.Add(encodeFault(&Fault{1, "no"}))
	f.Add([]byte(call("<value>bare</value>")))
	f.Add([]byte(call("<value>\n<array><data>\n<value><i4>-1</i4></value><value><base64>AA==</base64></value><value>&#13;&lt;<![CDATA[]]]]>&gt;</value></data></array></value>")))
	for text := range brokenCalls {
		f.Add([]byte(text[:min(len(text), 600)]))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		if result, err := decodeResponse(document); err == nil {
			document = encodeCall("echo", []any{result})
			if _, _, err := decodeCall(document); err != nil && !strings.Contains(err.Error(), "nest deeper") {
				t.Fatal(err)
			}
		}
		_, params, err := decodeCall(document)
		if err != nil {
			return
		}
		// Writing adds a <string> to bare text, which may pass the limit of depth.
		_, again, err := decodeCall(encodeCall("echo", params))
		if err != nil && strings.Contains(err.Error(), "nest deeper") {
			return
		}
		if diff := cmp.Diff(params, again, cmpopts.EquateNaNs()); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	})
}
