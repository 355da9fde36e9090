package httpd

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
)

// serve runs handler on a port that adjust has changed, and returns a way to send it raw text.
func serve(t *testing.T, options Options, adjust func(*Port), handler http.HandlerFunc) (send func(string) net.Conn) {
	options.Listen = "127.0.0.1"
	port, err := Listen(options)
	if err != nil {
		t.Fatal(err)
	}
	adjust(port)
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- port.Serve(ctx, handler) }()
	t.Cleanup(func() { stop(); <-served })
	return func(text string) net.Conn {
		conn, err := net.Dial("tcp", port.Address())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		_ = conn.SetDeadline(time.Now().Add(testenv.Timeout))
		_, _ = io.WriteString(conn, text) // the answer tells
		return conn
	}
}

func answerTo(conn net.Conn) string {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.Status + " " + string(body)
}

func readBody(w http.ResponseWriter, r *http.Request) {
	if err := ReadJSON(w, r, new(any)); err != nil {
		Error(w, http.StatusBadRequest, err.Error())
	}
}

func TestAStalledRequestLosesItsConnection(t *testing.T) {
	const brief = 100 * time.Millisecond
	send := serve(t, Options{Token: "t"}, func(p *Port) { p.deadlines = deadlines{brief, brief, brief, brief} }, readBody)
	for name, text := range map[string]string{
		"silence":                "",
		"half of the headers":    "GET / HTTP/1.1\r\nHost: a",
		"half of a body":         "POST /?token=t HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n[1",
		"a body nobody asks for": "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n",
		"no second request":      "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n",
	} {
		if _, err := io.ReadAll(send(text)); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%s: the connection stays open", name)
		}
	}
}

func TestAnUnreadAnswerIsGivenUp(t *testing.T) {
	failed := make(chan error, 1)
	send := serve(t, Options{}, func(p *Port) { p.deadlines.chunk = 100 * time.Millisecond }, func(w http.ResponseWriter, _ *http.Request) {
		_, err := w.Write(make([]byte, 64<<20))
		failed <- err
	})
	send("GET / HTTP/1.1\r\nHost: a\r\n\r\n")
	select {
	case err := <-failed:
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("the write ended with %v", err)
		}
	case <-time.After(testenv.Timeout):
		t.Error("the handler still waits")
	}
}

func TestASlowHandlerIsNotTheClientsFault(t *testing.T) {
	const limit = time.Second
	send := serve(t, Options{}, func(p *Port) { p.deadlines.request, p.deadlines.chunk = limit, limit }, func(w http.ResponseWriter, r *http.Request) {
		readBody(w, r)
		select {
		case <-time.After(limit + limit/2):
			JSON(w, http.StatusOK, "stepped")
		case <-r.Context().Done():
		}
	})
	if answer := answerTo(send("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\n{}")); !strings.Contains(answer, "stepped") {
		t.Error(answer)
	}
}

func TestOversizeRequestsAreRefused(t *testing.T) {
	send := serve(t, Options{}, func(*Port) {}, readBody)
	const post = "POST / HTTP/1.1\r\nHost: a\r\n"
	for want, text := range map[string]string{
		"the limit is 1048576": post + "Content-Length: 9000000000\r\n\r\n",
		"too large":            post + "Transfer-Encoding: chunked\r\n\r\n100001\r\n" + strings.Repeat(" ", maxBody+1) + "\r\n0\r\n\r\n",
		"431":                  post + "Long: " + strings.Repeat("a", maxHeaderBytes+8192) + "\r\n\r\n",
	} {
		if answer := answerTo(send(text)); !strings.Contains(answer, want) {
			t.Errorf("got %q, want %q", answer, want)
		}
	}
}

func TestConnectionsPastTheLimitAreRefusedUntilOneEnds(t *testing.T) {
	send := serve(t, Options{}, func(p *Port) { p.listener.(*listener).limit = 2 }, nil)
	const health = "GET /healthz HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"
	first := send("")
	send("")
	if answer := answerTo(send("")); !strings.HasPrefix(answer, "503") || !strings.Contains(answer, "limit of 2 connections") {
		t.Errorf("the third got %q", answer)
	}
	first.Close()
	testenv.Eventually(t, "a place to come free", func() bool { return strings.HasPrefix(answerTo(send(health)), "200") })
}
