package pilot

import (
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/planner"
)

// The least gaps (m) that braking must leave, to what stands for ever and to what can move.
const wallGap, bodyGap = 0.012, 0.03

// surroundings are what a navigator has found round it for one decision.
type surroundings struct {
	neighbours []Neighbour
	// fenced says that walls and fences have been found.
	fenced bool
	// walls are the few edges of the map that hide all others near the body.
	walls  []geom.Segment
	fences []fence
	// room (m) is from the drive's centre to the nearest wall or fixture, if that is near.
	room           float64
	edges          []geom.Segment
	corners, trial []geom.Vec2
	hazards        []hazard
}

// fence is a line that the body must stay behind until it has stopped: no point of it may have more than limit along normal.
type fence struct {
	normal geom.Vec2
	limit  float64
	by     *Neighbour // nil for the map
}

// reach returns the farthest that it could go before it stands, whatever it decides now.
func (d *driver) reach() float64 {
	return d.stopping(min(d.speed+mul(d.drive.MaxAcceleration, period), max(d.drive.MaxSpeed, d.speed)))
}

func (d *driver) lookAround() {
	d.neighbours, d.fenced = d.view.Traffic.Neighbours(d.at, d.Radius+0.7+mul(2, d.reach())+mul(0.5, d.speed)), false
}

// fenceIn finds the fences. What can move gets half of the gap, less its own way to a stop, so
// two navigators that decide at once never count on the same floor.
func (d *driver) fenceIn() {
	if d.fenced {
		return
	}
	d.fenced, d.fences, d.walls, d.room = true, d.fences[:0], d.walls[:0], math.Inf(1)
	d.corners = d.outline(d.corners[:0], d.Pose)
	reach := d.reach() + wallGap
	if sight := d.Radius + max(reach, 0.3); d.s.Plan.RoughClearance(d.at, sight) < sight {
		d.edges = d.s.Plan.Near(d.edges[:0], d.at, sight)
		for edges := d.edges; len(edges) > 0; {
			wall := nearestOf(edges, d.at)
			normal, start := d.addFence(wall, 0, nil)
			d.walls, edges = append(d.walls, wall), slices.DeleteFunc(edges, func(e geom.Segment) bool {
				return e == wall || min(e.A.Dot(normal), e.B.Dot(normal)) >= start-1e-3
			})
		}
	}
	if !d.round {
		reach += mul(d.Radius, 0.5) // for turning
	}
	for i := range d.neighbours {
		n := &d.neighbours[i]
		if gap := n.At.Sub(d.at).Len() - n.Radius - d.Radius; gap-d.claim(n, n.Velocity.Len())-bodyGap > mul(2, reach) {
			continue
		}
		if n.Braking == 0 || len(n.Corners) == 0 {
			n.sides(func(side geom.Segment, radius float64) { d.addFence(side, radius, n) })
			continue
		}
		// A side that hides the rest is fence enough.
		d.edges = d.edges[:0]
		n.sides(func(side geom.Segment, _ float64) { d.edges = append(d.edges, side) })
		for sides := d.edges; len(sides) > 0; {
			side := nearestOf(sides, d.at)
			normal, start := d.addFence(side, 0, n)
			sides = slices.DeleteFunc(sides, func(e geom.Segment) bool { return e == side || min(e.A.Dot(normal), e.B.Dot(normal)) >= start-1e-3 })
		}
	}
}

func nearestOf(edges []geom.Segment, to geom.Vec2) (nearest geom.Segment) {
	least := math.Inf(1)
	for _, edge := range edges {
		if offset := edge.Nearest(to).Sub(to); offset.Dot(offset) < least {
			nearest, least = edge, offset.Dot(offset)
		}
	}
	return nearest
}

// claim returns how far a neighbour that closes at a speed may come before both have stopped.
func (d *driver) claim(n *Neighbour, closing float64) float64 {
	if n.Braking == 0 {
		return 0
	}
	closing = max(closing, 0)
	return mul(closing, period) + mul(closing, closing)/mul(2, n.Braking) + mul(n.Swerve, 2*period+d.speed/d.braking)
}

// addFence puts one across the shortest line from the body to a side. It returns where along its normal the side starts.
func (d *driver) addFence(side geom.Segment, radius float64, by *Neighbour) (normal geom.Vec2, start float64) {
	normal = shortestLine(d.corners, side)
	normal = normal.Scale(1 / max(normal.Len(), 1e-12))
	start = min(side.A.Dot(normal), side.B.Dot(normal)) - radius
	front := support(d.corners, normal)
	free := start - front - d.pad
	if by == nil || by.Braking == 0 {
		free, d.room = free-wallGap, min(d.room, side.Distance(d.at)-radius)
	} else {
		free = mul(free-bodyGap-d.claim(by, -by.Velocity.Dot(normal)), 0.5)
	}
	d.fences = append(d.fences, fence{normal, front + max(free, 1e-6), by})
	return normal, start
}

// shortestLine leads from a polygon to a segment that it does not meet.
func shortestLine(polygon []geom.Vec2, to geom.Segment) geom.Vec2 {
	line := to.Nearest(polygon[0]).Sub(polygon[0])
	for i := 0; i < len(polygon) && len(polygon) > 1; i++ {
		side := geom.Edge(polygon, i)
		for _, other := range [...]geom.Vec2{to.Nearest(side.B).Sub(side.B), to.A.Sub(side.Nearest(to.A)), to.B.Sub(side.Nearest(to.B))} {
			if other.Dot(other) < line.Dot(line) {
				line = other
			}
		}
	}
	return line
}

func support(points []geom.Vec2, normal geom.Vec2) float64 {
	most := points[0].Dot(normal)
	for _, point := range points[1:] {
		most = max(most, point.Dot(normal))
	}
	return most
}

// breach returns the fence that it would cross if it gave a command now and braked at its next decision, or nil.
func (d *driver) breach(command geom.Twist) *fence {
	const mostSteps = 8
	velocity, pose, time := d.velocity, d.Pose, period
	for step := 0; step <= mostSteps; step++ {
		var travel geom.Twist
		velocity, travel = d.predict(velocity, command, time)
		pose = geom.Advance(pose, travel)
		d.trial = d.outline(d.trial[:0], pose)
		for i := range d.fences {
			if f := &d.fences[i]; support(d.trial, f.normal) > f.limit {
				return f
			}
		}
		toStop := velocity.Planar().Len() / d.braking
		if !d.round {
			toStop = max(toStop, math.Abs(velocity.Angular)/d.drive.MaxTurnAcceleration)
		}
		if toStop < 1e-9 {
			break
		}
		if step == 0 {
			command, time = geom.Twist{}, max(period, toStop/(mostSteps-1))
		}
	}
	return nil
}

// restrain returns as much of a command as is safe. Braking always is, since the command before was.
func (d *driver) restrain(wanted geom.Twist) geom.Twist {
	wanted = d.heedPeople(wanted)
	if d.fenceIn(); len(d.fences) == 0 {
		return wanted
	}
	first := d.breach(wanted)
	if first == nil {
		return wanted
	}
	// What it cannot reach by the next decision is no different from the most that it can.
	share := min(1, (d.speed+mul(d.drive.MaxAcceleration, period))/max(wanted.Planar().Len(), 1e-9))
	for _, less := range [...]float64{0.75, 0.5, 0.25, 0.08} {
		command := wanted.Scale(mul(less, share))
		if d.nimble() {
			command.Angular = wanted.Angular
		}
		if d.breach(command) == nil {
			if less < 0.5 {
				d.blame(first.by)
			}
			return command
		}
	}
	d.blame(first.by)
	for _, command := range [...]geom.Twist{{Angular: wanted.Angular}, {Angular: mul(wanted.Angular, 0.2)}, {Linear: clamp(wanted.Linear, 0.1)}} {
		if (!d.car || command.Angular == 0) && len(d.Moves) == 0 && d.breach(command) == nil {
			return command
		}
	}
	return geom.Twist{}
}

// heedPeople slows a command so that the robot can stand by the time that anyone could step into its way.
func (d *driver) heedPeople(wanted geom.Twist) geom.Twist {
	const creep = 0.04 // s of braking that are left to it beside someone who stays
	time := math.Inf(1)
	for i := range d.neighbours {
		if n := &d.neighbours[i]; n.Pace > 0 {
			d.trial = d.outline(d.trial[:0], d.Pose)
			least := creep
			if len(n.Corners) > 0 { // a door
				least = 0
			}
			n.sides(func(side geom.Segment, radius float64) {
				gap := shortestLine(d.trial, side).Len() - radius - d.pad
				time = min(time, max(gap/n.Pace-period, least))
			})
		}
	}
	needed := wanted.Planar().Len() / d.braking
	if !d.round {
		needed = max(needed, math.Abs(wanted.Angular)/d.drive.MaxTurnAcceleration)
	}
	if needed <= time {
		return wanted
	}
	slower := wanted.Scale(time / needed)
	if d.nimble() {
		slower.Angular = wanted.Angular
	}
	return slower
}

// blame notes what is in the way, unless something else is already. It counts as waiting once the robot has all but stopped.
func (d *driver) blame(n *Neighbour) {
	if n == nil || d.Blocker != 0 || d.Waits != (Wait{}) {
		return
	}
	if d.Blocker = n.ID; d.speed < mul(0.25, d.drive.MaxSpeed) {
		d.Waits = n.Wait
	}
}

// fits reports whether the body has room at a pose, with a gap to the map and to the obstacles.
func (d *driver) fits(pose geom.Pose, obstacles []planner.Obstacle, gap float64) bool {
	at := pose.Position()
	d.trial = d.outline(d.trial[:0], pose)
	meets := func(edge geom.Segment, within float64) bool {
		if edge.Distance(at) > d.Radius+within {
			return false
		}
		for i := range d.trial {
			if planner.Gap(geom.Edge(d.trial, i), edge) < d.pad+within {
				return true
			}
		}
		return geom.Inside(d.trial, edge.A)
	}
	if slices.ContainsFunc(obstacles, func(o planner.Obstacle) bool { return meets(o.Segment, o.Radius+gap) }) {
		return false
	}
	middle := pose.Apply(geom.Vec2{X: d.middle})
	bound := geom.Vec2{X: d.halfLength, Y: d.HalfWidth}.Len() + gap
	if d.s.Plan.Clears(middle, bound) {
		return true
	}
	if d.s.Plan.SurelyWithin(middle, mul(min(d.halfLength, d.HalfWidth), 0.9)) {
		return false
	}
	d.edges = d.s.Plan.Near(d.edges[:0], middle, bound)
	return !slices.ContainsFunc(d.edges, func(edge geom.Segment) bool { return meets(edge, gap) })
}

// canSpin reports whether the map and what stands for ever let it turn by an angle where it is.
func (d *driver) canSpin(angle float64) bool {
	if d.fenceIn(); d.room > d.Radius+wallGap {
		return true
	}
	d.bodies = d.obstacles(d.bodies[:0], func(n *Neighbour) bool { return n.Braking == 0 })
	tests, pose := math.Floor(mul(math.Abs(angle), d.Radius)/0.05)+1, d.Pose
	for i := 1.0; i <= tests; i++ {
		if pose.Theta = d.Pose.Theta + mul(angle, i/tests); !d.fits(pose, d.bodies, wallGap) {
			return false
		}
	}
	return true
}

// obstacles appends the neighbours that count.
func (d *driver) obstacles(to []planner.Obstacle, counts func(*Neighbour) bool) []planner.Obstacle {
	for i := range d.neighbours {
		if n := &d.neighbours[i]; counts(n) {
			n.sides(func(side geom.Segment, radius float64) {
				to = append(to, planner.Obstacle{Segment: side, Radius: radius, Z: d.view.Z})
			})
		}
	}
	return to
}
