package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"

	"paddock/simcore/internal/sim/geom"
)

// unfilter undoes the filters that positions and instances use. Those for normals
// and colours are left out, since nothing reads such data.
func unfilter(data []byte, stride int, filter string) error {
	switch {
	case filter == "" || filter == "NONE":
	case filter == "EXPONENTIAL":
		for ; len(data) > 0; data = data[4:] {
			packed := int32(binary.LittleEndian.Uint32(data))
			value := math.Ldexp(float64(packed<<8>>8), int(packed>>24))
			binary.LittleEndian.PutUint32(data, math.Float32bits(float32(value)))
		}
	case filter == "QUATERNION" && stride == 8:
		for ; len(data) > 0; data = data[8:] {
			restoreQuaternion(data)
		}
	default:
		return fmt.Errorf("filter %.20q with a stride of %d does not suit positions", filter, stride)
	}
	return nil
}

// restoreQuaternion works out the largest component from the other three.
// The fourth stored value holds their scale, and the largest one's place.
func restoreQuaternion(data []byte) {
	stored := func(i int) int16 { return int16(binary.LittleEndian.Uint16(data[2*i:])) }
	others := geom.Vec3{X: float64(stored(0)), Y: float64(stored(1)), Z: float64(stored(2))}.Scale(1 / math.Sqrt2 / float64(stored(3)|3))
	largest := int(stored(3) & 3)
	for i, value := range [4]float64{math.Sqrt(max(0, 1-others.Dot(others))), others.X, others.Y, others.Z} {
		scaled := math.Round(min(max(value, -1), 1) * math.MaxInt16)
		binary.LittleEndian.PutUint16(data[(largest+i)%4*2:], uint16(int16(scaled)))
	}
}
