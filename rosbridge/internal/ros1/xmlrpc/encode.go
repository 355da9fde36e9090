// Package xmlrpc is the XML-RPC that ROS 1 uses between its nodes and their master.
//
// A value is an int, bool, string, float64, []any or map[string]any. Dates and base64
// are read as their text.
package xmlrpc

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Fault is a server's refusal of a call.
type Fault struct {
	Code    int
	Message string
}

func (f *Fault) Error() string { return fmt.Sprintf("fault %d: %.300s", f.Code, f.Message) }

const prologue = `<?xml version="1.0"?>` + "\n"

func encodeCall(method string, params []any) []byte {
	buf := appendText([]byte(prologue+"<methodCall><methodName>"), method)
	return append(appendParams(append(buf, "</methodName>"...), params), "</methodCall>\n"...)
}

func encodeResponse(result any) []byte {
	return append(appendParams([]byte(prologue+"<methodResponse>"), []any{result}), "</methodResponse>\n"...)
}

func encodeFault(fault *Fault) []byte {
	buf := appendValue([]byte(prologue+"<methodResponse><fault>"), map[string]any{"faultCode": fault.Code, "faultString": fault.Message})
	return append(buf, "</fault></methodResponse>\n"...)
}

func appendParams(buf []byte, params []any) []byte {
	buf = append(buf, "<params>"...)
	for _, param := range params {
		buf = append(appendValue(append(buf, "<param>"...), param), "</param>"...)
	}
	return append(buf, "</params>"...)
}

// appendValue appends a <value>. It panics on a Go type that XML-RPC lacks, which is a bug in the
// caller.
func appendValue(buf []byte, value any) []byte {
	buf = append(buf, "<value>"...)
	switch v := value.(type) {
	case int:
		buf = fmt.Appendf(buf, "<int>%d</int>", v)
	case bool:
		digit := 0
		if v {
			digit = 1
		}
		buf = fmt.Appendf(buf, "<boolean>%d</boolean>", digit)
	case float64:
		buf = fmt.Appendf(buf, "<double>%s</double>", strconv.FormatFloat(v, 'f', -1, 64))
	case string:
		buf = append(appendText(append(buf, "<string>"...), v), "</string>"...)
	case []any:
		buf = append(buf, "<array><data>"...)
		for _, item := range v {
			buf = appendValue(buf, item)
		}
		buf = append(buf, "</data></array>"...)
	case map[string]any:
		buf = append(buf, "<struct>"...)
		for _, name := range slices.Sorted(maps.Keys(v)) {
			buf = append(appendText(append(buf, "<member><name>"...), name), "</name>"...)
			buf = append(appendValue(buf, v[name]), "</member>"...)
		}
		buf = append(buf, "</struct>"...)
	default:
		panic(fmt.Sprintf("xmlrpc: %T is not a value", value))
	}
	return append(buf, "</value>"...)
}

// appendText escapes less than encoding/xml does, since roscpp knows no numeric entities.
// What XML cannot hold becomes U+FFFD.
func appendText(buf []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r == '&':
			buf = append(buf, "&amp;"...)
		case r == '<':
			buf = append(buf, "&lt;"...)
		case r == '>':
			buf = append(buf, "&gt;"...)
		case r == '\r':
			buf = append(buf, "&#13;"...) // a bare one would be read as a line feed
		case r < ' ' && r != '\n' && r != '\t', r == 0xFFFE, r == 0xFFFF:
			buf = utf8.AppendRune(buf, utf8.RuneError)
		default:
			buf = utf8.AppendRune(buf, r)
		}
	}
	return buf
}
