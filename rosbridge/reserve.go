package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/rosdomain"
	"paddock/rosbridge/internal/status"
)

const (
	// exitGrace covers a predecessor that was killed a moment ago.
	exitGrace = time.Second
	// shutdownGrace covers one that is stopping its stack, which takes ROS launch up to 15 s.
	shutdownGrace = 30 * time.Second
	retryPeriod   = 100 * time.Millisecond
)

// reservation keeps a robot's cmd_vel from every other robot, so that no stack drives two.
// On this host it is a socket, named after the graph and the topic, which only one process
// can serve. Robots on other hosts are found through the graph itself: see graph.startNode.
type reservation struct {
	// picksDomain says that a ROS 2 domain is chosen after joining, unless one is set.
	picksDomain bool
	signalled   context.Context
	// lost ends, with the reason as its cause, when a rival turns up on another host.
	lost     context.Context
	lose     context.CancelCauseFunc
	releases []func()
}

// newReservation holds nothing until it is given to [graph.reserveBeforeJoin]. Signalled ends
// when the process is told to stop.
func newReservation(signalled context.Context, picksDomain bool) *reservation {
	r := &reservation{picksDomain: picksDomain, signalled: signalled}
	r.lost, r.lose = context.WithCancelCause(context.Background())
	return r
}

// release frees the topic and the domain for other robots.
func (r *reservation) release() {
	for _, release := range r.releases {
		release()
	}
}

// whileHeld runs work, and ends it with the reason if the reservation is lost.
func (r *reservation) whileHeld(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.lost, cancel)()
	err := work(ctx)
	if r.lost.Err() != nil {
		return context.Cause(r.lost)
	}
	return err
}

func domainIsSet() bool { return strings.TrimSpace(os.Getenv("ROS_DOMAIN_ID")) != "" }

// reserveBeforeJoin makes the graph a robot's, and reserves its cmd_vel unless the domain is
// still to be picked.
func (g *graph) reserveBeforeJoin(c *cli.Context, r *reservation) error {
	g.reservation = r
	if m := g.ros2(); m != nil {
		if r.picksDomain && !c.Bool("open-discovery") {
			confined, err := m.Confined()
			if err != nil {
				return err
			}
			g.middleware = confined
		}
		if r.picksDomain && !domainIsSet() {
			return nil
		}
		// This keeps others from picking the domain while the bridge waits for its core. If it
		// fails, another process does that already, such as the "simcore test" that started us.
		if domain, err := rosdomain.Hold(m.Domain()); err == nil {
			g.reservation.releases = append(g.reservation.releases, domain.Release)
		}
	}
	return g.reserve(c)
}

// pickDomain moves the graph to a free domain, preferably that of the robot's id.
func (g *graph) pickDomain(c *cli.Context, robotID int32) (id int, err error) {
	domain, err := rosdomain.Claim(int(robotID))
	if err != nil {
		return 0, err
	}
	g.reservation.releases = append(g.reservation.releases, domain.Release)
	if g.ros2() == nil {
		return domain.ID, nil // its graph is the master's, which is reserved already
	}
	g.middleware = g.ros2().InDomain(domain.ID)
	return domain.ID, g.reserve(c)
}

// reserve waits for a predecessor to end, and refuses any other holder.
func (g *graph) reserve(c *cli.Context) error {
	address, err := coreAddress(c)
	if err != nil {
		return err
	}
	r, socket := g.reservation, g.reservationSocket()
	self := status.Report{Robot: c.String("name"), Core: address.HostPort, Process: os.Getpid()}
	report := func() status.Report {
		now := self
		now.Leaving = r.signalled.Err() != nil
		return now
	}
	for start, logged := time.Now(), false; ; {
		server, taken := status.Serve(socket, report)
		if taken == nil {
			r.releases = append(r.releases, func() { _ = server.Close() })
			return nil
		}
		holder, silent := status.Ask(socket)
		switch waited := time.Since(start); {
		case waited < exitGrace:
		case self.Robot != "" && holder.Robot == self.Robot && holder.Core == self.Core, holder.Leaving && waited < shutdownGrace:
			if !logged {
				slog.Info("waiting for an earlier bridge to end", "process", holder.Process, "topic", g.commandTopic())
			}
			logged = true
		case errors.Is(silent, os.ErrDeadlineExceeded):
			if !logged {
				slog.Warn("waiting for a suspended bridge that has this topic: resume or end it", "topic", g.commandTopic())
			}
			logged = true
		case silent != nil && logged:
			start, logged = time.Now(), false // the predecessor has ended between the two calls
		case silent != nil:
			return fmt.Errorf("reserving %s %s: %w", g.commandTopic(), g.place(), taken)
		default:
			return g.refusal(errors.New(describeHolder(holder)))
		}
		select {
		case <-c.Done():
			return c.Err()
		case <-time.After(retryPeriod):
		}
	}
}

func describeHolder(holder status.Report) string {
	robot := "the robot"
	if holder.Robot != "" {
		robot = fmt.Sprintf("the robot %.64q", holder.Robot)
	}
	return fmt.Sprintf("%s of process %d, in the core at %.64q", robot, holder.Process, holder.Core)
}

func (g *graph) commandTopic() string { return cmp.Or(g.modelCommandTopic, g.names.Resolve("cmd_vel")) }

// place names the graph, alike for all of this host's nodes in it.
func (g *graph) place() string { return g.middleware.Describe().Place }

func (g *graph) reservationSocket() string {
	return status.SocketFor(g.commandTopic() + " " + g.place())
}

// remedy says how to give a robot a cmd_vel of its own.
func (g *graph) remedy() string {
	switch {
	case g.ros2() == nil:
		return "give this robot a master of its own with ROS_MASTER_URI, or a --namespace"
	case domainIsSet():
		return `unset ROS_DOMAIN_ID and use "rosbridge run", which picks a free domain, or give this robot another ROS_DOMAIN_ID or a --namespace`
	}
	return `give this robot a ROS_DOMAIN_ID or a --namespace of its own, or use "rosbridge run", which picks a free domain and stays on its host`
}

func (g *graph) refusal(holder error) error {
	return fmt.Errorf("%s %s already drives %w, and one stack would drive both robots: %s", g.commandTopic(), g.place(), holder, g.remedy())
}
