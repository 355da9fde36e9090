package scenario

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/serve/vda5050"
)

// The checks of the two commands that are no robot's.
const brokerCheck, managerCheck = "broker", "manager"

// services are a scenario's broker and manager. Each is nil until it has started.
type services struct {
	broker, manager *controller
	gateway         *vda5050.Gateway
	// variables lead to the broker.
	variables []string
}

// startService fails the run if the command cannot start.
func (s *session) startService(name string, command Command, variables []string) *controller {
	c := &controller{command: command, folder: s.Scenario.home, log: filepath.Join(s.Folder, name+".log")}
	output, err := os.Create(c.log)
	if err == nil {
		defer output.Close() // the command has its own copy
		c.Process, err = command.start(c.folder, variables, output)
	}
	if err != nil {
		s.judge.fail("", name, "its command cannot start: "+err.Error())
		return nil
	}
	return c
}

// startBroker returns once the broker listens, or the run has failed.
func (s *session) startBroker(ctx context.Context) error {
	if len(s.Scenario.Broker) == 0 || len(s.judge.failures) > 0 {
		return nil
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("no port is free for the broker: %w", err)
	}
	address := free.Addr().String()
	free.Close()
	host, port, _ := net.SplitHostPort(address) // which is well formed
	if s.gateway, err = vda5050.New(vda5050.Options{Broker: "tcp://" + address}); err != nil {
		return err
	}
	s.variables = []string{"MQTT_HOST=" + host, "MQTT_PORT=" + port, "MQTT_URL=mqtt://" + address}
	s.broker = s.startService(brokerCheck, s.Scenario.Broker, s.variables)
	for deadline := time.Now().Add(s.JoinTimeout); s.broker != nil && !s.checkServices(); s.broker.await(watchPeriod) {
		if connection, err := net.DialTimeout("tcp", address, time.Second); err == nil {
			return connection.Close()
		}
		if ctx.Err() != nil {
			return ErrInterrupted
		}
		if time.Now().After(deadline) {
			s.judge.fail("", brokerCheck, fmt.Sprintf("nothing listened on its MQTT_PORT in %v; %s", s.JoinTimeout, s.broker.describeOutput()))
			break
		}
	}
	return nil
}

func (s *session) serveVehicles(ctx context.Context, core *stream.Live) {
	if s.gateway != nil {
		s.gateway.Run(ctx, core)
	}
}

// startManager reports whether time may start. It waits for the vehicles, which would miss an order that came before them.
func (s *session) startManager(deadline time.Time) bool {
	if s.gateway != nil && s.gateway.Online() < len(s.judge.fleet.tracks) {
		if time.Now().After(deadline) {
			s.judge.fail("", brokerCheck, fmt.Sprintf("%d of %d vehicles connected in %v; it must let them in with no password; %s",
				s.gateway.Online(), len(s.judge.fleet.tracks), s.JoinTimeout, s.broker.describeOutput()))
		}
		return false
	}
	if len(s.Scenario.Manager) == 0 {
		return true
	}
	variables, err := s.coreVariables()
	if err != nil {
		s.judge.fail("", managerCheck, err.Error())
		return false
	}
	s.manager = s.startService(managerCheck, s.Scenario.Manager, append(variables, s.variables...))
	return s.manager != nil
}

// managerIsStarting holds until it has given out work, or ended well. A faster world would leave it out of the run.
func (s *session) managerIsStarting() bool {
	return s.manager != nil && !s.judge.fleet.worked && (!s.manager.ended() || s.manager.failed())
}

// checkServices fails the run, once, if the broker has ended or the manager has failed. It reports whether either has.
func (s *session) checkServices() (failed bool) {
	for _, service := range [...]struct {
		name string
		*controller
	}{{brokerCheck, s.broker}, {managerCheck, s.manager}} {
		if service.controller == nil || !service.ended() || service.name == managerCheck && !service.failed() {
			continue
		}
		if failed = true; indexOfFailed(s.judge.failures, "", service.name) < 0 {
			s.judge.fail("", service.name, service.describeExit()+"; "+service.describeOutput())
		}
	}
	return failed
}

// stopServices stops the broker last, so that the manager can take its leave.
func (s *session) stopServices() {
	for _, c := range [...]*controller{s.manager, s.broker} {
		if c != nil {
			c.stop()
		}
	}
}
