package rmwzenoh

import (
	"cmp"
	"encoding/hex"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/zenoh"
)

// Snapshot returns the graph as it is now. It leaves out services.
func (n *Node) Snapshot() (snapshot ros.Snapshot) {
	n.mu.Lock()
	defer n.mu.Unlock()
	type nodeKey struct {
		session, name string
		id            uint64
	}
	members := map[nodeKey]*ros.Member{}
	memberOf := func(e *entity) *ros.Member {
		key := nodeKey{e.session, e.nodeName, e.nodeID}
		if members[key] == nil {
			members[key] = &ros.Member{Name: e.nodeName, Process: "the Zenoh session " + e.session, Paddock: e.isPaddock()}
		}
		return members[key]
	}
	for _, node := range n.nodes {
		memberOf(node)
	}
	for _, topic := range slices.Sorted(maps.Keys(n.topics)) {
		for _, e := range n.topics[topic] {
			list := &memberOf(e).Subscribes
			if e.kind == publisherKind {
				list = &memberOf(e).Publishes
			}
			*list = append(*list, ros.Endpoint{Topic: topic, ID: hex.EncodeToString(e.gid[:]), Type: rmw.TypeName(e.ddsName), QoS: e.qos})
		}
	}
	return slices.SortedFunc(maps.Values(members), func(a, b *ros.Member) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Process, b.Process))
	})
}

// DomainsInUse returns the domains in which a router has nodes, as far as it tells in time.
func DomainsInUse(routers []string) []int {
	found := map[int]bool{}
	session := zenoh.Open(zenoh.Config{
		Routers: routers, Logger: slog.New(slog.DiscardHandler),
		Interests: []zenoh.Declaration{{Kind: zenoh.Token, Key: graphPrefix + "/*/*/*/*/" + nodeKind + "/**"}},
		OnChange: func(d zenoh.Declaration, _ bool) {
			text, _, _ := strings.Cut(strings.TrimPrefix(d.Key, graphPrefix+"/"), "/")
			if domain, err := strconv.Atoi(text); err == nil {
				found[domain] = true
			}
		},
	})
	select {
	case <-session.Tried():
	case <-time.After(routerWait):
	}
	session.Close()
	return slices.Sorted(maps.Keys(found))
}
