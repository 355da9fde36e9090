package rmw

import (
	"fmt"
	"path"
	"slices"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// useSimTime is the one parameter, which every ROS node has. The other settings are flags.
const useSimTime = "use_sim_time"

// parameters answers the services by which tools read a node's parameters. Some wait for ever on a node that lacks them.
type parameters struct{ simTime bool }

// ServeParameters gives the node of that full name a use_sim_time that can be read, but not changed.
func ServeParameters(node ros.Node, name string, simTime bool) error {
	p := parameters{simTime}
	for _, s := range []struct {
		name    string
		service *msgs.Service
	}{
		{"list_parameters", msgs.ListParametersService}, {"describe_parameters", msgs.DescribeParametersService},
		{"get_parameters", msgs.GetParametersService}, {"get_parameter_types", msgs.GetParameterTypesService},
		{"set_parameters", msgs.SetParametersService}, {"set_parameters_atomically", msgs.SetParametersAtomicallyService},
	} {
		if _, err := node.Serve(path.Join(name, s.name), s.service, p.answer); err != nil {
			return err
		}
	}
	return nil
}

func (p parameters) answer(request msgs.Message) msgs.Message {
	switch request := request.(type) {
	case *msgs.ListParametersRequest:
		response := &msgs.ListParametersResponse{}
		if len(request.Prefixes) == 0 || slices.Contains(request.Prefixes, useSimTime) {
			response.Result.Names = []string{useSimTime}
		}
		return response
	case *msgs.DescribeParametersRequest:
		return &msgs.DescribeParametersResponse{Descriptors: each(request.Names, p.describe)}
	case *msgs.GetParametersRequest:
		return &msgs.GetParametersResponse{Values: each(request.Names, p.value)}
	case *msgs.GetParameterTypesRequest:
		return &msgs.GetParameterTypesResponse{Types: each(request.Names, func(name string) uint8 { return p.value(name).Kind })}
	case *msgs.SetParametersRequest:
		return &msgs.SetParametersResponse{Results: each(request.Parameters, p.set)}
	}
	for _, result := range each(request.(*msgs.SetParametersAtomicallyRequest).Parameters, p.set) {
		if !result.Successful {
			return &msgs.SetParametersAtomicallyResponse{Result: result}
		}
	}
	return &msgs.SetParametersAtomicallyResponse{Result: msgs.SetParametersResult{Successful: true}}
}

func (p parameters) value(name string) msgs.ParameterValue {
	if name != useSimTime {
		return msgs.ParameterValue{Kind: msgs.ParameterTypeParameterNotSet}
	}
	return msgs.ParameterValue{Kind: msgs.ParameterTypeParameterBool, BoolValue: p.simTime}
}

func (p parameters) describe(name string) msgs.ParameterDescriptor {
	return msgs.ParameterDescriptor{Name: name, Kind: p.value(name).Kind, ReadOnly: name == useSimTime}
}

// set accepts the value that the parameter has, so that a dump can be loaded again.
func (p parameters) set(wanted msgs.Parameter) msgs.SetParametersResult {
	switch {
	case wanted.Name != useSimTime:
		return msgs.SetParametersResult{Reason: fmt.Sprintf("there is no parameter %q: the settings are flags, see rosbridge --help", wanted.Name)}
	case wanted.Value.Kind != msgs.ParameterTypeParameterBool || wanted.Value.BoolValue != p.simTime:
		return msgs.SetParametersResult{Reason: "use_sim_time is fixed at the start: see --wall-clock"}
	}
	return msgs.SetParametersResult{Successful: true}
}

func each[In, Out any](list []In, convert func(In) Out) (converted []Out) {
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}
