package rosconv

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"paddock/internal/spatial"
	"paddock/msgs"
	simproto "paddock/proto"
)

func TestTheRobotLeavesToItsStackWhatThatPublishes(t *testing.T) {
	model := &simproto.RobotModel{
		BaseLinkHeight: 0.05, Drive: &simproto.Drive{WheelRadius: 0.05, Track: 0.3},
		Lidars: []*simproto.Lidar{{Frame: "laser", Mount: &simproto.Mount{X: 0.1, Z: 0.2}}},
	}
	fixed := func(parent string, z float64) StackFrame {
		return StackFrame{parent, true, msgs.Transform{Translation: msgs.Vector3{Z: z}, Rotation: Yaw(0)}}
	}
	type stack = map[string]StackFrame
	for name, c := range map[string]struct {
		Sharing
		want string
	}{
		"alone, with AMCL":        {Sharing{Stack: stack{"odom": {Parent: "map"}}}, "odom>base_footprint@0 base_footprint>base_link@0.05 base_link>laser@0.15 [true true]"},
		"an EKF":                  {Sharing{Stack: stack{"base_footprint": {Parent: "odom"}}}, "base_footprint>base_link@0.05 base_link>laser@0.15 [true true]"},
		"an EKF for base_link":    {Sharing{Stack: stack{"base_link": {Parent: "odom"}}}, "base_link>base_footprint@-0.05 base_link>laser@0.15 [true true]"},
		"a laser on a mast":       {Sharing{Stack: stack{"laser": fixed("mast", 1), "mast": fixed("base_link", 1), "wheel_left_link": {Parent: "base_link"}}}, "odom>base_footprint@0 base_footprint>base_link@0.05 [false true]"},
		"a URDF the other way up": {Sharing{Stack: stack{"base_footprint": fixed("base_link", -0.3)}}, "odom>base_link@0.3 base_link>laser@0.15 [true true]"},
		"another root":            {Sharing{Stack: stack{"base_link": fixed("chassis", 0.02)}}, "odom>chassis@0.03 base_link>base_footprint@-0.05 base_link>laser@0.15 [true true]"},
		"forced to the robot":     {Sharing{OwnerRobot, OwnerRobot, stack{"base_footprint": {Parent: "odom"}, "laser": fixed("base_link", 1)}}, "odom>base_footprint@0 base_footprint>base_link@0.05 base_link>laser@0.15 [true true]"},
		"forced to the stack":     {Sharing{Frames: OwnerStack, Odom: OwnerStack}, "[false false]"},
		"a stack with a loop":     {Sharing{Stack: stack{"base_footprint": fixed("a", 0), "a": fixed("b", 0), "b": fixed("a", 0)}}, "base_footprint>base_link@0.05 base_link>laser@0.15 [true true]"},
	} {
		tree := newTree(layoutOf(model), "", c.Sharing)
		edges := tree.fixed
		if tree.top != "" {
			edges = slices.Insert(edges, 0, tree.fromOdom("odom", pose{}, 0, 0, 0))
		}
		var got []string
		for _, e := range edges {
			got = append(got, fmt.Sprintf("%s>%s@%.3g", e.Header.FrameID, e.ChildFrameID, e.Transform.Translation.Z))
		}
		if got := strings.Join(append(got, fmt.Sprint(tree.moving)), " "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

// describedDrive has its wheels round a centre that is off the origin, and one mounted the other way round.
func describedDrive(kind simproto.Drive_Kind) *simproto.RobotModel {
	model := &simproto.RobotModel{
		Drive:       &simproto.Drive{Kind: kind, WheelRadius: 0.1, Track: 0.5, Centre: &simproto.Point{X: -0.2}},
		Description: &simproto.Description{RootFrame: "root"},
	}
	add := func(w *simproto.Wheel) {
		name := fmt.Sprint("j", len(model.Description.Joints))
		model.Description.Joints = append(model.Description.Joints, &simproto.Joint{Name: name, Kind: simproto.Joint_KIND_REVOLUTE, Axis: []float64{0, 1, 0}, Wheel: w})
	}
	for _, side := range []float64{1, -1} {
		switch kind {
		case simproto.Drive_KIND_OMNI:
			add(&simproto.Wheel{Ahead: 0.3, Side: side, Sideways: -side})
			add(&simproto.Wheel{Ahead: -0.3, Side: side, Sideways: side, Reversed: true})
		case simproto.Drive_KIND_ACKERMANN:
			add(&simproto.Wheel{Ahead: 0.6, Side: side, Steers: true})
			add(&simproto.Wheel{Ahead: 0.6, Side: side, Steered: true})
			fallthrough
		default:
			add(&simproto.Wheel{Side: side, Reversed: side < 0})
		}
	}
	return model
}

func TestWheelCommandsUndoJointStates(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, kind := range []simproto.Drive_Kind{simproto.Drive_KIND_DIFFERENTIAL, simproto.Drive_KIND_OMNI, simproto.Drive_KIND_ACKERMANN} {
		model := describedDrive(kind)
		drive, err := NewWheelDrive(model)
		if err != nil {
			t.Fatal(err)
		}
		for range 50 {
			want := spatial.Vec3{X: (0.5 + random.Float64()) * float64(1-2*random.IntN(2)), Z: random.Float64() - 0.5}
			if kind == simproto.Drive_KIND_OMNI {
				want.Y = random.Float64() - 0.5
			}
			w := newWheels(model.Drive, layoutOf(model).moving, "")
			w.roll(pose{}, &simproto.OdometryData{VLinear: float32(want.X), VLateral: float32(want.Y + 0.2*want.Z), VAngular: float32(want.Z)}, 0)
			packed := msgs.JointState{Name: w.joints.Name}
			for i, j := range w.layout {
				if j.steers {
					packed.Position = append(packed.Position, w.joints.Position[i])
				} else {
					packed.Velocity = append(packed.Velocity, w.joints.Velocity[i])
				}
			}
			for _, command := range []*msgs.JointState{&w.joints, &packed} {
				got, err := drive.Twist(command)
				if err != nil || !(want.Sub(spatial.Vec3{X: got.Linear.X, Y: got.Linear.Y, Z: got.Angular.Z}).Len() < 1e-5) {
					t.Fatalf("%v: got %v, %v, want %v", kind, got, err, want)
				}
			}
		}
		for _, bad := range []msgs.JointState{{Name: []string{"arm"}, Velocity: []float64{1}}, {Name: []string{"j0", "j1"}, Velocity: []float64{1, math.NaN()}}} {
			if got, err := drive.Twist(&bad); err == nil {
				t.Errorf("%v: %v gives %v", kind, bad, got)
			}
		}
	}
}
