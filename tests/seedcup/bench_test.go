//go:build unix

package seedcup_test

import (
	"fmt"
	"sync"
	"syscall"
	"testing"
	"time"
)

// BenchmarkServerCPU is the whole process's cost for a 15 x 15 round with two players on TCP,
// with its start and exit shared among the rounds. A longer sleep leaves the caches colder.
func BenchmarkServerCPU(b *testing.B) {
	b.Run("lockstep", func(b *testing.B) { measureRounds(b, 20_000, 0, "--lockstep") })
	b.Run("timed-2ms", func(b *testing.B) { measureRounds(b, 5000, 2*time.Millisecond) })
	b.Run("timed-25ms", func(b *testing.B) { measureRounds(b, 1200, 25*time.Millisecond) })
}

func measureRounds(b *testing.B, rounds int, period time.Duration, flags ...string) {
	config := fmt.Sprintf(`{"port": 0, "game_max_round": %d, "round_interval_value": %d}`, rounds, max(period.Milliseconds(), 1))
	var cpu time.Duration
	var wakeUps float64
	for b.Loop() {
		s := start(b, config, append(flags, "--matches", "1")...)
		port := s.port()
		var players sync.WaitGroup
		for i, name := range []string{"ann", "bob"} {
			players.Go(func() {
				// Like real agents, they answer at different times, so each wakes the core.
				if maps := playRandomly(b, port, name, time.Duration(i+1)*period/5); maps != rounds {
					b.Errorf("%s saw %d maps", name, maps)
				}
			})
		}
		players.Wait()
		s.report(b)
		state := s.Cmd.ProcessState
		cpu += state.UserTime() + state.SystemTime()
		wakeUps += float64(state.SysUsage().(*syscall.Rusage).Nvcsw)
	}
	b.ReportMetric(float64(cpu.Microseconds())/float64(b.N*rounds), "cpu-µs/round")
	b.ReportMetric(wakeUps/float64(b.N*rounds), "wake-ups/round")
}
