// Package fleet runs the same robots in the same SDF world in Paddock and in Gazebo, checks that a
// subscriber gets every scan from each, and measures how many robots a CPU core carries.
package fleet

import (
	"fmt"
	"os"
	"time"
)

const (
	// Tick is Paddock's step.
	Tick = 10 * time.Millisecond
	// scanRate, in Hz, and beams are those of the lidar in testdata/robot.sdf.
	scanRate = 10
	beams    = 360
)

// Options say what to compare.
type Options struct {
	// World is an SDF file. If it is empty, the world is a small room.
	World  string
	Robots int
	// Duration is the least wall time for which each simulator is measured.
	Duration time.Duration
	// Step is that of Gazebo's physics.
	Step time.Duration
	// Renderer draws Gazebo's lidars: "ogre" or "ogre2".
	Renderer string
}

// Check returns an error that names the flag of a wrong option.
func (o Options) Check() error {
	const period = time.Second / scanRate
	switch {
	case o.Robots < 1:
		return fmt.Errorf("--robots is %d, but must be at least 1", o.Robots)
	case o.Duration < time.Second:
		return fmt.Errorf("--duration is %v, but must be at least 1s, since Linux counts CPU time in hundredths of a second", o.Duration)
	case o.Step <= 0 || o.Step >= period/2:
		return fmt.Errorf("--step is %v, but must be above 0 and below %v, half of the time between scans", o.Step, period/2)
	case o.Renderer != "ogre" && o.Renderer != "ogre2":
		return fmt.Errorf("--renderer %q is not known: give ogre or ogre2", o.Renderer)
	case o.World != "":
		if _, err := os.Stat(o.World); err != nil {
			return fmt.Errorf("--world: %w", err)
		}
	}
	return nil
}
