package ros1

import (
	"net/http/httptest"
	"slices"
	"testing"

	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/ros1/xmlrpc"
)

func TestTheGraphIncludesANodeWithOldTypesAndFewMethods(t *testing.T) {
	answer := func(value ...any) func([]any) any { return func([]any) any { return succeed(value) } }
	node := httptest.NewServer(xmlrpc.Methods{"getPublications": answer([]any{"/tf", "tf/tfMessage"})})
	defer node.Close()
	only := func(topic string) []any { return []any{[]any{topic, []any{"/old"}}} }
	master := httptest.NewServer(xmlrpc.Methods{
		"getSystemState": answer(only("/tf"), only("/scan")),
		"lookupNode":     func([]any) any { return succeed(node.URL) },
	})
	defer master.Close()

	snapshot, err := Snapshot(t.Context(), Config{Name: "/doctor", Master: master.URL})
	check(t, err)
	if len(snapshot) != 1 {
		t.Fatalf("found %d nodes", len(snapshot))
	}
	want := []ros.Endpoint{{Topic: "/tf", ID: "/old", Type: "tf2_msgs/msg/TFMessage"}, {Topic: "/scan"}}
	if got := snapshot[0]; got.Failure != nil || !slices.Equal(slices.Concat(got.Publishes, got.Subscribes), want) {
		t.Errorf("got %+v", got)
	}
}
