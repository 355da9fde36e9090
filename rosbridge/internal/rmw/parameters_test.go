package rmw

import (
	"reflect"
	"testing"

	"paddock/msgs"
)

func TestUseSimTimeCanBeReadButNotChanged(t *testing.T) {
	p, names := parameters{simTime: true}, []string{"other", useSimTime}
	on, off := msgs.ParameterValue{Kind: 1, BoolValue: true}, msgs.ParameterValue{Kind: 1}
	for request, want := range map[msgs.Message]msgs.Message{
		&msgs.ListParametersRequest{}:                    &msgs.ListParametersResponse{Result: msgs.ListParametersResult{Names: names[1:]}},
		&msgs.ListParametersRequest{Prefixes: names[:1]}: &msgs.ListParametersResponse{},
		&msgs.GetParametersRequest{Names: names}:         &msgs.GetParametersResponse{Values: []msgs.ParameterValue{{}, on}},
		&msgs.GetParameterTypesRequest{Names: names}:     &msgs.GetParameterTypesResponse{Types: []uint8{0, 1}},
	} {
		if got := p.answer(request); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v gives %+v, want %+v", request, got, want)
		}
	}
	changes := []msgs.Parameter{{Name: useSimTime, Value: on}, {Name: useSimTime, Value: off}, {Name: "other", Value: on}}
	results := p.answer(&msgs.SetParametersRequest{Parameters: changes}).(*msgs.SetParametersResponse).Results
	together := p.answer(&msgs.SetParametersAtomicallyRequest{Parameters: changes}).(*msgs.SetParametersAtomicallyResponse).Result
	if !results[0].Successful || results[1].Successful || results[2].Successful || together != results[1] {
		t.Errorf("one by one %+v, and together %+v", results, together)
	}
}
