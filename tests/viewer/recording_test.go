package viewer

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"paddock/internal/testenv"
)

func TestARecordingThatStopsStaysOnThePage(t *testing.T) {
	for name, args := range map[string][]string{
		"fleet":   {"--map", room(t), "--demo", "10"},
		"contest": {"simuro", "--blue", "builtin", "--yellow", "builtin", "--half-ticks", "1000000"},
	} {
		t.Run(name, func(t *testing.T) {
			onSmallDisk := []string{"-c", `ulimit -f 400 && exec "$0" "$@"`, testenv.Binary(t, "simcore")}
			flags := []string{"--port", "0", "--speed", "0.01", "--record", filepath.Join(t.TempDir(), "run.mcap")}
			process := testenv.Start(t, exec.Command(testenv.Program(t, "sh", "a POSIX shell"), slices.Concat(onSmallDisk, args, flags)...))
			core := &testenv.Core{Process: process, Address: process.Await(`listening url=http://(\S+)`)[1]}
			p := open(t, core)
			if eval[bool](p, `document.getElementById('recording-stopped').checkVisibility()`) {
				t.Error("a sound recording is said to have stopped")
			}

			core.Call(http.MethodPatch, "/api/v1/time", `{"speed": 50}`, nil)
			p.awaitText("#recording-stopped", `recording has stopped[^]*too large`)
			p.click("#pause") // whose answer is a status too
			p.awaitText("#connection", "Paused")
			p.checkContrast()
			p.excuse("ERR_")
			core.Stop(os.Interrupt)
			p.await(`document.getElementById('connection').textContent === 'Disconnected'`)
			p.awaitText("#recording-stopped", "too large")
		})
	}
}
