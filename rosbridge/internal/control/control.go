// Package control serves ROS's simulation_interfaces, by calling the core's HTTP API.
package control

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"paddock/internal/buildinfo"
	"paddock/internal/coreapi"
	"paddock/msgs"
	"paddock/rosbridge/internal/core"
	"paddock/rosbridge/internal/ros"
)

// server answers the services, which may be called at the same time.
type server struct {
	ctx  context.Context
	core core.Address
	now  func() time.Duration

	mu      sync.Mutex
	spawned map[string]bool // through this node
	stopped status          // where time stood when the simulation was last stopped
}

// Serve starts the services. They end with the node, and calls to the core end with ctx.
// Now gives the graph's time, to any goroutine.
func Serve(ctx context.Context, address core.Address, node ros.Node, names ros.Names, now func() time.Duration) error {
	s := &server{ctx: ctx, core: address, now: now, spawned: map[string]bool{}}
	for _, service := range []struct {
		name   string
		typ    *msgs.Service
		handle func(msgs.Message) msgs.Message
	}{
		{"get_simulator_features", msgs.GetSimulatorFeaturesService, handler(features)},
		{"get_simulation_state", msgs.GetSimulationStateService, handler(s.getState)},
		{"set_simulation_state", msgs.SetSimulationStateService, handler(s.setState)},
		{"step_simulation", msgs.StepSimulationService, handler(s.step)},
		{"reset_simulation", msgs.ResetSimulationService, handler(s.reset)},
		{"spawn_entity", msgs.SpawnEntityService, handler(s.spawn)},
		{"delete_entity", msgs.DeleteEntityService, handler(s.delete)},
		{"get_entities", msgs.GetEntitiesService, handler(s.getEntities)},
		{"get_entities_states", msgs.GetEntitiesStatesService, handler(s.getEntitiesStates)},
		{"get_entity_state", msgs.GetEntityStateService, handler(s.getEntityState)},
		{"set_entity_state", msgs.SetEntityStateService, handler(s.setEntityState)},
	} {
		if _, err := node.Serve(names.Resolve(service.name), service.typ, service.handle); err != nil {
			return fmt.Errorf("serving %s: %w", service.name, err)
		}
	}
	return nil
}

func handler[Request, Response msgs.Message](handle func(Request) Response) func(msgs.Message) msgs.Message {
	return func(request msgs.Message) msgs.Message { return handle(request.(Request)) }
}

func features(*msgs.GetSimulatorFeaturesRequest) *msgs.GetSimulatorFeaturesResponse {
	response := &msgs.GetSimulatorFeaturesResponse{}
	for _, feature := range []uint8{
		msgs.SimulatorFeaturesSpawning, msgs.SimulatorFeaturesDeleting,
		msgs.SimulatorFeaturesEntityBoundsBox, msgs.SimulatorFeaturesEntityCategories,
		msgs.SimulatorFeaturesEntityStateGetting, msgs.SimulatorFeaturesEntityStateSetting,
		msgs.SimulatorFeaturesSimulationReset, msgs.SimulatorFeaturesSimulationResetTime,
		msgs.SimulatorFeaturesSimulationResetState, msgs.SimulatorFeaturesSimulationResetSpawned,
		msgs.SimulatorFeaturesSimulationStateGetting, msgs.SimulatorFeaturesSimulationStateSetting,
		msgs.SimulatorFeaturesSimulationStatePause,
		msgs.SimulatorFeaturesStepSimulationSingle, msgs.SimulatorFeaturesStepSimulationMultiple,
	} {
		response.Features.Features = append(response.Features.Features, uint16(feature))
	}
	response.Features.SpawnFormats = []string{"paddock"}
	response.Features.CustomInfo = "Paddock " + buildinfo.Version + ". " + uriHelp
	return response
}

// failure is an error with one of the standard's result codes.
type failure struct {
	code    uint8
	message string
}

func (f *failure) Error() string { return f.message }

func fail(code uint8, format string, args ...any) error {
	return &failure{code, fmt.Sprintf(format, args...)}
}

func result(err error) msgs.Result {
	var known *failure
	switch {
	case err == nil:
		return msgs.Result{Result: msgs.ResultOK}
	case errors.As(err, &known):
		return msgs.Result{Result: known.code, ErrorMessage: known.message}
	}
	return msgs.Result{Result: msgs.ResultOperationFailed, ErrorMessage: err.Error()}
}

// whenBlocked gives the core's refusal of a pose the service's own code for that.
func whenBlocked(err error, code uint8) error {
	var refusal *coreapi.Refusal
	if errors.As(err, &refusal) && refusal.Status == http.StatusConflict {
		return fail(code, "%s", refusal.Message)
	}
	return err
}

func (s *server) call(method, path string, body, answer any) error {
	return s.core.API().Call(s.ctx, method, path, body, answer)
}
