package seedcup

import (
	"slices"
	"sync"
	"sync/atomic"
)

// roomSize bounds each kind of connection without a seat.
const roomSize = 64

// lobby leads connections to the next free seat, and keeps all those that have none.
type lobby struct {
	places int                   // at each table
	table  atomic.Pointer[table] // of the game that is filling or being played

	mu       sync.Mutex
	arrived  room // have not asked for a seat
	queueing room // for a later game
	leaving  room // their game is over; some may have gone
}

// room is connections, oldest first.
type room []*connection

// add closes the oldest if the room is full, so that idle clients cannot keep a player out.
func (r *room) add(conn *connection) {
	if *r = append(*r, conn); len(*r) > roomSize {
		(*r)[0].socket.Close()
		r.remove((*r)[0])
	}
}

// remove reports whether conn was there.
func (r *room) remove(conn *connection) bool {
	at := slices.Index(*r, conn)
	if at >= 0 {
		*r = slices.Delete(*r, at, at+1)
	}
	return at >= 0
}

func (l *lobby) enter(conn *connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.arrived.add(conn)
}

// withdraw ends conn's wait for a seat or a game. It returns its seat if its game has begun.
func (l *lobby) withdraw(conn *connection) *seat {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.arrived.remove(conn)
	l.queueing.remove(conn)
	mine := conn.seat.Load()
	if mine == nil || !mine.table.vacate(mine) {
		return mine
	}
	conn.log.Info("a player left before the game, and its seat is free", "name", conn.name)
	return nil
}

// join gives conn the next free seat, in this game or a later one. Only its first request counts.
func (l *lobby) join(conn *connection, name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.arrived.remove(conn) {
		return
	}
	conn.name = name
	l.queueing.add(conn)
	if l.seatQueue(); conn.seat.Load() == nil {
		conn.log.Info("the game is full, so a player waits for a later one", "name", name, "waiting", len(l.queueing))
	}
}

// openTable sees the last game's players out, and opens the next to those who wait.
func (l *lobby) openTable() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := l.table.Swap(newTable(l.places)); last != nil {
		for _, seat := range last.seats {
			l.leaving.add(seat.conn)
		}
	}
	l.seatQueue()
}

func (l *lobby) seatQueue() {
	for len(l.queueing) > 0 {
		conn := l.queueing[0]
		if !l.table.Load().join(conn) {
			return
		}
		l.queueing.remove(conn)
		conn.log.Info("a player joined", "name", conn.name)
	}
}

// close ends every connection, but for those whose game is over.
func (l *lobby) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, seat := range l.table.Load().close() {
		seat.conn.finish(nil, promptPatience)
		seat.conn.socket.Close()
	}
	for _, conn := range slices.Concat(l.arrived, l.queueing) {
		conn.socket.Close()
	}
}

// dismiss ends the connections whose game is over.
func (l *lobby) dismiss() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.leaving {
		conn.socket.Close()
	}
}
