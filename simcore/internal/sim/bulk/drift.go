package bulk

import (
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/rng"
)

// Drift says how encoders err, as the fields of a model's odometry do whose names end in Drift.
type Drift struct{ Distance, Turn, Heading float64 }

// Count returns the travel that the encoders count when the wheels cover travel.
func (d Drift) Count(travel geom.Twist, key rng.Key) geom.Twist {
	distance := travel.Planar().Len()
	along, turn := key.Normals()
	if distance > 0 {
		stretch := 1 + geom.Mul(d.Distance, along)/math.Sqrt(distance)
		travel.Linear, travel.Lateral = geom.Mul(travel.Linear, stretch), geom.Mul(travel.Lateral, stretch)
	}
	variance := geom.Mul(geom.Mul(d.Turn, d.Turn), math.Abs(travel.Angular)) + geom.Mul(geom.Mul(d.Heading, d.Heading), distance)
	travel.Angular += geom.Mul(math.Sqrt(variance), turn)
	return travel
}

// SetDrift says how arc i is to be counted: with the noise of the robot that has that key, in that tick.
func (a *Arcs) SetDrift(i int, d Drift, robot rng.Key, tick int64) {
	a.distanceDrift[i], a.turnDrift[i], a.headingDrift[i], a.robot[i], a.tick[i] = d.Distance, d.Turn, d.Heading, robot, tick
}

// TraceCounted is Trace for what encoders count of each arc, which takes that one's place.
func (a *Arcs) TraceCounted(count int) {
	a.count, a.table = count, rng.Table()
	kernel.drift(a)
	kernel.chords(a)
}

func driftPortable(a *Arcs) {
	for i := range a.count {
		d := Drift{a.distanceDrift[i], a.turnDrift[i], a.headingDrift[i]}
		a.SetArc(i, a.heading[i], d.Count(a.travel(i), a.robot[i].With(rng.OdometryDrift).With(uint64(a.tick[i]))))
	}
}
