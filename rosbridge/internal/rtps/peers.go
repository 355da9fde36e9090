package rtps

import "slices"

// ParticipantsReading returns the GUID prefixes of the other participants that read a topic for which
// wanted returns true. The participant is locked meanwhile, so wanted must not call it.
func (p *Participant) ParticipantsReading(wanted func(topic string) bool) (prefixes []string) {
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
