package world

import (
	"cmp"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/pilot"
)

// protectiveField implements [pilot.Field] for a worker's subject.
type protectiveField struct {
	*worker
	around []*collider
	leaf   footprint
}

func (f *protectiveField) Velocity() geom.Twist { return f.subject.Velocity() }

func (f *protectiveField) Look(reach float64) bool {
	r := f.subject
	reach += r.collider.boundingRadius
	f.around = append(f.around[:0], f.near(r.collider.at, reach+f.world.longestStop, &r.collider)...)
	return len(f.around) > 0 || r.unsampled || r.plan.Clearance(r.collider.at) <= reach
}

func (f *protectiveField) Meets(pose geom.Pose) pilot.Wait {
	r, body := f.subject, &f.trial
	body.try(&r.collider, pose)
	var first *collider
	for _, other := range f.around {
		if (body.overlaps(&other.footprint) || f.meetsAhead(other)) && (first == nil || cmp.Or(cmp.Compare(other.rank(), first.rank()), cmp.Compare(other.name(), first.name())) < 0) {
			first = other
		}
	}
	switch plan := r.plan.Successor(body.at); {
	case first == nil && (f.meetsMap(body, plan) || r.unsampled && !plan.Supports(body.at)):
		return pilot.Wait{Kind: pilot.ForWay}
	case first == nil:
		return pilot.Wait{}
	case first.robot != nil:
		return pilot.Wait{Kind: pilot.ForRobot, Name: first.name()}
	case first.thing.Door.Lift != "":
		return pilot.Wait{Kind: pilot.ForLift, Name: first.thing.Door.Lift}
	case first.thing.Kind == Door:
		return pilot.Wait{Kind: pilot.ForDoor, Name: first.name()}
	}
	return pilot.Wait{Kind: pilot.ForThing, Name: first.name()}
}

func (s *collider) name() string {
	if s.robot != nil {
		return s.robot.Name
	}
	return s.thing.Name
}

// meetsAhead reports whether the trial overlaps where a guided vehicle is going to stop, or where a moving door is going to swing.
func (f *protectiveField) meetsAhead(other *collider) bool {
	if r := other.robot; r != nil {
		return r.stopping != (geom.Vec2{}) && slices.ContainsFunc([]float64{0.5, 1}, func(share float64) bool {
			shift, corners := r.stopping.Scale(share), f.leaf.corners[:0]
			for _, corner := range other.corners {
				corners = append(corners, corner.Add(shift))
			}
			f.leaf = other.footprint
			f.leaf.at, f.leaf.corners = other.at.Add(shift), corners
			return f.trial.overlaps(&f.leaf)
		})
	}
	if t := other.thing; t.Door.Swing != 0 && t.Openness > 0 {
		for openness := 1.0; openness > t.Openness; openness -= 0.125 {
			// A vehicle that is in the door's way already does better to drive on.
			if f.leaf.try(other, t.doorPose(openness)); f.trial.overlaps(&f.leaf) && !f.subject.collider.overlaps(&f.leaf) {
				return true
			}
		}
	}
	return false
}
