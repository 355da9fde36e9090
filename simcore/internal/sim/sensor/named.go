package sensor

import "iter"

// All yields each of the suite's sensors but odometry, as a set of one.
func (s *Suite) All() iter.Seq2[Set, Info] {
	return func(yield func(Set, Info) bool) {
		for bit, m := range s.members {
			if m != nil && m != &s.odometry && m.step != 0 && !yield(1<<bit, m.Info()) {
				return
			}
		}
	}
}
