package meshopt

import (
	"encoding/binary"
	"math/bits"
)

const (
	groupSize = 16
	maxBlock  = 256 // Elements.
	// A channel is four neighbouring bytes of an element.
	channelSize = 4
)

func decodeAttributes(dst, src []byte, stride int) error {
	if src[0] != 0xa0 && src[0] != 0xa1 {
		return errHeader
	}
	// The tail holds the element before the first and, from version 1, each channel's mode.
	extended, channels := src[0] == 0xa1, stride/channelSize
	tail, padded := stride, max(stride, 32)
	if extended {
		tail, padded = stride+channels, max(stride+channels, 24)
	}
	if len(src) < 1+padded {
		return errLength
	}
	previous, modes := src[len(src)-tail:][:stride], zeros[:]
	if extended {
		modes = src[len(src)-channels:]
	}
	in := stream{rest: src[1 : len(src)-padded]}
	blockSize := min(8192/stride/groupSize*groupSize, maxBlock)
	var deltas [channelSize][maxBlock]byte
	for len(dst) > 0 && !in.overrun {
		count := min(blockSize, len(dst)/stride)
		var controls []byte
		if extended {
			controls = in.take(channels)
		}
		for c := range channels {
			for k := range deltas {
				if extended {
					in.controlledDeltas(&deltas[k], count, controls[c]>>(2*k)&3)
				} else {
					in.groupedDeltas(&deltas[k], count, [4]int{0, 2, 4, 8})
				}
			}
			value := binary.LittleEndian.Uint32(previous[c*channelSize:])
			for i := range count {
				value = advance(value, [4]byte{deltas[0][i], deltas[1][i], deltas[2][i], deltas[3][i]}, modes[c])
				binary.LittleEndian.PutUint32(dst[i*stride+c*channelSize:], value)
			}
		}
		previous, dst = dst[(count-1)*stride:], dst[count*stride:]
	}
	return in.finish()
}

// advance applies a delta to a channel: as four bytes, as two halves, or by rotation and XOR.
func advance(value uint32, delta [4]byte, mode byte) (next uint32) {
	whole := binary.LittleEndian.Uint32(delta[:])
	switch mode & 3 {
	case 0:
		for k, d := range delta {
			next |= uint32(uint8(value>>(8*k))+unzigzag(d)) << (8 * k)
		}
		return next
	case 1:
		return uint32(uint16(value)+unzigzag(uint16(whole))) | uint32(uint16(value>>16)+unzigzag(uint16(whole>>16)))<<16
	}
	return value ^ bits.RotateLeft32(whole, -int(mode>>4))
}

// controlledDeltas reads one byte of each element in a block of version 1.
func (s *stream) controlledDeltas(deltas *[maxBlock]byte, count int, control byte) {
	switch control {
	case 0:
		s.groupedDeltas(deltas, count, [4]int{0, 1, 2, 4})
	case 1:
		s.groupedDeltas(deltas, count, [4]int{1, 2, 4, 8})
	case 2:
		clear(deltas[:])
	case 3:
		copy(deltas[:], s.take(count))
	}
}

// groupedDeltas reads groups of deltas, each packed at one of four widths in bits.
func (s *stream) groupedDeltas(deltas *[maxBlock]byte, count int, widths [4]int) {
	groups := (count + groupSize - 1) / groupSize
	header := s.take((groups + 3) / 4)
	for g := range groups {
		group, width := deltas[g*groupSize:][:groupSize], widths[header[g/4]>>(g%4*2)&3]
		packed := s.take(width * groupSize / 8)
		if width == 0 || width == 8 {
			clear(group[copy(group, packed):])
			continue
		}
		escape := byte(1<<width - 1) // Stands for a whole byte that follows the group.
		for i := range group {
			shift := 8 - width - i*width%8
			if width == 1 {
				shift = i % 8
			}
			group[i] = packed[i*width/8] >> shift & escape
			if group[i] == escape {
				group[i] = s.take(1)[0]
			}
		}
	}
}
