package stream

import (
	"math"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

// beatTicks is the longest that packets are gathered. It is the period at which a bridge repeats its robot's state of contact.
const beatTicks = 10

// gathering decides when a robot's packets are worth waking its client for, since that costs both sides far more than a packet does.
type gathering struct {
	on      bool
	beat    int64 // the tick at which the next is due
	contact bool
}

func tickAt(seconds float64) int64 { return int64(math.Round(seconds / world.Tick.Seconds())) }

func newGathering(request *simproto.Subscribe, r *world.Robot, seconds float64) gathering {
	now := tickAt(seconds)
	g := gathering{request.Gather, now + 1, r.Contact}
	if request.Beat >= 0 && request.Beat <= seconds {
		g.beat = now + beatTicks - (now-tickAt(request.Beat))%beatTicks
	}
	return g
}

// ends reports whether the packet that a robot has in this tick must go out at once.
func (g *gathering) ends(r *world.Robot, seconds float64) bool {
	if !g.on {
		return true
	}
	if now := tickAt(seconds); now >= g.beat || r.Contact != g.contact || now < g.beat-beatTicks { // The last is after time was reset.
		g.beat, g.contact = now+beatTicks, r.Contact
		return true
	}
	return r.Fired&(sensor.Lidars|sensor.Others&^r.Muted) != 0
}
