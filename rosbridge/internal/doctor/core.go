package doctor

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"paddock/internal/buildinfo"
	"paddock/internal/coreapi"
	"paddock/proto/client"
)

const (
	// stillFor is how long time must stand for lockstep to count as stuck. It is over the
	// bridge's default --idle-after, at which a stack that fell silent lets go.
	stillFor = 1500 * time.Millisecond
	// slowShare is the share of the speed asked for under which a core counts as overloaded.
	slowShare     = 0.8
	streamTimeout = 5 * time.Second
)

var remedies = map[coreapi.Fault]string{
	coreapi.NoSuchHost: "set SIM_HOST or --host to the core's name or address; in Compose, the containers must share a network",
	coreapi.NoListener: "start simcore, or set SIM_HOST and SIM_PORT; a core that other hosts or containers call needs --listen 0.0.0.0",
	coreapi.NoAnswer:   "wait if the core is loading a large map; otherwise check SIM_HOST, that no firewall drops the port, and that the core is not suspended",
	coreapi.WantsTLS:   "set SIM_TLS=true or give --tls",
	coreapi.LacksTLS:   "unset SIM_TLS and drop --tls, or start the core with --tls-cert and --tls-key",
	coreapi.Untrusted:  "call the core by a name in its certificate; on Linux, name an authority of your own in SSL_CERT_FILE",
	coreapi.NotACore:   "set SIM_PORT or --port to the port in the core's \"listening\" line",
	coreapi.WrongToken: "set SIM_TOKEN or --token to the core's --token",
}

func (e *examination) checkCore(ctx context.Context) {
	api := e.Core.API()
	status, err := api.Status(ctx)
	if failure, ok := errors.AsType[*coreapi.Unreachable](err); ok {
		e.fault(coreArea, remedies[failure.Fault], "%v", failure)
		return
	}
	switch {
	case err != nil:
		e.fault(coreArea, "do as it says, or check that SIM_HOST and SIM_PORT name a core", "the server at %s refuses: %.300s", api.URL, err)
		return
	case status.Contest != "":
		e.fault(coreArea, "start simcore with no command, on another --port, and set SIM_PORT to that", "the core at %s hosts the contest %s, and has no robots for ROS", api.URL, status.Contest)
		return
	}
	if err := openStream(ctx, api); err != nil {
		e.fault(coreArea, "let the proxy in between pass WebSockets on, or call the core directly", "the core answers HTTP, but its stream does not open: %v", err)
		return
	}
	e.coreReached = true
	e.ok(coreArea, "Paddock %s at %s, with %s: %v", status.Version, api.URL, count(status.Robots, "robot"), status)
	if status.Version != buildinfo.Version {
		e.note(coreArea, "if something is amiss, use one release for both", "the core is release %s, and this program %s", status.Version, buildinfo.Version)
	}
	if status.Replay {
		e.note(coreArea, "show it with rosbridge fleet", "the core replays a recording, so no robot can join")
	}
	e.checkTime(ctx, api, status)
}

// openStream checks that the stream opens, and joins no robot.
func openStream(ctx context.Context, api coreapi.Client) error {
	ctx, cancel := context.WithTimeout(ctx, streamTimeout)
	defer cancel()
	conn, err := client.Dial(ctx, api.StreamURL(), client.Options{Token: api.Token})
	if err == nil {
		conn.Close()
	}
	return err
}

func (e *examination) checkTime(ctx context.Context, api coreapi.Client, status coreapi.Status) {
	speed, limited := status.Speed.(float64)
	if status.Speed == "auto" {
		speed, limited = 1, true
	}
	switch {
	case status.Paused:
		e.timeStands = true
		e.fault(coreArea, "run simcore time resume, or press play in the viewer", "the core is paused, so it sends no sensors and /clock stands still")
	case status.Lockstep && status.Robots == 0:
		e.noteNoController()
	case status.Lockstep && len(status.WaitingFor) == 0:
		e.checkControllers(ctx, api, status)
	case len(status.WaitingFor) > 0:
		if sleep(ctx, stillFor) != nil {
			return
		}
		if later, err := api.Status(ctx); err == nil && later.Time == status.Time && len(later.WaitingFor) > 0 {
			e.timeStands = true
			e.fault(coreArea, "make that controller send a command, keep its --control-rate at or under its scan rate, shorten its --idle-after, or drop the core's --lockstep",
				"the core is in lockstep, and time stands still for everyone until the controller of %s answers", list(later.WaitingFor))
		}
	case status.Slowed != nil:
		e.note(coreArea, "give the machine more CPU cores, or run fewer stacks",
			"the world is slowed to %.2g times real time, since the stack of %s is short of CPU time", status.Slowed.Speed, status.Slowed.Robot)
	case !status.Lockstep && limited && status.RealTimeFactor > 0 && status.RealTimeFactor < slowShare*speed:
		e.checkOverload(ctx, api, status, speed)
	}
}

func (e *examination) noteNoController() {
	e.timeStands = true
	e.note(coreArea, "", "the core is in lockstep and no controller is connected, so time starts when the first robot joins")
}

// checkControllers explains a lockstep core whose robots are all parked. It measures the
// time too, because built-in robots run by themselves until the first controller has come.
func (e *examination) checkControllers(ctx context.Context, api coreapi.Client, before coreapi.Status) {
	type robot struct{ Connected bool }
	var robots []robot
	if err := api.Call(ctx, http.MethodGet, "robots", nil, &robots); err != nil || slices.Contains(robots, robot{Connected: true}) {
		return
	}
	if sleep(ctx, stillFor) != nil {
		return
	}
	if later, err := api.Status(ctx); err == nil && later.Time == before.Time {
		e.noteNoController()
	}
}

// checkOverload takes its own measure, since the core's is low for a while after a start.
func (e *examination) checkOverload(ctx context.Context, api coreapi.Client, before coreapi.Status, speed float64) {
	start := time.Now()
	if sleep(ctx, stillFor) != nil {
		return
	}
	later, err := api.Status(ctx)
	if reached := (later.Time - before.Time) / time.Since(start).Seconds(); err == nil && !later.Paused && reached >= 0 && reached < slowShare*speed {
		e.note(coreArea, "give it more processor time, or fewer robots or beams", "the core reaches %.2f times real time, of the %v asked for", reached, speed)
	}
}
