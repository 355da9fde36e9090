// Package dds judges our DDS by real ones: the programs in peer/, on Cyclone DDS and on
// Fast DDS; tshark; and the ROS 2 command line, where one is sourced. Every test runs in
// its own network namespace.
package dds

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"paddock/internal/testenv"
)

// vendor is a DDS implementation, with the way to build the peer on it.
type vendor struct {
	name, header, debian, script string
}

var (
	cyclone = vendor{"cyclone", "dds/dds.h", "cyclonedds-dev", `
		idlc -x final -t "$1/types.idl" && gcc -c types.c &&
		g++ -std=c++17 -Wall -I. -o peer "$1/main.cpp" "$1/cyclone.cpp" types.o -lddsc -lfastcdr`}
	fastDDS = vendor{"fastdds", "fastrtps/config.h", "libfastrtps-dev", `
		g++ -std=c++17 -Wall -o peer "$1/main.cpp" "$1/fastdds.cpp" -lfastrtps -lfastcdr`}
	vendors = []vendor{cyclone, fastDDS}
)

// build returns the path of the vendor's peer, which is cached until its sources change.
func (v vendor) build(t *testing.T) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux's network namespaces")
	}
	sources := filepath.Join(testenv.Root(), "tests", "dds", "peer")
	files, _ := filepath.Glob(filepath.Join(sources, "*"))
	hash := sha256.New()
	fmt.Fprint(hash, v.script)
	for _, file := range files {
		hash.Write(must(os.ReadFile(file)))
	}
	cache := filepath.Join(testenv.Root(), ".cache", "dds-peers")
	path := filepath.Join(cache, fmt.Sprintf("%s-%x", v.name, hash.Sum(nil)[:8]))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	compiler := testenv.Program(t, "g++", "g++")
	if v == cyclone {
		testenv.Program(t, "idlc", "cyclonedds-tools")
	}
	for header, debian := range map[string]string{v.header: v.debian, "fastcdr/config.h": "libfastcdr-dev"} {
		if exec.Command(compiler, "-E", "-include", header, "-x", "c++", os.DevNull).Run() != nil {
			testenv.Missing(t, "needs %s: install %s", header, debian)
		}
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", v.script+` && mv peer "$2"`, "build", sources, path)
	cmd.Dir = must(os.MkdirTemp(cache, "build"))
	defer os.RemoveAll(cmd.Dir)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("building the %s peer: %v\n%s", v.name, err, output)
	}
	return path
}

// forEachVendor runs a test for each vendor, in parallel and in a namespace.
func forEachVendor(t *testing.T, test func(*testing.T, vendor)) {
	for _, v := range vendors {
		t.Run(v.name, func(t *testing.T) {
			v.build(t) // before the tests fan out, so that it is built once
			if isolate(t) {
				test(t, v)
			}
		})
	}
}

// isolate is testenv.InNamespace for a parallel test, with the user's DDS settings cleared.
func isolate(t *testing.T) bool {
	t.Helper()
	t.Parallel()
	testenv.Binary(t, testNode) // once here, rather than in each namespace
	if !testenv.InNamespace(t) {
		return false
	}
	for _, name := range []string{
		"ROS_DOMAIN_ID", "ROS_LOCALHOST_ONLY", "ROS_AUTOMATIC_DISCOVERY_RANGE", "ROS_STATIC_PEERS",
		"ROS_DISCOVERY_SERVER", "CYCLONEDDS_URI", "FASTRTPS_DEFAULT_PROFILES_FILE",
	} {
		_ = os.Unsetenv(name)
	}
	return true
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
