package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/world"
)

// dockedFor (s) is how long a robot must have stood still on a dock for that to count.
const dockedFor = 1

func (s *Scenario) addBatteryExpectations(all *Expectations, more Expectations, at yamlfile.Value) error {
	for key, share := range map[string]float64{"min_charge": *cmp.Or(more.MinCharge, new(0.0)), "charge": more.Charge} {
		if share < 0 || share > 1 {
			return at.Key(key).Errorf("%g is out of range; give 0 to 1, where 0.8 is 80%%", share)
		}
	}
	switch {
	case (more.Docked != "" || at.Key("docked").Exists()) && !slices.ContainsFunc(s.site.Docks, func(d world.Dock) bool { return d.Name == more.Docked }):
		return at.Key("docked").Errorf("the world has no dock named %.40q", more.Docked)
	case more.Docked != "" && all.Docked != "" && more.Docked != all.Docked:
		return at.Key("docked").Errorf("the whole scenario expects dock %.40q already, and a robot cannot end on two", all.Docked)
	case more.MinCharge != nil && (all.MinCharge == nil || *more.MinCharge > *all.MinCharge):
		all.MinCharge = more.MinCharge
	}
	all.Charge, all.Docked = max(all.Charge, more.Charge), cmp.Or(all.Docked, more.Docked)
	return nil
}

// checkModel refuses what a robot's model cannot meet, and events that it has no sensor for.
func (s *Scenario) checkModel(spec *Robot, r *world.Robot) error {
	if (spec.Expect.MinCharge != nil || spec.Expect.Charge > 0) && !r.Model().HasBattery() {
		return spec.at.Errorf("a charge is expected of it, but the model %q has no battery; give it a sensor of that kind", r.ModelName)
	}
	for _, e := range s.Events {
		if err := e.checkModel(r.Model()); err != nil && e.robot() == spec.Name {
			return err
		}
	}
	return nil
}

// power is what has been seen of a robot's battery and docking.
type power struct {
	least   float64
	leastAt sighting
	// dock is the one that it stands still on, since that time.
	dock  *world.Dock
	since float64
	now   float64
	// settled is its charge after the latest tick and events.
	settled float64
}

func (p *power) watch(w *world.World, r *world.Robot, here sighting) {
	if p.now = here.time; r.Charge() < p.least {
		p.least, p.leastAt = r.Charge(), here
	}
	if dock := w.DockOf(r); dock != p.dock || r.Velocity() != (geom.Twist{}) {
		p.dock, p.since = dock, here.time
	}
}

// wasRecharged reports whether the latest tick has brought more charge than a dock can have given.
func (p *power) wasRecharged(w *world.World, r *world.Robot) bool {
	const rounding = 1e-9
	most := p.settled + rounding
	if dock := cmp.Or(w.DockOf(r), p.dock); dock != nil && r.Sensors().Battery != nil {
		most += dock.Power * world.Tick.Hours() / r.Sensors().Battery.Capacity
	}
	return r.Charge() > most
}

func (p *power) isOn(dock string) bool {
	return p.dock != nil && p.dock.Name == dock && p.now-p.since >= dockedFor
}

// awaitsEnd reports whether something that is expected at the end is still to come.
func (t *track) awaitsEnd() bool {
	return t.robot.Charge() < t.Expect.Charge || t.Expect.Docked != "" && !t.power.isOn(t.Expect.Docked)
}

func (t *track) checkPower(add func(passed bool, name, detail string)) {
	t.power.least = min(t.power.least, t.robot.Charge()) // The run may have ended before its first tick.
	least := fmt.Sprintf("%.1f%% %v", 100*t.power.least, t.power.leastAt)
	if limit := t.Expect.MinCharge; limit != nil {
		add(t.power.least >= *limit, fmt.Sprintf("charge never below %g", *limit), least)
	} else if t.power.least == 0 {
		add(false, "battery never flat", least+`; say "min_charge: 0" if that is meant`)
	}
	if t.Expect.Charge > 0 {
		add(t.robot.Charge() >= t.Expect.Charge, fmt.Sprintf("ends with a charge of %g", t.Expect.Charge), fmt.Sprintf("%.1f%%", 100*t.robot.Charge()))
	}
	switch name := "ends docked at " + t.Expect.Docked; {
	case t.Expect.Docked == "":
	case t.power.isOn(t.Expect.Docked):
		add(true, name, fmt.Sprintf("since %.2f s", t.power.since))
	default:
		pose := t.robot.Pose
		add(false, name, fmt.Sprintf("it ended at (%.2f, %.2f), heading %.2f, and had not stood still on that dock for a second", pose.X, pose.Y, pose.Theta))
	}
}
