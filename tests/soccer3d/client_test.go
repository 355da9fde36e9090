//go:build mujoco

package soccer3d

import (
	"encoding/binary"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"paddock/internal/testenv"
)

var binFolder = filepath.Join(".cache", "test-bin", "soccer3d")

var makeSoccer3d = sync.OnceValues(func() ([]byte, error) {
	testenv.DependOnSources()
	return exec.Command("make", "-C", testenv.Root(), "soccer3d", "BIN="+binFolder).CombinedOutput()
})

// soccer3d returns the command as `make soccer3d` builds it, run from an unrelated folder and with no
// variable set.
func soccer3d(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	if output, err := makeSoccer3d(); err != nil {
		t.Fatalf("make soccer3d: %v\n%s", err, output)
	}
	cmd := exec.Command(filepath.Join(testenv.Root(), binFolder, "simcore"), append([]string{"soccer3d"}, args...)...)
	cmd.Dir, cmd.Env = t.TempDir(), []string{}
	return cmd
}

type server struct {
	*testenv.Process
	t                testing.TB
	agents, monitors string
}

// start runs a server on free ports.
func start(t testing.TB, args ...string) *server {
	t.Helper()
	return startExactly(t, append([]string{"--aport", "0", "--mport", "0", "--no-render"}, args...)...)
}

func startExactly(t testing.TB, args ...string) *server {
	t.Helper()
	process := testenv.Start(t, soccer3d(t, args...))
	ports := process.Await(`agents=(\S+) monitors=(\S+) `)
	return &server{process, t, ports[1], ports[2]}
}

type client struct {
	net.Conn
	t testing.TB
}

func (s *server) dial(address string) *client {
	s.t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { conn.Close() })
	return &client{conn, s.t}
}

// join sends an init, such as "T1 Blue 1".
func (s *server) join(who string) *client {
	c := s.dial(s.agents)
	c.send("(init " + who + ")")
	return c
}

// command does as start scripts do: it connects, sends and hangs up.
func (s *server) command(text string) {
	c := s.dial(s.monitors)
	c.send(text)
	c.Close()
}

func (c *client) send(body string) {
	c.t.Helper()
	if _, err := c.Write(framed(body)); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) tryRead() (string, error) {
	_ = c.SetReadDeadline(time.Now().Add(testenv.Timeout))
	var header [4]byte
	if _, err := io.ReadFull(c, header[:]); err != nil {
		return "", err
	}
	body := make([]byte, binary.BigEndian.Uint32(header[:]))
	_, err := io.ReadFull(c, body)
	return string(body), err
}

func (c *client) read() string {
	c.t.Helper()
	body, err := c.tryRead()
	if err != nil {
		c.t.Fatal(err)
	}
	return body
}

// until answers every perception with reply until one contains want.
func (c *client) until(want, reply string) string {
	c.t.Helper()
	var frame string
	for deadline := time.Now().Add(testenv.Timeout); time.Now().Before(deadline); {
		frame = c.read()
		c.send(reply)
		if strings.Contains(frame, want) {
			return frame
		}
	}
	c.t.Fatalf("%s never came; the last perception was %s", want, frame)
	return ""
}

// values returns the numbers of the first group with that key.
func values(t testing.TB, frame, key string) []float64 {
	t.Helper()
	match := regexp.MustCompile(`\(` + key + ` ([-0-9. ]+)\)`).FindStringSubmatch(frame)
	if match == nil {
		t.Fatalf("no %s in %s", key, frame)
	}
	return numbers(strings.Fields(match[1]))
}

func numbers(atoms []string) []float64 {
	list := make([]float64, len(atoms))
	for i, atom := range atoms {
		list[i], _ = strconv.ParseFloat(atom, 64)
	}
	return list
}

// stand holds all of a T1's joints at zero.
var stand = func() (message string) {
	for _, motor := range strings.Fields("he1 he2 lae1 lae2 lae3 lae4 rae1 rae2 rae3 rae4 te1 lle1 lle2 lle3 lle4 lle5 lle6 rle1 rle2 rle3 rle4 rle5 rle6") {
		message += "(" + motor + " 0.00 0.0 150.00 1.00 0.0)"
	}
	return message
}()

// keepStanding answers perceptions until the connection ends. It may run in the background.
func keepStanding(c *client) {
	for {
		if _, err := c.tryRead(); err != nil {
			return
		}
		_, _ = c.Write(framed(stand)) // the next read fails too
	}
}

func framed(body string) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}
