package rtps

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// AllEndpoints returns every writer and reader of the peers, in order of GUID.
func (p *Participant) AllEndpoints() (list []*Endpoint) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for endpoint := range p.remotes {
		list = append(list, &endpoint.Endpoint)
	}
	slices.SortFunc(list, func(a, b *Endpoint) int { return bytes.Compare(a.GUID[:], b.GUID[:]) })
	return list
}

// UnmetPolicy names a policy of a peer's endpoint that our defaults cannot satisfy, or is "".
func (endpoint *Endpoint) UnmetPolicy() string { return endpoint.unmetPolicy }

// DomainsInUse returns, in order, the domains whose discovery ports are open on this host.
// Another program may hold such a port by chance. Only Linux tells, so elsewhere there are none.
func DomainsInUse() []int {
	domains := map[int]bool{}
	for _, table := range []string{"/proc/net/udp", "/proc/net/udp6"} {
		text, _ := os.ReadFile(table)
		for line := range strings.Lines(string(text)) {
			if fields := strings.Fields(line); len(fields) > 1 {
				_, digits, _ := strings.Cut(fields[1], ":")
				port, _ := strconv.ParseUint(digits, 16, 16) // 0 for the heading
				if domain, ok := domainOfPort(int(port)); ok {
					domains[domain] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(domains))
}

// domainOfPort leaves out the ports of later participants, since those are most of all ports.
func domainOfPort(port int) (domain int, ok bool) {
	const firstIndexes = 4
	domain = (port - groupPort(0)) / (groupPort(1) - groupPort(0))
	unicast := port >= unicastPort(domain, 0) && port < unicastPort(domain, firstIndexes) && port%2 == 0
	return domain, domain >= 0 && domain <= MaxDomain && (port == groupPort(domain) || unicast)
}
