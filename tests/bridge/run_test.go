package bridge

import (
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// The launch files fetch the map in this way.
func TestRunPassesItsCoreOnAndKeepsTheTokenFromOtherUsers(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartCore(t, "--port", "9002", "--token", "secret")
	const script = `"$0" map "$1" && "$0" env && exec "$0" wander`
	run := startBridge(t, "run", "--port", "9002", "--token", "secret", "--ros", "1", "--", "sh", "-c", script, testenv.Binary(t, "rosbridge"), t.TempDir())
	run.Await(`(?s)map\.yaml.*export 'SIM_PORT=9002'.*started the ROS 1 node" name=/wander`)
	if strings.Contains(run.Output(), "secret") {
		t.Error("the token was printed")
	}
}

func TestDoctorFollowsARunThatWaitsForItsName(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartCore(t, "--port", "9002")
	startBridge(t, "ROS_DOMAIN_ID=5", "--port", "9002", "--name", "a").Await("joined the core")
	startBridge(t, strings.Fields("run --port 9002 --name a -- sleep 600")...).Await("waiting for the core")
	const waits = `fault peers: "rosbridge run" has no robot yet`
	testenv.ExpectDiagnosis(t, "", `ok core: .* at http://127.0.0.1:9002`, waits)
	testenv.ExpectDiagnosis(t, "SIM_PORT=9003", `fault core: no core answers at http://127.0.0.1:9003`, waits)
}
