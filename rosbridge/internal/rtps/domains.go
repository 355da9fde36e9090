package rtps

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// DomainsInUse returns, in order, the domains whose discovery ports are open on this host. An
// unrelated program may hold such a port by chance. The list comes from Linux's /proc, so it is empty
// on other systems.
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

// domainOfPort returns the domain that a discovery port belongs to. Only the first few participant
// indexes count, since nearly any port would belong to some domain otherwise.
func domainOfPort(port int) (domain int, ok bool) {
	const firstIndexes = 4
	domain = (port - groupPort(0)) / (groupPort(1) - groupPort(0))
	unicast := port >= unicastPort(domain, 0) && port < unicastPort(domain, firstIndexes) && port%2 == 0
	return domain, domain >= 0 && domain <= MaxDomain && (port == groupPort(domain) || unicast)
}
