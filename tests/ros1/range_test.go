package ros1

import (
	"testing"

	"paddock/internal/testenv"
)

func TestRangeSensors(t *testing.T) {
	if !isolate(t, "rosmaster", "rostopic") {
		return
	}
	testenv.PythonModules(t, "sensor_msgs")
	testenv.StartCore(t, "--port", "9001", "--world", "../testdata/rangers.yaml", "--noise=false")
	start(t, "rosmaster --core")
	start(t, "rosbridge --ros 1 --finite-misses").Await("registered with")
	// rostopic subscribes with the MD5 sum of the installed sensor_msgs.
	expect(t, "rostopic echo -n 1 /cliff", `frame_id: "cliff_link"`, "radiation_type: 1\nfield_of_view: 0.125\nmin_range: 0.0625\nmax_range: 1.0\nrange: 0.25")
	expect(t, "rostopic echo -n 1 /sonar", "radiation_type: 0", "max_range: 0.5\nrange: 0.5\n")
}
