package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// maxOtherDomains bounds the search of a host that runs a whole fleet.
const maxOtherDomains = 16

// checkPeers reports whether the graph has both a bridge and something to talk to it.
func (e *examination) checkPeers(ctx context.Context, g *graph) (both bool) {
	place := e.words.Reach
	e.checkUnreachable(g)
	e.checkBridges(g)
	e.checkCommandTopic(g, place)
	if len(g.sources()) > 0 && len(g.stack) > 0 {
		e.ok(peersArea, "%s and %s %s", namesOf(g.sources()), count(len(g.stack), "other node"), place)
		return true
	}

	if len(g.sources()) == 0 && e.RunWaits {
		e.fault(peersArea, "its log says what it waits for: the core, or a name that another bridge holds",
			"\"rosbridge run\" has no robot yet, so it has started neither its node nor its command")
		return false
	}

	elsewhere := e.searchOtherDomains(ctx)
	switch {
	case len(g.sources()) > 0:
		e.fault(peersArea, e.meetingRemedy("start the stack"), "no ROS peer found %s: there is only %s", place, namesOf(g.sources()))
	case len(g.stack) > 0:
		e.fault(peersArea, e.meetingRemedy(e.bridgeRemedy()), "no bridge found %s: there is only %s", place, namesOf(g.stack))
	default:
		e.fault(peersArea, e.meetingRemedy(e.bridgeRemedy()+", and the stack"), "no bridge and no ROS peer found %s", place)
		if silent := e.words.Unanswering; silent != nil && slices.Contains(e.domainsInUse, e.ros2.Domain()) {
			e.note(peersArea, silent.Remedy, "%s", silent.Cause)
		}
	}
	for _, domain := range slices.Sorted(maps.Keys(elsewhere)) {
		other := elsewhere[domain]
		if len(g.sources()) == 0 && len(other.sources()) > 0 || len(g.stack) == 0 && len(other.stack) > 0 {
			e.note(peersArea, fmt.Sprintf("if that is what you are looking for, set ROS_DOMAIN_ID=%d here, or ROS_DOMAIN_ID=%d there", domain, e.ros2.Domain()),
				"domain %d has %s", domain, namesOf(slices.Concat(other.sources(), other.stack)))
		}
	}
	return false
}

func (e *examination) bridgeRemedy() string {
	switch {
	case !e.coreReached:
		return "mend the way to the core, since a bridge starts its node only once it has joined; then start rosbridge"
	case e.ros2 == nil:
		return "start rosbridge --ros 1"
	}
	return "start rosbridge"
}

// meetingRemedy adds what a node that runs already needs in order to be found.
func (e *examination) meetingRemedy(start string) string { return start + ", " + e.words.Meeting }

// searchOtherDomains looks into the domains that are in use nearby.
func (e *examination) searchOtherDomains(ctx context.Context) map[int]*graph {
	domains := slices.DeleteFunc(slices.Clone(e.domainsInUse), func(domain int) bool { return domain == e.ros2.Domain() })
	if len(domains) > maxOtherDomains {
		e.note(peersArea, "", "%d other domains are in use, of which the first %d were searched", len(domains), maxOtherDomains)
		domains = domains[:maxOtherDomains]
	}
	found := map[int]*graph{}
	var mu sync.Mutex
	var searches sync.WaitGroup
	for _, domain := range domains {
		searches.Go(func() {
			observer, err := e.ros2.InDomain(domain).Observe(ctx, e.nodeName)
			if err != nil {
				return // it is only a hint
			}
			defer observer.Close()
			g := newGraph(e.discover(ctx, observer))
			mu.Lock()
			defer mu.Unlock()
			found[domain] = g
		})
	}
	searches.Wait()
	return found
}

// checkUnreachable tells ROS 1 nodes that have crashed, which a master lists for ever, from those with a bad address.
func (e *examination) checkUnreachable(g *graph) {
	var gone []*ros.Member
	for _, member := range g.unreachable {
		if strings.Contains(member.Failure.Error(), "refused") && !isLookup(member.Failure) { // Windows has another errno
			gone = append(gone, member)
			continue
		}
		e.fault(peersArea, "start it with ROS_IP or ROS_HOSTNAME set to an address that other nodes reach, or resume it if it is suspended",
			"%s does not answer at %s, so it gets and gives no topics: %v", member.Name, member.Process, errors.Unwrap(member.Failure))
	}
	if len(gone) > 0 {
		e.note(peersArea, "rosnode cleanup removes them", "the master lists nodes that have gone: %s", namesOf(gone))
	}
}

func isLookup(err error) bool {
	_, is := errors.AsType[*net.DNSError](err)
	return is
}

// checkCommandTopic finds robots that share a cmd_vel, and says what a further one would run into.
func (e *examination) checkCommandTopic(g *graph, place string) {
	remedy := `give each robot a --namespace or a ROS_DOMAIN_ID of its own; with that unset, "rosbridge run" picks a free domain`
	if e.ros2 == nil {
		remedy = "give each robot a --namespace, or a master of its own with ROS_MASTER_URI"
	}
	for _, topic := range slices.Sorted(maps.Keys(g.subscribers)) {
		driven := owners(slices.DeleteFunc(slices.Clone(g.subscribers[topic]), func(u use) bool {
			return !slices.Contains(g.bridges, u.by) || !isCommand(u.Endpoint) || u.QoS.Relay
		}))
		if len(driven) > 1 {
			e.fault(peersArea, remedy, "%s drives %d robots at once, %s: %s", topic, len(driven), place, namesOf(driven))
		}
	}
	if e.Reserved != "" {
		e.note(peersArea, remedy, "ROS_DOMAIN_ID is set, and %s, so a second robot started from this shell is refused", e.Reserved)
	}
}

// checkBridges passes on what bridges say of themselves on /diagnostics.
func (e *examination) checkBridges(g *graph) {
	for _, robot := range slices.Sorted(maps.Keys(g.heard.bridges)) {
		switch status := g.heard.bridges[robot]; {
		case status.Level == msgs.DiagnosticStatusError && e.coreReached:
			e.fault(peersArea, "its log says why; it may have other SIM_ settings than this shell", "the bridge of %s is %s", robot, status.Message)
		case status.Level == msgs.DiagnosticStatusWarn && !strings.HasPrefix(status.Message, "/"): // checkTopics has the mismatches
			e.note(peersArea, "give it more processor time, or lower the core's --speed", "the bridge of %s is %s", robot, status.Message)
		}
	}
}
