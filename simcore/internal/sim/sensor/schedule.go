package sensor

import (
	"math"
	"time"
)

// wholePeriod is one period in the unit of Phase: microhertz times nanoseconds.
// Integers make any mean rate exact, however long a run lasts.
const wholePeriod = 1e15

// Phase is how far a sensor is through its period.
type Phase int64

// PhaseStep is how much of a sensor's period passes in one tick.
type PhaseStep int64

// NewPhaseStep returns that of a sensor that fires rate times a second.
func NewPhaseStep(rate float64, tick time.Duration) PhaseStep {
	return PhaseStep(math.Round(rate*1e6)) * PhaseStep(tick)
}

// DueIn returns the phase from which the sensor fires in exactly that many ticks, and
// at its rate before and after. Sensors started with one count stay in step.
func (p PhaseStep) DueIn(ticks int) Phase {
	return Phase((wholePeriod - int64(p)*int64(ticks)%wholePeriod) % wholePeriod)
}

// Advance moves on by one tick, and reports whether the sensor fires in it.
func (p *Phase) Advance(step PhaseStep) bool {
	next := *p + Phase(step)
	fires := next >= wholePeriod
	if fires {
		next -= wholePeriod
	}
	*p = next
	return fires
}

// FireEarly takes a reading before it is due, and skips the next in return.
func (p *Phase) FireEarly() { *p = max(*p-wholePeriod, -wholePeriod) }
