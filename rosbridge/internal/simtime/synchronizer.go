package simtime

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"paddock/internal/rosconv"
	"paddock/rosbridge/internal/ros"
)

const (
	// A new node stamps nothing until discovery has had leastWait to find the other bridges, and
	// waits up to longestWait for the posts of those that it has found.
	leastWait   = 250 * time.Millisecond
	longestWait = 2 * time.Second
	// lateDiscovery is how long after its first joining a node may still learn of an earlier run.
	lateDiscovery = 10 * time.Second
	// leastReserve is how much simulated time one post covers. It doubles while posts come
	// faster than postPeriod, and halves again when they come far slower.
	leastReserve = time.Second
	postPeriod   = 250 * time.Millisecond
	// leastLead is how far a foreign clock must be ahead to be followed. Less may be network delay.
	leastLead = 100 * time.Millisecond
	// maxStamp is the most that the seconds of a ROS time hold.
	maxStamp = (1<<31 - 1) * time.Second
	// maxRemembered bounds the runs and the nodes that are remembered from posts.
	maxRemembered = 4096
)

// post is what a node tells the graph of its time.
type post struct {
	Node string `json:"node"`
	// Offset is added to the core's time during Run.
	Run    string        `json:"run"`
	Offset time.Duration `json:"offset"`
	// Newest has been stamped. Nothing past Reserved is stamped without a further post, so
	// that is where a successor goes on if the node is killed.
	Newest   time.Duration `json:"newest"`
	Reserved time.Duration `json:"reserved"`
}

func (p post) valid() bool {
	return p.Run != "" && min(p.Offset, p.Newest, p.Reserved) > -maxStamp && max(p.Offset, p.Newest, p.Reserved) < maxStamp
}

// Synchronizer keeps a node's Timeline equal to that of all other bridges in its graph, past and present.
// Each posts its offset to the core's time on a board, and all take the greatest, so that they
// agree to the nanosecond and no stamp falls. A Synchronizer belongs to one goroutine.
type Synchronizer struct {
	Timeline *Timeline
	Clock    *Clock

	node    ros.Node
	board   ros.Board // nil on the wall clock
	started time.Time
	// firstJoined is when the node first had a core.
	firstJoined time.Time

	run     string
	seconds float64 // the core's time, as last heard
	online  bool

	runs     map[string]post // the greatest of all that others have posted, for each run
	passed   map[string]bool // runs whose stamps this node's time is known to be past
	bridges  map[string]bool // the nodes that have posted
	compared bool            // with a foreign /clock, in this run

	foreign foreignRun

	posted   post
	postedAt time.Time
	reserve  time.Duration
}

// NewSynchronizer follows simulated time, and publishes /clock at rate messages per simulated second
// unless that is 0. Given a wall clock it follows that, and publishes none.
func NewSynchronizer(node ros.Node, names ros.Names, wall func() time.Time, rate float64) (*Synchronizer, error) {
	s := &Synchronizer{
		node: node, started: time.Now(), reserve: leastReserve,
		runs: map[string]post{}, passed: map[string]bool{}, bridges: map[string]bool{},
	}
	if wall != nil {
		s.Timeline, s.Clock = NewTimeline(wall), newClock(node, names, 0)
		return s, nil
	}
	s.Timeline, s.Clock = NewTimeline(nil), newClock(node, names, rate)
	var err error
	s.board, err = node.OpenBoard(s.Clock.topic + "/_paddock")
	return s, err
}

// Join declares a connection to a run of the core, whose time is seconds. The first call waits
// a moment to learn the graph's time. Inherited is the offset of the robot's earlier bridge in
// nanoseconds, or nil if the core knows of none.
func (s *Synchronizer) Join(ctx context.Context, run string, seconds float64, inherited *int64) {
	first, previous := s.run == "", s.run
	restarted := !first && (run != previous || seconds < s.seconds)
	s.run, s.seconds, s.online = run, seconds, true
	if restarted {
		s.Timeline.Restart(seconds)
		s.compared = false
	}
	s.foreign = foreignRun{}
	if s.board != nil && run != previous {
		if first {
			s.awaitPosts(ctx)
			s.firstJoined = time.Now()
		}
		s.readPosts()
		if inherited != nil {
			s.note(post{Run: run, Offset: time.Duration(*inherited)})
		}
		// The others saw the last run end as this node did, so none has used up its reserve.
		if last, known := s.runs[previous]; known {
			s.Timeline.offset = max(s.Timeline.offset, last.Newest-rosconv.Seconds(seconds))
		}
		s.passed[previous] = true
		if offsets := s.leastOffsets(true); first && len(offsets) > 0 {
			s.Timeline.offset = max(slices.Max(offsets), -rosconv.Seconds(seconds))
		} else {
			s.raise(offsets)
		}
	}
	s.Advance(seconds)
	s.Clock.now.Store(int64(s.Timeline.Now()))
}

func (s *Synchronizer) awaitPosts(ctx context.Context) {
	for {
		waited := time.Since(s.started)
		if waited >= longestWait || waited >= leastWait && s.board.Current() {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Leave declares that the connection has ended. The graph's time stands still from here.
func (s *Synchronizer) Leave() {
	s.online = false
	if s.board != nil {
		s.post(0)
	}
}

// Advance notes the newest time that the core has reached. If that is earlier than the last, as
// when a replay goes back, the graph's time carries on from where it is.
func (s *Synchronizer) Advance(seconds float64) {
	if seconds < s.seconds {
		s.Timeline.Restart(seconds)
	}
	s.seconds = seconds
	if s.board == nil {
		s.Timeline.Advance(seconds)
		return
	}
	news := s.readPosts()
	if news {
		s.raise(s.leastOffsets(time.Since(s.firstJoined) < lateDiscovery))
	}
	s.Timeline.Advance(seconds)

	// One node's reserve is enough, so those that follow another's clock post only changes.
	switch changed := s.posted.Run != s.run || s.posted.Offset != s.Timeline.offset; {
	case !s.Clock.deferred && (changed || s.Timeline.Now() > s.posted.Reserved):
		s.post(s.nextReserve())
	case changed:
		s.post(0)
	}
}

// Poll elects the clock's publisher and reads the other nodes' posts.
// Call it a few times a second, also with no core.
func (s *Synchronizer) Poll() error {
	if err := s.Clock.elect(); err != nil || s.board == nil {
		return err
	}
	if !s.online {
		s.readPosts()
		return nil
	}
	s.Advance(s.seconds)
	if s.foreign.alive() {
		return errTwoCores
	}
	return s.followForeignClock()
}

// followForeignClock takes up the time of a /clock whose node posts nothing, once in each run.
func (s *Synchronizer) followForeignClock() error {
	foreign := s.Clock.deferred && !s.compared && s.board.Current() &&
		!slices.ContainsFunc(s.node.OtherPublishers(s.Clock.topic), func(id string) bool { return s.bridges[id] })
	if !foreign {
		return s.Clock.endComparison()
	}
	select {
	case lead := <-s.Clock.lead:
		s.compared = true
		if lead > leastLead {
			s.Timeline.offset += lead
		}
		return s.Clock.endComparison()
	default:
		return s.Clock.compare()
	}
}

// readPosts takes the new posts from the board, and reports whether there were any.
func (s *Synchronizer) readPosts() bool {
	texts := s.board.Take()
	for _, text := range texts {
		var p post
		if err := json.Unmarshal([]byte(text), &p); err == nil {
			s.note(p)
		}
	}
	return len(texts) > 0
}

func (s *Synchronizer) note(p post) {
	if !p.valid() {
		return
	}
	if max(len(s.runs), len(s.bridges)) >= maxRemembered {
		clear(s.runs)
		clear(s.bridges)
	}
	if old, known := s.runs[p.Run]; known {
		if p.Run != s.run && p.Newest > old.Newest {
			s.foreign.advanced(p.Run, time.Now())
		}
		p.Offset, p.Newest, p.Reserved = max(p.Offset, old.Offset), max(p.Newest, old.Newest), max(p.Reserved, old.Reserved)
	}
	s.runs[p.Run], s.bridges[p.Node] = p, true
	if p.Run == s.run {
		s.Clock.sent = max(s.Clock.sent, p.Newest) // this node may lag when it takes the clock over
	}
}

// leastOffsets returns the offsets that the posts call for: that of the present run, and if
// asked, for each other run the one that carries on from its last stamp.
func (s *Synchronizer) leastOffsets(otherRuns bool) (offsets []time.Duration) {
	for run, p := range s.runs {
		switch {
		case run == s.run:
			offsets = append(offsets, p.Offset)
		case otherRuns && !s.passed[run]:
			offsets = append(offsets, max(p.Newest, p.Reserved)-rosconv.Seconds(s.seconds))
			s.passed[run] = true
		}
	}
	return offsets
}

func (s *Synchronizer) raise(offsets []time.Duration) {
	for _, offset := range offsets {
		s.Timeline.offset = max(s.Timeline.offset, offset)
	}
}

func (s *Synchronizer) nextReserve() time.Duration {
	switch gap := time.Since(s.postedAt); {
	case gap < postPeriod && s.posted.Offset == s.Timeline.offset && s.posted.Reserved > s.posted.Newest:
		s.reserve = min(2*s.reserve, time.Hour)
	case gap > 4*postPeriod:
		s.reserve = max(s.reserve/2, leastReserve)
	}
	return s.reserve
}

func (s *Synchronizer) post(reserve time.Duration) {
	now := s.Timeline.Now()
	s.posted, s.postedAt = post{Node: s.node.ID(), Run: s.run, Offset: s.Timeline.offset, Newest: now, Reserved: now + reserve}, time.Now()
	text, _ := json.Marshal(s.posted) // strings and numbers always encode
	s.board.Post(string(text))
}
