package install

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"paddock/internal/testenv"
)

// terminal is a program on a pseudo-terminal of its own.
type terminal struct {
	*testenv.Process
	keys io.Writer
}

func startOnTerminal(t *testing.T, cmd *exec.Cmd) terminal {
	t.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		testenv.Missing(t, "needs a pseudo-terminal: %v", err)
	}
	t.Cleanup(func() { master.Close() })
	must(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	must(t, unix.IoctlSetWinsize(int(master.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 200}))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	must(t, err)
	slave, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	defer slave.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.Env = append(cmd.Environ(), "TERM=xterm")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	process := testenv.Start(t, cmd)
	go io.Copy(process, master) //nolint:errcheck // it ends with an error when the program does
	return terminal{process, master}
}

// await is Await for output that may arrive after the program has ended.
func (term terminal) await(t *testing.T, text string) {
	t.Helper()
	testenv.Eventually(t, text, func() bool { return strings.Contains(term.Output(), text) })
}

func TestRealShellsComplete(t *testing.T) {
	for shell, test := range map[string]struct{ flags, setup string }{
		"bash": {"--norc", "source <(simcore completion bash); source <(rosbridge completion bash)"},
		"zsh":  {"-f", "autoload compinit; rosbridge completion zsh > _rosbridge; fpath+=($PWD); compinit -u -D; source <(simcore completion zsh)"},
		"fish": {"--no-config", "simcore completion fish | source; rosbridge completion fish | source"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(testenv.Program(t, shell, shell), test.flags)
			cmd.Dir = t.TempDir()
			must(t, os.WriteFile(filepath.Join(cmd.Dir, "warehouse.glb"), nil, 0o600))
			testenv.Binary(t, "rosbridge")
			cmd.Env = []string{"HOME=" + cmd.Dir, "PATH=" + filepath.Dir(testenv.Binary(t, "simcore")) + ":" + os.Getenv("PATH")}
			term := startOnTerminal(t, cmd)
			fmt.Fprintf(term.keys, "%s; printf '<%%s>' ready\r", test.setup)
			term.await(t, "<ready>")
			for typed, want := range map[string]string{
				"simcore ben\tli\t--kern\t":              "simcore bench lidar --kernel",
				"simcore --demo 5 --map ware\t":          "simcore --demo 5 --map warehouse.glb",
				"simcore --map=ware\t":                   "simcore --map=warehouse.glb",
				"simcore map info --json ware\t":         "simcore map info --json warehouse.glb",
				"simcore replay ware\t--veri\t":          "simcore replay warehouse.glb --verify",
				"simcore --seed ware\t":                  "simcore --seed ware",
				"simcore --ver\t":                        "simcore --version",
				"rosbridge doc\t--host sim:1 --status\t": "rosbridge doctor --host sim:1 --status-socket",
				"rosbridge completion fi\t":              "rosbridge completion fish",
			} {
				// Ctrl-A goes to the line's start, so that the line is printed instead of run.
				fmt.Fprintf(term.keys, "%s\x01printf '<%%s>' \r", typed)
				term.await(t, "<"+strings.ReplaceAll(want, " ", "><")+">")
			}
			term.Stop(syscall.SIGHUP)
		})
	}
}

func TestSlowWorkShowsProgressOnlyOnATerminalAndCtrlCFailsIt(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartCore(t, "--port", "9001")
	for line, label := range map[string]string{
		"simcore bench fleet --robots 1 --seconds 30000000":        "simulating",
		"simcore bench lidar --lidar 2d-360 --repeat 10000000":     "scanning",
		"simcore bench load --robots 1 --seconds 600":              "driving",
		"simcore test --command=sleep${IFS}600 " + exampleScenario: "delivery, seed",
		"rosbridge doctor --wait 1h":                               "examining",
	} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			command := func() *exec.Cmd {
				words := strings.Fields(line)
				cmd := exec.Command(testenv.Binary(t, words[0]), words[1:]...)
				cmd.Dir = t.TempDir()
				return cmd
			}
			piped := testenv.Start(t, command())
			term := startOnTerminal(t, command())
			term.await(t, label)
			fmt.Fprint(term.keys, "\x03")
			term.await(t, "interrupted")
			if term.Wait() != 1 {
				t.Errorf("after Ctrl-C the status is %d", term.Wait())
			}
			piped.Stop(os.Interrupt)
			if strings.Contains(piped.Output(), "\r") {
				t.Errorf("a pipe got %q", piped.Output())
			}
		})
	}
}

var exampleScenario = filepath.Join(testenv.Root(), "examples", "scenarios", "delivery.yaml")
