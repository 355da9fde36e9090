package scenario_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"paddock/internal/coreapi"
	"paddock/internal/testenv"
)

// manage is a careless fleet manager. It sends two vehicles down one lane at each other, and a third on a free way,
// after a message that is no order and a request to charge far from any dock.
// Time stands still meanwhile, so that the run does not depend on how quick it is.
func manage() error {
	core := coreapi.Client{URL: "http://" + net.JoinHostPort(os.Getenv("SIM_HOST"), os.Getenv("SIM_PORT"))}
	ctx, cancel := context.WithTimeout(context.Background(), testenv.Timeout)
	defer cancel()
	if err := core.Call(ctx, http.MethodPatch, "time", map[string]bool{"paused": true}, new(any)); err != nil {
		return err
	}
	broker := mqtt.NewClient(mqtt.NewClientOptions().AddBroker(os.Getenv("MQTT_URL")))
	if connected := broker.Connect(); connected.Wait() && connected.Error() != nil {
		return connected.Error()
	}
	broker.Publish("uagv/v2/paddock/fleet_3/order", 1, false, `{}`)
	broker.Publish("uagv/v2/paddock/fleet_3/instantActions", 1, false, `{"headerId": 1, "timestamp": "2026-01-01T00:00:00Z", "version": "2.0.0",
		"manufacturer": "paddock", "serialNumber": "fleet_3", "actions": [{"actionId": "c", "actionType": "startCharging", "blockingType": "HARD"}]}`)
	for i, way := range [][3]int{{-2, 2, 0}, {2, -2, 0}, {-2, 2, 2}} {
		name := fmt.Sprint("fleet_", i+1)
		node := func(id string, sequence, x int) string {
			return fmt.Sprintf(`{"nodeId": %q, "sequenceId": %d, "released": true, "actions": [], "nodePosition": {"x": %d, "y": %d, "mapId": "site"}}`, id, sequence, x, way[2])
		}
		broker.Publish("uagv/v2/paddock/"+name+"/order", 1, false, fmt.Sprintf(`{"headerId": 1, "timestamp": "2026-01-01T00:00:00Z", "version": "2.0.0",
			"manufacturer": "paddock", "serialNumber": %q, "orderId": "1", "orderUpdateId": 0, "nodes": [%s, %s],
			"edges": [{"edgeId": "e", "sequenceId": 1, "released": true, "startNodeId": "a", "endNodeId": "b", "actions": []}]}`, name, node("a", 0, way[0]), node("b", 2, way[1])))
		for planned := (struct{ Path []any }{}); len(planned.Path) == 0; time.Sleep(10 * time.Millisecond) {
			if err := core.Call(ctx, http.MethodGet, "robots/"+name+"/path", nil, &planned); err != nil {
				return err
			}
		}
	}
	_ = core.Call(ctx, http.MethodPatch, "time", map[string]bool{"paused": false}, new(any)) // the run may end before the answer
	return nil
}

// writeFleet writes a scenario of three robots on a bare floor.
func writeFleet(t *testing.T, keys string) (folder string) {
	t.Helper()
	folder = t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "floor.obj"), []byte("v -4 0 -4\nv 4 0 -4\nv 4 0 4\nv -4 0 4\nf 4 3 2 1\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(folder, "s.yaml"), []byte(`version: 1
duration: 60
speed: max
world: {map: floor.obj, fleet: 3, spawns: {a: {x: -2, y: 0}, b: {x: 2, y: 0, theta: 180deg}, c: {x: -2, y: 2}}}
`+keys), 0o600))
	return folder
}

func TestAManagersMistakeShows(t *testing.T) {
	t.Parallel()
	broker := "/usr/sbin/mosquitto" // which is on no ordinary user's PATH
	if _, err := os.Stat(broker); err != nil {
		broker = testenv.Program(t, "mosquitto", "mosquitto")
	}
	self, err := os.Executable()
	must(t, err)
	folder := writeFleet(t, fmt.Sprintf("broker: %s -p $MQTT_PORT\nmanager: [%q, manage]\nexpect: {tasks_per_hour: 60, max_standstill: 12}", broker, self))
	status, output, logs := simcore(t, folder, "test", "--json", "s.yaml")
	var runs []struct {
		run
		Report map[string]any
	}
	if err := json.Unmarshal([]byte(output), &runs); err != nil || status != 1 {
		t.Fatalf("exit status %d, %v\n%s%s", status, err, output, logs)
	}
	for _, want := range []string{
		`\{60 tasks an hour 60.0, from 1 in 60.0 s true\}`, `\{no standstill over 12 s fleet_[12]: .* waiting for robot "fleet_[12]"; not over false\}`,
		`no error with an order 2, the first by fleet_3 at .* rejected a message on order: .* false\}`,
		`deadlocks:1 `, `worst_deadlocks:\[map\[.* ongoing:true .* who:\[fleet_1 fleet_2\]`,
	} {
		if !regexp.MustCompile(want).MatchString(fmt.Sprint(runs)) {
			t.Errorf("%s is not in\n%v", want, runs)
		}
	}

	var recomputed map[string]any
	_, output, logs = simcore(t, folder, "report", "--json", filepath.Join(runs[0].Kept, "run.mcap"))
	if err := json.Unmarshal([]byte(output), &recomputed); err != nil || !reflect.DeepEqual(recomputed, runs[0].Report) {
		t.Errorf("the recording's report differs from the run's:\n%s%s", output, logs)
	}
}

func TestABrokerOrManagerThatFailsFailsTheRun(t *testing.T) {
	t.Parallel()
	for keys, want := range map[string]string{
		"broker: echo port taken":        `FAIL +broker +its command ended .* port taken`,
		"manager: echo no fleet; exit 3": `FAIL +manager +its command ended .*3.* no fleet`,
		"manager: exit 0":                `FAIL +fleet +has work`,
	} {
		if status, output, logs := simcore(t, writeFleet(t, keys), "test", "s.yaml"); status != 1 || !regexp.MustCompile(want).MatchString(output) {
			t.Errorf("with %q the exit status is %d:\n%s%s", keys, status, output, logs)
		}
	}
}
