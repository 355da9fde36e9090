package simuro

import (
	"errors"
	"net"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/simuro/v5rpc"
	"paddock/simcore/internal/serve/clock"
)

func TestAPauseDoesNotUseUpTheTimeout(t *testing.T) {
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	config := shortMatch(silent.LocalAddr().String(), Builtin, 1)
	config.Timeout = 100 * time.Millisecond // two requests
	pairing, err := NewPairing(config)
	if err != nil {
		t.Fatal(err)
	}
	defer pairing.Close()
	host := &contest.Host{Clock: clock.New(clock.Max)}
	host.Clock.SetPaused(true)
	ended := make(chan error, 1)
	go func() {
		_, err := pairing.Play(t.Context(), host, contest.Match{Number: 1})
		ended <- err
		silent.Close()
	}()

	_ = silent.SetReadDeadline(time.Now().Add(testenv.Timeout)) // fails only when the read will too
	for request := range 6 {
		if _, _, err := silent.ReadFrom(make([]byte, 1024)); err != nil {
			t.Fatalf("the call was given up during the pause, after %d requests: %v", request, err)
		}
	}
	host.Clock.SetPaused(false)
	err = <-ended
	if _, timedOut := errors.AsType[*v5rpc.TimeoutError](err); !timedOut {
		t.Errorf("after the pause the error is %v, want a timeout", err)
	}
}
