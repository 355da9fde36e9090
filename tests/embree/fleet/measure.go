package fleet

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	// Every robot drives a circle of 0.2 m radius, in m/s and rad/s. It needs no steering, so the
	// robots do the same in both simulators for as long as a run lasts.
	speed, turnRate = 0.2, 1.0
	// warmUp is the number of scans, at rest and again when driving, that each robot sends before any counts.
	warmUp = 10
	// startTimeout is the wall time within which a robot must start to drive.
	startTimeout = time.Minute
	// leastPeriods is the shortest measurement, in periods of the lidar. The simulated time at its
	// ends is known to about one period, which is then 2% of it.
	leastPeriods = 50
)

// simulator runs a fleet as fast as it can. The robots start at rest.
type simulator interface {
	// next waits for a scan. Those of one robot come in order.
	next(ctx context.Context) (scan, error)
	// drive sets every robot going, and returns at once. The context ends when they all move.
	drive(ctx context.Context)
	CPUTime() (time.Duration, error)
}

// result is a measurement in which no scan was lost.
type result struct {
	scans          int
	simulated, cpu time.Duration
	// atRest has each robot's ranges before it drove.
	atRest [][]float32
}

// robotsPerCore is the number of robot-seconds simulated in a second of CPU time.
func (r result) robotsPerCore() float64 {
	return float64(len(r.atRest)) * r.simulated.Seconds() / r.cpu.Seconds()
}

// subscriber reads a simulator's scans, and keeps each robot's latest.
type subscriber struct {
	sim    simulator
	latest []scan
}

// receive returns the next scan, and the same robot's scan before it.
func (s *subscriber) receive(ctx context.Context) (now, before scan, err error) {
	if now, err = s.sim.next(ctx); err == nil {
		before, s.latest[now.robot] = s.latest[now.robot], now
	}
	return now, before, err
}

func byNumber(a, b scan) int { return a.number - b.number }

// newest and oldest are the numbers of the latest scans of the robots that are most ahead and behind.
func (s *subscriber) newest() int { return slices.MaxFunc(s.latest, byNumber).number }
func (s *subscriber) oldest() int { return slices.MinFunc(s.latest, byNumber).number }

// measure waits until all robots drive, which leaves loading out, and then measures for a wall
// duration. It fails if a scan is lost or empty, or if a robot stands still.
func measure(ctx context.Context, sim simulator, robots int, duration time.Duration) (result, error) {
	s := &subscriber{sim, make([]scan, robots)}
	atRest, err := s.settle(ctx)
	if err != nil {
		return result{}, err
	}
	if err := s.startDriving(ctx, startTimeout); err != nil {
		return result{}, err
	}
	r, err := s.count(ctx, duration)
	r.atRest = atRest
	return r, err
}

// settle returns each robot's ranges once all have stood for a while.
func (s *subscriber) settle(ctx context.Context) (ranges [][]float32, err error) {
	for counts := make([]int, len(s.latest)); slices.Min(counts) < warmUp; {
		now, _, err := s.receive(ctx)
		if err != nil {
			return nil, err
		}
		counts[now.robot]++
	}
	for _, latest := range s.latest {
		if err := checkRanges(latest); err != nil {
			return nil, err
		}
		ranges = append(ranges, latest.ranges)
	}
	return ranges, nil
}

// startDriving returns once all robots have moved for a while.
func (s *subscriber) startDriving(ctx context.Context, timeout time.Duration) error {
	starting, stop := context.WithCancel(ctx)
	defer stop()
	s.sim.drive(starting)
	deadline := time.Now().Add(timeout)
	for streaks := make([]int, len(s.latest)); slices.Min(streaks) < warmUp; {
		now, before, err := s.receive(ctx)
		switch {
		case err != nil:
			return err
		case moved(before, now):
			streaks[now.robot]++
		case !time.Now().Before(deadline):
			return fmt.Errorf("robot %d does not start to drive", now.robot)
		default:
			streaks[now.robot] = 0
		}
	}
	return nil
}

// count reads the CPU time twice, at least a wall duration apart. The newest scan of any robot gives the
// simulated time of each reading. It then waits for the other robots' scans up to that time.
func (s *subscriber) count(ctx context.Context, duration time.Duration) (r result, err error) {
	first, last := s.newest(), math.MaxInt
	cpuBefore, err := s.sim.CPUTime()
	if err != nil {
		return r, err
	}
	for end := time.Now().Add(duration); last == math.MaxInt || s.oldest() < last; {
		now, before, err := s.receive(ctx)
		if err != nil {
			return r, err
		}
		if err := checkFollows(before, now); err != nil {
			return r, err
		}
		if now.number > first && now.number <= last {
			r.scans++
		}
		if last == math.MaxInt && now.number >= first+leastPeriods && !time.Now().Before(end) {
			last = s.newest()
			if r.cpu, err = s.sim.CPUTime(); err != nil {
				return r, err
			}
		}
	}
	r.simulated, r.cpu = time.Duration(last-first)*time.Second/scanRate, r.cpu-cpuBefore
	if r.cpu <= 0 {
		return r, errors.New("it took too little CPU time to measure: raise --duration")
	}
	return r, nil
}
