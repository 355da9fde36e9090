package server

import (
	"net"
	"testing"

	"paddock/simcore/internal/contest/soccer3d"
)

func TestAnAgentThatLeftBeforeItsTurnDoesNotJoin(t *testing.T) {
	conn, _ := net.Pipe()
	ended := make(chan struct{})
	close(ended)
	left, restarted := &agent{peer: &peer{conn: conn, ended: ended}}, &agent{peer: &peer{conn: conn}}
	as := agents{arrivals: make(chan *agent, 2)}
	as.arrivals <- left
	as.arrivals <- restarted
	as.collectJoins(new(soccer3d.Input))
	if len(as.joining) != 1 || as.joining[0] != restarted {
		t.Errorf("%d agents join", len(as.joining))
	}
}
