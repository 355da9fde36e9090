package bulk

import (
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/packet"
	"paddock/simcore/internal/sim/rng"
)

// MaxIMUs is how many [IMUs] holds.
const MaxIMUs = 16

// Triple has a figure for each of an IMU's three axes. The fourth fills a vector.
type Triple [4]float64

// Axes has the X of each of an IMU's axes in its body's frame, then the Y and the Z.
type Axes [3]Triple

// Bias is the constant error of one IMU, in acceleration and in turn rate.
type Bias struct{ Acceleration, TurnRate Triple }

// IMU is one reading. All but Fields is given.
type IMU struct {
	Rates Triple     // rad/s: the true ones, about the IMU's axes
	Keys  [4]rng.Key // one for each axis
	Force geom.Vec3  // m/s^2: the specific force, in the body's frame
	// AccelerationNoise and TurnRateNoise are standard deviations.
	AccelerationNoise, TurnRateNoise float64
	Axes                             *Axes
	Bias                             *Bias
	Fields                           packet.IMUFields
}

// IMUs are readings that are made and encoded together.
type IMUs struct {
	Each  [MaxIMUs]IMU
	count int
	table *[rng.TableSize]float32
	blank *packet.IMUFields // of a reading of zeros, into which the assembly merges its figures
}

var blankFields = new(packet.IMUFields).Put(new([6]float32))

func readIMUsPortable(b *IMUs) {
	for i := range b.count {
		imu, reading := &b.Each[i], [6]float32{}
		for axis, key := range imu.Keys[:3] {
			acceleration, turnRate := key.Normals()
			along := imu.Force.Dot(geom.Vec3{X: imu.Axes[0][axis], Y: imu.Axes[1][axis], Z: imu.Axes[2][axis]})
			reading[axis] = float32(along + imu.Bias.Acceleration[axis] + geom.Mul(imu.AccelerationNoise, acceleration))
			reading[3+axis] = float32(imu.Rates[axis] + imu.Bias.TurnRate[axis] + geom.Mul(imu.TurnRateNoise, turnRate))
		}
		imu.Fields.Put(&reading)
	}
}

// Read fills in the Fields of the readings from 0 to below count.
func (b *IMUs) Read(count int) {
	b.count, b.table, b.blank = count, rng.Table(), blankFields
	kernel.readIMUs(b)
}

// spreadFloats is the order of bytes that puts a zero before each of three floats. The assembly reads it.
var spreadFloats = [16]byte{0xff, 0, 1, 2, 3, 0xff, 4, 5, 6, 7, 0xff, 8, 9, 10, 11, 0xff} //nolint:unused // see above
