package pilot

import (
	"fmt"
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/order"
)

const (
	// GuidedName is that of the pilot that follows a fleet manager's orders.
	GuidedName = "guided"
	// ForManager is what a vehicle waits for at the end of its base. It has no name.
	ForManager WaitKind = "manager"

	// GuidedTicks is the time between its decisions, and guidedPeriod the same in seconds.
	GuidedTicks  = 5
	guidedPeriod = 0.05
	// It has arrived within guidedArrival (m), and has turned within guidedAim (rad).
	guidedArrival, guidedAim = 0.005, 0.01
	// guidedRest (m/s, rad/s) is the most that counts as standing.
	guidedRest = 0.03
	// strayLimit (m) is how far it may be from its edge, beyond what its start and its turning circle explain.
	strayLimit = 1
)

// Guided keeps to the edges of an order, and stops for what is in its way. It never goes round: traffic is the manager's job.
type Guided struct{}

// GuidedMemory is a guided vehicle's.
type GuidedMemory struct {
	order.Vehicle
	// Aligned is set once it has turned onto its piece of track.
	Aligned bool `json:"aligned,omitempty"`
	Waits   Wait `json:"waits,omitzero"`
	// Violation is set while something in its way keeps it standing, and BaseLow while it needs more base in order not to brake.
	Violation bool `json:"violation,omitempty"`
	BaseLow   bool `json:"base_low,omitempty"`
	// The world sets the rest before each decision. Lift names the one that it must ride in before it drives on.
	Lift    string  `json:"lift,omitempty"`
	Signals Signals `json:"signals,omitzero"`
}

// Signals are the conditions of a vehicle whose changes its manager hears of at once.
type Signals struct {
	Driving    bool `json:"driving,omitempty"`
	Manual     bool `json:"manual,omitempty"`
	Contact    bool `json:"contact,omitempty"`
	Flat       bool `json:"flat,omitempty"`
	Blind      bool `json:"blind,omitempty"`
	Laden      bool `json:"laden,omitempty"`
	Violation  bool `json:"violation,omitempty"`
	BaseLow    bool `json:"base_low,omitempty"`
	Lost       bool `json:"lost,omitempty"`
	Collisions int  `json:"collisions,omitempty"`
}

func (g *GuidedMemory) clone() *GuidedMemory {
	if g == nil {
		return nil
	}
	c := *g
	c.Vehicle = g.Clone()
	return &c
}

// Field is what a guided vehicle knows of itself and of what is round it.
type Field interface {
	// Velocity is the true one of the body's origin.
	Velocity() geom.Twist
	// Look reports whether anything may be within reach of the body. It must come before Meets.
	Look(reach float64) bool
	// Meets returns what the body would overlap at a pose within that reach. Another guided vehicle counts also where it is going to stop.
	Meets(pose geom.Pose) Wait
}

// Due implements [Pilot].
func (Guided) Due(m *Memory, turn int64) bool {
	if m.Yield > 0 {
		m.Yield--
		return false
	}
	return turn%GuidedTicks == 0 && m.Guided != nil
}

// Status implements [Reporter].
func (Guided) Status(m *Memory) Status {
	g := m.Guided
	if g == nil || g.Held || g.Paused || len(g.Nodes) == 0 {
		return Status{}
	}
	return Status{Busy: true, Waits: g.Waits}
}

// Path implements [Reporter].
func (Guided) Path(m *Memory) []geom.Pose {
	if m.Guided == nil {
		return nil
	}
	return m.Guided.Path()
}

// ControlPoint returns the pose of the point that a body turns about, which is what orders steer.
func ControlPoint(pose geom.Pose, drive *model.Drive) geom.Pose {
	if drive.Centre != (geom.Vec2{}) {
		at := pose.Apply(drive.Centre)
		pose.X, pose.Y = at.X, at.Y
	}
	return pose
}

// follower makes one decision.
type follower struct {
	*GuidedMemory
	s        *Situation
	drive    *model.Drive
	pose     geom.Pose // of the control point
	speed    float64
	turnRate float64
	isCar    bool
}

// Steer implements [Pilot].
func (Guided) Steer(m *Memory, s *Situation) geom.Twist {
	g, drive := m.Guided, &s.Model.Drive
	g.Waits, g.Violation, g.BaseLow = Wait{}, false, g.HasHorizon()
	if len(g.Track) == 0 {
		if g.Aligned = false; g.BaseLow {
			g.Waits.Kind = ForManager
		}
		return geom.Twist{}
	}
	velocity := s.Field.Velocity()
	f := follower{g, s, drive, ControlPoint(s.Pose, drive), 0, math.Abs(velocity.Angular), drive.Kind == model.Ackermann}
	f.speed = velocity.Planar().Add(geom.Vec2{X: -drive.Centre.Y, Y: drive.Centre.X}.Scale(velocity.Angular)).Len()
	f.passWaypoints()
	g.BaseLow = g.BaseLow && f.baseEndsWithin(f.brakingDistance(drive.MaxSpeed)+drive.MaxSpeed)
	switch w := &g.Track[0]; {
	case g.Lost != "":
		g.Waits.Kind = ForWay
	case g.Paused || g.Held || g.Signals.Blind || g.Signals.Flat:
	case g.Lift != "":
		g.Waits = Wait{ForLift, g.Lift}
	case w.Length == 0 || f.halts(0) && f.left(0, f.pose) <= guidedArrival:
		return f.arrive(w)
	case f.piece(0).Distance(f.pose.Position()) > g.Offset+strayLimit+geom.Mul(2, order.TurningRadius(drive)):
		f.lose("it has been moved off its edge")
	case w.MaxHeight > 0 && s.Model.Body.Height > w.MaxHeight:
		f.lose(fmt.Sprintf("with its load it is %g m tall, and the edge allows %g", s.Model.Body.Height, w.MaxHeight))
	default:
		return f.follow(w)
	}
	return geom.Twist{}
}

func (f *follower) lose(reason string) {
	f.Lose(fmt.Sprintf("the vehicle cannot reach node %q: %s", f.Nodes[0].ID, reason))
}

// passWaypoints goes on from those that the vehicle has driven past. It leaves at least one.
func (f *follower) passWaypoints() {
	for f.Lost == "" && f.passed(0, f.pose) {
		w := &f.Track[0]
		miss := math.Abs(f.across(0).Cross(f.pose.Position().Sub(w.At)))
		if w.Node && (miss > w.Within || w.Level != f.pose.Level || (f.isCar || !f.Aligned) && !w.Faces(f.pose.Theta)) {
			w.Halt = true
			return
		}
		f.Pass()
	}
}

// arrive brings the vehicle to rest on a point, facing as it should, and then goes on from it.
func (f *follower) arrive(w *order.Waypoint) geom.Twist {
	way := w.At.Sub(f.pose.Position())
	switch {
	case f.speed > guidedRest:
	case way.Len() > w.Within && f.isCar:
		f.lose(fmt.Sprintf("its turning circle took it %.2f m wide, and the node allows %.2f", way.Len(), w.Within))
	case way.Len() > w.Within:
		direction := geom.Atan2(way.Y, way.X)
		if f.drive.Kind != model.Omni {
			backwards := w.Length > 0 && w.Reverses()
			if w.Heading = direction; backwards {
				w.Heading = geom.WrapAngle(direction + math.Pi)
			}
		}
		f.Behind.At, w.Length, w.Direction, f.Aligned = f.pose.Position(), way.Len(), direction, false
	case w.Node && w.Level != f.pose.Level && w.Length > 0:
		w.Length = 0 // the world may find that it is in a lift
	case w.Node && w.Level != f.pose.Level:
		f.lose(fmt.Sprintf("that is on level %d, and no lift or ramp on the edge leads there", w.Level))
	case !w.Faces(f.pose.Theta) && f.isCar:
		f.lose("it came at another heading than the node's theta, and cannot turn on the spot")
	case !w.Faces(f.pose.Theta):
		w.Length, w.ThetaWithin = 0, guidedAim
		return f.turn(geom.WrapAngle(*w.Theta-f.pose.Theta), f.drive.MaxTurnRate)
	case f.turnRate <= guidedRest:
		f.Pass()
		f.Aligned = false
	}
	return geom.Twist{}
}

// follow drives along the track, once the vehicle has turned onto it.
func (f *follower) follow(w *order.Waypoint) geom.Twist {
	const turnAgain = 0.9 // rad
	if !f.isCar {
		angle := geom.WrapAngle(w.Heading - f.pose.Theta)
		if f.drive.Kind != model.Omni {
			aim := f.aim(0, f.pose)
			if w.Reverses() {
				aim = aim.Scale(-1)
			}
			angle = geom.Atan2(aim.Y, aim.X)
		}
		f.Aligned = math.Abs(angle) < turnAgain && (f.Aligned || math.Abs(angle) <= 2*guidedAim && f.turnRate <= 4*guidedRest)
		if !f.Aligned {
			return f.turn(angle, w.TurnRate)
		}
	}
	course := f.course(0, f.pose)
	speed, toStop := f.allowedSpeed()
	if course.Angular != 0 {
		speed = min(speed, w.TurnRate/math.Abs(course.Angular))
	}
	return course.Scale(f.guard(speed, toStop))
}
