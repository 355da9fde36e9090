package lidarbench

import (
	"bufio"
	"encoding/binary"
	"io"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/raycast"
)

// dumpHeader starts a dump. The triangles follow as float32, then the poses as float64
// x, y and theta, then each pose's ranges as float32. All is little-endian.
type dumpHeader struct {
	Magic                                            [12]byte
	Version, Triangles, Poses, Columns, Rings        uint32
	AngleMin, AngleStep, ElevationMin, ElevationStep float64
	Z, Range                                         float64
}

// Dump writes all that another program needs to cast the same rays and compare its ranges.
func (b *Bench) Dump(w io.Writer, poses []geom.Pose) error {
	p := b.pattern
	header := dumpHeader{
		[12]byte([]byte("paddock-rays")),
		1, uint32(len(b.world.Seen())), uint32(len(poses)), uint32(p.Columns), uint32(p.Rings),
		p.AngleMin, p.AngleStep, p.ElevationMin, p.ElevationStep, b.height(), b.lidar.RangeMax,
	}
	planar := make([][3]float64, len(poses))
	for i, pose := range poses {
		planar[i] = [3]float64{pose.X, pose.Y, pose.Theta}
	}
	out := bufio.NewWriter(w)
	for _, part := range []any{header, b.world.Seen(), planar} {
		if err := binary.Write(out, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	scanner := &raycast.Scanner{Kernel: b.kernel}
	for _, pose := range poses {
		if err := binary.Write(out, binary.LittleEndian, b.scan(scanner, pose)); err != nil {
			return err
		}
	}
	return out.Flush()
}
