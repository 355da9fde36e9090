package pilot

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// The room (m) that it likes to have beside it. A stranger's stack may not foresee motion, and gets the most.
const wallRoom, peerRoom, bodyRoom, strangerRoom = 0.02, 0.08, 0.12, 0.6

// hazard is all within radius of a side, which the drive's centre should keep out of.
type hazard struct {
	geom.Segment
	radius float64
	// velocity is how far it moves while the robot goes a metre.
	velocity geom.Vec2
	of       *Neighbour // nil for the map
}

// advance drops the corners that a point has passed, and returns the nearest point of the track and the length beyond that.
func (t *Track) advance(at geom.Vec2) (nearest geom.Vec2, left float64) {
	for {
		corner := t.Path[0]
		nearest = geom.Segment{A: t.From, B: corner.Vec2}.Nearest(at)
		left = corner.Sub(nearest).Len()
		if len(t.Path) == 1 || left > 1.5 || left > 0.02 && (geom.Segment{A: corner.Vec2, B: t.Path[1].Vec2}).Distance(at) >= nearest.Sub(at).Len()-0.01 {
			return nearest, left + corner.Left
		}
		t.From, t.Path = corner.Vec2, t.Path[1:]
	}
}

// ahead returns the point that lies a distance further along than from, the track's direction there, and the index of the next corner.
func (t *Track) ahead(from geom.Vec2, distance float64) (at, along geom.Vec2, next int) {
	before := t.From
	for i, corner := range t.Path {
		if way := corner.Sub(before); way != (geom.Vec2{}) {
			along = way.Scale(1 / way.Len())
		}
		length := corner.Sub(from).Len()
		if length > distance {
			return from.Add(along.Scale(distance)), along, i
		}
		before, from, distance = corner.Vec2, corner.Vec2, distance-length
	}
	return from, along, len(t.Path) - 1
}

// follow returns the command that takes it along a track, and notes whether it gets anywhere.
func (d *driver) follow(t *Track) geom.Twist {
	nearest, left := t.advance(d.at)
	end := t.Path[len(t.Path)-1].Vec2
	final := t == &d.Route && d.Ride.Lift == ""
	if final && len(t.Path) == 1 {
		end = d.destination().Position()
	}
	left = max(left, end.Sub(d.at).Len())
	d.noteProgress(left + mul(nearest.Sub(d.at).Len(), 0.5))
	if d.Shunt || len(d.Moves) > 0 {
		return d.shunt(t, nearest, left)
	}

	further, _, _ := t.ahead(nearest, 0.8+d.Width)
	d.Course = further.Sub(d.at).Scale(1 / max(further.Sub(d.at).Len(), 1e-9))
	queue := math.Inf(1)
	if t == &d.Route && left > 1 && !d.car {
		if queue = d.queue(); queue < 0.05 {
			return geom.Twist{}
		}
	}
	d.fenceIn()
	aim, found := d.aimFar(t, nearest, left)
	if !found {
		aim = d.aimNear(t, nearest, left, end)
	}
	way := aim.Sub(d.at)
	distance := max(way.Len(), 1e-9)
	way = way.Scale(1 / distance)

	reverse := d.chooseGear(t, d.local(way), left, final)
	top := min(d.drive.MaxSpeed, d.speedLimit(t, nearest), d.speedFor(left, 0), mul(2.5, left))
	if reverse {
		top = min(top, d.drive.ReverseSpeed(), 0.6)
	}
	way, free := d.avoid(way, top, left, reverse)
	return d.pursue(d.local(way), min(top, d.speedFor(min(free, queue), 0)), distance, reverse)
}

// aimNear returns a point a little further along the track, by which it keeps close to that.
func (d *driver) aimNear(t *Track, nearest geom.Vec2, left float64, end geom.Vec2) geom.Vec2 {
	lookAhead := 0.45 + mul(0.6, d.speed)
	if t.Path[0].Strict {
		lookAhead = 0.3 + mul(0.4, d.speed)
	}
	aim, _, _ := t.ahead(nearest, lookAhead)
	// Where there is little room it must cut no corner.
	if room := min(d.room, d.s.Plan.RoughClearance(aim, d.HalfWidth+0.24)+0.07) - d.HalfWidth; room < 0.3 {
		lookAhead = min(lookAhead, 0.25+mul(3, max(room, 0))+mul(0.2, d.speed))
	}
	if d.car {
		lookAhead = max(lookAhead, 0.9/d.curvature)
	}
	if left <= lookAhead {
		return end
	}
	aim, _, _ = t.ahead(nearest, lookAhead)
	return aim
}

// aimFar is for traffic on open floor. It returns a point well ahead and to the right of the route, if the map
// leaves a straight way there. Robots keep to different sides by their ids, and so fill the width of an aisle.
func (d *driver) aimFar(t *Track, nearest geom.Vec2, left float64) (aim geom.Vec2, found bool) {
	if slices.ContainsFunc(d.neighbours, func(n Neighbour) bool { return n.Peer != nil && n.Peer.Busy }) {
		d.TrafficUntil = d.view.Step + 10*second
	}
	d.Open = d.s.Plan.Clears(nearest, mul(2.7, d.Width))
	distance := 1.2 + mul(2, d.Radius) + mul(0.6, d.speed)
	if t != &d.Route || d.view.Step >= d.TrafficUntil || d.Tries > 0 || t.Path[0].Strict || left < mul(2, distance) {
		return aim, false
	}
	centre, along, next := t.ahead(nearest, distance)
	if t.Path[next].Strict || centre.Sub(nearest).Len() < mul(0.8, distance) {
		return aim, false
	}
	shift := 0.8 + mul(0.2, float64(d.view.ID%3))
	for _, share := range [...]float64{1, 0.5, 0} {
		if aim = centre.Add(geom.Vec2{X: along.Y, Y: -along.X}.Scale(mul(share, shift))); d.isOpen(aim) {
			return aim, true
		}
	}
	return aim, false
}

// isOpen reports whether the map and the fixtures near by leave ample room on the straight way to a point.
func (d *driver) isOpen(to geom.Vec2) bool {
	way := to.Sub(d.at)
	length := way.Len()
	for done := length; done > d.Radius; done -= d.Radius {
		if !d.s.Plan.Clears(d.at.Add(way.Scale(done/length)), d.Radius+0.05) {
			return false
		}
	}
	return !slices.ContainsFunc(d.neighbours, func(n Neighbour) bool { return n.Braking == 0 || n.Kind == ForDoor })
}

// speedLimit returns what the lanes allow here, and what lets it slow in time for the next ones and for their corners.
func (d *driver) speedLimit(t *Track, from geom.Vec2) float64 {
	limit, distance, before := d.drive.MaxSpeed, 0.0, t.From
	for i, corner := range t.Path {
		if d.speedFor(distance, 0) >= limit {
			break
		}
		if corner.Speed > 0 {
			limit = min(limit, d.speedFor(distance-mul(d.speed, 0.3)-0.1, corner.Speed))
		}
		distance += corner.Sub(from).Len()
		if i+1 < len(t.Path) {
			in, out := corner.Sub(before), t.Path[i+1].Sub(corner.Vec2)
			if in.Dot(out) < mul(0.5, mul(in.Len(), out.Len())) {
				limit = min(limit, d.speedFor(distance-0.3, 0.4))
			}
		}
		before, from = corner.Vec2, corner.Vec2
	}
	return limit
}

// chooseGear reports whether to reverse towards a direction, and asks for a manoeuvre where neither gear will do.
func (d *driver) chooseGear(t *Track, way geom.Vec2, left float64, final bool) (reverse bool) {
	if d.nimble() {
		return false
	}
	reverse = way.X < 0 && d.drive.ReverseSpeed() > 0
	switch {
	case final && d.s.Goal.HeadingWithin > 0 && left < d.shuntRange() && (d.car || d.cramped(d.destination())):
		d.askToShunt()
	case !d.car:
	case math.Abs(way.X) < 0.5, left < d.shuntRange() && math.Abs(way.Y) > mul(mul(0.5, left), d.curvature):
		d.askToShunt()
	case way.X < 0 && (!reverse || t == &d.Route && left > d.shuntRange() && d.s.Plan.Clearance(d.at) > mul(0.7, d.Radius)):
		d.askToShunt()
	}
	return reverse && (d.car || !d.canSpin(headingOf(way)) || d.Stalled > second && d.hemmedIn())
}

// cramped reports whether there may be no room to turn at a pose.
func (d *driver) cramped(pose geom.Pose) bool {
	d.bodies = d.obstacles(d.bodies[:0], func(n *Neighbour) bool { return n.Braking == 0 })
	for _, o := range d.bodies {
		if o.Distance(pose.Position()) < o.Radius+d.Radius+wallRoom {
			return true
		}
	}
	d.edges = d.s.Plan.Near(d.edges[:0], pose.Position(), d.Radius+wallRoom)
	return len(d.edges) > 0
}

// hemmedIn reports whether a body is too near for it to turn.
func (d *driver) hemmedIn() (near bool) {
	for i := range d.neighbours {
		d.neighbours[i].sides(func(side geom.Segment, radius float64) { near = near || side.Distance(d.at) < radius+d.Radius+bodyGap })
	}
	return near
}

// pursue returns the command for a direction in the body's frame, in which its aim lies at a distance.
func (d *driver) pursue(way geom.Vec2, speed, distance float64, reverse bool) geom.Twist {
	gear := 1.0
	if reverse {
		gear, way = -1, way.Scale(-1)
	}
	bearing := headingOf(way)
	switch {
	case d.car:
		curvature := clamp(mul(2, way.Y)/distance, d.curvature)
		if way.X < 0 {
			curvature = math.Copysign(d.curvature, bearing)
		}
		speed = min(speed, min(d.drive.MaxTurnRate, 0.9)/max(math.Abs(curvature), 1e-9))
		return geom.Twist{Linear: mul(gear, speed), Angular: mul(curvature, speed)}
	case d.drive.Kind == model.Omni:
		// It faces where it goes, since that is how it fits through gaps.
		speed = mul(speed, max(0.3, way.X))
		command := geom.Twist{Linear: mul(mul(gear, speed), way.X), Lateral: mul(mul(gear, speed), way.Y)}
		if command.Linear = max(command.Linear, -d.drive.ReverseSpeed()); distance > 0.2 || d.drive.ReverseSpeed() == 0 {
			command.Angular = d.turnRate(bearing)
		}
		return command
	}
	widest := min(1.1, 0.2+mul(2, distance)) // rad off its course, beyond which it turns on the spot
	return geom.Twist{Linear: mul(mul(gear, speed), max(0, 1-mul(bearing, bearing)/mul(widest, widest))), Angular: d.turnRate(bearing)}
}

// swerves are the directions that it tries, in radians to the left of its aim.
var swerves = func() (turns [12]struct{ sin, cos, worth float64 }) {
	for i, angle := range [len(turns)]float64{-0.17, 0.17, -0.38, 0.38, -0.62, 0.62, -0.9, 0.9, -1.2, 1.2, -1.55, 1.55} {
		turns[i].sin, turns[i].cos = geom.SinCos(angle)
		// Everyone prefers the right, so that two who meet pass each other.
		if turns[i].worth = 1 - math.Abs(angle)/2.4; angle > 0 {
			turns[i].worth = mul(turns[i].worth, 0.8)
		}
	}
	return turns
}()

// avoid returns the direction near to way that it can follow furthest at a speed, and how far that is.
func (d *driver) avoid(way geom.Vec2, speed, left float64, reverse bool) (best geom.Vec2, free float64) {
	const mostBodies = 8
	d.hazards = d.hazards[:0]
	nose := d.halfLength + d.middle - d.HalfWidth // how far it reaches beyond a disc of its own width
	facing := d.forward
	if reverse {
		nose, facing = d.halfLength-d.middle-d.HalfWidth, facing.Scale(-1)
	}
	nose = max(nose, 0)
	for i := range d.neighbours[:min(len(d.neighbours), mostBodies)] {
		n, room := &d.neighbours[i], bodyRoom
		drift := n.Velocity.Scale(1 / max(speed, 0.3))
		switch {
		case n.Braking == 0:
			room = wallRoom
		case n.Stranger && d.Tries == 0:
			room = strangerRoom
		case n.Peer != nil && !n.Peer.standsBy():
			// Counting on a slow one to move off where it wants makes the two pass behind each other.
			room, drift = peerRoom, drift.Add(n.Peer.Course.Scale(mul(0.3, max(0, 1-n.Velocity.Len()/d.drive.MaxSpeed))))
		}
		n.sides(func(side geom.Segment, radius float64) {
			d.hazards = append(d.hazards, hazard{side, radius + d.HalfWidth + room, drift, n})
		})
	}
	horizon := min(left, 1.1+mul(1.2, d.speed)) + nose
	free, blocker := d.run(way, horizon)
	if blocker == nil {
		// The path itself keeps clear of the map, but the robot may have left it.
		if d.room > d.HalfWidth+0.1 || left < d.Radius {
			return way, math.Inf(1)
		}
		horizon = min(horizon, 0.15)
	}
	if blocker != nil && blocker.ID != 0 && !d.nimble() {
		nose += mul(0.5, d.Radius) // it needs room to steer round a robot
	}
	if free < nose+0.4 {
		d.blame(blocker)
	}
	if blocker != nil && (blocker.Shut || left < d.Radius+blocker.Radius && left < 1) {
		return way, free - nose + 0.05
	}
	for _, wall := range d.walls {
		d.hazards = append(d.hazards, hazard{Segment: wall, radius: d.HalfWidth + wallRoom})
	}
	// It would rather go on as it is than change sides.
	steadiness := func(way geom.Vec2) float64 { return 1 + mul(0.15, way.Dot(facing)) }
	best = way
	free, _ = d.run(way, horizon)
	score := mul(free, steadiness(way))
	for _, turn := range &swerves {
		trial := way.Rotate(turn.sin, turn.cos)
		worth := mul(turn.worth, steadiness(trial))
		if mul(horizon, worth) <= score || d.car && trial.Dot(facing) < 0.2 {
			continue
		}
		if length, _ := d.run(trial, horizon); mul(length, worth) > score {
			best, free, score = trial, length, mul(length, worth)
		}
	}
	if free == horizon {
		return best, max(horizon, 0.5)
	}
	return best, free - nose
}

// run returns how far it can go in a direction, up to a limit, and the body that it would meet there.
func (d *driver) run(way geom.Vec2, limit float64) (free float64, blocker *Neighbour) {
	for i := range d.hazards {
		h := &d.hazards[i]
		if length := h.meet(d.at, way.Sub(h.velocity)); length < limit {
			limit, blocker = length, h.of
		}
	}
	return limit, blocker
}

// meet returns the multiple of a step that takes a point into the hazard, or infinity. One that is within it may move outwards.
func (h *hazard) meet(from, step geom.Vec2) float64 {
	offset, never := h.Nearest(from).Sub(from), math.Inf(1)
	squared := mul(h.radius, h.radius)
	switch {
	case offset.Dot(step) <= 0:
		return never
	case offset.Dot(offset) <= squared:
		return 0
	}
	disc := func(centre geom.Vec2) float64 {
		to := centre.Sub(from)
		along := to.Dot(step)
		if root := mul(along, along) - mul(step.Dot(step), to.Dot(to)-squared); root > 0 && along > 0 {
			return (along - math.Sqrt(root)) / step.Dot(step)
		}
		return never
	}
	if h.A == h.B {
		return disc(h.A)
	}
	side := h.B.Sub(h.A)
	across, closing := side.Cross(from.Sub(h.A)), side.Cross(step)
	if mul(across, closing) < 0 {
		multiple := (math.Abs(across) - mul(h.radius, side.Len())) / math.Abs(closing)
		if along := from.Add(step.Scale(multiple)).Sub(h.A).Dot(side); multiple >= 0 && along >= 0 && along <= side.Dot(side) {
			return multiple
		}
	}
	return min(disc(h.A), disc(h.B))
}
