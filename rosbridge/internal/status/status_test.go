package status

import (
	"net"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyADeadBridgesSocketIsReplaced(t *testing.T) {
	t.Chdir(t.TempDir()) // a socket's path must be short
	socket, file := filepath.Join(".", "s"), filepath.Join(".", "f")
	killed, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		t.Fatal(err)
	}
	killed.SetUnlinkOnClose(false)
	killed.Close()

	server, err := Serve(socket, func() Report { return Report{Robot: "first"} })
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, taken := range []string{socket, file} {
		if _, err := Serve(taken, nil); err == nil {
			t.Errorf("a second bridge took %s", taken)
		}
	}
	if report, err := Ask(socket); err != nil || report.Robot != "first" {
		t.Errorf("%+v, %v", report, err)
	}
}
