package robotfile

import (
	"cmp"
	"math"
	"slices"

	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// aligned is the least cosine between a joint's axis and the way that it counts as pointing.
const aligned = 0.95

func axisOf(j *sdf.Joint) geom.Vec3 { return j.Pose.Direction(j.Axis) }

func turns(j *sdf.Joint) bool {
	return j.Type == "continuous" || j.Type == "revolute" || j.Type == "universal" || j.Type == "revolute2"
}

func rolls(j *sdf.Joint) bool   { return turns(j) && math.Abs(axisOf(j).Y) > aligned }
func swivels(j *sdf.Joint) bool { return turns(j) && math.Abs(axisOf(j).Z) > aligned }

// swivelAbove returns the joint that steers a wheel, or that lets a caster swing, or nil.
func (b *builder) swivelAbove(wheel *sdf.Joint) *sdf.Joint {
	chain := jointsAbove(b.physical, wheel.Child)
	if i := slices.IndexFunc(chain, swivels); i >= 0 {
		return chain[i]
	}
	return nil
}

// groundWheels finds by their geometry the wheels that stand on the floor, and that are no casters.
func (b *builder) groundWheels(steering []string) (names []string) {
	const sameSize = 0.8 // of the largest wheel, below which one only carries weight
	var wheels []*sdf.Joint
	largest := 0.0
	for i := range b.physical.Joints {
		j := &b.physical.Joints[i]
		if b.outlines[j.Child] == nil || !rolls(j) || !b.standsOnFloor(j) {
			continue
		}
		if swivel := b.swivelAbove(j); swivel == nil || slices.Contains(steering, swivel.Name) {
			wheels, largest = append(wheels, j), max(largest, b.radiusOf(j))
		}
	}
	for _, j := range wheels {
		if b.radiusOf(j) >= sameSize*largest {
			names = append(names, j.Name)
		}
	}
	return names
}

// standsOnFloor tells a wheel from a roller or an arm. One with no geometry may be either.
func (b *builder) standsOnFloor(j *sdf.Joint) bool {
	const suspension = 0.02 // m that a wheel may hang above the lowest point
	return b.outlines[j.Child] == nil || b.outlines[j.Child].bottom <= b.lowest()+suspension
}

func (b *builder) radiusOf(wheel *sdf.Joint) float64 {
	if o := b.outlines[wheel.Child]; o != nil {
		return math.Round((o.top-o.bottom)*5e5) / 1e6
	}
	return 0
}

// joints finds those that a drive names, each once.
func (b *builder) joints(spec *driveSpec, names []string) (joints []*sdf.Joint) {
	for _, name := range names {
		j := findJoint(b.physical, name)
		if i := slices.IndexFunc(b.physical.Joints, func(j sdf.Joint) bool { return unscoped(j.Name) == name }); j == nil && i >= 0 {
			j = &b.physical.Joints[i]
		}
		if j == nil {
			b.Fail(spec.at.Errorf("the drive names the joint %.60q, and the robot has none of that name", name))
			return nil
		}
		if !slices.Contains(joints, j) {
			joints = append(joints, j)
		}
	}
	return joints
}

// placeWheels stands the robot on its wheels, and takes from their geometry the figures that the drive did not give.
func (b *builder) placeWheels(spec *driveSpec) {
	named := len(spec.wheels) > 0 && spec.Kind != model.Ackermann
	if !named {
		spec.wheels = append(spec.wheels, b.groundWheels(spec.steering)...)
	}
	wheels, steering := b.joints(spec, spec.wheels), b.joints(spec, spec.steering)
	isSteered := func(j *sdf.Joint) bool {
		return slices.Contains(steering, j) || slices.Contains(steering, b.swivelAbove(j))
	}
	var fixed, all []geom.Vec2
	bottom := math.Inf(1)
	for _, j := range wheels {
		if !rolls(j) && !isSteered(j) {
			b.Fail(spec.at.Errorf("the wheel joint %.60q does not turn about the Y axis of the root link; ROS has a robot drive along X", j.Name))
		}
		if o := b.outlines[j.Child]; o != nil {
			bottom = min(bottom, o.bottom)
		}
		spec.WheelRadius, all = cmp.Or(spec.WheelRadius, b.radiusOf(j)), append(all, b.hub(j))
		if !isSteered(j) {
			fixed = append(fixed, b.hub(j))
		}
	}
	if math.IsInf(bottom, 1) {
		bottom = b.lowest()
	}
	b.lift = -bottom
	least, most := geom.Bounds(all)
	defaults := model.Default().Drive
	spec.WheelRadius, spec.Track = cmp.Or(spec.WheelRadius, defaults.WheelRadius), cmp.Or(spec.Track, most.Y-least.Y, defaults.Track)
	switch spec.Kind {
	case model.Omni:
		spec.Wheelbase = cmp.Or(spec.Wheelbase, most.X-least.X)
	case model.Ackermann:
		b.placeAxles(spec, steering, fixed)
	default:
		spec.Centre = middle(fixed)
	}
	b.wheels = map[string]*model.Wheel{}
	for _, j := range slices.Concat(wheels, steering) {
		offset := b.hub(j).Sub(spec.Centre)
		w := &model.Wheel{Ahead: offset.X, Side: math.Copysign(1, offset.Y), Steers: slices.Contains(steering, j)}
		w.Steered = !w.Steers && isSteered(j)
		if spec.Kind == model.Omni {
			w.Sideways = -w.Side * math.Copysign(1, offset.X)
		}
		b.wheels[j.Name] = w
	}
	balance := 0.0
	for _, w := range b.wheels {
		balance += w.Side
	}
	if named && balance != 0 {
		b.Fail(spec.at.Errorf("the drive names more wheels on one side than on the other: %.60q", spec.wheels[:min(len(spec.wheels), 8)]))
	}
	if len(wheels) == 0 {
		b.note("No wheels were found, so it turns about its root, and no joint moves.")
	}
}

func (b *builder) placeAxles(spec *driveSpec, steering []*sdf.Joint, fixed []geom.Vec2) {
	if len(steering) == 0 || len(fixed) == 0 && spec.Wheelbase == 0 {
		b.Fail(spec.at.Errorf("an Ackermann drive needs steering joints, and either rear wheels or a wheelbase"))
		return
	}
	var front []geom.Vec2
	for _, j := range steering {
		front = append(front, b.hub(j))
	}
	spec.Centre = middle(fixed)
	if len(fixed) == 0 {
		spec.Centre = middle(front).Sub(geom.Vec2{X: spec.Wheelbase})
	}
	const usualSteering = 0.5 // rad
	spec.Wheelbase = cmp.Or(spec.Wheelbase, middle(front).X-spec.Centre.X)
	spec.MaxSteeringAngle = min(cmp.Or(spec.MaxSteeringAngle, steering[0].Upper, usualSteering), 1.5)
}

// hub returns where a wheel stands. A joint may lie anywhere along its axis, so the wheel's geometry is asked first.
func (b *builder) hub(j *sdf.Joint) geom.Vec2 {
	if o := b.outlines[j.Child]; o != nil && rolls(j) {
		return middle(o.hull)
	}
	return j.Pose.Origin.XY()
}

// middle returns that of the box round the points, to the millimetre.
func middle(points []geom.Vec2) geom.Vec2 {
	least, most := geom.Bounds(points)
	return geom.Vec2{X: math.Round((least.X+most.X)*500)/1000 + 0, Y: math.Round((least.Y+most.Y)*500)/1000 + 0}
}
