package wander

import (
	"math"
	"math/rand/v2"
	"time"

	"paddock/internal/rosconv"
	"paddock/internal/spatial"
	"paddock/msgs"
)

const (
	// margin (m) widens the lane that must be free.
	margin = 0.08
	// It turns on the spot with less than blockedClearance (m) ahead, until it has freeClearance.
	blockedClearance, freeClearance = 0.3, 0.6
	// repulsionRange (m) is how near something must be to push the robot aside.
	repulsionRange = 0.7
	// headway (s) is the least time to collision that the speed allows.
	headway      = 1.5
	turnRate     = 1.2 // rad/s
	backingSpeed = 0.15

	// Times follow the scans' stamps.
	backingTime = time.Second
	swerveTime  = time.Second     // of turning after it has backed up
	longestTurn = 6 * time.Second // a full circle and a bit
	driftTime   = 3 * time.Second
)

// pilot cruises in gentle curves, turns on the spot when its lane is blocked, and backs up
// after a bump or a turn that led nowhere, as it does for a car.
type pilot struct {
	speed, radius float64
	random        *rand.Rand

	side       float64 // 1 or -1 while it is turning left or right
	drift      float64 // rad/s, a random turn rate while it cruises
	now        time.Duration
	turnSince  time.Duration
	backUntil  time.Duration
	turnUntil  time.Duration
	driftUntil time.Duration
}

// steer returns the speed and the turn rate that answer a scan.
func (p *pilot) steer(scan *msgs.LaserScan, lidar spatial.Transform, bumped bool) (linear, angular float64) {
	now := rosconv.Since(scan.Header.Stamp)
	if now < p.now { // a new run
		*p = pilot{speed: p.speed, radius: p.radius, random: p.random}
	}
	p.now = now
	ahead, behind, repulsion := p.clearances(scan, lidar)

	if p.side == 0 && (bumped || ahead < blockedClearance) {
		p.side, p.turnSince = math.Copysign(1, repulsion+0.1*p.drift), now
	}
	switch {
	case bumped && now > p.backUntil, p.side != 0 && now > p.turnSince+longestTurn:
		p.backUntil, p.turnUntil, p.turnSince = now+backingTime, now+backingTime+swerveTime, now
	case now >= p.turnUntil && ahead > freeClearance:
		p.side = 0
	}

	switch {
	case now < p.backUntil && behind > margin:
		return -backingSpeed, p.side * turnRate / 2
	case p.side != 0:
		return 0, p.side * turnRate
	}
	if now >= p.driftUntil {
		p.drift, p.driftUntil = 0.6*(p.random.Float64()-0.5), now+driftTime
	}
	return min(p.speed, ahead/headway), max(-turnRate, min(turnRate, p.drift+2*repulsion))
}

// clearances returns the free distance in the robot's lane, in metres, and a repulsion from -1 to 1 away
// from the nearest things in front, which is positive to the left. It models the body
// as two discs, one round the robot's origin and one round the lidar.
func (p *pilot) clearances(scan *msgs.LaserScan, lidar spatial.Transform) (ahead, behind, repulsion float64) {
	ahead, behind = math.Inf(1), math.Inf(1)
	var left, right float64
	for i, beam := range scan.Ranges {
		reading := float64(max(beam, scan.RangeMin)) // too near is -Inf
		if math.IsInf(reading, 0) || math.IsNaN(reading) {
			continue
		}
		sin, cos := math.Sincos(float64(scan.AngleMin) + float64(i)*float64(scan.AngleIncrement))
		hit := lidar.Origin.Add(lidar.X.Scale(reading * cos)).Add(lidar.Y.Scale(reading * sin))
		if isFloor(hit, lidar.Origin.Z) {
			continue
		}
		for _, centre := range [2]spatial.Vec3{{}, lidar.Origin} {
			x, y := hit.X-centre.X, hit.Y-centre.Y
			distance := math.Hypot(x, y)
			if distance > p.radius+max(p.speed*headway, repulsionRange, freeClearance)+margin {
				continue
			}
			if lane := p.radius + margin; math.Abs(y) < lane {
				clearance := math.Abs(x) - math.Sqrt(lane*lane-y*y) + margin
				if x > 0 {
					ahead = min(ahead, clearance)
				} else {
					behind = min(behind, clearance)
				}
			}
			if nearness := x / distance * (1 - (distance-p.radius)/repulsionRange); x > 0 && y > 0 {
				left = max(left, nearness)
			} else if x > 0 {
				right = max(right, nearness)
			}
		}
	}
	return ahead, behind, right - left
}
