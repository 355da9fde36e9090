package ros2

import (
	"testing"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

func TestAClientsHashChoosesTheLayoutOfItsRequest(t *testing.T) {
	typ := msgs.SetEntityStateService.Request
	payload := msgs.Append(nil, &msgs.SetEntityStateRequest{Entity: "a", SetTwist: true}, msgs.LyricalCDR)
	for hash, setsPose := range map[string]bool{"": true, typ.Hash: true, msgs.TriggerService.Hash: false} {
		client := describe("rq/setRequest", &msgs.Type{Name: typ.Name, Hash: hash}, ros.QoS{})
		if got := must(parseCall(rtps.Sample{Writer: &client, Payload: payload}, typ)).request.(*msgs.SetEntityStateRequest); got.SetPose != setsPose {
			t.Errorf("with the hash %q, the request is %+v", hash, got)
		}
	}
}
