package rtps

import "slices"

// Audience returns the prefixes of the other participants that read a topic for which wanted
// returns true. Wanted must not call the participant.
func (p *Participant) Audience(wanted func(topic string) bool) (prefixes []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for endpoint := range p.remotes {
		if !endpoint.IsWriter && wanted(endpoint.Topic) {
			prefixes = append(prefixes, endpoint.GUID.Prefix().String())
		}
	}
	slices.Sort(prefixes)
	return slices.Compact(prefixes)
}

// KnowsAny reports whether a participant with one of these prefixes has been discovered.
func (p *Participant) KnowsAny(prefixes []string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for prefix := range p.peers {
		if slices.Contains(prefixes, prefix.String()) {
			return true
		}
	}
	return false
}
