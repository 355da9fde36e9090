package pilot

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/planner"
	"paddock/simcore/internal/sim/rng"
)

// longestAside is how many ticks a navigator gives way for, at most.
const longestAside = 60 * second

// Aside is how a navigator gives way: it drives off another's path, and waits there until that one has passed.
type Aside struct {
	// Until is the step at which it gives up, or 0 if it is not giving way.
	Until int64 `json:"until"`
	// Leader is the robot that it waits for, which may be pushing through Depth others. With none, it only backs off.
	Leader int32 `json:"leader,omitempty"`
	Depth  int   `json:"depth"`
	// Rank is the leader's, by which it can in turn push those behind it.
	Rank Rank `json:"rank"`
	For  Wait `json:"for,omitzero"`
	// Track is empty once it is out of the way.
	Track Track `json:"track,omitzero"`
}

func (a *Aside) active() bool { return a.Until != 0 }

// Rank is the step at which a robot set out, and that robot. The earlier has the right of way, and passes it on to those ahead of it in a queue.
type Rank struct {
	Since int64 `json:"since"`
	Robot int32 `json:"robot"`
}

func (r Rank) compare(other Rank) int {
	return cmp.Or(cmp.Compare(r.Since, other.Since), cmp.Compare(r.Robot, other.Robot))
}

// outrank takes the right of way over all that have not done so later.
func (d *driver) outrank() { d.Rank = Rank{-d.view.Step, d.view.ID} }

// standsBy reports whether it is going nowhere just now, and so gives way to anyone.
func (n *Navigation) standsBy() bool { return len(n.track().Path) == 0 || n.Waits.Kind == ForLift }

func (n *Navigation) rank() Rank {
	if n.Aside.active() {
		return n.Aside.Rank
	}
	return n.Rank
}

// queue returns how far it may go before it must stand behind a navigator that goes its way and is held up.
// Overtaking that one would only fill the aisle, and the gap that it leaves lets others cross.
func (d *driver) queue() (free float64) {
	const (
		gap = 0.9 // m
		// A longer queue has closed into a ring.
		longest = 400
		// It overtakes the head of a queue after this many ticks.
		patience = 10 * second
	)
	for i := range d.neighbours {
		n := &d.neighbours[i]
		peer := n.Peer
		if peer == nil || peer.Blocker == 0 && peer.Waits.Kind != ForDoor || peer.Aside.active() || peer.Place >= longest || peer.Place == 0 && peer.Stalled > patience {
			continue
		}
		offset := n.At.Sub(d.at)
		behind := min(offset.Dot(d.Course), offset.Dot(peer.Course)) > mul(0.3, offset.Len())
		if !behind || peer.Course.Dot(d.Course) < 0 || math.Abs(offset.Cross(d.Course)) > d.Width+peer.Width+0.3 {
			continue
		}
		if free = offset.Len() - peer.Width - d.Radius - gap; free < 0.4 {
			d.blame(n)
			d.Place = peer.Place + 1
		}
		return free
	}
	return math.Inf(1)
}

// noteProgress takes the distance that is left.
func (d *driver) noteProgress(left float64) {
	step := min(0.2, mul(0.5, d.drive.MaxSpeed), mul(0.3, left))
	switch {
	case d.Least == 0 || left > d.Least+mul(2, d.shuntRange()):
		d.Least = left
	case left < d.Least-step:
		d.Least, d.Stalled, d.Tries = left, 0, 0
	case len(d.Moves) > 0 && (d.speed > 0.03 || math.Abs(d.velocity.Angular) > 0.03):
	case d.Stalled < second/2 && math.Abs(d.velocity.Angular) > mul(0.3, d.drive.MaxTurnRate) && d.speed < 0.05 && d.Tries == 0 && d.view.Step%(3*NavigatorTicks) >= NavigatorTicks:
		// Turning on the spot counts for a third.
	default:
		d.Stalled += NavigatorTicks
	}
}

// due reports whether to try something else, which it does ever less often.
func (d *driver) due() bool {
	wait := 3*second/2 + d.Tries*min(2+d.Tries/2, 5)*second
	if d.Place > 0 {
		d.Stalled = min(d.Stalled, second)
	}
	if d.Stalled < wait || d.nimble() && d.jostled() {
		return false
	}
	d.Tries++
	return true
}

// mills reports whether it is in traffic on open floor. Steering soon sorts that out, and detours only add to it. A car cannot steer so freely.
func (d *driver) mills() bool { return !d.car && d.Open && d.view.Step < d.TrafficUntil }

// jostled reports whether nothing but such traffic holds it up, and not for long yet.
func (d *driver) jostled() bool {
	byTraffic := d.view.Traffic.Peer(d.Blocker) != nil || d.Blocker == 0 && d.Waits == (Wait{}) && d.room > d.HalfWidth+0.1
	return d.mills() && byTraffic && d.Stalled < 30*second
}

// giveWay starts to make room for a navigator that it holds up, or for a door that it keeps from moving.
func (d *driver) giveWay() {
	if d.Ride.Aboard || d.Dock != "" && d.Arrived {
		return
	}
	if l := d.inCabin(); l != nil && l.Passenger == d.view.ID && d.Busy {
		d.outrank() // all others wait for it to leave
	}
	for i := range d.neighbours {
		n := &d.neighbours[i]
		if n.Threatens && !d.Aside.active() {
			d.clearDoor(n)
			return
		}
		if n.Peer == nil || n.Peer.Blocker != d.view.ID || n.Peer.standsBy() {
			continue
		}
		if d.owesWay(n) && d.view.Step >= d.AsideAt {
			d.AsideAt = d.view.Step + second // since looking for a place is dear
			d.makeRoom(n)
			return
		}
	}
}

// owesWay reports whether it must make room for a navigator that it holds up. If both go the same way, it takes on the better rank instead.
func (d *driver) owesWay(n *Neighbour) bool {
	peer := n.Peer
	if d.standsBy() {
		// One at its goal has a second to rest, and one in a queue lets those behind it queue too.
		queue := d.Ride.Asked != 0 && peer.Ride.Lift == d.Ride.Lift && peer.Ride.Asked == 0 && !peer.Aside.active()
		return !queue && peer.Stalled >= second/3 && (!d.Arrived || peer.Stalled >= 2*second)
	}
	order := peer.rank().compare(d.rank())
	if peer.Stalled < second/2 || cmp.Or(order, cmp.Compare(peer.Aside.Depth, d.Aside.Depth), cmp.Compare(n.ID, d.view.ID)) > 0 {
		return false
	}
	if peer.Course.Dot(d.Course) < 0.3 || d.Blocker == n.ID {
		return peer.Aside.active() || d.Stalled >= second/2 && peer.Stalled >= second && (!d.mills() || peer.Stalled >= 4*second)
	}
	switch {
	case order < 0 && d.Aside.active():
		d.Aside.Rank = peer.rank()
	case order < 0:
		d.Rank = peer.rank()
	}
	return peer.Stalled > 12*second && peer.Place == 0 && d.Stalled > 5*second && d.Waits.Kind != ForDoor
}

// corridor appends the next stretch of a navigator's track.
func corridor(to []geom.Segment, n *Navigation) []geom.Segment {
	const length = 25 // m
	from, path := n.Pose.Position(), n.track().Path
	for _, corner := range path {
		to, from = append(to, geom.Segment{A: from, B: corner.Vec2}), corner.Vec2
		if path[0].Left-corner.Left > length {
			break
		}
	}
	return to
}

// makeRoom looks for the nearest place off a neighbour's path. If it is cornered, it takes the right of way instead.
func (d *driver) makeRoom(n *Neighbour) {
	peer, id := n.Peer, n.ID
	aside := Aside{Until: d.view.Step + longestAside, Leader: id, Depth: peer.Aside.Depth + 1, Rank: peer.rank(), For: n.Wait}
	keepOff, width := corridor(nil, peer), peer.Width+bodyRoom
	if leader := d.view.Traffic.Peer(peer.Aside.Leader); leader != nil && peer.Aside.Leader != d.view.ID {
		keepOff, aside.Leader = corridor(keepOff, leader), peer.Aside.Leader
	}
	offPath := func(at geom.Vec2, radius float64) bool {
		return !slices.ContainsFunc(keepOff, func(s geom.Segment) bool { return s.Distance(at) < width+radius })
	}
	if d.findRefuge(aside, func(other *Neighbour) bool { return other.ID == id }, offPath) {
		return
	}
	if d.outrank(); d.Aside.active() {
		d.resume()
	}
	if d.standsBy() {
		// With no route of its own that leads out, it heads for where two can pass.
		roomy := func(at geom.Vec2, radius float64) bool {
			return offPath(at, radius) && d.s.Plan.Clears(at, min(width+radius, 1.5))
		}
		d.findRefuge(Aside{Until: aside.Until, Rank: d.Rank}, func(*Neighbour) bool { return false }, roomy)
	}
}

func (d *driver) clearDoor(door *Neighbour) {
	hinge, sweep, wait := door.At, door.Radius+bodyGap, door.Wait
	aside := Aside{Until: d.view.Step + 10*second, Rank: Rank{-d.view.Step, d.view.ID}, For: wait}
	d.findRefuge(aside, func(n *Neighbour) bool { return n.Wait == wait }, func(at geom.Vec2, radius float64) bool { return at.Sub(hinge).Len() > sweep+radius })
}

// findRefuge steps aside to the nearest place where a disc of its size suits, outside any lift.
// It counts on other navigators to make room, but for those that bar it.
func (d *driver) findRefuge(aside Aside, bars func(*Neighbour) bool, suits func(at geom.Vec2, radius float64) bool) bool {
	lifts := d.view.Traffic.Lifts()
	serves := func(at geom.Vec2, radius float64) bool {
		return suits(at, radius) && !slices.ContainsFunc(lifts, func(l Lift) bool { return l.holds(at, radius+0.1) })
	}
	var moves []planner.Move
	var path planner.Path
	if !d.nimble() && d.resting() {
		var end geom.Pose
		if moves, end = d.shuntAside(serves); moves != nil {
			path = planner.Path{{Vec2: end.Position(), Level: end.Level}}
		}
	}
	if path == nil {
		d.survey(func(n *Neighbour) bool { return bars(n) || n.Peer == nil && n.standing() && !n.Shut })
		q := planner.Query{From: d.place(), Fixtures: d.view.Traffic.Fixtures(), Bodies: d.bodies, Crowd: d.crowd, Budget: 3000}
		path = d.roadmap.Refuge(&q, func(at geom.Vec2) bool { return serves(at, d.Radius) })
	}
	if path != nil {
		d.restart()
		aside.Track = Track{d.at, path}
		d.Aside, d.Arrived, d.Moves = aside, false, moves
	}
	return path != nil
}

// survey looks further round, and sorts what can move into bodies that bar the way and the crowd that stands about.
func (d *driver) survey(bars func(*Neighbour) bool) {
	d.neighbours, d.fenced = d.view.Traffic.Neighbours(d.at, 1.5+mul(3, d.Radius)), false
	d.bodies = d.obstacles(d.bodies[:0], func(n *Neighbour) bool { return n.Braking > 0 && bars(n) })
	d.crowd = d.obstacles(d.crowd[:0], func(n *Neighbour) bool { return n.Braking > 0 && !bars(n) && n.standing() })
}

// stepAside drives to the refuge, and waits there.
func (d *driver) stepAside() geom.Twist {
	a := &d.Aside
	if d.view.Step >= a.Until || d.hasPassed() || d.Stalled > 15*second {
		d.resume()
		return geom.Twist{}
	}
	if path := a.Track.Path; len(path) > 0 && len(d.Moves) == 0 && path[len(path)-1].Sub(d.at).Len() < 0.08+mul(0.5, d.Radius-d.HalfWidth) {
		a.Track = Track{}
		d.restart()
	}
	if len(a.Track.Path) == 0 {
		if d.Busy {
			d.Waits = a.For
		}
		return geom.Twist{}
	}
	return d.follow(&a.Track)
}

// hasPassed reports whether the one that it gives way to comes no nearer.
func (d *driver) hasPassed() bool {
	waiting := len(d.Aside.Track.Path) == 0
	if d.Aside.Leader == 0 {
		return waiting && !slices.ContainsFunc(d.neighbours, func(n Neighbour) bool { return n.Threatens })
	}
	leader := d.view.Traffic.Peer(d.Aside.Leader)
	if leader == nil || leader.standsBy() || leader.Aside.Leader != 0 {
		return true
	}
	// On open floor a long wait would only make it one more obstacle.
	if waiting && (leader.Stalled > 10*second || leader.Open && d.Open && d.Aside.Until-d.view.Step < longestAside-8*second) {
		return true
	}
	d.edges = corridor(d.edges[:0], leader)
	distance := leader.Pose.Position().Sub(d.at).Len()
	return nearestOf(d.edges, d.at).Distance(d.at) > distance-0.02 && (waiting || distance > leader.Width+d.Radius+0.5) && leader.Blocker != d.view.ID
}

// resume goes back to its route.
func (d *driver) resume() {
	d.Aside = Aside{}
	if d.restart(); !d.rejoin(nil, nil, 1000) {
		d.forget()
	}
}

// recover tries, in turn, what may get it moving again.
func (d *driver) recover() {
	d.Moves, d.Least = nil, 0
	waits, awkward := d.Waits.Kind, !d.nimble()
	if d.Aside.active() {
		d.Shunt = awkward
		return
	}
	d.survey(func(n *Neighbour) bool { return n.standing() && !n.Shut })
	switch {
	case awkward && d.Tries%2 == 1 && waits != ForDoor && waits != ForLift:
		d.askToShunt()
	case d.jostled():
	case d.Tries%6 == 0 && waits != ForDoor && waits != ForLift:
		// Backing off somewhere breaks up a knot that ranks cannot.
		from, distance := d.at, d.Radius+mul(1+d.Radius, d.s.Key.With(rng.Pilot).With(uint64(d.view.Step)).Uniform())
		aside := Aside{Until: d.view.Step + 8*second, Depth: 1, Rank: d.Rank, For: d.Waits}
		d.findRefuge(aside, (*Neighbour).standing, func(at geom.Vec2, _ float64) bool { return at.Sub(from).Len() > distance })
	case d.rejoin(d.bodies, nil, 600):
	case d.Blocker == 0 || d.Tries >= 4 || d.view.Traffic.Peer(d.Blocker) == nil:
		// No navigator is about to make room, so another aisle may be quicker.
		if len(d.bodies) == 0 || !d.planRoute(d.bodies) && d.Blocker == 0 {
			d.planRoute(nil)
		}
	}
}
