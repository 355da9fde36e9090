package bridge

import (
	"slices"
	"time"

	simproto "paddock/proto"
)

const (
	// leastMaxAge, in simulated seconds, is the age from which a reading is dropped, since it
	// would mislead the stack. A low control rate raises it.
	leastMaxAge = 0.5
	// After a silence of stallThreshold, the sockets may hold seconds of old packets. The bridge
	// reads on until they pause for quietGap, which is shorter than a tick in real time, but
	// for no longer than maxCatchUp.
	stallThreshold = 500 * time.Millisecond
	quietGap       = 5 * time.Millisecond
	maxCatchUp     = 500 * time.Millisecond
	// maxGatheredBytes is how much a catch-up gathers before it drops old scans and bulky readings.
	maxGatheredBytes = 4 << 20
)

// backlog takes all the messages that are waiting at once. Only the newest of them tells
// how old the others are, since simulated time may run at any speed.
type backlog struct {
	messages <-chan *simproto.ServerMessage
	sensors  []*simproto.Sensor
	maxAge   float64
	heard    time.Time
	gathered []*simproto.ServerMessage
	// newest is the latest simulated time that the core is known to have reached.
	newest float64
}

func newBacklog(messages <-chan *simproto.ServerMessage, sensors []*simproto.Sensor, controlRate float64) *backlog {
	b := &backlog{messages: messages, sensors: sensors, maxAge: leastMaxAge}
	if controlRate > 0 {
		// Lockstep sends a whole control period in one burst, and none of it is late.
		b.maxAge = max(b.maxAge, 2/controlRate)
	}
	return b
}

// gather returns first and what waits behind it. The result is valid until the next call.
func (b *backlog) gather(first *simproto.ServerMessage) []*simproto.ServerMessage {
	began := time.Now()
	stalled := began.Sub(b.heard) > stallThreshold
	clear(b.gathered)
	b.gathered = b.gathered[:0]
	size := 0
	for message := first; message != nil; message = b.next(stalled) {
		b.gathered = append(b.gathered, message)
		batch := message.GetBatch()
		b.newest = max(b.newest, batch.GetTime())
		size += payloadBytes(batch)
		if batch.GetAwaiting() || time.Since(began) > maxCatchUp {
			break
		}
		if size > maxGatheredBytes {
			b.dropOldBulkyData()
			size = 0
		}
	}
	b.heard = time.Now()
	return b.gathered
}

func (b *backlog) next(wait bool) *simproto.ServerMessage {
	if len(b.messages) > 0 {
		return <-b.messages
	}
	if !wait {
		return nil
	}
	select {
	case message := <-b.messages:
		return message
	case <-time.After(quietGap):
		return nil
	}
}

func (b *backlog) outOfDate(packet *simproto.SensorPacket) bool {
	return packet.GetSimTimestamp() < b.newest-b.maxAge
}

func (b *backlog) dropOldBulkyData() {
	for _, message := range b.gathered {
		for _, packet := range message.GetBatch().GetPackets() {
			if b.outOfDate(packet) {
				packet.Lidar, packet.MoreLidars = nil, nil
				packet.Readings = slices.DeleteFunc(packet.Readings, b.isBulky)
			}
		}
	}
}

func (b *backlog) isBulky(reading *simproto.Reading) bool {
	return reading.GetSensor() < uint32(len(b.sensors)) && b.sensors[reading.GetSensor()].GetBulky()
}

// payloadBytes is the size of a batch's scans and readings.
func payloadBytes(batch *simproto.Batch) (size int) {
	const floatSize = 4
	for _, packet := range batch.GetPackets() {
		size += floatSize * len(packet.GetLidar().GetRanges())
		for _, scan := range packet.GetMoreLidars() {
			size += floatSize * len(scan.GetRanges())
		}
		for _, reading := range packet.GetReadings() {
			size += floatSize*len(reading.GetValues()) + len(reading.GetData())
		}
	}
	return size
}
