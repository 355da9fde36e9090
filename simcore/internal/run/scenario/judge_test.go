package scenario

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
	"paddock/simcore/internal/sim/world"
)

// hall has a floor from x = -10 to 6, and again beyond a pit from 9 to 12. A closed store
// stands round (-7, 3.5), a crate round (0, 4), and a thin wall along y = -3 from x = -2 to 2.
func hall(t *testing.T) *scene.Map {
	var triangles []geom.Triangle
	for _, b := range [][6]float64{
		{-10, -6, -0.1, 6, 6, 0}, {9, -6, -0.1, 12, 6, 0}, {-1, 3, 0, 1, 5, 1}, {-2, -3.02, 0, 2, -3, 2},
		{-9, 2, 0, -5, 2.1, 2}, {-9, 5, 0, -5, 5.1, 2}, {-9, 2, 0, -8.9, 5, 2}, {-5.1, 2, 0, -5, 3.3, 2}, {-5.1, 3.6, 0, -5, 5, 2},
	} {
		triangles = scene.AppendBox(triangles, geom.Vec3{X: b[0], Y: b[1], Z: b[2]}, geom.Vec3{X: b[3], Y: b[4], Z: b[5]})
	}
	m, err := floorplan.NewMap("hall", triangles)
	must(t, err)
	return m
}

// driver gives the robot r its command before each tick.
type driver func(w *world.World, r *world.Robot)

// forward drives at a speed until a time.
func forward(speed, until float64) driver {
	return func(w *world.World, r *world.Robot) {
		command := geom.Twist{}
		if w.Seconds() < until {
			command.Linear = speed
		}
		_ = w.Drive(r, command) // which is finite
	}
}

func turn(rate float64) driver {
	return func(w *world.World, r *world.Robot) { _ = w.Drive(r, geom.Twist{Angular: rate}) } // which is finite
}

// until sends no command from a time on.
func until(end float64, drive driver) driver {
	return func(w *world.World, r *world.Robot) {
		if w.Seconds() < end {
			drive(w, r)
		}
	}
}

// hallSite is prepared once, since that takes longer than a run. No test that plays is parallel.
var hallSite *site.Site

// play judges a scenario of 20 s in the hall, and returns its checks and marks, a line each.
func play(t *testing.T, text string, drive driver) (report string, w *world.World) {
	t.Helper()
	s, err := load(t, "version: 1\nduration: 20\n"+text)
	must(t, err)
	if hallSite == nil {
		hallSite = site.New(hall(t))
	}
	w, err = s.World.NewWorld(hallSite, 1)
	must(t, err)
	t.Cleanup(w.Close)
	j, err := start(s, w)
	must(t, err)
	var lines []string
	j.mark = func(kind, text string) {
		lines = append(lines, fmt.Sprintf("%s mark at %g s: %s", kind, w.Seconds(), text))
	}
	for over := len(j.failures) > 0; !over; over = j.step(w) {
		if drive != nil {
			drive(w, w.RobotNamed("r"))
		}
		w.Step()
	}
	for _, c := range j.checks() {
		lines = append(lines, fmt.Sprintf("%s %s: %s", verdict(c.Passed), c.Name, c.Detail))
	}
	return strings.Join(lines, "\n"), w
}

func TestVerdicts(t *testing.T) {
	robot := func(keys string) string { return "robots: {r: {start: {x: 0, y: 0}, " + keys + "}}\n" }
	gate := func(keys string) string {
		return "world: {doors: {gate: {from: [2, -1], to: [2, 1], slide: -2, " + keys + "}}}\n"
	}
	// The battery holds 360 J and loses 10 W, and the dock gives 36 W.
	const powered = "world: {models: {default: {sensors: [{kind: battery, capacity: 0.1, idle_power: 10, drive_power: 0}]}}, docks: {home: {x: 2, y: 0, power: 36}}}\n"
	still := forward(0, 0)
	meddle := func(input world.Input) driver {
		return func(w *world.World, r *world.Robot) {
			still(w, r)
			if w.Steps() == 300 {
				must(t, w.Apply(input))
			}
		}
	}
	for name, c := range map[string]struct {
		text  string
		drive driver
		want  []string // patterns; the run passes unless one starts with FAIL
	}{
		"never commanded": {robot(""), nil, []string{"FAIL controller: the robot was never commanded"}},
		"meant to idle":   {robot("idle: true"), nil, []string{"pass no collision"}},

		"idle, but drives":    {robot("idle: true"), forward(0.5, 2), []string{"FAIL controller: .* meant to be idle"}},
		"told to stand":       {robot(""), still, nil},
		"one zero, then dead": {robot(""), until(0.05, still), []string{"FAIL controller: the robot was never told to move"}},
		"falls silent":        {robot(""), until(2, forward(0.5, 2)), []string{`pass controller: its commands stopped at 1\.99 s`}},

		"stops as short as Nav2":  {robot("goals: [{x: 0.44, y: 0}]"), forward(0.1, 1.9), []string{"pass goal 1"}},
		"turns to a near heading": {robot("goals: [{x: 0.25, y: 0, theta: 0.4}]"), until(1, turn(0.2)), []string{"pass goal 1"}},
		"spins and comes back":    {robot("goals: [{x: 0.45, y: 0, theta: 0}]"), until(2*math.Pi-0.5, turn(1)), []string{"FAIL goal 1.* did not drive there"}},
		"a fault at the very end": {robot("") + "events: [{at: 20, for: 30, lidar_off: true}]", still, []string{"FAIL lidar_off at 20 s: it never took effect"}},
		"a fault cut short":       {robot("") + "events: [{at: 19, for: 30, lidar_off: true}]", still, []string{"pass lidar_off at 19 s: lasted 1.00 of its 30 s"}},
		"a fault after the last goal": {robot("goals: [{x: 2, y: 0}]") + "events: [{at: 9, slip: 0.5}]", forward(0.5, 4),
			[]string{"pass slip at 9 s: happened after the robot had reached its last goal"}},
		"a door half shut": {robot("") + gate("open: true, duration: 2") + "events: [{at: 1, for: 1, shut: gate}]", still,
			[]string{`pass shut at 1 s: door "gate" was still 50% open`}},
		"a goal is reached": {robot("goals: [{x: 2, y: 0}]"), forward(0.5, 4),
			[]string{`goal mark at 0.01 s: r is given goal 1`, `goal mark at 5\.\d+ s: r reaches goal 1`}},
		"a near goal is driven to": {robot("goals: [{x: 0.3, y: 0}]"), forward(0.1, 3), []string{"pass goal 1"}},
		"never moved": {robot("goals: [{x: 0.4, y: 0, by: 5}, {x: -0.4, y: 0}]"), still,
			[]string{"FAIL goal 1.* did not drive there", "FAIL goal 2.*never came up, since goal 1", "goal mark at 5.01 s: r misses goal 1"}},
		"only twitched":         {robot("goals: [{x: 0.4, y: 0}]"), forward(0.1, 0.2), []string{"FAIL goal 1.* did not drive there"}},
		"a second goal nearby":  {robot("goals: [{x: 2, y: 0}, {x: 2, y: 0.4}]"), forward(0.5, 4), []string{"pass goal 1", "FAIL goal 2.* did not drive there"}},
		"carried to its goal":   {robot("goals: [{x: 4, y: 2}]") + "events: [{at: 2, kidnap: {x: 4, y: 2}}]", forward(0.5, 1), []string{"FAIL goal 1"}},
		"another heading":       {robot("goals: [{x: 2, y: 0, theta: 90deg}]"), forward(0.5, 4), []string{"FAIL goal 1.* 90.0 degrees off its heading"}},
		"a place's heading":     {robot("goals: [p]") + "world: {places: {p: {x: 2, y: 0, theta: 1}}}", forward(0.5, 4), []string{"FAIL goal 1.* 57.3 degrees off"}},
		"any heading":           {robot("goals: [{x: 2, y: 0, theta: 3, heading_tolerance: 180deg}]"), forward(0.5, 4), []string{"pass goal 1"}},
		"docked":                {robot("goals: [{x: 2.008, y: 0, theta: 0.5deg, tolerance: 0.01, heading_tolerance: 1deg}]"), forward(0.5, 4), []string{"pass goal 1"}},
		"2 cm short of a dock":  {robot("goals: [{x: 2.02, y: 0, tolerance: 0.01}]"), forward(0.5, 4), []string{`FAIL goal 1.* 0.020 m away, with a tolerance of 0.01 m`}},
		"creeps through a dock": {robot("goals: [{x: 0.1, y: 0, tolerance: 0.01}]"), forward(0.01, 20), []string{"FAIL goal 1"}},
		"through a door":        {robot("goals: [{x: 2.15, y: 0}]") + gate(""), forward(0.5, 3.4), []string{`FAIL goal 1.* with door "gate" in between`}},
		"through a wall": {"robots: {r: {start: {x: 0, y: 0, theta: -90deg}, goals: [{x: 0, y: -3.15}]}}", forward(0.5, 5.4),
			[]string{"FAIL goal 1.* with the map in between"}},

		"a goal in a crate":      {robot("goals: [{x: 0, y: 4}]"), nil, []string{`^FAIL goal 1.*\(0, 4\) is blocked: it is inside[^\n]*$`}},
		"a goal in the pit":      {robot("goals: [{x: 7.5, y: 0}]"), nil, []string{"FAIL goal 1.* is blocked: it is beyond the floor"}},
		"a dock too near a wall": {robot("goals: [{x: 0, y: -2.9, tolerance: 0.01}]"), nil, []string{"FAIL goal 1.* fits nowhere within 0.01 m"}},
		"a door too narrow":      {robot("goals: [{x: -7, y: 3.5}]"), nil, []string{"FAIL goal 1.* is unreachable"}},
		"carried past that door": {robot("goals: [{x: -6, y: 3.5}]") + "events: [{at: 0, kidnap: {x: -8, y: 3.5}}]", forward(0.5, 4), []string{"pass goal 1"}},
		"a box on the goal": {robot("goals: [{x: 4, y: 0}]") + "events: [{at: 1, block: {x: 4, y: 0}}]", still,
			[]string{`FAIL goal 1.* is blocked: box "block_1" stands on it`}},

		"hits a box":  {robot("") + "events: [{at: 0, block: {x: 2, y: 0}}]", forward(0.5, 9), []string{`FAIL no collision.* with box "block_1"`}},
		"hits a wall": {"robots: {r: {start: {x: 0, y: 0, theta: 90deg}}}", forward(0.5, 9), []string{"FAIL no collision.* with the map"}},
		"hits a robot": {"robots: {r: {start: {x: 0, y: 0}}, s: {start: {x: 2, y: 0}, idle: true}}", forward(0.5, 9),
			[]string{`FAIL no collision.* with robot "s"`, `FAIL no collision.* with robot "r"`}},
		"stops at the pit": {robot("goals: [{x: 10, y: 0}]"), forward(1, 10), []string{`FAIL no collision.* at \(5\.8\d, 0.00\), with the edge of the floor`, "FAIL goal 1"}},

		"a box on the robot": {robot("") + "events: [{at: 6, block: {x: 0, y: 0}}, {at: 7, kidnap: {x: 3, y: 0}}, {at: 7, lidar_off: true}]", still,
			[]string{`FAIL block at 6 s: .* overlap robot "r"`, "FAIL kidnap at 7 s: it never happened", "FAIL lidar_off at 7 s: it never happened"}},
		"a box waits for a passer-by": {robot("") + "world: {people: {p: {route: [[3, 0], [3, 5]], speed: 0.5, pause: 60}}}\n" +
			"events: [{at: 0, for: 1, block: {x: 3, y: 0}}, {at: 0.1, slip: 0.5}]", still,
			[]string{`pass block at 0 s: happened 1\.\d\d s late`, "event mark at 0.1 s: slip at 0.1 s: r", `event mark at 2\.?\d* s: the end of block`}},
		"a box waits in vain": {robot("") + "world: {people: {p: {route: [[3, 0]]}}}\nevents: [{at: 18, block: {x: 3, y: 0}}]", still,
			[]string{`FAIL block at 18 s: .* overlap person "p"`}},
		"shut overrules the sensor": {robot("goals: [{x: 4, y: 0}]") + gate("sense: 2.5, open: true") + "events: [{at: 0, shut: gate}]", forward(0.3, 13.4),
			[]string{`FAIL no collision.* with door "gate"`, "FAIL goal 1"}},
		"shut overrules the timer": {robot("") + gate("period: 3") + "events: [{at: 0, shut: gate}]", forward(0.4, 20), []string{`FAIL no collision.* with door "gate"`}},
		"a shut door stays shut":   {robot("") + gate("") + "events: [{at: 0, for: 1, shut: gate}]", forward(0.3, 20), []string{`FAIL no collision.* with door "gate"`}},
		"the sensor works again": {robot("goals: [{x: 4, y: 0}]") + gate("sense: 2.5") + "events: [{at: 0, for: 1, shut: gate}]", forward(0.3, 13.4),
			[]string{"pass goal 1"}},
		"a door cannot shut": {"robots: {r: {start: {x: 2, y: 0}}}\n" + gate("open: true") + "events: [{at: 1, shut: gate}]", still,
			[]string{`FAIL shut at 1 s: door "gate" was still \d+% open`}},
		"the API undoes a fault": {robot("") + "events: [{at: 1, slip: 0.5}]", meddle(world.Input{SetFaults: &world.SetFaults{Robot: 1}}),
			[]string{"FAIL slip at 1 s: it was undone"}},
		"a reset undoes a box": {robot("") + "events: [{at: 1, block: {x: 3, y: 0}}]", meddle(world.Input{Reset: &world.Reset{}}),
			[]string{"FAIL block at 1 s: it was undone"}},
		"teleported": {robot(""), meddle(world.Input{Move: &world.Move{Robot: 1, Pose: geom.Pose{X: 3}, Secret: true}}),
			[]string{`FAIL not teleported: .* \(3.00, 0.00\) at 3.00 s`}},
		"runs flat":    {robot("") + powered + "events: [{at: 1, charge: 0.1}]", still, []string{`FAIL battery never flat: 0.0% .*4.6\d s`}},
		"may run flat": {robot("expect: {min_charge: 0}") + powered + "events: [{at: 1, charge: 0.1}]", still, nil},
		"runs low":     {robot("expect: {min_charge: 0.5}") + powered, still, []string{"FAIL charge never below 0.5: 44.4%"}},
		"docks and charges": {robot("goals: [home], expect: {docked: home, charge: 1}") + powered + "events: [{at: 0, charge: 0.2}]", forward(0.5, 4),
			[]string{"pass ends docked at home", "pass ends with a charge of 1"}},
		"stops short of its dock": {robot("goals: [home], expect: {docked: home}") + powered, forward(0.5, 3.6), []string{"pass goal 1", `FAIL ends docked at home: it ended at \(1.8`}},
		"drives over its dock":    {robot("expect: {docked: home}") + powered, forward(0.25, 20), []string{"FAIL ends docked"}},
		"is charged by the API":   {robot("") + powered, meddle(world.Input{SetCharge: &world.SetCharge{Robot: 1, Charge: 1}}), []string{"FAIL charged by docks alone.* 3.01 s"}},
		"sensors fail":            {robot("") + "events: [{at: 1, for: 2, fail: imu}, {at: 2, degrade: scan, noise: 0.1}]", still, []string{"degrade at 2 s: r scan", "at 3 s: the end of fail at 1 s: r imu"}},
		"the API mends a sensor":  {robot("") + "events: [{at: 1, fail: scan}]", meddle(world.Input{SetFaults: &world.SetFaults{Robot: 1}}), []string{"FAIL fail at 1 s: it was undone"}},
		"put where it stands":     {robot(""), meddle(world.Input{Move: &world.Move{Robot: 1}}), nil},
	} {
		t.Run(name, func(t *testing.T) {
			report, _ := play(t, c.text, c.drive)
			for _, want := range c.want {
				if !regexp.MustCompile(want).MatchString(report) {
					t.Errorf("want %s in\n%s", want, report)
				}
			}
			if !strings.Contains(strings.Join(c.want, ""), "FAIL") && strings.Contains(report, "FAIL") {
				t.Errorf("it fails:\n%s", report)
			}
		})
	}
}

func TestOverlappingFaults(t *testing.T) {
	// The robot rolls 0.25 m each second, so the distance shows the slip over time.
	for events, lostSeconds := range map[string]float64{
		"{at: 0, for: 20, slip: 0.5}, {at: 1, for: 1, slip: 0.9}": 19*0.5 + 0.9,
		"{at: 2, for: 8, slip: 0.9}, {at: 4, for: 2, slip: 0.1}":  8 * 0.9,
		"{at: 2, for: 4, slip: 0.5}, {at: 4, for: 4, slip: 0.5}":  6 * 0.5,
		"{at: 4, for: 2, slip: 0.5}, {at: 2, for: 2, slip: 0.5}":  4 * 0.5,
		"{at: 2, slip: 0.9}, {at: 4, slip: 0.5}":                  2*0.9 + 16*0.5,
		"{at: 2, slip: 0.5}, {at: 4, for: 6, slip: 0}":            12 * 0.5,
		"{at: 2, for: 10, slip: 0.5}, {at: 4, for: 2, delay: 0}":  10 * 0.5,
	} {
		report, w := play(t, "robots: {r: {start: {x: 0, y: 0}}}\nevents: ["+events+"]", forward(0.25, 20))
		if got, want := w.RobotNamed("r").Pose.X, 0.25*(20-lostSeconds); math.Abs(got-want) > 0.02 || strings.Contains(report, "FAIL") {
			t.Errorf("%s: it went %.3f m, want %.3f\n%s", events, got, want, report)
		}
	}
}
