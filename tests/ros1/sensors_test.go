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

func TestCamerasAndTheOtherSensors(t *testing.T) {
	if !isolate(t, "rosmaster", "rostopic") {
		return
	}
	testenv.PythonModules(t, "sensor_msgs")
	testenv.StartCore(t, "--port", "9001", "--world", "../testdata/fitted.yaml")
	start(t, "rosmaster --core")
	start(t, "rosbridge --ros 1").Await("registered with")
	echoes := map[*testenv.Process]string{}
	for topic, want := range map[string]string{
		"camera/color/image_raw":   `encoding: "rgb8"\n.*\nstep: 1920\ndata: .*length: 921600`,
		"camera/depth/camera_info": `height: 480\nwidth: 640\ndistortion_model: "plumb_bob"`,
		"camera/depth/points":      `height: 480\nwidth: 640\n[^$]*length: 3686400`,
		"battery_state":            `percentage: 0.5[^$]*power_supply_status: 1`,
		"gps/fix":                  `latitude: (45.0|44.9999)`,
	} {
		echoes[start(t, "rostopic echo -n 1 --noarr /"+topic)] = want
	}
	for echo, want := range echoes {
		echo.Await(want)
	}
}
