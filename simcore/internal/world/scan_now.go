package world

import (
	"iter"

	"paddock/simcore/internal/sensor"
)

// ScanNow yields each robot with an encoded SensorPacket of what all its lidars see at this
// moment, whether or not they are due. It skips robots whose lidars are off, or that have none.
//
// The state, the hash and the totals stay as they are. Noise follows from the tick, so a lidar
// that fired in this tick gives the same ranges again, unless something has been moved since.
func (w *World) ScanNow(robots iter.Seq[*Robot]) iter.Seq2[*Robot, []byte] {
	return func(yield func(*Robot, []byte) bool) {
		w.reindex() // scans read only the sorted index, which inputs since the last step have not reached
		scratch, now := &worker{world: w}, w.Seconds()
		for r := range robots {
			if r.Faults.LidarOff || len(r.kit.lidars) == 0 {
				continue
			}
			packet := sensor.AppendHeader(nil, r.ID, now, r.Contact)
			for i := range r.kit.lidars {
				packet = sensor.AppendScan(packet, now, i, scratch.scan(r, i))
			}
			if !yield(r, packet) {
				return
			}
		}
	}
}
