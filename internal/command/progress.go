package command

import (
	"context"
	"io"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	// progressDelay is how long work runs before a bar appears, so that quick work shows none.
	progressDelay  = time.Second
	progressPeriod = 100 * time.Millisecond
	progressSteps  = 1000
)

// screen is standard error, which logs share with at most one bar.
var screen terminal

type terminal struct {
	mu  sync.Mutex
	bar *progressbar.ProgressBar
}

// Write clears the bar first. It comes back when it is next drawn.
func (t *terminal) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.clear()
	return os.Stderr.Write(text)
}

func (t *terminal) clear() {
	if t.bar != nil {
		_ = t.bar.Clear() // a bar that cannot be drawn is no reason to stop
		t.bar = nil
	}
}

// draw shows a bar at the given step. For a spinner, step is negative and is ignored.
func (t *terminal) draw(bar *progressbar.ProgressBar, step int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.bar != bar {
		t.clear()
	}
	t.bar = bar
	if step >= 0 {
		_ = bar.Set(step) // a bar that cannot be drawn is no reason to stop
	}
	_ = bar.RenderBlank() // Set draws only when the percentage changes
}

// Logs returns a writer to standard error that clears any progress bar first. Log handlers should use
// it.
func Logs() io.Writer { return &screen }

// Progress is a bar on standard error, or a spinner until its first Set. It shows only on
// a terminal, and only for work that takes a while.
type Progress struct {
	share atomic.Uint64 // the bits of a float64, which is negative until Set
	stop  func()
}

// NewProgress starts to follow work, such as "verifying", until Close.
func NewProgress(what string) *Progress {
	p := &Progress{stop: func() {}}
	p.share.Store(math.Float64bits(-1))
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		ctx, cancel := context.WithCancel(context.Background())
		var drawing sync.WaitGroup
		drawing.Go(func() { p.draw(ctx, what) })
		p.stop = func() {
			cancel()
			drawing.Wait()
		}
	}
	return p
}

func (p *Progress) draw(ctx context.Context, what string) {
	newBar := func(steps int) *progressbar.ProgressBar {
		return progressbar.NewOptions(steps, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(what),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSpinnerType(9), progressbar.OptionSetWidth(20))
	}
	spinner, bar := newBar(-1), newBar(progressSteps)
	defer screen.Write(nil) //nolint:errcheck // it only clears the bar
	for delay := progressDelay; ; delay = progressPeriod {
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
		if share := math.Float64frombits(p.share.Load()); share < 0 {
			screen.draw(spinner, -1)
		} else {
			screen.draw(bar, min(int(share*progressSteps), progressSteps-1)) // a full bar would stop redrawing
		}
	}
}

// Set notes the share of the work that is done, from 0 to 1. It is cheap, and any goroutine may call it.
func (p *Progress) Set(share float64) {
	if share >= 0 && share <= 1 {
		p.share.Store(math.Float64bits(share))
	}
}

// Close takes the bar away.
func (p *Progress) Close() { p.stop() }

// Await shows a spinner while it runs work that cannot report its progress. If ctx ends first, it
// returns at once and leaves the work running, so the caller must then exit.
func Await[T any](ctx context.Context, what string, work func() (T, error)) (none T, err error) {
	defer NewProgress(what).Close()
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
