package raybench

import (
	"bufio"
	"encoding/binary"
	"io"

	"paddock/simcore/internal/sim/geom"
)

// dumpHeader starts a dump. The triangles follow as float32, then the poses as float64
// x, y and theta, then each pose's ranges as float32. All is little-endian.
type dumpHeader struct {
	Magic [12]byte
	// Version is 1 for a lidar, and 2 for a camera.
	Version, Triangles, Poses, Columns, Rings uint32
	FirstAcross, StepAcross, FirstUp, StepUp  float64
	Z, Range                                  float64
}

// Dump writes all that another program needs to cast the same rays and compare its ranges.
func (b *Bench) Dump(w io.Writer, poses []geom.Pose) error {
	l := b.layout
	header := dumpHeader{
		[12]byte([]byte("paddock-rays")),
		1, uint32(len(b.world.Seen())), uint32(len(poses)), l.Columns, l.Rings, l.FirstAcross, l.StepAcross, l.FirstUp, l.StepUp, l.Z, l.Range,
	}
	if l.pinhole {
		header.Version = 2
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
	cast := b.newCaster()
	for _, pose := range poses {
		if err := binary.Write(out, binary.LittleEndian, cast(b.origin(pose))); err != nil {
			return err
		}
	}
	return out.Flush()
}
