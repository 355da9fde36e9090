package stackclock

import (
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	simproto "paddock/proto"
)

// severalSlices is long enough for any wait to have looked at its clock again.
const severalSlices = 600 * time.Millisecond

func compile(t *testing.T, source string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	cmd := exec.Command(testenv.Program(t, "g++", "g++"), "-std=c++17", "-O1", "-D_FORTIFY_SOURCE=2", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", program, source)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

// startOnClock runs a program on a clock that stands.
func startOnClock(t *testing.T, line ...string) (*Clock, *testenv.Process, io.WriteCloser) {
	t.Helper()
	clock, err := Open(testenv.ClockLibrary(t))
	if err != nil {
		t.Fatal(err)
	}
	clock.Join(0, &simproto.Pace{Speed: 1, Paused: true})
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env = append(os.Environ(), clock.Variables()...)
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	return clock, testenv.Start(t, cmd), input
}

var endedWait = regexp.MustCompile(`(?m)^(\S+) (timeout|woken) (\d+)$`)

func TestWaitsFollowTheClock(t *testing.T) {
	t.Parallel()
	for language, program := range map[string]func(*testing.T) []string{
		"C++": func(t *testing.T) []string { return []string{compile(t, "testdata/waits.cc")} },
		"Python": func(t *testing.T) []string {
			return []string{testenv.Program(t, "python3", "python3"), "testdata/waits.py"}
		},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			program := program(t)
			start := func(milliseconds string) (*Clock, *testenv.Process, io.Writer, int) {
				clock, process, input := startOnClock(t, append(program, milliseconds)...)
				count, _ := strconv.Atoi(process.Await(`started (\d+)`)[1])
				time.Sleep(severalSlices)
				return clock, process, input, count
			}
			awaitEnded := func(process *testenv.Process, count int) (ended [][]string) {
				testenv.Eventually(t, "the waits to end", func() bool {
					ended = endedWait.FindAllStringSubmatch(process.Output(), -1)
					return len(ended) >= count
				})
				return ended
			}

			// None ends before its time, however long that takes, and each ends when it has come.
			clock, process, _, count := start("20")
			clock.Tick(0.019, false)
			time.Sleep(severalSlices)
			if early := endedWait.FindAllString(process.Output(), -1); len(early) > 0 {
				t.Errorf("with 19 of 20 ms gone, these have ended: %q", early)
			}
			clock.Tick(0.021, false)
			for _, wait := range awaitEnded(process, count) {
				if wait[2] != "timeout" || wait[3] != "21" {
					t.Errorf("after 21 of 20 ms: %s", wait[0])
				}
			}

			// An hour passes quickly, though the waits began at another pace.
			clock, process, _, count = start("3600000")
			clock.SetPace(&simproto.Pace{Speed: 100_000})
			clock.Tick(1000, false)
			for _, wait := range awaitEnded(process, count) {
				if passed, _ := strconv.Atoi(wait[3]); wait[2] != "timeout" || passed < 3_600_000 {
					t.Errorf("at a high speed: %s", wait[0])
				}
			}

			// What a wait is for still ends it, also after its first slice.
			_, process, input, count := start("20")
			if _, err := input.Write([]byte("\n")); err != nil {
				t.Fatal(err)
			}
			sleeps := map[string]int{"C++": 9, "Python": 2}[language]
			for _, wait := range awaitEnded(process, count-sleeps) {
				if wait[2] != "woken" || strings.HasPrefix(wait[1], "sleep:") {
					t.Errorf("while the clock stands: %s", wait[0])
				}
			}
		})
	}
}

func TestNoClockGoesBack(t *testing.T) {
	clock, process, input := startOnClock(t, compile(t, "testdata/readers.cc"))
	process.Await("started")
	start, random, seconds := clock.Monotonic(), rand.New(rand.NewPCG(1, 1)), 0.0
	for range 20_000 {
		seconds += random.Float64() / 2
		clock.Tick(seconds, random.IntN(10) == 0)
		clock.SetPace(&simproto.Pace{Speed: []float64{0.001, 0.5, 1, 1000}[random.IntN(4)], Paused: random.IntN(10) == 0})
	}
	clock.Leave()
	want := clock.Monotonic() - start
	input.Close()
	if status := process.Wait(); status != 0 {
		t.Fatalf("exit status %d", status)
	}
	advanced := regexp.MustCompile(`advanced (\d+)`).FindAllStringSubmatch(process.Output(), -1)
	for _, match := range advanced {
		if got, _ := time.ParseDuration(match[1] + "ms"); (got - want).Abs() > time.Second { // time counts whole seconds
			t.Errorf("a clock advanced by %v, want %v", got, want)
		}
	}
	if cpu, _ := time.ParseDuration(process.Await(`cpu (\d+)`)[1] + "ms"); len(advanced) != 8 || cpu > want/10 {
		t.Errorf("%d clocks were read, and the CPU's shows %v after %v", len(advanced), cpu, want)
	}
}

func TestTheMeterSeesEveryDescendant(t *testing.T) {
	threads, err := watchThreads()
	if err != nil {
		testenv.Missing(t, "%v", err)
	}
	// The second shell is a grandchild. It spins until the first has gone.
	testenv.Start(t, exec.Command("sh", "-c", `sh -c "while kill -0 $$; do :; done" 2>/dev/null; true`))
	var ran time.Duration
	testenv.Eventually(t, "the spinning shell's time to be counted", func() bool {
		for _, used := range threads.sample() {
			ran += used.ran
		}
		return ran > 200*time.Millisecond
	})
}
