package scenario

import (
	"fmt"
	"slices"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/traffic"
	"paddock/simcore/internal/sim/world"
)

// fleetName stands for all the world's own robots, in a check.
const fleetName = "fleet"

// TrafficExpectations are of all robots together, from the end of the warm-up. Nil expects nothing.
type TrafficExpectations struct {
	TasksPerHour  *float64 `yaml:"tasks_per_hour"`
	MaxStandstill *float64 `yaml:"max_standstill"`
	// MaxErrors is how many that [world.World.OnError] hears of are allowed, in the whole run.
	MaxErrors int `yaml:"max_errors"`
}

// commonKeys are those of the scenario's own expect.
type commonKeys struct {
	Each    Expectations        `yaml:",inline"`
	Traffic TrafficExpectations `yaml:",inline"`
}

// readCommon reads what is expected of the traffic, and of each robot of the world's fleet.
func (s *Scenario) readCommon(at yamlfile.Value) (err error) {
	var keys commonKeys
	if err := at.Decode(&keys); err != nil {
		return err
	}
	s.Traffic, s.fleet.at = keys.Traffic, at
	if least := s.Traffic.TasksPerHour; least != nil && *least <= 0 {
		return at.Key("tasks_per_hour").Errorf("%g holds for any run; give a number above 0", *least)
	}
	if most := s.Traffic.MaxStandstill; most != nil && (*most <= 0 || *most >= s.Duration) {
		return at.Key("max_standstill").Errorf("%g is out of range; give seconds above 0 and below the duration, %g s", *most, s.Duration)
	}
	if s.Traffic.MaxErrors < 0 {
		return at.Key("max_errors").Errorf("%d is out of range; give 0 or more", s.Traffic.MaxErrors)
	}
	s.fleet.Expect, err = s.readExpectations(at, yamlfile.Value{})
	return err
}

// fleetWatch is what a judge has seen of the world's fleet, and of the traffic.
type fleetWatch struct {
	// tracks are among the judge's.
	tracks []*track
	worked bool // one of them has had somewhere to go
	// anyWorked says that of any built-in robot, which may be one of the scenario's own.
	anyWorked bool
	// meter is nil unless there is a fleet or something is expected of the traffic. It is not the API's, which anyone may restart.
	meter *traffic.Meter
	// errors counts the vehicles'.
	errors     int
	firstError string
}

func (j *judge) noteError(r *world.Robot, reason string) {
	if j.fleet.errors++; j.fleet.errors == 1 {
		j.fleet.firstError = fmt.Sprintf("%s at %.2f s: %s", r.Name, j.now(), reason)
	}
}

// watchFleet takes on the robots that the world has beside the scenario's own.
func (j *judge) watchFleet() error {
	s, own := j.scenario, j.tracks
	for _, r := range j.world.Robots() {
		if !r.InFleet() || slices.ContainsFunc(own, func(t *track) bool { return t.robot == r }) {
			continue
		}
		spec := s.fleet
		spec.Name, spec.Fleet = r.Name, true
		if err := s.checkModel(&spec, r); err != nil {
			return err
		}
		j.fleet.tracks = append(j.fleet.tracks, newTrack(&spec, r))
	}
	if len(j.fleet.tracks) == 0 && len(s.Broker)+len(s.Manager) > 0 {
		return s.top.Errorf("a broker or manager needs robots to manage; give the world a fleet")
	}
	j.tracks = append(j.tracks, j.fleet.tracks...)
	if len(j.fleet.tracks) > 0 || s.Traffic != (TrafficExpectations{}) {
		j.fleet.meter = traffic.NewMeter(j.world)
	}
	return nil
}

func (j *judge) measure() {
	f := &j.fleet
	f.worked = f.worked || slices.ContainsFunc(f.tracks, (*track).hasWork)
	f.anyWorked = f.anyWorked || slices.ContainsFunc(j.tracks, (*track).hasWork)
	if f.meter == nil {
		return
	}
	if j.world.Steps() <= j.start {
		f.meter.Restart()
	}
	f.meter.Observe()
}

func (t *track) hasWork() bool { return t.Fleet && (t.robot.Status().Busy || t.robot.OrdersDone > 0) }

// report is nil unless the traffic was measured.
func (j *judge) report() *traffic.Report {
	if j.fleet.meter == nil || j.now() <= 0 {
		return nil
	}
	return new(j.fleet.meter.Report())
}

// fleetChecks gives one check for each expectation, with the first robot that failed it.
func (j *judge) fleetChecks() (checks []Check) {
	var failed []int
	for _, t := range j.fleet.tracks {
		for _, own := range t.checks(j) {
			i := slices.IndexFunc(checks, func(c Check) bool { return c.Name == own.Name })
			if i < 0 {
				i, checks, failed = len(checks), append(checks, Check{Robot: fleetName, Name: own.Name, Passed: true}), append(failed, 0)
			}
			if own.Passed {
				continue
			}
			if failed[i]++; checks[i].Passed {
				checks[i].Passed, checks[i].Detail = false, t.Name+": "+own.Detail
			}
		}
	}
	for i := range checks {
		if !checks[i].Passed {
			checks[i].Detail = fmt.Sprintf("%d of %d robots fail, such as %s", failed[i], len(j.fleet.tracks), checks[i].Detail)
		}
	}
	return slices.Concat(checks, j.workChecks(), j.errorChecks())
}

func (j *judge) errorChecks() []Check {
	f, most := &j.fleet, j.scenario.Traffic.MaxErrors
	if len(j.scenario.Broker) == 0 {
		return nil
	}
	check := Check{Robot: fleetName, Name: "no error with an order", Passed: f.errors <= most}
	if most > 0 {
		check.Name = fmt.Sprintf("at most %d errors with orders", most)
	}
	if f.errors > 0 {
		check.Detail = fmt.Sprintf("%d, the first by %s", f.errors, f.firstError)
	}
	if !check.Passed && most == 0 {
		check.Detail += "; give a max_errors if that is meant"
	}
	return []Check{check}
}

// workChecks fails built-in robots that did nothing, and so could break no expectation.
func (j *judge) workChecks() []Check {
	s, f := j.scenario, &j.fleet
	managed := len(s.Manager)+len(s.Broker) > 0
	// Beside a robot under test, a fleet may be meant to stand about.
	if !managed && slices.ContainsFunc(s.Robots, func(r *Robot) bool { return !r.Fleet || r.Expect.Docked != "" || r.Expect.Charge > 0 }) {
		return nil
	}
	if !f.anyWorked || managed && !f.worked {
		advice := `give goals, say "patrol: true" in the world, or see the manager's output`
		if j.world.Setup().Patrol && !managed {
			advice = "the patrol found no free place a metre away, so give it more floor or fewer robots"
		}
		return []Check{{Robot: fleetName, Name: "has work", Detail: "none ever had somewhere to go: " + advice}}
	}
	report, busy := j.report(), 0
	for _, t := range j.tracks {
		if t.robot.Status().Busy {
			busy++
		}
	}
	if report == nil || s.Traffic.MaxStandstill != nil || report.Tasks > 0 || busy == 0 || report.Standing < busy {
		return nil
	}
	return []Check{{Robot: fleetName, Name: "gets on", Detail: "no task was done, and all that have one ended at a standstill; give a max_standstill if that is meant"}}
}

func (j *judge) trafficChecks() (checks []Check) {
	expect, report := j.scenario.Traffic, j.report()
	if report == nil {
		report = new(traffic.Report)
	}
	if least := expect.TasksPerHour; least != nil {
		check := Check{Name: fmt.Sprintf("%g tasks an hour", *least), Passed: report.TasksPerHour >= *least}
		check.Detail = fmt.Sprintf("%.1f, from %d in %.1f s", report.TasksPerHour, report.Tasks, report.Seconds)
		if j.now() < j.scenario.Duration {
			check.Passed, check.Detail = false, check.Detail+"; the run ended early"
		}
		checks = append(checks, check)
	}
	if most := expect.MaxStandstill; most != nil {
		check := Check{Name: fmt.Sprintf("no standstill over %g s", *most), Passed: report.LongestStop <= *most, Detail: fmt.Sprintf("the longest was %.1f s", report.LongestStop)}
		if report.BusySeconds == 0 {
			check.Passed, check.Detail = false, "no robot ever had somewhere to go"
		} else if len(report.WorstStandstills) > 0 {
			check.Detail = report.WorstStandstills[0].Describe()
		}
		checks = append(checks, check)
	}
	return checks
}
