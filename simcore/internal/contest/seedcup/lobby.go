package seedcup

import (
	"slices"
	"sync"
	"sync/atomic"
)

// maxUnseated limits each of the lobby's lists of connections.
const maxUnseated = 64

// lobby assigns connections to free seats, and holds those that have none.
type lobby struct {
	seatCount int                   // at each table
	table     atomic.Pointer[table] // of the game that is filling or being played

	mu       sync.Mutex
	arrived  connList // have not asked for a seat
	queueing connList // for a later game
	leaving  connList // their game is over; some may have gone
}

// connList is a list of connections, oldest first.
type connList []*connection

// add closes the oldest if the list is full, so that idle clients cannot keep a player out.
func (r *connList) add(conn *connection) {
	*r = append(*r, conn)
	if len(*r) > maxUnseated {
		(*r)[0].socket.Close()
		r.remove((*r)[0])
	}
}

// remove reports whether conn was there.
func (r *connList) remove(conn *connection) bool {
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
	l.seatQueue()
	if conn.seat.Load() == nil {
		conn.log.Info("the game is full, so a player waits for a later one", "name", name, "waiting", len(l.queueing))
	}
}

// openTable moves the last game's players to leaving, and seats waiting players at a new table.
func (l *lobby) openTable() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := l.table.Swap(newTable(l.seatCount)); last != nil {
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

// close ends every connection except those whose game is over.
func (l *lobby) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, seat := range l.table.Load().close() {
		seat.conn.finish(nil, lingerTimeout)
		seat.conn.socket.Close()
	}
	for _, conn := range slices.Concat(l.arrived, l.queueing) {
		conn.socket.Close()
	}
}

// closeFinished ends the connections whose game is over.
func (l *lobby) closeFinished() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.leaving {
		conn.socket.Close()
	}
}
