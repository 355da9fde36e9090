package status

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// serveAs listens from a thread that has another user's id, and ends with it.
func serveAs(t *testing.T, user uintptr, socket string) {
	var server io.Closer
	failed := make(chan error)
	go func() {
		runtime.LockOSThread()
		const unchanged = ^uintptr(0)
		if _, _, errno := syscall.RawSyscall(syscall.SYS_SETRESUID, unchanged, user, unchanged); errno != 0 {
			failed <- errno
			return
		}
		var err error
		server, err = Serve(socket, func() Report { return Report{Robot: "theirs"} })
		failed <- err
	}()
	if err := <-failed; err != nil {
		t.Skipf("run as root, to serve as another user: %v", err)
	}
	t.Cleanup(func() { server.Close() })
}

func TestAnotherUsersSettingsAreNotTakenOver(t *testing.T) {
	ours, theirs := fmt.Sprint("@paddock-test-ours-", os.Getpid()), fmt.Sprint("@paddock-test-theirs-", os.Getpid())
	serveAs(t, uintptr(os.Geteuid()), ours)
	if _, err := AskOwn(ours); err != nil {
		t.Error(err)
	}
	serveAs(t, 54321, theirs)
	if report, err := AskOwn(theirs); !errors.Is(err, ErrOtherUser) || !strings.Contains(err.Error(), "user 54321") || report.Robot != "" {
		t.Errorf("got %+v, %v", report, err)
	}
	if report, err := Ask(theirs); err != nil || report.Robot != "theirs" {
		t.Errorf("a health check got %+v, %v", report, err)
	}
}
