package fleet

import (
	"fmt"
	"math"
	"slices"
)

const (
	// tolerance is in metres. Gazebo reads its beams from depth pictures, so they stray on slanting walls.
	tolerance = 0.1
	// leastAgreement is the share of beams that must be within the tolerance. The pictures of ogre2
	// are coarse enough for a tenth of its beams to fall on the wrong side of a shelf's edges.
	leastAgreement = 0.8
)

// scan is one that reached the subscriber.
type scan struct {
	// robot counts from 0.
	robot int
	// number is the simulated time, in periods of the lidar.
	number int
	// ranges are in metres, and infinite for a miss.
	ranges []float32
}

func scanNumber(seconds float64) int { return int(math.Round(seconds * scanRate)) }

func checkFollows(before, now scan) error {
	if now.number != before.number+1 {
		return fmt.Errorf("scans were lost or repeated: robot %d sent the one of %.1f s after that of %.1f s",
			now.robot, float64(now.number)/scanRate, float64(before.number)/scanRate)
	}
	if err := checkRanges(now); err != nil {
		return err
	}
	if !moved(before, now) {
		return fmt.Errorf("robot %d has stopped driving at %.1f s", now.robot, float64(now.number)/scanRate)
	}
	return nil
}

func isHit(distance float32) bool { return distance > 0 && distance < math.MaxFloat32 }

func checkRanges(s scan) error {
	if len(s.ranges) != beams {
		return fmt.Errorf("a scan of robot %d has %d beams, and not %d", s.robot, len(s.ranges), beams)
	}
	if !slices.ContainsFunc(s.ranges, isHit) {
		return fmt.Errorf("a scan of robot %d is empty: give a world with a floor, and with walls in the lidar's range", s.robot)
	}
	return nil
}

// moved reports whether most hits have changed by over a millimetre. Neither lidar has noise, and
// passing robots change only a few. Odometry would not do, since it also counts wheels that spin on the spot.
func moved(before, now scan) bool {
	hits, changed := 0, 0
	for i, distance := range now.ranges[:min(len(now.ranges), len(before.ranges))] {
		if isHit(distance) {
			hits++
			if math.Abs(float64(distance-before.ranges[i])) > 0.001 {
				changed++
			}
		}
	}
	return changed > hits/2
}

// agreement returns the share of beams that are within the tolerance, of those that hit in either simulator.
func agreement(ours, theirs [][]float32) float64 {
	near, hits := 0, 0
	for robot := range ours {
		for i, a := range ours[robot] {
			b := theirs[robot][i]
			if isHit(a) || isHit(b) {
				hits++
			}
			if math.Abs(float64(a-b)) <= tolerance {
				near++
			}
		}
	}
	return float64(near) / float64(hits)
}
