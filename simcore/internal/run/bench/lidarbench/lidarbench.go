// Package lidarbench measures how fast scans of a bare map are cast.
package lidarbench

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/raycast"
	"paddock/simcore/internal/sim/scene"
)

// Bench is a map made ready for a lidar. It is safe for concurrent use.
type Bench struct {
	lidar   model.Lidar
	pattern raycast.Pattern
	kernel  *raycast.Kernel
	world   *scene.Map
	beams   *raycast.Beams
	// One of these is set, as it is for a robot's lidar.
	slice *raycast.Slice
	mesh  *raycast.Mesh
}

// New builds the tree that the lidar needs. Of its mount, only the height counts.
func New(m *scene.Map, lidar model.Lidar, kernel *raycast.Kernel) (*Bench, error) {
	first, step := lidar.Angles()
	pattern := raycast.Pattern{
		Columns: lidar.Beams, AngleMin: first, AngleStep: step,
		Rings: lidar.Rings, ElevationMin: lidar.ElevationMin, ElevationStep: lidar.ElevationStep(),
	}
	beams, err := raycast.NewBeams(pattern)
	if err != nil {
		return nil, fmt.Errorf("lidar %s: %w", lidar.Name, err)
	}
	b := &Bench{lidar: lidar, pattern: pattern, kernel: kernel, world: m, beams: beams}
	if lidar.Level() {
		b.slice = raycast.NewSlice(m.Seen(), b.height())
	} else {
		b.mesh = raycast.NewMesh(m.Seen())
	}
	return b, nil
}

// Rays returns the number of rays in one scan.
func (b *Bench) Rays() int { return b.lidar.Beams * b.lidar.Rings }

func (b *Bench) height() float64 { return b.world.Floor + b.lidar.Mount.Z }

func (b *Bench) scan(s *raycast.Scanner, pose geom.Pose) []float32 {
	s.Begin(b.beams, raycast.Origin{At: geom.Vec3{X: pose.X - b.world.Offset.X, Y: pose.Y - b.world.Offset.Y, Z: b.height()}, Yaw: pose.Theta}, b.lidar.RangeMax)
	if b.slice != nil {
		s.Slice(b.slice)
	} else {
		s.Mesh(b.mesh)
	}
	return s.Ranges()
}

// MeanRange scans each pose once. A miss counts as the lidar's range.
func (b *Bench) MeanRange(ctx context.Context, poses []geom.Pose) (float64, error) {
	scanner, sum := &raycast.Scanner{Kernel: b.kernel}, 0.0
	for i := 0; i < len(poses) && ctx.Err() == nil; i++ {
		for _, r := range b.scan(scanner, poses[i]) {
			sum += min(float64(r), b.lidar.RangeMax)
		}
	}
	return sum / float64(len(poses)) / float64(b.Rays()), ctx.Err()
}

// raysPerShare is about how much work a thread takes at a time.
const raysPerShare = 50_000

// Time scans all the poses afresh, repeat times over, and returns how long that took.
// A pose comes round again only after all the others, so the branch predictor cannot learn it.
func (b *Bench) Time(ctx context.Context, poses []geom.Pose, repeat, threads int) (time.Duration, error) {
	scans, share := int64(len(poses))*int64(repeat), int64(raysPerShare/b.Rays()+1)
	var taken atomic.Int64
	var workers sync.WaitGroup
	start := time.Now()
	for range threads {
		workers.Go(func() {
			scanner := &raycast.Scanner{Kernel: b.kernel}
			for end := taken.Add(share); end-share < scans && ctx.Err() == nil; end = taken.Add(share) {
				for i := end - share; i < min(end, scans); i++ {
					b.scan(scanner, poses[i%int64(len(poses))])
				}
			}
		})
	}
	workers.Wait()
	// A coarse clock may not have moved.
	return max(time.Since(start), time.Nanosecond), ctx.Err()
}
