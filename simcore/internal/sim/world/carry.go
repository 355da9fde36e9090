package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// pickReach (m) is how far from a load's middle a robot under it may stand, and how far from its body one before or behind it.
const pickReach = 0.3

// Carried is a load on a robot. It is never changed in place.
type Carried struct {
	Name string     `json:"name"`
	Body model.Body `json:"body"`
	// Offset is its pose in the robot's frame.
	Offset geom.Pose `json:"offset"`
}

// burden is what follows from a robot's load. Its collider is then the outline round both.
type burden struct {
	thing *Thing
	// model and body are the robot's own.
	model *compiledModel
	body  footprint
}

// Pick has a robot take up a load where that stands. With no name it takes the nearest within reach.
type Pick struct {
	Robot int32  `json:"robot"`
	Name  string `json:"name,omitempty"`
	// Type, if set, must be the load's.
	Type string `json:"type,omitempty"`
}

// Drop has a robot put its load down where that is.
type Drop struct {
	Robot int32 `json:"robot"`
}

// Load returns what the robot carries, or nil.
func (r *Robot) Load() *Thing {
	if r.burden == nil {
		return nil
	}
	return r.burden.thing
}

// Outline returns the body that meets obstacles, which takes in a load.
func (r *Robot) Outline() model.Body { return r.compiled.model.Body }

func (r *Robot) atRest() bool {
	return r.Wheels.Planar().Len() <= restingSpeed && math.Abs(r.Wheels.Angular) <= restingSpeed
}

// reaches reports whether a robot stands under a load's middle, or has it just before or behind itself.
func (r *Robot) reaches(t *Thing) bool {
	if t.Now.Level != r.Pose.Level || !r.plan.Shares(t.plan, t.collider.at) {
		return false
	}
	if r.collider.height <= t.Load.Clearance {
		return t.collider.at.Sub(r.collider.at).Len() <= pickReach
	}
	body := r.Outline()
	back, front := geom.Vec2{X: -body.Radius}, geom.Vec2{X: body.Radius}
	if len(body.Polygon) > 0 {
		back, front = geom.Bounds(body.Polygon)
	}
	return t.collider.meets(geom.Segment{A: r.Pose.Apply(geom.Vec2{X: back.X - pickReach}), B: r.Pose.Apply(geom.Vec2{X: front.X + pickReach})})
}

// findLoad returns the one that a pick is for.
func (w *World) findLoad(r *Robot, request Pick) (found *Thing, err error) {
	const reach = "stand within 0.3 m of its middle, or, if too tall for that, with it at most 0.3 m ahead or behind"
	if request.Name != "" {
		switch found = w.Thing(request.Name); {
		case found == nil || !found.IsLoad():
			return nil, Refuse(ErrNotFound, "there is no shelf or pallet named %q", request.Name)
		case found.carrier != nil:
			return nil, Refuse(ErrBlocked, "%s carries %s", &found.carrier.collider, &found.collider)
		case !r.reaches(found):
			return nil, Refuse(ErrBlocked, "%s is out of reach: %s", &found.collider, reach)
		}
		return found, nil
	}
	distance := func(t *Thing) float64 { return t.collider.at.Sub(r.collider.at).Len() }
	for _, other := range w.near(r.collider.at, r.collider.boundingRadius+pickReach, &r.collider) {
		if t := other.thing; t != nil && t.IsLoad() && r.reaches(t) &&
			(found == nil || cmp.Or(cmp.Compare(distance(t), distance(found)), cmp.Compare(t.Name, found.Name)) < 0) {
			found = t
		}
	}
	if found == nil {
		return nil, Refuse(ErrBlocked, "no shelf or pallet is within reach: %s", reach)
	}
	return found, nil
}

func (w *World) pick(r *Robot, request Pick) error {
	if r.burden != nil {
		return Refuse(ErrBlocked, "%s carries %s already", &r.collider, &r.burden.thing.collider)
	}
	t, err := w.findLoad(r, request)
	switch {
	case err != nil:
		return err
	case request.Type != "" && request.Type != t.LoadType():
		return Refuse(ErrBlocked, "%s is of type %q, not %q", &t.collider, t.LoadType(), request.Type)
	case !r.atRest():
		return Refuse(ErrBlocked, "%s is moving: stop it first", &r.collider)
	}
	at := t.Now.Position().Sub(r.Pose.Position()).Rotate(geom.SinCos(-r.Pose.Theta))
	carried := &Carried{Name: t.Name, Body: t.Body, Offset: geom.Pose{X: at.X, Y: at.Y, Theta: geom.WrapAngle(t.Now.Theta - r.Pose.Theta)}}
	laden := r.compiled.laden(carried)
	terrain := r.terrainOf(laden)
	plan := r.planNear(terrain, r.Pose, onTheSpot)
	if err = w.checkMap(laden, terrain, plan, r.Pose); !r.plan.Shares(plan, r.Pose.Position()) {
		err = errOnTheMap
	}
	if err != nil {
		return Refuse(ErrBlocked, "%s cannot be lifted: with it, %v", &t.collider, err)
	}
	t.withdraw()
	if other := w.bodyOverlapping(&w.trial, &r.collider); other != nil {
		w.insertThing(t)
		return Refuse(ErrBlocked, "%s cannot be lifted: with it, the body would overlap %s", &t.collider, other)
	}
	r.Carried = carried
	r.shoulder()
	w.refit(r)
	r.hold(t)
	return nil
}

func (w *World) drop(r *Robot) error {
	switch t := r.Load(); {
	case t == nil:
		return Refuse(ErrBlocked, "%s carries nothing", &r.collider)
	case !r.atRest():
		return Refuse(ErrBlocked, "%s is moving: stop it first", &r.collider)
	default:
		if err := w.checkThing(&t.ThingState, false); err != nil {
			return Refuse(ErrBlocked, "%v", err)
		}
		w.unload(r)
		w.insertThing(t)
		r.LoadsDropped++
		return nil
	}
}

// unload parts a robot from its load, if it has one, which no body meets until it is inserted.
func (w *World) unload(r *Robot) {
	if r.burden != nil {
		t := r.burden.thing
		t.carrier, t.plan = nil, t.terrain.Level(t.Now.Level).Nearest(t.Now.Position(), r.ground.Z)
		t.place(t.Now)
		r.takeShape(r.burden.model)
		r.Carried, r.burden = nil, nil
		w.refit(r)
	}
}

// leaveLoad puts down that of a robot that leaves the world. Where no load can stand, it goes too.
func (w *World) leaveLoad(r *Robot) {
	t := r.Load()
	if t == nil {
		return
	}
	if w.unload(r); w.checkThing(&t.ThingState, false) == nil {
		w.insertThing(t)
	} else {
		w.forgetThing(t)
	}
}

// shoulder gives a robot the outline that goes with its Carried.
func (r *Robot) shoulder() {
	r.burden = &burden{model: r.compiled}
	r.takeShape(r.compiled.laden(r.Carried))
}

func (r *Robot) takeShape(k *compiledModel) {
	r.compiled, r.terrain = k, r.terrainOf(k)
	r.collider.shape, r.collider.boundingRadius, r.collider.height = &k.model.Body, k.boundingRadius, k.model.Body.Height
	r.collider.free, r.isolation = freeDisc{}, isolation{}
}

func (r *Robot) terrainOf(k *compiledModel) *floorplan.Terrain {
	if r.pilot != nil {
		return k.piloted()
	}
	return k.terrain
}

// refit stands a robot whose shape has changed where it is.
func (w *World) refit(r *Robot) {
	r.putAt(r.Pose)
	w.insert(&r.collider, r.Pose, r.compiled.model.Drive.TopSpeed())
}

// hold completes shoulder with the thing itself.
func (r *Robot) hold(t *Thing) {
	t.withdraw()
	r.burden.thing, t.carrier = t, r
	r.moveLoad()
}

// moveLoad brings a robot's load to where the robot is.
func (r *Robot) moveLoad() {
	b, offset := r.burden, r.Carried.Offset
	at := r.Pose.Apply(offset.Position())
	b.thing.place(geom.Pose{X: at.X, Y: at.Y, Theta: geom.WrapAngle(r.Pose.Theta + offset.Theta), Level: r.Pose.Level})
	b.body.set(&b.model.model.Body, b.model.boundingRadius, r.Pose)
	b.body.ground, b.body.height = r.ground.Z, b.model.model.Body.Height
}

// laden returns the model as it is under a load: as tall as the taller, and with the convex outline round both.
func (k *compiledModel) laden(load *Carried) *compiledModel {
	const sides = 16
	laden, m := *k, *k.model
	points := slices.Clone(m.Body.Polygon)
	if len(points) == 0 {
		_, cos := geom.SinCos(math.Pi / sides)
		for i := range sides {
			points = append(points, geom.Vec2{X: m.Body.Radius / cos}.Rotate(geom.SinCos(geom.Mul(float64(i)+0.5, 2*math.Pi/sides))))
		}
	}
	for _, corner := range load.Body.Polygon {
		points = append(points, load.Offset.Apply(corner))
	}
	body := ladenBody(k.model, load.Body.Height)
	m.Body = model.Body{Polygon: geom.Hull(points), Height: body.Height}
	// Rounding up to 5 cm lets robots with like loads share what is derived from the radius.
	laden.model, laden.boundingRadius = &m, math.Ceil(geom.Mul(m.Body.BoundingRadius(), 20))/20
	laden.terrain = k.site.Terrain(body)
	body.KnownFloorOnly = true
	laden.piloted = func() *floorplan.Terrain { return k.site.Terrain(body) }
	laden.chassis = sync.OnceValue(laden.newChassis)
	return &laden
}

// checkLoads returns the names of those that a snapshot's robots carry.
func checkLoads(snapshot *Snapshot) (map[string]bool, error) {
	loads, carried := map[string]*ThingState{}, map[string]bool{}
	for i := range snapshot.Things {
		loads[snapshot.Things[i].Name] = &snapshot.Things[i]
	}
	for i := range snapshot.Robots {
		c := snapshot.Robots[i].Carried
		if c == nil {
			continue
		}
		t := loads[c.Name]
		if t == nil || !t.IsLoad() || t.validate() != nil || carried[c.Name] || !(c.Offset.Position().Len() <= 1000) || checkPose(c.Offset) != nil ||
			t.Body.Height != c.Body.Height || !slices.Equal(t.Body.Polygon, c.Body.Polygon) {
			return nil, fmt.Errorf("robot %q in the snapshot: its load is not one of the things", snapshot.Robots[i].Name)
		}
		carried[c.Name] = true
	}
	return carried, nil
}

// solids yields what light meets of a body, and whose each part is. A laden robot is more than its outline.
func (s *collider) solids(yield func(*footprint, *collider) bool) {
	if s.robot == nil || s.robot.burden == nil {
		yield(&s.footprint, s)
		return
	}
	b := s.robot.burden
	goOn := yield(&b.body, s) && yield(&b.thing.collider.footprint, &b.thing.collider)
	for i := 0; goOn && i < len(b.thing.legs); i++ {
		goOn = yield(&b.thing.legs[i].footprint, &b.thing.collider)
	}
}
