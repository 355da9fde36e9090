// Package robot holds the models of the robots that agents can ask for.
// Units are SI, with angles in radians. Bodies are named by their index.
package robot

import (
	"embed"
	"encoding/json"
	"slices"
	"sync"

	"paddock/internal/spatial"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

// Model is one kind of robot. It is shared, so it must not be changed.
type Model struct {
	Name    string
	Contact Contact
	// Bodies are in depth-first order. The first is the torso: it moves freely, has
	// the inertial sensors at its origin, and its position gives the spawn height.
	Bodies       []Body
	Joints       []Joint  // in the order of their perceptors
	Shapes       []Shape  // in the order of their bodies; they collide, but add no mass
	NeverCollide [][2]int `json:"never_collide"`
	Camera       Site
	Markers      []Site // what other robots see
	Speaker      *Site  // nil if the robot has no speech
	Microphone   *Site
}

// Contact holds MuJoCo's contact settings of the same names.
type Contact struct {
	Friction, Solref, Solimp []float64
	Condim, Priority         int
	Margin                   float64
}

// Placement is a position and orientation within a parent body.
type Placement struct {
	Pos  [3]float64
	Quat spatial.Quat // of any length; all zero means no turn
}

// Pose returns the placement with a unit quaternion.
func (p Placement) Pose() space.Pose { return space.Pose{Pos: space.Vec(p.Pos[:]), Rot: p.Quat.Unit()} }

// Body is a rigid link.
type Body struct {
	Name   string
	Parent int // -1 for the torso
	Placement
	Mass        float64
	COM         [3]float64
	Inertia     [3]float64   // principal moments about COM
	InertiaQuat spatial.Quat `json:"inertia_quat"`
}

// Joint is a driven hinge at its body's origin.
type Joint struct {
	Effector, Perceptor             string
	Body                            int
	Axis                            [3]float64
	Range                           [2]float64
	Armature, Damping, FrictionLoss float64
	Gear                            float64
	TorqueLimit                     float64 `json:"torque_limit"` // on the motor's whole torque; 0 means none
	TermLimit                       float64 `json:"term_limit"`   // on each term, before the gear; 0 means none
}

// Part says what a shape is to the referee and the viewer. Most shapes have none.
type Part string

// The parts.
const (
	Torso Part = "torso"
	Head  Part = "head"
	Arm   Part = "arm" // a forearm or hand
	Foot  Part = "foot"
)

// Shape is a solid on a body.
type Shape struct {
	Body int
	Part Part
	Kind space.Kind
	Size [3]float64
	Placement
	Solimp []float64 // replaces the model's when set
}

// Solid returns the shape in its body's frame.
func (s Shape) Solid() space.Solid { return space.Solid{Kind: s.Kind, Size: s.Size, Pose: s.Pose()} }

// On returns the shape in the world, given the poses of the robot's bodies.
func (s Shape) On(bodies []space.Pose) space.Solid { return s.Solid().On(bodies[s.Body]) }

// Site is a point on a body, with that body's orientation.
type Site struct {
	Name string
	Body int
	Pos  [3]float64
}

// On returns the site's pose, given those of the robot's bodies.
func (s Site) On(bodies []space.Pose) space.Pose {
	body := bodies[s.Body]
	return space.Pose{Pos: body.Apply(space.Vec(s.Pos[:])), Rot: body.Rot}
}

// Standing is the torso's pose when the robot is set down upright.
func (m *Model) Standing(at geom.Pose) space.Pose {
	return space.Pose{Pos: geom.Vec3{X: at.X, Y: at.Y, Z: m.Bodies[0].Pos[2]}, Rot: space.Yaw(at.Theta)}
}

// Joint returns the index of the joint with that effector, or -1.
func (m *Model) Joint(effector string) int {
	for i := range m.Joints {
		if m.Joints[i].Effector == effector {
			return i
		}
	}
	return -1
}

// Shape returns the first shape that is the given part, or nil.
func (m *Model) Shape(part Part) *Shape {
	if i := slices.IndexFunc(m.Shapes, func(s Shape) bool { return s.Part == part }); i >= 0 {
		return &m.Shapes[i]
	}
	return nil
}

//go:embed models/*.json
var files embed.FS

// Models returns every model.
var Models = sync.OnceValue(func() []*Model {
	var models []*Model
	for _, name := range []string{"t1", "k1", "ant"} {
		model := new(Model)
		text, err := files.ReadFile("models/" + name + ".json")
		if err == nil {
			err = json.Unmarshal(text, model)
		}
		if err != nil {
			panic(err) // the files are part of the program
		}
		models = append(models, model)
	}
	return models
})

// Find returns the model of exactly that name, or nil.
func Find(name string) *Model {
	for _, model := range Models() {
		if model.Name == name {
			return model
		}
	}
	return nil
}
