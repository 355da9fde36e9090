package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/matchapi"
	"paddock/simcore/internal/contest/seedcup"
	"paddock/simcore/internal/contest/simuro"
	"paddock/simcore/internal/contest/soccer3d"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/run/replay"
	"paddock/simcore/internal/serve/api"
	"paddock/simcore/internal/serve/clock"
	"paddock/simcore/internal/serve/httpd"
	"paddock/simcore/internal/serve/stream"
)

var contestKinds = []contest.Kind{simuro.Kind, seedcup.Kind, soccer3d.Kind}

func replayCommand() *cli.Command {
	return &cli.Command{
		Name: "replay", Usage: "serve a recording again, or verify it", ArgsUsage: "FILE",
		Description: `Examples:
  simcore replay run.mcap                       watch it in the viewer, or with rosbridge fleet
  simcore replay --from 90 --speed 4 run.mcap   from 90 s on, four times as fast
  simcore replay --verify run.mcap              recompute it, and name the first tick that differs`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "verify", Usage: "recompute the run instead of serving it, and fail if it differs or the recording stopped early"},
			&cli.BoolFlag{Name: "json", Usage: "print what the file holds as JSON; serve it only if --port is given too"},
			&cli.Float64Flag{Name: "from", Usage: "start `S` seconds into the recording"},
			&cli.BoolFlag{Name: "paused", Usage: "start with time paused"},
			speedFlag(),
		}, listenFlags()),
		Action: runReplay,
	}
}

func runReplay(c *cli.Context) error {
	if c.NArg() != 1 {
		return errors.New("name one recording")
	}
	path := c.Args().First()
	recording, err := openRecording(c, path)
	if err != nil {
		return err
	}
	defer recording.Close()
	summary := summarise(recording)
	if c.Bool("verify") {
		return verify(c, path, recording, summary)
	}
	warnOfFlaws(path, recording)
	if err := summary.print(c); err != nil || c.Bool("json") && !c.IsSet("port") {
		return err
	}
	return serveRecording(c, path, recording)
}

func openRecording(c *cli.Context, path string) (*record.Recording, error) {
	recording, err := command.Await(c.Context, "reading the recording", func() (*record.Recording, error) { return record.Open(path) })
	if c.Err() != nil {
		return nil, command.ErrInterrupted
	}
	return recording, err
}

// seekPlayer opens a player and moves it to a moment, which may mean computing all before it.
func seekPlayer[Player interface{ MoveTo(time.Duration) error }](ctx context.Context, at time.Duration, open func() (Player, error)) (Player, error) {
	return command.Await(ctx, "seeking", func() (Player, error) {
		player, err := open()
		if err == nil {
			err = player.MoveTo(at)
		}
		return player, err
	})
}

func warnOfFlaws(path string, recording *record.Recording) {
	if recording.Damage != nil {
		slog.Warn("only a part of the recording can be read", "file", path, "ticks", recording.Ticks, "reason", recording.Damage)
	}
	if recording.Altered != nil {
		slog.Warn("the recording is not as it was written", "file", path, "reason", recording.Altered)
	}
	if ending := describeEarlyEnd(recording); ending != "" {
		slog.Warn(ending, "file", path)
	}
}

// describeEarlyEnd says why a file holds only the start of its run, or is empty if it does not.
func describeEarlyEnd(r *record.Recording) string {
	switch {
	case r.Stopped:
		return fmt.Sprintf("the recording stopped early, at %g s, and the run went on without it; the core's log has the cause", r.Duration.Seconds())
	case !r.Finished && r.Damage == nil:
		return fmt.Sprintf("the file ends at %g s with no proper end, and says nothing of what came later: "+
			"its core was killed, is still running or could write no more, or the file was cut", r.Duration.Seconds())
	}
	return ""
}

// replaySummary is what replay prints.
type replaySummary struct {
	Kind     string  `json:"kind"`
	Release  string  `json:"release"`
	Engine   int     `json:"engine"`
	Ticks    int64   `json:"ticks"`
	Seconds  float64 `json:"seconds"`
	Inputs   int64   `json:"inputs,omitempty"`
	Matches  int     `json:"matches,omitempty"`
	Finished bool    `json:"finished"`
	Stopped  bool    `json:"stopped,omitempty"`
	Note     string  `json:"note,omitempty"`

	Verified        *bool  `json:"verified,omitempty"`
	FirstDifference *int64 `json:"first_difference,omitempty"`
	Error           string `json:"error,omitempty"`
}

func summarise(r *record.Recording) replaySummary {
	return replaySummary{
		Kind: r.First.Kind, Release: r.Release, Engine: r.First.Engine, Ticks: r.Ticks, Seconds: r.Duration.Seconds(),
		Inputs: r.Inputs, Matches: r.Matches, Finished: r.Finished, Stopped: r.Stopped, Note: describeEarlyEnd(r),
	}
}

func (s replaySummary) print(c *cli.Context) error {
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(s)
	}
	content := fmt.Sprintf("inputs    %d", s.Inputs)
	if s.Matches > 0 {
		content = fmt.Sprintf("matches   %d", s.Matches)
	}
	text := fmt.Sprintf("kind      %.20q, engine %d, release %q\nticks     %d\nseconds   %g\n%s\nfinished  %t\n",
		s.Kind, s.Engine, s.Release, s.Ticks, s.Seconds, content, s.Finished)
	if s.Verified != nil {
		text += fmt.Sprintf("verified  %t\n", *s.Verified)
	}
	if s.Note != "" {
		text += "note      " + s.Note + "\n"
	}
	_, err := fmt.Fprint(c.App.Writer, text)
	return err
}

func verify(c *cli.Context, path string, recording *record.Recording, summary replaySummary) error {
	progress, done := recordingProgress(c.Context, "verifying", recording.Duration)
	failure := replay.Verify(recording, contestKinds, progress)
	done()
	if failure == nil && recording.Stopped {
		failure = fmt.Errorf("its %d ticks are sound, but %s", recording.Ticks, summary.Note)
	}
	summary.Verified = new(failure == nil)
	if failure != nil {
		failure = fmt.Errorf("%s is not verified: %w", path, failure)
		summary.Error = failure.Error()
	}
	if difference, ok := errors.AsType[*replay.Difference](failure); ok {
		summary.FirstDifference = &difference.Tick
	}
	return errors.Join(failure, summary.print(c))
}

// recordingProgress shows how far some work has come, and fails once ctx has ended.
func recordingProgress(ctx context.Context, what string, whole time.Duration) (progress func(time.Duration) error, done func()) {
	meter := command.NewProgress(what)
	return func(at time.Duration) error {
		meter.Set(at.Seconds() / whole.Seconds())
		if ctx.Err() != nil {
			return command.ErrInterrupted
		}
		return nil
	}, meter.Close
}

// momentFlag reads a flag that names a moment of the recording.
func momentFlag(c *cli.Context, name string, recording *record.Recording) (time.Duration, error) {
	seconds := c.Float64(name)
	if length := recording.Duration.Seconds(); !(seconds >= 0 && seconds <= length) {
		return 0, fmt.Errorf("--%s: %g is outside the recording: give 0 to %g seconds", name, seconds, length)
	}
	return clock.FromSeconds(seconds), nil
}

func serveRecording(c *cli.Context, path string, recording *record.Recording) error {
	from, err := momentFlag(c, "from", recording)
	if err != nil {
		return err
	}
	simClock, err := newClock(c)
	if err != nil {
		return err
	}
	simClock.SetPaused(c.Bool("paused"))
	port, err := listen(c)
	if err != nil {
		return err
	}
	defer port.Close()
	play := playMatches
	if recording.First.Kind == record.FleetKind {
		play = playFleet
	}
	if err := play(c.Context, recording, from, simClock, port); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func playFleet(ctx context.Context, recording *record.Recording, from time.Duration, simClock *clock.Clock, port *httpd.Port) error {
	player, err := seekPlayer(ctx, from, func() (*replay.Fleet, error) { return replay.OpenFleet(recording) })
	if err != nil {
		return err
	}
	defer player.Close()
	if reason := player.Inexact(); reason != nil {
		slog.Info("playing from the stored poses", "reason", reason)
	}
	s := stream.NewReplay(player, simClock)
	return serveWhile(ctx, port, api.Replay(s).Handler(), s.Run)
}

func playMatches(ctx context.Context, recording *record.Recording, from time.Duration, simClock *clock.Clock, port *httpd.Port) error {
	player, err := seekPlayer(ctx, from, func() (*replay.Matches, error) { return replay.OpenMatches(recording, contestKinds) })
	if err != nil {
		return err
	}
	defer player.Close()
	if reason := player.Inexact(); reason != nil {
		slog.Info("playing from the stored pictures", "reason", reason)
	}
	view := matchapi.NewReplay(recording.First.Kind, simClock, player)
	return serveWhile(ctx, port, view.Routes().Handler(), func(ctx context.Context) error { return player.Run(ctx, simClock, view) })
}
