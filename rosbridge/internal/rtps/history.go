package rtps

import (
	"cmp"
	"slices"
	"time"
)

// sample is one entry of a writer's history.
type sample struct {
	sequence     int64
	written      time.Time
	payload      []byte
	inline       inlineQoS
	readerFilter func(reader *Endpoint) bool // nil means every reader
}

func (s *sample) fragments() int64 {
	return max(1, (int64(len(s.payload))+fragmentSize-1)/fragmentSize)
}

// history holds the samples that a writer can still send, oldest first.
type history struct {
	samples []*sample
	bytes   int
	last    int64 // the highest sequence number given out
}

// first returns the lowest sequence number held, or last+1 if none is.
func (h *history) first() int64 {
	if len(h.samples) == 0 {
		return h.last + 1
	}
	return h.samples[0].sequence
}

// from returns the samples with the given sequence number or a higher one.
func (h *history) from(sequence int64) []*sample {
	i, _ := slices.BinarySearchFunc(h.samples, sequence, func(s *sample, n int64) int { return cmp.Compare(s.sequence, n) })
	return h.samples[i:]
}

func (h *history) find(sequence int64) *sample {
	if rest := h.from(sequence); len(rest) > 0 && rest[0].sequence == sequence {
		return rest[0]
	}
	return nil
}

func (h *history) add(s *sample) {
	h.last++
	s.sequence, s.written = h.last, time.Now()
	h.samples = append(h.samples, s)
	h.bytes += len(s.payload)
}

// makeRoom drops old samples so that one more of the given size fits, and returns a
// blank sample, which reuses a dropped one's buffer if that is not wastefully large.
func (h *history) makeRoom(depth, size int) *sample {
	var spare *sample
	for len(h.samples) >= depth || len(h.samples) > 0 && h.bytes+size > maxHistoryBytes {
		spare = h.samples[0]
		h.bytes -= len(spare.payload)
		h.samples = slices.Delete(h.samples, 0, 1)
	}
	if spare == nil || cap(spare.payload) > 2*size+1024 {
		return &sample{}
	}
	*spare = sample{payload: spare.payload[:0]}
	return spare
}

func (h *history) removeIf(unwanted func(*sample) bool) {
	h.samples = slices.DeleteFunc(h.samples, unwanted)
	h.bytes = 0
	for _, s := range h.samples {
		h.bytes += len(s.payload)
	}
}
