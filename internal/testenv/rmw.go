package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// ZenohRMW is the one of RMWs that needs a router.
const ZenohRMW = "rmw_zenoh_cpp"

// RMWs are the ROS 2 middlewares that the bridge supports.
var RMWs = []string{"rmw_fastrtps_cpp", "rmw_cyclonedds_cpp", ZenohRMW}

// ROS2Prefix returns where a package of the sourced ROS 2 is installed, or skips the test.
func ROS2Prefix(t testing.TB, name string) string {
	t.Helper()
	for _, prefix := range filepath.SplitList(os.Getenv("AMENT_PREFIX_PATH")) {
		if _, err := os.Stat(filepath.Join(prefix, "share", name, "package.xml")); err == nil {
			return prefix
		}
	}
	t.Skipf("needs a sourced ROS 2 environment with %s", name)
	return ""
}

// UseRMW puts all that the test starts on one middleware. For Zenoh it starts the stock router,
// so it works only after InNamespace has returned true.
func UseRMW(t testing.TB, rmw string) {
	t.Helper()
	if !insideNamespace(t) {
		t.Fatal("the middleware would reach the machine's own network: call InNamespace first")
	}
	if err := os.Setenv("RMW_IMPLEMENTATION", rmw); err != nil { // the process runs this test alone
		t.Fatal(err)
	}
	if rmw == ZenohRMW {
		Start(t, exec.Command(filepath.Join(ROS2Prefix(t, rmw), "lib", rmw, "rmw_zenohd"))).Await("Started Zenoh router")
	}
}
