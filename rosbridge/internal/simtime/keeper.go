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
	// leastLead is the least by which a foreign clock must lead for it not to be mere delay.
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

// Keeper holds a node's Timeline to that of all other bridges in its graph, past and present.
// Each posts its offset to the core's time on a board, and all take the greatest, so that they
// agree to the nanosecond and no stamp falls. A Keeper belongs to one goroutine.
type Keeper struct {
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

	posted   post
	postedAt time.Time
	reserve  time.Duration
}

// NewKeeper follows simulated time, and publishes /clock at rate messages per simulated second
// unless that is 0. With wallClock it follows this machine's time, and publishes none.
func NewKeeper(node ros.Node, names ros.Names, wallClock bool, rate float64) (*Keeper, error) {
	k := &Keeper{
		node: node, started: time.Now(), reserve: leastReserve,
		runs: map[string]post{}, passed: map[string]bool{}, bridges: map[string]bool{},
	}
	if wallClock {
		k.Timeline, k.Clock = NewTimeline(time.Now), newClock(node, names, 0)
		return k, nil
	}
	k.Timeline, k.Clock = NewTimeline(nil), newClock(node, names, rate)
	var err error
	k.board, err = node.OpenBoard(k.Clock.topic + "/_paddock")
	return k, err
}

// Join declares a connection to a run of the core, whose time is seconds. The first call waits
// a moment to learn the graph's time. To it, inherited is the offset of an earlier bridge in
// nanoseconds, if the core knows of one.
func (k *Keeper) Join(ctx context.Context, run string, seconds float64, inherited *int64) {
	first, previous := k.run == "", k.run
	restarted := !first && (run != previous || seconds < k.seconds)
	k.run, k.seconds, k.online = run, seconds, true
	if restarted {
		k.Timeline.Restart(seconds)
		k.compared = false
	}
	if k.board != nil && run != previous {
		if first {
			k.awaitPosts(ctx)
			k.firstJoined = time.Now()
		}
		k.readPosts()
		if inherited != nil {
			k.note(post{Run: run, Offset: time.Duration(*inherited)})
		}
		// The others saw the last run end as this node did, so none has used up its reserve.
		if last, known := k.runs[previous]; known {
			k.Timeline.offset = max(k.Timeline.offset, last.Newest-rosconv.Seconds(seconds))
		}
		k.passed[previous] = true
		if offsets := k.leastOffsets(true); first && len(offsets) > 0 {
			k.Timeline.offset = max(slices.Max(offsets), -rosconv.Seconds(seconds))
		} else {
			k.raise(offsets)
		}
	}
	k.Advance(seconds)
	k.Clock.now.Store(int64(k.Timeline.Now()))
}

func (k *Keeper) awaitPosts(ctx context.Context) {
	for {
		waited := time.Since(k.started)
		if waited >= longestWait || waited >= leastWait && k.board.Current() {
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
func (k *Keeper) Leave() {
	k.online = false
	if k.board != nil {
		k.post(0)
	}
}

// Advance notes the newest time that the core has reached. If that is earlier than the last, as
// when a replay goes back, the graph's time carries on from where it is.
func (k *Keeper) Advance(seconds float64) {
	if seconds < k.seconds {
		k.Timeline.Restart(seconds)
	}
	k.seconds = seconds
	if k.board == nil {
		k.Timeline.Advance(seconds)
		return
	}
	if news := k.readPosts(); news {
		k.raise(k.leastOffsets(time.Since(k.firstJoined) < lateDiscovery))
	}
	k.Timeline.Advance(seconds)

	// One node's reserve is enough, so those that follow another's clock post only changes.
	switch changed := k.posted.Run != k.run || k.posted.Offset != k.Timeline.offset; {
	case !k.Clock.deferred && (changed || k.Timeline.Now() > k.posted.Reserved):
		k.post(k.nextReserve())
	case changed:
		k.post(0)
	}
}

// Poll does what need not follow each tick. Call it a few times a second, also with no core.
func (k *Keeper) Poll() error {
	if err := k.Clock.elect(); err != nil || k.board == nil {
		return err
	}
	if !k.online {
		k.readPosts()
		return nil
	}
	k.Advance(k.seconds)
	return k.followForeignClock()
}

// followForeignClock takes up the time of a /clock whose node posts nothing, once in each run.
func (k *Keeper) followForeignClock() error {
	foreign := k.Clock.deferred && !k.compared && k.board.Current() &&
		!slices.ContainsFunc(k.node.OtherPublishers(k.Clock.topic), func(id string) bool { return k.bridges[id] })
	if !foreign {
		return k.Clock.endComparison()
	}
	select {
	case lead := <-k.Clock.lead:
		k.compared = true
		if lead > leastLead {
			k.Timeline.offset += lead
		}
		return k.Clock.endComparison()
	default:
		return k.Clock.compare()
	}
}

// readPosts reports whether there were any.
func (k *Keeper) readPosts() bool {
	texts := k.board.Take()
	for _, text := range texts {
		var p post
		if err := json.Unmarshal([]byte(text), &p); err == nil {
			k.note(p)
		}
	}
	return len(texts) > 0
}

func (k *Keeper) note(p post) {
	if !p.valid() {
		return
	}
	if max(len(k.runs), len(k.bridges)) >= maxRemembered {
		clear(k.runs)
		clear(k.bridges)
	}
	if old, known := k.runs[p.Run]; known {
		p.Offset, p.Newest, p.Reserved = max(p.Offset, old.Offset), max(p.Newest, old.Newest), max(p.Reserved, old.Reserved)
	}
	k.runs[p.Run], k.bridges[p.Node] = p, true
	if p.Run == k.run {
		k.Clock.sent = max(k.Clock.sent, p.Newest) // this node may lag when it takes the clock over
	}
}

// leastOffsets returns the offsets that the posts call for: that of the present run, and if
// asked, for each other run the one that carries on from its last stamp.
func (k *Keeper) leastOffsets(otherRuns bool) (offsets []time.Duration) {
	for run, p := range k.runs {
		switch {
		case run == k.run:
			offsets = append(offsets, p.Offset)
		case otherRuns && !k.passed[run]:
			offsets = append(offsets, max(p.Newest, p.Reserved)-rosconv.Seconds(k.seconds))
			k.passed[run] = true
		}
	}
	return offsets
}

func (k *Keeper) raise(offsets []time.Duration) {
	for _, offset := range offsets {
		k.Timeline.offset = max(k.Timeline.offset, offset)
	}
}

func (k *Keeper) nextReserve() time.Duration {
	switch gap := time.Since(k.postedAt); {
	case gap < postPeriod && k.posted.Offset == k.Timeline.offset && k.posted.Reserved > k.posted.Newest:
		k.reserve = min(2*k.reserve, time.Hour)
	case gap > 4*postPeriod:
		k.reserve = max(k.reserve/2, leastReserve)
	}
	return k.reserve
}

func (k *Keeper) post(reserve time.Duration) {
	now := k.Timeline.Now()
	k.posted, k.postedAt = post{Node: k.node.ID(), Run: k.run, Offset: k.Timeline.offset, Newest: now, Reserved: now + reserve}, time.Now()
	text, _ := json.Marshal(k.posted) // strings and numbers always encode
	k.board.Post(string(text))
}
