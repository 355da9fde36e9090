//go:build unix

package record

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

var builtinMatches = []string{"simuro", "--blue", "builtin", "--yellow", "builtin", "--matches", "0"}

// oldRecording returns a copy of a fixture, and a check that nothing has touched it or its folder.
func oldRecording(t *testing.T) (path string, checkKept func(after any)) {
	content, err := os.ReadFile(fixturePath("fleet-v1.mcap"))
	must(t, err)
	path = scratch(t)
	must(t, os.WriteFile(path, content, 0o600))
	return path, func(after any) {
		t.Helper()
		now, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); !bytes.Equal(now, content) || len(files) != 1 {
			t.Errorf("after %v the recording has %d of %d bytes, and its folder holds %v", after, len(now), len(content), files)
		}
	}
}

// onSmallDisk is simcore with no room for a file of over so many blocks of 512 or 1024 bytes.
func onSmallDisk(t *testing.T, blocks int, args ...string) *testenv.Process {
	script := `ulimit -f ` + strconv.Itoa(blocks) + ` && exec "$0" "$@" --port 0`
	return testenv.Start(t, exec.Command("sh", append([]string{"-c", script, testenv.Binary(t, "simcore")}, args...)...))
}

func TestARecordingThatStopsShowsEverywhere(t *testing.T) {
	for name, args := range map[string][]string{"fleet": {"--demo", "20"}, "contest": builtinMatches} {
		t.Run(name, func(t *testing.T) {
			path := scratch(t)
			process := onSmallDisk(t, 1000, append(args, "--record", path)...)
			core := &testenv.Core{Process: process, Address: process.Await(`listening url=http://(\S+)`)[1]}
			expect := func(stopped bool, gauge, words string) {
				t.Helper()
				var status struct {
					Recording *struct {
						Stopped bool
						Error   string
					}
				}
				core.Call("GET", "/api/v1/status", nil, &status)
				if r := status.Recording; r == nil || r.Stopped != stopped || strings.Contains(r.Error, "too large") != stopped {
					t.Errorf("the status has %+v", r)
				}
				if _, page := core.Try("GET", "/metrics", nil); !strings.Contains(page, "paddock_recording_stopped "+gauge) {
					t.Errorf("the gauge is not %s", gauge)
				}
				if _, line, _ := simcore(t, "time", "resume", "--core", core.Address); !strings.Contains(line, words) {
					t.Errorf("simcore time prints %q", line)
				}
			}
			expect(false, "0", ", recording\n")
			testenv.Eventually(t, "the first chunk", func() bool {
				status, _, _ := simcore(t, "replay", "--json", path)
				return status == 0
			})
			core.Call("PATCH", "/api/v1/time", `{"speed": 50}`, nil)
			core.Await(`ERROR.*recording has stopped`)
			expect(true, "1", "recording stopped")
			before := statusOf(core).Time
			testenv.Eventually(t, "time goes on", func() bool { return statusOf(core).Time != before })
			if status := core.Stop(os.Interrupt); status != 1 || !strings.Contains(core.Output(), "ends early") {
				t.Errorf("the exit status is %d", status)
			}
			if got := verify(t, path); got.Verified || !strings.Contains(got.Error, "ticks are sound, but the recording stopped early") {
				t.Errorf("the file gives %+v", got)
			}
		})
	}
}

func TestARunningRecordingIsNotReplaced(t *testing.T) {
	path, _ := oldRecording(t)
	core := testenv.StartCore(t, "--record", path, "--overwrite", "--demo", "1")
	core.Await("msg=recording")
	link := filepath.Join(t.TempDir(), "map.yaml")
	must(t, os.Symlink(path, link))
	for _, args := range [][]string{
		{"--port", "0", "--overwrite", "--record", path},
		append(builtinMatches, "--port", "0", "--overwrite", "--record", link),
		{"map", "export", "--force", "-o", link},
	} {
		if status, _, stderr := simcore(t, args...); status != 1 || !strings.Contains(stderr, "being written by another process") {
			t.Errorf("%q: status %d and %q", args, status, stderr)
		}
	}
	core.Stop(os.Interrupt)
	if got := verify(t, path); !got.Verified || !got.Finished {
		t.Errorf("the file gives %+v", got)
	}
}

func TestAFailedStartKeepsTheOldRecording(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	port := strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	path, checkKept := oldRecording(t)
	for _, flags := range []string{
		"--port " + port,
		"--port 0 --demo -1",
		"seedcup --port 0 --game-port " + port,
		"simuro --port 0 --timeout 10ms --yellow builtin --blue " + silent.LocalAddr().String(),
	} {
		if status, _, stderr := simcore(t, append(strings.Fields(flags), "--overwrite", "--record", path)...); status != 1 {
			t.Errorf("%s: status %d and %q", flags, status, stderr)
		}
		checkKept(flags)
	}
	full := onSmallDisk(t, 1, "--overwrite", "--record", path)
	full.Await("recording has stopped")
	full.Stop(os.Interrupt)
	checkKept("a start on a full disk")
}

func TestABagAndARecordingNeverReplaceEachOther(t *testing.T) {
	recording, checkKept := oldRecording(t)
	export := []string{"export", "--to", "0.1", fixturePath("fleet-v1.mcap")}
	bag := scratch(t)
	for _, c := range []struct {
		args []string
		want string // empty for success
	}{
		{append(export, bag), ""},
		{append(export, bag), "add --overwrite"},
		{append(export, "--overwrite", "--robot", "misspelt", bag), "no robot"},
		{append(export, "--overwrite", recording), "is not a ROS 2 bag"},
		{[]string{"--port", "0", "--overwrite", "--record", bag}, "is not a recording"},
		{append(export, "--overwrite", bag), ""},
	} {
		if status, _, stderr := simcore(t, c.args...); (status == 0) != (c.want == "") || !strings.Contains(stderr, c.want) {
			t.Errorf("%q: status %d and %q, want %q", c.args, status, stderr, c.want)
		}
	}
	checkKept("an export")
}
