package testenv

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"testing"
)

// Core is a real simcore that a test started.
type Core struct {
	*Process
	// Address is its "host:port".
	Address string
	// Token, if set, is sent with each API call.
	Token string
}

// StartCore runs simcore with the arguments, on a free port unless they name one, and
// waits until it serves.
func StartCore(t testing.TB, args ...string) *Core {
	t.Helper()
	if !slices.Contains(args, "--port") {
		args = append(slices.Clone(args), "--port", "0")
	}
	process := Start(t, exec.Command(Binary(t, "simcore"), args...))
	return &Core{Process: process, Address: process.Await(`listening url=https?://(\S+)`)[1]}
}

// CoreAt returns one that something else runs, of which only the API can be used.
func CoreAt(t testing.TB, address string) *Core {
	return &Core{Process: &Process{t: t}, Address: address}
}

// Try calls the core's HTTP API, with body as JSON unless it is nil or a string, which
// goes as it is. It returns the answer's status and text.
func (c *Core) Try(method, path string, body any) (status int, answer string) {
	c.t.Helper()
	var encoded []byte
	var err error
	if text, isText := body.(string); isText {
		encoded = []byte(text)
	} else if body != nil {
		encoded, err = json.Marshal(body)
	}
	c.check(err)
	request, err := http.NewRequest(method, "http://"+c.Address+path, bytes.NewReader(encoded))
	c.check(err)
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := (&http.Client{Timeout: Timeout}).Do(request)
	c.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	c.check(err)
	return response.StatusCode, string(text)
}

// Call is Try for a call that must succeed. It decodes the answer into result, if not nil.
func (c *Core) Call(method, path string, body, result any) {
	c.t.Helper()
	status, answer := c.Try(method, path, body)
	if status >= 300 {
		c.t.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	if result != nil {
		c.check(json.Unmarshal([]byte(answer), result))
	}
}

// Robot is the part of a robot's ground truth that tests look at.
type Robot struct {
	ID           int32
	Name, State  string
	X, Y, Theta  float64
	Connected    bool
	Collisions   int
	GoalsReached int `json:"goals_reached"`
	Dropped      int
}

// Robots returns the ground truth.
func (c *Core) Robots() (robots []Robot) {
	c.t.Helper()
	c.Call(http.MethodGet, "/api/v1/robots", nil, &robots)
	return robots
}

func (c *Core) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
