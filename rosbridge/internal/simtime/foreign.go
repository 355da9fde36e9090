package simtime

import (
	"errors"
	"time"
)

// After a restart, a lagging bridge may still post the end of the old run. A run whose time
// rises in this many posts, over this long, belongs to a simcore that is still there.
const (
	foreignPosts = 4
	foreignSpan  = 3 * time.Second
)

var errTwoCores = errors.New("another bridge in this ROS graph follows a different simcore, and a graph can have only one time: " +
	"give each simcore's robots a ROS domain or master of their own, as rosbridge run does")

// foreignRun follows a run of simcore, other than this node's, whose time is still rising.
type foreignRun struct {
	run         string
	posts       int
	first, last time.Time
}

func (f *foreignRun) advanced(run string, now time.Time) {
	if run != f.run {
		*f = foreignRun{run: run, first: now}
	}
	f.posts++
	f.last = now
}

func (f *foreignRun) alive() bool {
	return f.posts >= foreignPosts && f.last.Sub(f.first) >= foreignSpan
}
