//go:build mujoco

package server

import (
	"context"
	"errors"
	"io"
	"net"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/contest/soccer3d"
	"paddock/simcore/internal/contest/soccer3d/wire"
	"paddock/simcore/internal/serve/clock"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// recorder keeps a match in memory, so that it can be replayed.
type recorder struct {
	kind    contest.Kind
	setup   []byte
	inputs  [][]byte
	hashes  []uint64
	times   []time.Time
	picture picture.Frame
	hold    func(step int) // may be nil
}

func (t *recorder) Begin(kind contest.Kind, setup []byte, _ contest.Game) {
	t.kind, t.setup = kind, setup
}

func (t *recorder) Stepped(input []byte, game contest.Game) {
	t.inputs, t.hashes, t.picture = append(t.inputs, slices.Clone(input)), append(t.hashes, game.Hash()), game.Picture()
	t.times = append(t.times, time.Now())
	if t.hold != nil {
		t.hold(len(t.inputs))
	}
}

type running struct {
	t *testing.T
	Config
	actions chan string
	stop    func()
}

func serve(t *testing.T, config Config, speed float64, recorder *recorder) *running {
	setup := soccer3d.DefaultSetup()
	setup.Vision.Noise, setup.Fouls = true, true
	game, err := soccer3d.Open(setup)
	for _, listener := range []*net.Listener{&config.Agents, &config.Monitors} {
		if err == nil {
			*listener, err = net.Listen("tcp", "127.0.0.1:0")
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	host := &contest.Host{Clock: clock.New(speed), Watchers: []contest.Watcher{recorder}, Actions: make(chan string, 1)}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer game.Close()
		if err := Run(ctx, host, game, config); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	}()
	r := &running{t, config, host.Actions, func() { cancel(); <-done }}
	t.Cleanup(r.stop)
	return r
}

type client struct {
	net.Conn
	t *testing.T
}

func (r *running) dial(listener net.Listener, first string) client {
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(testenv.Timeout))
	c := client{conn, r.t}
	c.send(first)
	return c
}

func (c client) send(body string) {
	if _, err := c.Write(wire.Message([]byte(body))); err != nil {
		c.t.Fatal(err)
	}
}

// until answers each perception with reply, up to one that contains want.
func (c client) until(want, reply string) {
	c.t.Helper()
	for {
		frame, err := wire.ReadMessage(c)
		if err != nil {
			c.t.Fatalf("waiting for %s: %v", want, err)
		}
		c.send(reply)
		if strings.Contains(string(frame), want) {
			return
		}
	}
}

func TestAMatchReplaysToTheSameHashes(t *testing.T) {
	var recorder recorder
	r := serve(t, Config{}, 2, &recorder)
	blue := r.dial(r.Agents, "(init T1 Blue 1)")
	blue.until("(p -1.", "(beam 1.5 0 0)(lle4 40 0 25 0.6 0)(SPK say 50 AA==)")
	red := r.dial(r.Agents, "(init K1 Red 1)")
	blue.until("(tr Red)", "")
	r.dial(r.Agents, "(init ant Green 1)")
	r.dial(r.Monitors, "(kickOff)(ball (pos -1 0 0.5)(vel -3 0 0))").Close()
	blue.until("(pm KickOff_", "(he1 30 0 25 0.6 0)")
	red.Close()
	r.actions <- "drop-ball"
	blue.until("(pm PlayOn)", "(syn)")
	for range 20 {
		blue.until("", "(syn)")
	}
	r.stop()

	game, err := recorder.kind.Open(recorder.setup)
	if err != nil {
		t.Fatal(err)
	}
	defer game.(io.Closer).Close()
	for i, input := range recorder.inputs {
		if err := game.Step(input); err != nil || game.Hash() != recorder.hashes[i] || i > 0 && recorder.hashes[i] == recorder.hashes[i-1] {
			t.Fatalf("step %d has hash %x, want %x and a new one; %v", i, game.Hash(), recorder.hashes[i], err)
		}
	}
	if !reflect.DeepEqual(game.Picture(), recorder.picture) {
		t.Error("the last pictures differ")
	}
}

func TestASilentAgentIsDroppedOnlyWhenWaitedFor(t *testing.T) {
	r := serve(t, Config{Loop: Synchronous, AnswerTimeout: 50 * time.Millisecond}, clock.Max, &recorder{})
	if received, err := io.ReadAll(r.dial(r.Agents, "(init T1 Blue 1)")); err != nil || strings.Count(string(received), "(time ") > 1 {
		t.Errorf("a silent agent got %q, %v", received, err)
	}

	passed := make(chan struct{})
	r = serve(t, Config{}, clock.Max, &recorder{hold: func(step int) {
		if step == 600 { // more than every buffer holds
			close(passed)
		}
	}})
	deaf := r.dial(r.Agents, "(init ant Blue 1)")
	r.dial(r.Monitors, "")
	<-passed
	deaf.until("(pm BeforeKickOff)", "")
}

// A busy machine can only make the span longer.
func TestLostTimeIsNotMadeUp(t *testing.T) {
	done := make(chan struct{})
	recorder := recorder{hold: func(step int) {
		switch step {
		case 2:
			time.Sleep(200 * time.Millisecond)
		case 12:
			close(done)
		}
	}}
	r := serve(t, Config{}, 1, &recorder)
	<-done
	r.stop()
	if span := recorder.times[11].Sub(recorder.times[1]); span < 370*time.Millisecond {
		t.Errorf("a stall of 200 ms and ten cycles took %v", span)
	}
}
