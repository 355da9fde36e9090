package rosconv

import (
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"paddock/msgs"
	simproto "paddock/proto"
)

// missMargin, in metres, keeps a finite miss under range_max: laser_geometry drops a
// range that reaches it, and then nothing is cleared.
const missMargin = 0.001

// A point has the fields that programs written for Velodyne lidars look for.
const (
	intensityOffset = 12
	timeOffset      = 16
	ringOffset      = 20
	pointSize       = 24
)

// Lidar converts the scans of one lidar: to LaserScan if it has one ring, and
// otherwise to PointCloud2.
type Lidar struct {
	spec         *simproto.Lidar
	finiteMisses bool
	scan         msgs.LaserScan
	cloud        msgs.PointCloud2
	beams, rings []direction
}

type direction struct{ sin, cos float32 }

func directions(count uint32, first, increment float64) []direction {
	all := make([]direction, count)
	for i := range all {
		sin, cos := math.Sincos(first + float64(i)*increment)
		all[i] = direction{float32(sin), float32(cos)}
	}
	return all
}

// NewLidar prepares all that is the same for each scan.
func NewLidar(spec *simproto.Lidar, options Options) *Lidar {
	header := msgs.Header{FrameID: options.FramePrefix + spec.GetFrame()}
	l := &Lidar{spec: spec, finiteMisses: options.FiniteMisses}
	l.scan = msgs.LaserScan{Header: header, RangeMin: float32(spec.RangeMin), RangeMax: float32(spec.RangeMax)}
	l.scan.AngleMin, l.scan.AngleMax, l.scan.AngleIncrement = angles(spec)
	if spec.Rate > 0 {
		l.scan.ScanTime = float32(1 / spec.Rate)
	}
	if spec.Sweep == simproto.Lidar_SWEEP_COUNTERCLOCKWISE {
		l.scan.TimeIncrement = float32(1 / spec.Rate / float64(spec.Beams))
	}
	fields := append(positionFields(), msgs.PointField{Name: "intensity", Offset: intensityOffset, Datatype: msgs.PointFieldFloat32, Count: 1})
	if spec.Sweep != simproto.Lidar_SWEEP_NONE {
		fields = append(fields, msgs.PointField{Name: "time", Offset: timeOffset, Datatype: msgs.PointFieldFloat32, Count: 1})
	}
	fields = append(fields, msgs.PointField{Name: "ring", Offset: ringOffset, Datatype: msgs.PointFieldUint16, Count: 1})
	l.cloud = msgs.PointCloud2{Header: header, Height: 1, PointStep: pointSize, IsDense: true, Fields: fields}
	return l
}

// positionFields returns the first three of every cloud.
func positionFields() (fields []msgs.PointField) {
	for i, name := range []string{"x", "y", "z"} {
		fields = append(fields, msgs.PointField{Name: name, Offset: uint32(4 * i), Datatype: msgs.PointFieldFloat32, Count: 1})
	}
	return fields
}

func putPosition(point []byte, x, y, z float32) {
	_ = point[11]
	binary.LittleEndian.PutUint32(point, math.Float32bits(x))
	binary.LittleEndian.PutUint32(point[4:], math.Float32bits(y))
	binary.LittleEndian.PutUint32(point[8:], math.Float32bits(z))
}

// angles returns values for which round((last - first) / increment) + 1 is the number
// of beams in float32, or slam_toolbox would discard every scan.
func angles(spec *simproto.Lidar) (first, last, increment float32) {
	first, increment = float32(spec.AngleMin), float32(spec.AngleIncrement)
	if spec.Beams <= 1 {
		return first, first, max(increment, math.Pi/180)
	}
	gaps := float64(spec.Beams - 1)
	last = float32(spec.AngleMin + gaps*spec.AngleIncrement)
	if math.Abs(float64((last-first)/increment)-gaps) < 0.25 {
		return first, last, increment
	}
	// The beams are closer together than float32 can tell at this angle.
	last = max(last, math.Nextafter32(first, math.MaxFloat32))
	return first, last, float32(float64(last-first) / gaps)
}

// Topic describes where the lidar's messages go.
func (l *Lidar) Topic() Topic {
	if l.spec.Rings > 1 {
		return Topic{Name: l.spec.Name, Type: l.cloud.Type(), Depth: 2} // a cloud is about a megabyte
	}
	return Topic{Name: l.spec.Name, Type: l.scan.Type(), Depth: 10}
}

// Fits reports whether the scan has one range for each of the lidar's beams, and as many of the rest as it should or none.
func (l *Lidar) Fits(data *simproto.LidarData) bool {
	ranges, times, intensities := len(data.GetRanges()), len(data.GetTimes()), len(data.GetIntensities())
	return uint64(ranges) == uint64(l.spec.Beams)*uint64(max(1, l.spec.Rings)) &&
		(times == 0 || times == int(l.spec.Beams)) && (intensities == 0 || intensities == ranges)
}

// Convert returns the message for a scan that Fits. It is valid until the next call.
func (l *Lidar) Convert(data *simproto.LidarData, stamp time.Duration) msgs.Message {
	if l.spec.Rings > 1 {
		l.cloud.Header.Stamp = Stamp(stamp)
		l.fillCloud(data)
		return &l.cloud
	}
	l.scan.Header.Stamp = Stamp(stamp)
	l.scan.Ranges = append(l.scan.Ranges[:0], data.GetRanges()...)
	l.scan.Intensities = l.scan.Intensities[:0]
	for _, intensity := range data.GetIntensities() {
		l.scan.Intensities = append(l.scan.Intensities, float32(intensity))
	}
	if l.finiteMisses {
		for i, r := range l.scan.Ranges {
			if r > math.MaxFloat32 {
				l.scan.Ranges[i] = l.scan.RangeMax - missMargin
			}
		}
	}
	return &l.scan
}

// columns yields each one's index and direction, in the order that they are fired.
func (l *Lidar) columns(yield func(int, direction) bool) {
	if l.beams == nil {
		l.beams = directions(l.spec.Beams, l.spec.AngleMin, l.spec.AngleIncrement)
		l.rings = directions(max(1, l.spec.Rings), l.spec.ElevationMin, l.spec.ElevationIncrement)
	}
	for column := range l.beams {
		if l.spec.Sweep == simproto.Lidar_SWEEP_CLOCKWISE {
			column = len(l.beams) - 1 - column
		}
		if !yield(column, l.beams[column]) {
			return
		}
	}
}

func isHit(r float32) bool { return r >= 0 && r <= math.MaxFloat32 }

func pointAt(r float32, beam, elevation direction) (x, y, z float32) {
	level := r * elevation.cos
	return level * beam.cos, level * beam.sin, r * elevation.sin
}

// Hits calls visit with each point that a scan hit, in the lidar's frame. The scan must fit.
func (l *Lidar) Hits(data *simproto.LidarData, visit func(x, y, z float32)) {
	for column, beam := range l.columns {
		for ring, elevation := range l.rings {
			if r := data.Ranges[ring*len(l.beams)+column]; isHit(r) {
				visit(pointAt(r, beam, elevation))
			}
		}
	}
}

func (l *Lidar) fillCloud(data *simproto.LidarData) {
	room := len(data.GetRanges()) * pointSize
	points, size := slices.Grow(l.cloud.Data[:0], room)[:room], 0
	prefetch(data.Ranges)
	prefetch(data.Intensities)
	for column, beam := range l.columns {
		size += l.putColumn(points[size:], data, column, beam)
	}
	l.cloud.Data, l.cloud.Width, l.cloud.RowStep = points[:size], uint32(size/pointSize), uint32(size)
}

// prefetch reads values into the processor's cache. A scan has left it while waiting for its tick,
// and a column's reads, which are a ring apart, would each wait for memory.
func prefetch[T byte | float32](values []T) {
	const cacheLine = 64 // bytes
	var sum T
	for i := 0; i < len(values); i += cacheLine / int(unsafe.Sizeof(sum)) {
		sum += values[i]
	}
	runtime.KeepAlive(sum)
}

// putColumn writes its points, and returns their size in bytes.
func (l *Lidar) putColumn(points []byte, data *simproto.LidarData, column int, beam direction) (size int) {
	var time float32
	if len(data.Times) > 0 {
		time = data.Times[column]
	}
	ranges, intensities, stride := data.Ranges, data.Intensities, len(l.beams)
	// One store writes the time, the ring and the padding after it.
	i, timeAndRing := uint(column), uint64(math.Float32bits(time))
	for _, elevation := range l.rings {
		if r := ranges[i]; isHit(r) {
			var intensity float32
			if i < uint(len(intensities)) {
				intensity = intensityOf[intensities[i]]
			}
			point := (*[pointSize]byte)(points[size : size+pointSize])
			x, y, z := pointAt(r, beam, elevation)
			putPosition(point[:], x, y, z)
			binary.LittleEndian.PutUint32(point[intensityOffset:], math.Float32bits(intensity))
			binary.LittleEndian.PutUint64(point[timeOffset:], timeAndRing)
			size += pointSize
		}
		i += uint(stride)
		timeAndRing += 1 << (8 * (ringOffset - timeOffset))
	}
	return size
}

// intensityOf is quicker than a conversion.
var intensityOf = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(i)
	}
	return table
}()
