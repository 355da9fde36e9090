package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"paddock/internal/testenv"
	"paddock/tests/internal/gzsim"
)

// CI has no Gazebo, so like the tests in tests/gazebo this one runs only when it is asked for.
func TestAFleetBesideRealGazebo(t *testing.T) {
	if os.Getenv("PADDOCK_GAZEBO_FLEET") == "" {
		t.Skip("needs the real Gazebo: install conda-forge's gz-sim and ruby, xvfb and Mesa, and set PADDOCK_GAZEBO_FLEET=1")
	}
	if err := gzsim.Installed(); err != nil {
		testenv.Missing(t, "%v", err)
	}
	output, err := exec.Command(testenv.Binary(t, "tests/embree"), "--peer", "gazebo", "--simcore", testenv.Binary(t, "simcore"),
		"--robots", "2", "--duration", "1s").CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
	for _, simulator := range []string{"Paddock", "Gazebo"} {
		row := regexp.MustCompile(`(?m)^\| ` + simulator + `.* \| ([1-9]\d*) \| (\d+) \| ([\d.]+) \|$`).FindStringSubmatch(string(output))
		if row == nil || row[1] != row[2] || strings.Trim(row[3], "0.") == "" {
			t.Errorf("%s has no figure with every scan received: %q", simulator, row)
		}
	}
}
