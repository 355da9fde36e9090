package ros1

import (
	"context"
	"slices"
	"sync"
	"time"
)

// graph caches the master's latest list of publishers, subscribers and services.
type graph struct {
	mu      sync.Mutex
	members map[key][]string
	asked   time.Time // when members was requested
	// The master never removes a node that has crashed, so the publishers of the watched topics are
	// probed.
	watched []string // topics
	dead    map[string]bool
}

// update stores the result of getSystemState, and returns it as a map that must not be changed.
func (g *graph) update(state any, asked time.Time) map[key][]string {
	members := map[key][]string{}
	for i, role := range []role{asPublisher, asSubscriber, asService} {
		for _, entry := range at[[]any](state, i) {
			members[key{role, at[string](entry, 0)}] = texts(at[any](entry, 1))
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.members, g.asked = members, asked
	return members
}

// latest returns the cached graph, which must not be changed, and when it was requested.
func (g *graph) latest() (members map[key][]string, asked time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.members, g.asked
}

// livePublishers returns the nodes that publish a topic, apart from except, and starts to watch the
// topic. A node counts as alive until a probe fails.
func (g *graph) livePublishers(topic, except string) []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.watched, topic) {
		g.watched = append(g.watched, topic)
	}
	return slices.DeleteFunc(slices.Clone(g.members[key{asPublisher, topic}]), func(name string) bool {
		return name == except || g.dead[name]
	})
}

// probe checks once in each pollPeriod whether the publishers of the watched topics answer, until ctx
// ends.
func (g *graph) probe(ctx context.Context, config Config) {
	for sleep(ctx, pollPeriod) {
		var names []string
		g.mu.Lock()
		for _, topic := range g.watched {
			names = append(names, g.members[key{asPublisher, topic}]...)
		}
		before, dead := g.dead, map[string]bool{}
		g.mu.Unlock()

		for _, name := range names {
			if name == config.Name {
				continue
			}
			uri, err := config.call(ctx, config.Master, "lookupNode", name)
			if address, ok := uri.(string); ok && err == nil {
				_, err = config.call(ctx, address, "getPid")
				dead[name] = err != nil
			} else {
				dead[name] = before[name]
			}
		}
		g.mu.Lock()
		g.dead = dead
		g.mu.Unlock()
	}
}
