// Package raybench measures how fast scans and depth images of a bare map are cast.
package raybench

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

// Bench is a map made ready for a lidar or a camera. It is safe for concurrent use.
type Bench struct {
	world  *scene.Map
	layout layout
	// newCaster returns a function for one goroutine, whose result is valid until its next call.
	newCaster func() func(raycast.Origin) []float32
}

// layout says where a pose's rays go. For a lidar, Across and Up are angles, and for a camera the slopes of a ray that goes 1 m ahead.
type layout struct {
	Columns, Rings                           uint32
	FirstAcross, StepAcross, FirstUp, StepUp float64
	Z, Range                                 float64
	pinhole                                  bool
}

// NewLidar builds the tree that the lidar needs. Of its mount, only the height counts.
func NewLidar(m *scene.Map, lidar model.Lidar, kernel *raycast.Kernel) (*Bench, error) {
	first, step := lidar.Angles()
	beams, err := raycast.NewBeams(raycast.Pattern{
		Columns: lidar.Beams, AngleMin: first, AngleStep: step,
		Rings: lidar.Rings, ElevationMin: lidar.ElevationMin, ElevationStep: lidar.ElevationStep(),
	})
	if err != nil {
		return nil, fmt.Errorf("lidar %s: %w", lidar.Name, err)
	}
	b := &Bench{world: m, layout: layout{
		uint32(lidar.Beams), uint32(lidar.Rings), first, step, lidar.ElevationMin, lidar.ElevationStep(), m.Floor + lidar.Mount.Z, lidar.RangeMax, false,
	}}
	// One of these is set, as it is for a robot's lidar.
	var slice *raycast.Slice
	var mesh *raycast.Mesh
	if lidar.Level() {
		slice = raycast.NewSlice(m.Seen(), b.layout.Z)
	} else {
		mesh = raycast.NewMesh(m.Seen())
	}
	b.newCaster = func() func(raycast.Origin) []float32 {
		s := &raycast.Scanner{Kernel: kernel}
		return func(origin raycast.Origin) []float32 {
			if s.Begin(beams, origin, lidar.RangeMax); slice != nil {
				s.Slice(slice)
			} else {
				s.Mesh(mesh)
			}
			return s.Ranges()
		}
	}
	return b, nil
}

// NewCamera builds the tree for a level depth camera that is height metres up, and sees that far along its axis.
func NewCamera(m *scene.Map, p raycast.Pinhole, height, far float64, kernel *raycast.Kernel) *Bench {
	lens, mesh := raycast.NewLens(p), raycast.NewMesh(m.Seen())
	x, y := p.Centre()
	return &Bench{m, layout{uint32(p.Width), uint32(p.Height), x / p.FocalX, -1 / p.FocalX, y / p.FocalY, -1 / p.FocalY, m.Floor + height, far, true},
		func() func(raycast.Origin) []float32 {
			c := &raycast.Camera{Kernel: kernel}
			return func(origin raycast.Origin) []float32 {
				c.Begin(lens, origin, far, false)
				c.Mesh(mesh)
				return c.Depths()
			}
		}}
}

// Rays returns the number of rays in one scan or image.
func (b *Bench) Rays() int { return int(b.layout.Columns * b.layout.Rings) }

func (b *Bench) origin(pose geom.Pose) raycast.Origin {
	return raycast.Origin{At: geom.Vec3{X: pose.X - b.world.Offset.X, Y: pose.Y - b.world.Offset.Y, Z: b.layout.Z}, Yaw: pose.Theta}
}

// MeanRange scans each pose once. A miss counts as the whole range.
func (b *Bench) MeanRange(ctx context.Context, poses []geom.Pose) (float64, error) {
	cast, sum := b.newCaster(), 0.0
	for i := 0; i < len(poses) && ctx.Err() == nil; i++ {
		for _, r := range cast(b.origin(poses[i])) {
			sum += min(float64(r), b.layout.Range)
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
			cast := b.newCaster()
			for end := taken.Add(share); end-share < scans && ctx.Err() == nil; end = taken.Add(share) {
				for i := end - share; i < min(end, scans); i++ {
					cast(b.origin(poses[i%int64(len(poses))]))
				}
			}
		})
	}
	workers.Wait()
	// A coarse clock may not have moved.
	return max(time.Since(start), time.Nanosecond), ctx.Err()
}
