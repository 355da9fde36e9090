package pilot

import (
	"math"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/planner"
	"paddock/simcore/internal/sim/site"
)

// Chassis is a body and its drive as a navigator sees them, from the point that they turn about. It never changes.
type Chassis struct {
	drive *model.Drive
	// The body is all within pad (m) of the polygon, which is one point for a disc.
	polygon []geom.Vec2
	pad     float64
	planner.Body
	// middle (m) is how far ahead the body's middle is, and halfLength how far its ends are from that.
	middle, halfLength float64
	// round says that turning changes nothing of its outline, and car that it cannot turn on the spot.
	round, car bool
	curvature  float64 // 1/m: a car's tightest
	braking    float64 // m/s²
	terrain    *floorplan.Terrain
	roadmap    *planner.Roadmap
}

type roadmapKey struct {
	terrain *floorplan.Terrain
	body    planner.Body
}

func mul(a, b float64) float64 { return geom.Mul(a, b) }

// NewChassis derives the body's roadmap from the site, unless another body of about that size has.
func NewChassis(s *site.Site, terrain *floorplan.Terrain, body *model.Body, drive *model.Drive) *Chassis {
	c := &Chassis{drive: drive, car: drive.Kind == model.Ackermann, braking: drive.Deceleration(), terrain: terrain}
	corners := body.Polygon
	if len(corners) == 0 {
		corners, c.pad = []geom.Vec2{{}}, body.Radius
	}
	for _, corner := range corners {
		corner = corner.Sub(drive.Centre)
		c.polygon = append(c.polygon, corner)
		c.HalfWidth, c.Radius = max(c.HalfWidth, math.Abs(corner.Y)+c.pad), max(c.Radius, corner.Len()+c.pad)
	}
	least, most := geom.Bounds(c.polygon)
	c.middle, c.halfLength, c.round = mul(least.X+most.X, 0.5), mul(most.X-least.X, 0.5)+c.pad, c.Radius == c.pad
	if c.car {
		sin, cos := geom.SinCos(drive.MaxSteeringAngle)
		c.curvature = sin / cos / drive.Wheelbase
	}
	// Rounding lets bodies share a roadmap, such as robots that carry like loads.
	roundUp := func(metres, unit float64) float64 { return mul(math.Ceil(metres/unit-1e-6), unit) }
	size := planner.Body{HalfWidth: roundUp(c.HalfWidth, 0.01)}
	if c.HalfWidth > 0.4 {
		size.HalfWidth = roundUp(c.HalfWidth, 0.05)
	}
	if size.Radius = size.HalfWidth; !c.round {
		size.Radius = max(roundUp(c.Radius, 0.1), size.HalfWidth)
	}
	c.roadmap = site.Derive(s, roadmapKey{terrain, size}, func() *planner.Roadmap { return planner.NewRoadmap(terrain, size) })
	return c
}

// nimble reports whether it can set off in any direction from wherever it stands.
func (c *Chassis) nimble() bool { return c.round && !c.car }

// outline appends the polygon's corners at a pose.
func (c *Chassis) outline(corners []geom.Vec2, pose geom.Pose) []geom.Vec2 {
	if c.round {
		return append(corners, pose.Position())
	}
	sin, cos := geom.SinCos(pose.Theta)
	for _, corner := range c.polygon {
		corners = append(corners, corner.Rotate(sin, cos).Add(pose.Position()))
	}
	return corners
}

// stopping returns how far it goes at a speed if it brakes at its next decision.
func (c *Chassis) stopping(speed float64) float64 {
	return mul(speed, period) + mul(speed, speed)/mul(2, c.braking)
}

// speedFor returns the speed from which it slows gently to another within a distance.
func (c *Chassis) speedFor(distance, final float64) float64 {
	lag := mul(c.braking, period)
	return max(math.Sqrt(mul(lag, lag)+mul(final, final)+mul(c.braking, max(distance, 0)))-lag, final)
}

// turnRate returns the rate that takes out an error in heading without overshooting.
func (c *Chassis) turnRate(angle float64) float64 {
	size := math.Abs(angle)
	return math.Copysign(min(mul(3, size), math.Sqrt(mul(c.drive.MaxTurnAcceleration, size)), c.drive.MaxTurnRate), angle)
}

// ramp returns a speed after it has headed for a target for some time, and the distance covered.
func ramp(speed, target, acceleration, time float64) (after, distance float64) {
	changing := math.Abs(target-speed) / acceleration
	if changing <= time {
		return target, mul(mul(speed+target, 0.5), changing) + mul(target, time-changing)
	}
	after = speed + math.Copysign(mul(acceleration, time), target-speed)
	return after, mul(mul(speed+after, 0.5), time)
}

// predict returns the velocity after heading for a command for some time, and the travel meanwhile.
func (c *Chassis) predict(now, command geom.Twist, time float64) (after, travel geom.Twist) {
	gap, acceleration := command.Planar().Sub(now.Planar()), c.drive.MaxAcceleration
	if gap.Dot(now.Planar()) < 0 {
		acceleration = c.braking
	}
	after, travel = now, now.Scale(time)
	if length := gap.Len(); length > 0 {
		gained, further := ramp(0, length, acceleration, time)
		after.Linear, after.Lateral = now.Linear+mul(gap.X, gained/length), now.Lateral+mul(gap.Y, gained/length)
		travel.Linear, travel.Lateral = travel.Linear+mul(gap.X, further/length), travel.Lateral+mul(gap.Y, further/length)
	}
	switch {
	case !c.car:
		after.Angular, travel.Angular = ramp(now.Angular, command.Angular, c.drive.MaxTurnAcceleration, time)
	case command.Linear != 0:
		after.Angular, travel.Angular = ramp(now.Angular, mul(command.Angular/command.Linear, after.Linear), c.drive.MaxTurnAcceleration, time)
		travel.Angular = clamp(travel.Angular, mul(c.curvature, math.Abs(travel.Linear)))
	case now.Linear != 0: // a car keeps its curvature while it brakes
		after.Angular, travel.Angular = mul(now.Angular/now.Linear, after.Linear), mul(now.Angular/now.Linear, travel.Linear)
	}
	return after, travel
}

func clamp(value, limit float64) float64 { return max(-limit, min(value, limit)) }
