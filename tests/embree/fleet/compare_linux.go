package fleet

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Report is a comparison in which both simulators delivered every scan. It prints as Markdown.
type Report struct {
	options       Options
	gazeboVersion string
	ours, theirs  result
	agreement     float64
}

// Compare measures the program simcore and then Gazebo, with its files in dir. The caller must be in
// a network that has only loopback.
func Compare(ctx context.Context, dir, simcore string, options Options) (*Report, error) {
	version, err := exec.CommandContext(ctx, "gz", "sim", "--versions").Output()
	if err != nil {
		return nil, fmt.Errorf("gz sim does not run; install conda-forge's gz-sim and ruby: %w", err)
	}
	r := &Report{options: options}
	r.gazeboVersion, _, _ = strings.Cut(string(version), "\n")
	s, err := newScene(ctx, dir, simcore, options)
	if err != nil {
		return nil, err
	}
	if r.ours, err = measurePaddock(ctx, s, options.Duration); err != nil {
		return nil, fmt.Errorf("no figure for Paddock: %w", err)
	}
	if r.theirs, err = measureGazebo(ctx, s, options); err != nil {
		return nil, fmt.Errorf("no figure for Gazebo: %w", err)
	}
	// Gazebo runs on without a mesh that it cannot load, and would then have less to draw.
	if r.agreement = agreement(r.ours.atRest, r.theirs.atRest); r.agreement < leastAgreement {
		return nil, fmt.Errorf("the simulators see different worlds: only %.1f%% of beams are within %g m of each other", 100*r.agreement, tolerance)
	}
	return r, nil
}

func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "A fleet of %d drives in %s, with lidars of %d beams at %d Hz. At rest, %.1f%% of beams agree within %g m.\n",
		r.options.Robots, filepath.Base(cmp.Or(r.options.World, "a small room")), beams, scanRate, 100*r.agreement, tolerance)
	text.WriteString("\n| Simulator | Step | Simulated seconds | CPU seconds | Scans received | Scans due | Robots a CPU core |\n|---|--:|--:|--:|--:|--:|--:|\n")
	row := func(name string, step fmt.Stringer, m result) {
		fmt.Fprintf(&text, "| %s | %v | %.1f | %.2f | %d | %d | %.1f |\n", name, step, m.simulated.Seconds(), m.cpu.Seconds(),
			m.scans, r.options.Robots*scanNumber(m.simulated.Seconds()), m.robotsPerCore())
	}
	row("Paddock", Tick, r.ours)
	row("Gazebo "+r.gazeboVersion+", with DART, and "+r.options.Renderer+" on Mesa", r.options.Step, r.theirs)
	fmt.Fprintf(&text, "\nA CPU core carries %.0f times as many robots in Paddock. Gazebo also simulates their masses, joints, friction and contact forces.\n",
		r.ours.robotsPerCore()/r.theirs.robotsPerCore())
	return text.String()
}
