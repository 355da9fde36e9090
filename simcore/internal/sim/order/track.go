package order

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

const (
	// ownTolerance, in m and in rad, holds at a node that gives none, and finestTolerance is the least that a vehicle meets.
	ownTolerance, finestTolerance = 0.1, 0.02
	// carThetaTolerance (rad) is wider, since a car cannot mend its heading once it is there.
	carThetaTolerance = 0.35
	// sharpTurn (rad) is the most that a vehicle which could turn on the spot takes without stopping, and sharpestForCars the most that a car takes.
	sharpTurn, sharpestForCars = 0.4, 2.1
	// sideways (rad) is how far an orientation may be from an edge's direction, for a vehicle that has no omni drive.
	sideways = 0.05
	// rideOffset (m) is how far apart two nodes on different levels may be to stand for a ride in a lift.
	rideOffset = 0.3
)

// Waypoint is a point of a track, with the straight piece that leads to it.
type Waypoint struct {
	At    geom.Vec2 `json:"at"`
	Level int       `json:"level,omitempty"`
	// Length is 0 for a point that needs no driving. Direction is the piece's, and Heading the vehicle's on it.
	Length    float64 `json:"length,omitempty"`
	Direction float64 `json:"direction,omitempty"`
	Heading   float64 `json:"heading,omitempty"`
	// Speed (m/s) and TurnRate (rad/s) are the limits on the piece, and Passing (m/s) that at the point.
	Speed    float64 `json:"speed,omitempty"`
	TurnRate float64 `json:"turn_rate,omitempty"`
	Passing  float64 `json:"passing,omitempty"`
	// MaxHeight is its edge's.
	MaxHeight float64 `json:"max_height,omitempty"`
	// Halt says that the vehicle comes to rest on it, as it does on the track's last.
	Halt bool `json:"halt,omitempty"`
	// Node is set for one of the order's. The rest are as in a [Node], with defaults filled in.
	Node        bool     `json:"node,omitempty"`
	Theta       *float64 `json:"theta,omitempty"`
	Within      float64  `json:"within,omitempty"`
	ThetaWithin float64  `json:"theta_within,omitempty"`
}

// Faces reports whether a heading will do at the point.
func (w *Waypoint) Faces(theta float64) bool {
	return w.Theta == nil || between(*w.Theta, theta) <= w.ThetaWithin
}

// Reverses reports whether the vehicle drives backwards to it.
func (w *Waypoint) Reverses() bool { return between(w.Heading, w.Direction) > math.Pi/2+sideways }

func between(a, b float64) float64 { return math.Abs(geom.WrapAngle(a - b)) }

// Body is the vehicle that an order is for.
type Body struct {
	// Pose is that of the point which it turns about.
	Pose  geom.Pose
	Drive *model.Drive
	// Height (m) is without a load.
	Height float64
}

func (b Body) turnsOnTheSpot() bool { return b.Drive.Kind != model.Ackermann }

func (b Body) isAt(w *Waypoint, offset float64) bool {
	return b.Pose.Level == w.Level && w.At.Sub(b.Pose.Position()).Len() <= max(w.Within, offset)+ownTolerance
}

// TurningRadius returns the least of a drive, in metres.
func TurningRadius(d *model.Drive) float64 {
	if d.Kind != model.Ackermann {
		return 0
	}
	sin, cos := geom.SinCos(d.MaxSteeringAngle)
	return geom.Mul(d.Wheelbase, cos) / sin
}

// LookAhead returns how far along its track a vehicle aims, at a speed. One that is slow to start turning must aim farther, or it would weave.
func LookAhead(d *model.Drive, speed float64) float64 {
	return max(0.25, geom.Mul(max(0.4, 0.7/math.Sqrt(d.MaxTurnAcceleration)), speed), geom.Mul(1.15, TurningRadius(d)))
}

func (b Body) waypoint(n *Node) Waypoint {
	within, thetaWithin := max(ownTolerance, geom.Mul(TurningRadius(b.Drive), 0.5)), ownTolerance
	if !b.turnsOnTheSpot() {
		thetaWithin = carThetaTolerance
	}
	return Waypoint{
		At: n.At, Level: n.Level, Node: true, Theta: n.Theta,
		Within: max(cmp.Or(n.Within, within), finestTolerance), ThetaWithin: max(cmp.Or(n.ThetaWithin, thetaWithin), finestTolerance),
	}
}

func (v *Vehicle) trackEnd() *Waypoint {
	if len(v.Track) == 0 {
		return &v.Behind
	}
	return &v.Track[len(v.Track)-1]
}

// extend adds an edge and its end node to the track.
func (v *Vehicle) extend(e *Edge, n *Node, body Body) *Rejection {
	if e.MaxHeight > 0 && body.Height > e.MaxHeight {
		return Reject(OrderError, "the vehicle is %g m tall, and edge %q allows %g", body.Height, e.ID, e.MaxHeight)
	}
	for i, at := range append(slices.Clip(e.Via), n.At) {
		before, w := v.trackEnd(), Waypoint{At: at, Level: v.trackEnd().Level, Within: math.MaxFloat32}
		if i == len(e.Via) {
			w = body.waypoint(n)
		}
		way := at.Sub(before.At)
		w.Speed, w.TurnRate = min(cmp.Or(e.MaxSpeed, math.Inf(1)), body.Drive.MaxSpeed), min(cmp.Or(e.MaxTurnRate, math.Inf(1)), body.Drive.MaxTurnRate)
		w.Direction, w.Heading, w.MaxHeight = before.Direction, before.Heading, e.MaxHeight
		if before.Theta != nil && !before.Faces(before.Heading) {
			w.Heading = *before.Theta
		}
		switch length := way.Len(); {
		case length > finestTolerance && (w.Level == before.Level || length > rideOffset || len(e.Via) > 0):
			w.Length, w.Direction = length, geom.Atan2(way.Y, way.X)
			if r := w.orient(e, body); r != nil {
				return r
			}
			before.join(&w, e.Rigid && i == 0, body)
		case !w.Node:
			continue
		default:
			before.Halt, w.Halt = true, true
		}
		w.Halt = w.Halt || !w.Faces(w.Heading) && body.turnsOnTheSpot()
		v.Track = append(v.Track, w)
	}
	return nil
}

// orient changes the heading from that with which the vehicle comes to the piece, to that on it.
func (w *Waypoint) orient(e *Edge, body Body) *Rejection {
	before, relative := w.Heading, 0.0
	switch {
	case e.Orientation != nil && e.Global:
		relative = *e.Orientation - w.Direction
	case e.Orientation != nil:
		relative = *e.Orientation
	case !body.turnsOnTheSpot() && between(w.Direction, before) > sharpestForCars:
		relative = math.Pi
	}
	if body.Drive.Kind != model.Omni {
		if min(between(relative, 0), between(relative, math.Pi)) > sideways {
			return Reject(OrderError, "the orientation of edge %q is %.2f rad off its direction, and the vehicle cannot drive sideways", e.ID, between(relative, 0))
		}
		relative = geom.Mul(math.Round(relative/math.Pi), math.Pi)
	}
	if w.Heading = geom.WrapAngle(w.Direction + relative); w.Reverses() {
		w.Speed = min(w.Speed, body.Drive.ReverseSpeed())
	}
	switch {
	case w.Speed == 0:
		return Reject(OrderError, "edge %q is to be driven backwards, which the vehicle cannot do", e.ID)
	case !body.turnsOnTheSpot() && between(w.Heading, before) > sharpestForCars:
		return Reject(OrderError, "edge %q needs a turn of %.2f rad on the spot, which the vehicle cannot make", e.ID, between(w.Heading, before))
	}
	return nil
}

// join settles how the vehicle gets from one piece onto the next.
func (w *Waypoint) join(next *Waypoint, rigid bool, body Body) {
	bend := max(between(w.Direction, next.Direction), between(w.Heading, next.Heading))
	speed := min(w.Speed, next.Speed)
	lookAhead := LookAhead(body.Drive, speed)
	if body.turnsOnTheSpot() {
		// Rounding a corner misses its point by about a third of the look-ahead for each radian.
		w.Halt = w.Halt || bend > sharpTurn || geom.Mul(bend, lookAhead) > geom.Mul(3, w.Within) ||
			!w.Faces(next.Heading) || rigid && between(w.Heading, next.Heading) > finestTolerance
	} else {
		w.Halt = w.Halt || w.Reverses() != next.Reverses()
	}
	radius := min(lookAhead, max(w.Length, next.Length)) / max(bend, 1e-9)
	// The turn rate takes time to build up, and its heading lags meanwhile: by 0.1 rad, or on a corner until it is 5 cm wide.
	agility := math.Sqrt(body.Drive.MaxTurnAcceleration)
	turnRate := min(geom.Mul(0.6, min(w.TurnRate, next.TurnRate)), geom.Mul(0.45, agility))
	w.Passing = min(speed, geom.Mul(turnRate, radius))
	if body.turnsOnTheSpot() {
		w.Passing = min(w.Passing, geom.Mul(0.08, agility)/max(geom.Mul(bend, math.Sqrt(bend)), 1e-9))
	}
}
