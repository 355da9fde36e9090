// Package coreapi calls the HTTP API of a running simcore, and classifies the ways in which it can be
// unreachable. docs/api.md describes the routes.
package coreapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// defaultPort is where a core listens unless it is told otherwise.
const defaultPort = "9001"

const (
	maxAnswerBytes = 256 << 20 // enough for the largest map's image
	mapTimeout     = time.Minute
)

// httpClient ignores HTTP_PROXY, as the stream client does. It follows no redirects, since simcore
// never redirects an API call.
var httpClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Client calls one simcore. Paths are relative to /api/v1/. A failure is a *Refusal or an
// *Unreachable, or the context's error if that was cancelled.
type Client struct {
	URL   string // such as "http://127.0.0.1:9001"
	Token string
}

// New takes "host:port", a host alone, or an http, https, ws or wss URL.
func New(address, token string) (Client, error) {
	if !strings.Contains(address, "://") {
		if !strings.Contains(address, ":") || strings.HasSuffix(address, "]") {
			address += ":" + defaultPort
		}
		address = "http://" + address
	}
	target, err := url.Parse(strings.TrimSuffix(address, "/"))
	if err == nil {
		target.Scheme = strings.Replace(target.Scheme, "ws", "http", 1)
	}
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" || target.RawQuery != "" || target.User != nil {
		// The text is not repeated, since a viewer's address may hold the token.
		return Client{}, errors.New("give HOST:PORT or a URL with no query, such as 127.0.0.1:9001 or https://sim:9001")
	}
	return Client{target.String(), token}, nil
}

// StreamURL returns the same server's WebSocket URL, in the form that proto/client takes.
func (c Client) StreamURL() string { return "ws" + strings.TrimPrefix(c.URL, "http") }

// Refusal is the core's answer to a request that it would not carry out.
type Refusal struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
}

func (r *Refusal) Error() string { return r.Message }

// Call sends body as JSON, and decodes the core's answer. Either may be nil.
func (c Client) Call(ctx context.Context, method, path string, body, answer any) (err error) {
	var data []byte
	if body != nil {
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	if data, err = c.request(ctx, method, path, data); err != nil || answer == nil {
		return err
	}
	if json.Unmarshal(data, answer) != nil {
		return c.unreachable(NotACore, "its answer is not a core's JSON")
	}
	return nil
}

// Map returns the world as map_server files: map.yaml, and the map.pgm that it names. They show the
// obstacles that the named model would collide with on a level. An empty name means the world's default model.
func (c Client) Map(ctx context.Context, model string, level int) (description, image []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, mapTimeout)
	defer cancel()
	query := "?model=" + url.QueryEscape(model) + "&level=" + strconv.Itoa(level)
	if description, err = c.request(ctx, http.MethodGet, "map.yaml"+query, nil); err == nil {
		image, err = c.request(ctx, http.MethodGet, "map.pgm"+query, nil)
	}
	return description, image, err
}

func (c Client) request(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+"/api/v1/"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, c.explain(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	switch {
	case err != nil:
		return nil, c.explain(err)
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, c.refusal(response, answer)
	case len(answer) > maxAnswerBytes:
		return nil, fmt.Errorf("%s is over the limit of %d bytes", path, maxAnswerBytes)
	}
	return answer, nil
}
