package testenv

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// ZenohPrograms builds tests/zenoh/peer on zenoh-c, and returns a folder that has it as "peer" and as
// "rmw_zenohd". The second listens on every interface unless ZENOH_CONFIG_OVERRIDE says otherwise.
func ZenohPrograms(t testing.TB) string {
	t.Helper()
	source := filepath.Join(Root(), "tests", "zenoh", "peer", "peer.c")
	text, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	prefix := zenohPrefix(t)
	folder := filepath.Join(Root(), ".cache", fmt.Sprintf("zenoh-%.8x", sha256.Sum256(append(text, prefix...))))
	unlock, err := lockBuilds(folder)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	peer, router, lib := filepath.Join(folder, "peer"), filepath.Join(folder, "rmw_zenohd"), filepath.Join(prefix, "lib")
	if _, err := os.Stat(router); err == nil {
		return folder
	}
	output, err := exec.Command(Program(t, "cc", "gcc"), "-Wall", "-Wextra", "-Werror", "-o", peer, source,
		"-isystem", filepath.Join(prefix, "include"), "-L", lib, "-Wl,-rpath,"+lib, "-lzenohc").CombinedOutput()
	if err == nil {
		err = os.Link(peer, router)
	}
	if err != nil {
		t.Fatalf("building the Zenoh peer: %v\n%s", err, output)
	}
	return folder
}

func zenohPrefix(t testing.TB) string {
	t.Helper()
	for _, prefix := range []string{os.Getenv("PADDOCK_TOOLS"), os.Getenv("CONDA_PREFIX"), "/usr/local", "/usr"} {
		if _, err := os.Stat(filepath.Join(prefix, "include", "zenoh.h")); err == nil && prefix != "" {
			return prefix
		}
	}
	Missing(t, "needs zenoh-c: install conda-forge's libzenohc, and set CONDA_PREFIX to its prefix")
	return ""
}

// StartZenohRouter starts a real router that listens only at an address on loopback, as "host:port".
// Settings are further ones for ZENOH_CONFIG_OVERRIDE.
func StartZenohRouter(t testing.TB, address string, settings ...string) *Process {
	t.Helper()
	override := fmt.Sprintf(`ZENOH_CONFIG_OVERRIDE=listen/endpoints=["tcp/%s"]`, address)
	for _, setting := range settings {
		override += ";" + setting
	}
	cmd := exec.Command(filepath.Join(ZenohPrograms(t), "rmw_zenohd"))
	cmd.Env = []string{override}
	router := Start(t, cmd)
	router.Await("ready")
	return router
}
