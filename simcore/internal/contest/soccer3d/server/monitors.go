package server

import (
	"io"
	"log/slog"
	"slices"
	"sync/atomic"

	"paddock/simcore/internal/contest/soccer3d"
	"paddock/simcore/internal/contest/soccer3d/monitor"
	"paddock/simcore/internal/contest/soccer3d/wire"
)

// monitorConn is a connection to the monitor port.
type monitorConn struct {
	*peer
	wantsFull atomic.Bool // it has missed a message, so a diff is of no use
}

// monitors are the monitor port's connections. Only serve may run beside the other methods.
type monitors struct {
	arrivals chan *monitorConn
	commands chan []byte
	watching []*monitorConn
	stream   *monitor.Stream
	log      io.Writer // may be nil
	buffer   []byte
}

func (ms *monitors) serve(p *peer) {
	w := &monitorConn{peer: p}
	w.wantsFull.Store(true)
	for ok := forward(p, ms.arrivals, w); ok; {
		var message []byte
		message, ok = p.read()
		if ok {
			if slices.Contains(wire.ParseCommands(string(message)), wire.Command(wire.RequestFull{})) {
				w.wantsFull.Store(true)
			}
			ok = forward(p, ms.commands, message)
		}
	}
}

// collect adds the commands that have come to input, and notes who came and went.
func (ms *monitors) collect(input *soccer3d.Input) {
	for left, start := len(ms.commands), len(*input); left > 0 && len(*input)-start < maxCycleBytes; left-- {
		input.Command(<-ms.commands)
	}
	for range len(ms.arrivals) {
		ms.watching = append(ms.watching, <-ms.arrivals)
	}
	ms.watching = slices.DeleteFunc(ms.watching, (*monitorConn).hasEnded)
}

// broadcast sends the stream's next message, if one is due. A monitor that has fallen
// behind gets nothing until it has caught up, and then a full message.
func (ms *monitors) broadcast(game *soccer3d.Game) {
	if game.Time()%monitor.Interval != 0 {
		return
	}
	var ready []*monitorConn
	full := false
	for _, w := range ms.watching {
		if queued := len(w.outbox); queued == cap(w.outbox) || queued > 0 && w.wantsFull.Load() {
			w.wantsFull.Store(true)
			continue
		}
		ready, full = append(ready, w), w.wantsFull.Swap(false) || full
	}
	if len(ready) == 0 && ms.log == nil {
		return
	}
	ms.buffer = ms.stream.Append(ms.buffer[:0], game.Snapshot(), full)
	message := wire.Message(ms.buffer)
	for _, w := range ready {
		w.send(message)
	}
	if ms.log != nil {
		if _, err := ms.log.Write(append(ms.buffer, '\n')); err != nil {
			slog.Error("--logfile: the match goes on without its log", "reason", err)
			ms.log = nil
		}
	}
}
