package dds

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"paddock/internal/testenv"
)

// unpacked passes the archive's folder to the test's namespace. Set it to try another
// archive, such as arm64's, with PADDOCK_EMULATOR=qemu-aarch64.
const unpacked = "PADDOCK_UNPACKED"

func runIn(t *testing.T, folder string, line ...string) string {
	t.Helper()
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

// unpack makes this machine's archive, and unpacks it as docs/install.md says to.
func unpack(t *testing.T) string {
	testenv.Program(t, "make", "make")
	testenv.Program(t, "cc", "gcc")
	if exec.Command("git", "-C", testenv.Root(), "rev-parse").Run() != nil {
		testenv.Missing(t, "needs a git clone")
	}
	testenv.DependOnSources()
	folder := must(os.MkdirTemp("", "paddock")) // another user could not enter t.TempDir
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	runIn(t, testenv.Root(), "make", "dist", "VERSION=9.8.7-test", "TARGETS=linux/"+runtime.GOARCH, "DIST_FLAGS=-trimpath=false -output "+folder)
	name := "paddock-9.8.7-test-linux-" + runtime.GOARCH
	if verdict := runIn(t, folder, "sha256sum", "-c", "SHA256SUMS"); !strings.HasPrefix(verdict, name+".tar.gz") {
		t.Fatal(verdict)
	}
	runIn(t, folder, "sh", "-c", "umask 022 && chmod 755 . && tar xzf "+name+".tar.gz")
	folder = filepath.Join(folder, name)

	for _, program := range []string{"simcore", "rosbridge"} {
		if version := runIn(t, folder, "bin/"+program, "--version"); version != program+" version 9.8.7-test\n" {
			t.Errorf("%s --version prints %q", program, version)
		}
	}
	runIn(t, folder, "ls", "bin/libpaddock-clock.so", "LICENSE", "docs/install.md", "launch/nav2.launch.py", "proto/sim.proto")
	runIn(t, folder, "test", "-x", "launch/ros1/with-core-map")
	licences := string(must(os.ReadFile(filepath.Join(folder, "THIRD_PARTY_LICENSES.txt"))))
	for line := range strings.Lines(runIn(t, folder, "go", "version", "-m", "bin/simcore", "bin/rosbridge")) { // the linker's own list
		if words := strings.Fields(line); words[0] == "dep" && !strings.Contains(licences, "\n"+words[1]+" "+words[2]+": ") {
			t.Errorf("the licence of %s is missing", words[1])
		}
	}
	if !strings.Contains(licences, "\nGo: LICENSE\n\nCopyright") || !strings.Contains(licences, "Booster") {
		t.Error("the licence of Go or the credits of the robots' figures are missing")
	}
	return folder
}

func TestTheArchiveRunsTheMainJobForAnOrdinaryUser(t *testing.T) {
	cyclone.build(t)
	if os.Getenv(unpacked) == "" {
		t.Setenv(unpacked, unpack(t))
		// A namespace makes everyone look like root, and only a real root can become another user.
		if os.Geteuid() == 0 {
			t.Setenv("PADDOCK_DROP_ROOT", "1")
		}
	}
	if !testenv.InNamespace(t) {
		return
	}
	start := func(line string) *testenv.Process {
		words := strings.Fields(os.Getenv("PADDOCK_EMULATOR") + " " + filepath.Join(os.Getenv(unpacked), "bin", line))
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = os.Getenv(unpacked), []string{"HOME=/nonexistent"}
		if os.Getenv("PADDOCK_DROP_ROOT") != "" {
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return testenv.Start(t, cmd)
	}
	core, bridge := start("simcore --world examples/world.yaml"), start("rosbridge")
	bridge.Await("started the ROS 2 node")

	p := startPeer(t, cyclone)
	p.read(scan, odom, clock)
	if beams := p.awaitSamples(scan, 3)[2].number(scanRanges - 1); beams < 360 {
		t.Errorf("a scan has %v beams", beams)
	}
	p.keepWriting(twist, "0.2 0 0 0 0 0")
	p.eventually("the robot to drive", func() bool { return p.latest(odom).number(odomX) > 0.05 })
	if doctor := start("rosbridge doctor"); doctor.Wait() != 0 {
		t.Errorf("the doctor says:\n%s", doctor.Output())
	}
	if bridge.Stop(os.Interrupt) != 0 || core.Stop(syscall.SIGTERM) != 0 {
		t.Error("they did not stop cleanly")
	}
}
