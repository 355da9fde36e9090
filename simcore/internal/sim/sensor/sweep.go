package sensor

import (
	"math"

	"paddock/simcore/internal/sim/cache"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/packet"
)

// Sweep is the scan that one robot's turning lidar is taking. It is no part of the world's state: one that has missed a tick starts again.
type Sweep struct {
	scan packet.Scan
	done int   // columns
	step int64 // the latest that it turned in
}

// Interrupt drops what has been taken so far, as when the robot is put elsewhere.
func (s *Sweep) Interrupt() { s.done = 0 }

// NewSweeps returns a robot's, by its lidars' indices, or nil if none of those turns.
func (s *Suite) NewSweeps() []Sweep {
	if s.sweeping == nil {
		return nil
	}
	return make([]Sweep, len(s.lidars))
}

// Sweep casts the columns that have fallen due in a step, by the schedule after it. It must come before Append.
func (s *Suite) Sweep(schedule *Schedule, off Set, step int64, body *Body, caster *Caster) {
	for _, l := range s.sweeping {
		if off&(firstLidar<<l.index) != 0 {
			continue
		}
		sweep, phase := &body.Sweeps[l.index], schedule.LidarPhases[l.index]
		if sweep.step != step-1 || sweep.done == l.spec.Beams {
			sweep.done = 0
		}
		sweep.step = step
		turned := float64(phase) / wholePeriod
		if int64(phase) < int64(s.lidars[l.index].step) { // The turn has ended in this step.
			turned++
		}
		l.turn(sweep, turned, body, caster)
	}
}

// flatSector (s) is the most time that a 2D lidar's beams span which are cast from one pose, that of their middle.
const flatSector = 0.002

// turn casts up to that share of a turn. A 3D lidar casts from the present pose, and notes that time for the columns.
// A 2D lidar's beams have evenly spaced times, so it casts from where the robot was then.
func (l *lidar) turn(sweep *Sweep, turned float64, body *Body, caster *Caster) {
	spec, scan := l.spec, &sweep.scan
	due, perBeam := min(int(geom.Mul(turned, float64(spec.Beams))+1e-6), spec.Beams), 1/geom.Mul(spec.Rate, float64(spec.Beams))
	age := func(beam float64) float64 { return turned/spec.Rate - geom.Mul(beam+1, perBeam) }
	if sweep.done == 0 {
		scan.Time, scan.Ranges = body.Time, resize(scan.Ranges, spec.Beams*spec.Rings)
		if l.surfaces != nil {
			scan.Intensities = resize(scan.Intensities, len(scan.Ranges))
		}
		if spec.Rings > 1 {
			scan.Times = resize(scan.Times, spec.Beams)
		} else {
			scan.Time -= age(0)
		}
	}
	for sweep.done < due {
		first, count, from := sweep.done, due-sweep.done, body
		if spec.Rings == 1 {
			count = min(count, int(flatSector/perBeam)+1)
			from = caster.earlier(body, age(float64(first)+geom.Mul(float64(count-1), 0.5)))
		}
		if spec.Sweep == model.Clockwise {
			first = spec.Beams - first - count
		}
		for ring := range spec.Rings { // A fleet's sweeps are far larger than the cache.
			cache.PrefetchAll(scan.Ranges[ring*spec.Beams+first:][:count])
		}
		ranges := caster.castSector(l.rays, from, first, count)
		for ring := range spec.Rings {
			copy(scan.Ranges[ring*spec.Beams+first:], ranges[ring*count:][:count])
		}
		if l.surfaces != nil {
			caster.scanner.Intensities(scan.Intensities[first:], spec.Beams, l.surfaces)
		}
		if spec.Rings > 1 {
			fill(scan.Times[first:][:count], float32(body.Time-scan.Time))
		}
		sweep.done += count
	}
}

// earlier returns the body as it stood that many seconds ago. The result is valid until the next call.
func (c *Caster) earlier(body *Body, age float64) *Body {
	const known = 0.02 // s for which its acceleration is taken to have held
	slower := body.Acceleration.Scale(geom.Mul(math.Min(age, known), 0.5))
	mean := geom.Twist{Linear: body.Velocity.Linear - slower.Linear, Lateral: body.Velocity.Lateral - slower.Lateral, Angular: body.Velocity.Angular - slower.Angular}
	c.past = *body
	c.past.Pose = geom.Advance(body.Pose, mean.Scale(-age))
	return &c.past
}
