// Package seedcup_test runs simcore seedcup as users do.
package seedcup_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"paddock/internal/testenv"
)

type report struct {
	Matches []struct {
		Seed    int
		Entries []struct {
			Name  string
			Score int
		}
	}
}

type server struct {
	*testenv.Process
	dir    string
	stdout bytes.Buffer
}

func start(t testing.TB, config string, args ...string) *server {
	s := &server{dir: t.TempDir()}
	if err := os.WriteFile(filepath.Join(s.dir, "config.json"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testenv.Binary(t, "simcore"), append([]string{"seedcup", "--config", "config.json", "--port", "0", "--json"}, args...)...)
	cmd.Dir, cmd.Stdout = s.dir, &s.stdout
	s.Process = testenv.Start(t, cmd)
	return s
}

func (s *server) port() string {
	return s.Await(`waiting for players" address=127\.0\.0\.1:(\d+) `)[1]
}

func (s *server) report(t testing.TB) (r report) {
	if status := s.Wait(); status != 0 {
		t.Fatalf("exit status %d", status)
	}
	if err := json.Unmarshal(s.stdout.Bytes(), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// playRandomly plays one game by walking at random, and returns the number of maps that it saw.
func playRandomly(t testing.TB, port, name string, thinking time.Duration) (maps int) {
	random := rand.New(rand.NewPCG(1, uint64(name[0])))
	socket, err := net.Dial("tcp", "127.0.0.1:"+port)
	if err != nil {
		t.Error(err)
		return 0
	}
	defer socket.Close()
	request := `{"type":1,"data":{"player_name":"` + name + `"}}`
	for buffer := make([]byte, 1<<16); ; maps++ {
		var length uint64
		_, err = socket.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(request))), request...))
		if err == nil {
			err = binary.Read(socket, binary.LittleEndian, &length)
		}
		if err == nil {
			_, err = io.ReadFull(socket, buffer[:length])
		}
		if err != nil {
			t.Errorf("%s, after %d maps: %v", name, maps, err)
			return maps
		}
		if bytes.HasSuffix(buffer[:length], []byte(`"type":4}`)) {
			return maps
		}
		time.Sleep(thinking)
		request = fmt.Sprintf(`{"type":2,"data":[{"playerID":0,"actionType":%d},{"playerID":0,"actionType":%d}]}`, random.IntN(5), random.IntN(5))
	}
}

func TestBotsPlayASeriesOnEachMapFromBothSides(t *testing.T) {
	s := start(t, `{"seed_random": 7, "game_max_round": 100, "result_path": "résultat 1.json"}`, "--bots", "2", "--matches", "3", "--speed", "max")
	r := s.report(t)
	if len(r.Matches) != 3 {
		t.Fatalf("got %s", &s.stdout)
	}
	for i, match := range r.Matches {
		if match.Seed != 7+i/2 || match.Entries[i%2].Name != "builtin" || match.Entries[0].Score == 0 {
			t.Errorf("match %d: %+v", i+1, match)
		}
	}
	if file, err := os.ReadFile(filepath.Join(s.dir, "résultat 1.json")); err != nil || !json.Valid(file) || !bytes.Contains(file, []byte(`"builtin (2)"`)) {
		t.Errorf("the result file: %s, %v", file, err)
	}
}

func TestGamesFollowEachOtherUntilInterrupted(t *testing.T) {
	s := start(t, `{"host": "0.0.0.0", "port": 0, "game_max_round": 100, "round_interval_value": 2}`)
	port := s.port() // on loopback, in spite of the stock host
	for range 2 {
		var players sync.WaitGroup
		for _, name := range []string{"ann", "bob"} {
			players.Go(func() {
				if playRandomly(t, port, name, 0) == 0 {
					t.Errorf("%s saw no map", name)
				}
			})
		}
		players.Wait()
	}
	s.Stop(os.Interrupt)
	if r := s.report(t); len(r.Matches) != 2 {
		t.Errorf("got %s", &s.stdout)
	}
}

func TestALostResultFailsTheRun(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	s := start(t, `{"game_max_round": 100, "result_path": "/dev/full"}`, "--bots", "2", "--speed", "max")
	if status := s.Wait(); status != 1 || !strings.Contains(s.Output(), "did not get the result of match 1") {
		t.Errorf("status %d, %s", status, s.Output())
	}
}

func TestOpenPortDrawsAWarningEvenWithAToken(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	for listen, warns := range map[string]bool{"127.0.0.1": false, "0.0.0.0": true} {
		s := start(t, `{"port": 0}`, "--token", "secret", "--listen", listen)
		s.Await("waiting for players")
		if strings.Contains(s.Output(), "open beyond this machine") != warns {
			t.Errorf("on %s: %s", listen, s.Output())
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for _, c := range []struct{ config, flags, want string }{
		{`{}`, "--bots 3", "--bots: 3 do not fit a game of 2 players"},
		{`{}`, "--preset final", "use preliminary, duel or four"},
		{`{}`, "--matches -1", "--matches: -1 is negative"},
		{`{}`, "--deadline 0s", "--deadline: "},
		{`{"port": "x"}`, "", `config.json: port is "x"`},
		{`{"result_path": "no/such.json"}`, "", "folder that does not exist"},
		{`{"result_path": "config.json"}`, "", "config.json exists and is not a game's result"},
	} {
		s := start(t, c.config, strings.Fields(c.flags)...)
		if status := s.Wait(); status != 1 || !strings.Contains(s.Output(), c.want) {
			t.Errorf("%+v: status %d, %s", c, status, s.Output())
		}
	}
}
