package world

import (
	"cmp"
	"fmt"
	"math"

	"paddock/simcore/internal/sim/geom"
)

// MaxDocks limits those of a world.
const MaxDocks = 2000

// Dock charges a robot that stands at its pose. It is no obstacle.
type Dock struct {
	Name string    `json:"name"`
	Pose geom.Pose `json:"pose"`
	// Power is what it puts into a battery, in watts.
	Power float64 `json:"power"`
	// Tolerance (m) and HeadingTolerance (rad) are how far off a robot's origin may be.
	Tolerance        float64 `json:"tolerance"`
	HeadingTolerance float64 `json:"heading_tolerance"`
}

// DefaultDock is one at the origin, with no name.
func DefaultDock() Dock { return Dock{Power: 200, Tolerance: 0.1, HeadingTolerance: math.Pi / 8} }

// Validate says why no world can have it.
func (d *Dock) Validate() error {
	if !(d.Power > 0 && d.Power <= 1e7 && d.Tolerance >= 0.001 && d.Tolerance <= 5 && d.HeadingTolerance > 0 && d.HeadingTolerance <= 2*math.Pi) {
		return fmt.Errorf("power %g, tolerance %g and heading_tolerance %g: give above 0 and at most 10 MW, 0.001 to 5 m, and above 0 and at most a turn",
			d.Power, d.Tolerance, d.HeadingTolerance)
	}
	return cmp.Or(CheckName(d.Name), checkPose(d.Pose))
}

// dockIndex finds the docks at a point.
type dockIndex struct {
	poses  []geom.Pose
	byCell map[[2]int][]*Dock
	byName map[string]*Dock
}

func (w *World) addDocks() error {
	if len(w.setup.Docks) > MaxDocks {
		return Refuse(ErrLimit, "there are %d docks, and the limit is %d", len(w.setup.Docks), MaxDocks)
	}
	w.docks.byCell, w.docks.byName = map[[2]int][]*Dock{}, map[string]*Dock{}
	for i := range w.setup.Docks {
		d := &w.setup.Docks[i]
		if err := cmp.Or(d.Validate(), w.checkLevels(d.Pose.Level)); err != nil {
			return fmt.Errorf("dock %q: %w", d.Name, err)
		}
		w.docks.poses, w.docks.byName[d.Name] = append(w.docks.poses, d.Pose), d
		for column := cellOf(d.Pose.X - d.Tolerance); column <= cellOf(d.Pose.X+d.Tolerance); column++ {
			for row := cellOf(d.Pose.Y - d.Tolerance); row <= cellOf(d.Pose.Y+d.Tolerance); row++ {
				w.docks.byCell[[2]int{column, row}] = append(w.docks.byCell[[2]int{column, row}], d)
			}
		}
	}
	return nil
}

// DockOf returns the dock that a robot stands on, or nil.
func (w *World) DockOf(r *Robot) *Dock {
	for _, d := range w.docks.byCell[[2]int{cellOf(r.Pose.X), cellOf(r.Pose.Y)}] {
		if d.Pose.Level == r.Pose.Level && d.Pose.Position().Sub(r.Pose.Position()).Len() <= d.Tolerance &&
			math.Abs(geom.WrapAngle(d.Pose.Theta-r.Pose.Theta)) <= d.HeadingTolerance && r.isLevelWith(d.Pose) {
			return d
		}
	}
	return nil
}

func (w *World) dockPower(r *Robot) float64 {
	if d := w.DockOf(r); d != nil && (!r.Guided() || r.Vehicle().Charging) {
		return d.Power
	}
	return 0
}

// Charge returns that of the robot's battery, from 0 to 1. At 0 it does not drive. One with no battery always has 1.
func (r *Robot) Charge() float64 { return 1 - r.Drained }

func (r *Robot) startBattery() {
	if battery := r.compiled.battery; battery != nil {
		r.Drained = 1 - battery.Charge
	}
}

// runBattery drains or charges a robot's for one tick.
func (w *World) runBattery(r *Robot) {
	const secondsPerHour = 3600
	battery := r.compiled.battery
	gained := geom.Mul(battery.Power(r.Charge(), w.dockPower(r), r.Wheels), dt/secondsPerHour) / battery.Capacity
	r.Drained = min(max(r.Drained-gained, 0), 1)
}

// SetCharge gives a robot's battery a charge from 0 to 1.
type SetCharge struct {
	Robot  int32   `json:"robot"`
	Charge float64 `json:"charge"`
}

func (s *SetCharge) apply(r *Robot) error {
	switch {
	case r.compiled.battery == nil:
		return fmt.Errorf("robot %q has no battery: give its model a sensor of that kind", r.Name)
	case !(s.Charge >= 0 && s.Charge <= 1):
		return fmt.Errorf("a charge is from 0 to 1, not %g", s.Charge)
	}
	r.Drained = 1 - s.Charge
	return nil
}
