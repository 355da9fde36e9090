package status

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"paddock/internal/rosdomain"
)

// defaultSockets returns the default socket and its numbered alternatives, one for each ROS domain
// that a bridge may pick.
func defaultSockets() []string {
	sockets := []string{DefaultSocket()}
	for number := 2; number <= rosdomain.Last; number++ {
		sockets = append(sockets, socketNamed(fmt.Sprint("paddock-bridge-", number)))
	}
	return sockets
}

func socketsAt(socket string) []string {
	if socket == DefaultSocket() {
		return defaultSockets()
	}
	return []string{socket}
}

// ServeOnFreeSocket is Serve, but if another bridge has the default socket, it takes a numbered one.
func ServeOnFreeSocket(socket string, report func() Report) (server io.Closer, err error) {
	for _, candidate := range socketsAt(socket) {
		if server, err = Serve(candidate, report); err == nil {
			break
		}
	}
	return server, err
}

// AskAll calls ask, which is Ask or AskOwn, on each socket that ServeOnFreeSocket may have used, and returns
// the reports. It fails only if no bridge answers.
func AskAll(socket string, ask func(socket string) (Report, error)) (reports []Report, err error) {
	for _, candidate := range socketsAt(socket) {
		report, failure := ask(candidate)
		switch {
		case failure == nil:
			reports = append(reports, report)
		case err == nil || errors.Is(failure, ErrOtherUser):
			err = failure
		}
	}
	if len(reports) > 0 {
		return reports, nil
	}
	return nil, err
}

// Name is the robot's latest name, or while it has not joined, the one that it asks for.
func (r Report) Name() string { return cmp.Or(r.Environment["ROBOT_NAME"], r.Robot) }

// Filter keeps the reports of the named robot, or all if name is empty. Among those it prefers the
// ones that match the caller's SIM_PORT, ROBOT_NAME and ROS_DOMAIN_ID, which are set inside "rosbridge
// run".
func Filter(reports []Report, name string, getenv func(string) string) ([]Report, error) {
	keep := func(wanted func(Report) bool) []Report {
		return slices.DeleteFunc(slices.Clone(reports), func(r Report) bool { return !wanted(r) })
	}
	if name != "" {
		named := keep(func(r Report) bool { return r.Name() == name })
		if len(named) == 0 {
			return nil, fmt.Errorf("no \"rosbridge run\" here has the robot %q: there is %s", name, describe(reports))
		}
		reports = named
	}
	for _, pointsTo := range []func(Report) bool{
		func(r Report) bool { return strings.HasSuffix(r.Core, ":"+getenv("SIM_PORT")) },
		func(r Report) bool { return r.Name() != "" && r.Name() == getenv("ROBOT_NAME") },
		func(r Report) bool {
			domain := r.Environment["ROS_DOMAIN_ID"]
			return domain != "" && domain == getenv("ROS_DOMAIN_ID")
		},
	} {
		if preferred := keep(pointsTo); len(preferred) > 0 {
			reports = preferred
		}
	}
	return reports, nil
}

// Only returns the single report. If there are several, its error asks the user to choose, since a
// guess could drive the wrong robot.
func Only(reports []Report) (Report, error) {
	if len(reports) != 1 {
		return Report{}, fmt.Errorf("several bridges run here: choose one with --name, or with its core's SIM_PORT. There is %s", describe(reports))
	}
	return reports[0], nil
}

func describe(reports []Report) string {
	var robots []string
	for _, r := range reports {
		robots = append(robots, fmt.Sprintf("%.64q of the core at %.64q", r.Name(), r.Core))
	}
	return strings.Join(robots, ", ")
}
