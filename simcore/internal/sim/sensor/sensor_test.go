package sensor

import (
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/rng"
)

// moments returns the mean, standard deviation and kurtosis.
func moments(samples []float64) (mean, deviation, kurtosis float64) {
	n := float64(len(samples))
	for _, x := range samples {
		mean += x / n
	}
	var second, fourth float64
	for _, x := range samples {
		second += (x - mean) * (x - mean) / n
		fourth += math.Pow(x-mean, 4) / n
	}
	return mean, math.Sqrt(second), fourth / second / second
}

func checkGaussian(t *testing.T, samples []float64, wantMean, sigma float64) {
	t.Helper()
	mean, deviation, kurtosis := moments(samples)
	if math.Abs(mean-wantMean) > 0.02*sigma || math.Abs(deviation/sigma-1) > 0.02 || math.Abs(kurtosis-3) > 0.1 {
		t.Errorf("mean %v, deviation %v, kurtosis %v; want %v, %v, 3", mean, deviation, kurtosis, wantMean, sigma)
	}
	correlation := 0.0
	for i := range samples[1:] {
		correlation += (samples[i] - mean) * (samples[i+1] - mean) / deviation / deviation / float64(len(samples))
	}
	if math.Abs(correlation) > 0.02 {
		t.Errorf("neighbouring samples correlate by %v", correlation)
	}
}

func TestNormalsAreGaussian(t *testing.T) {
	var samples []float64
	for tick := range uint64(30_000) {
		a, b := rng.NewKey(1, "robot").With(tick).Normals()
		samples = append(samples, a, b)
	}
	checkGaussian(t, samples, 0, 1)
}

func TestScanNoise(t *testing.T) {
	lidar := &model.Default().Lidars[0]
	miss := float32(math.Inf(1))
	var samples []float64
	for tick := range uint64(170) {
		ranges := []float32{miss, 0.119, 0.12, 12, 0.121, 11.999}
		for range 355 {
			ranges = append(ranges, 5)
		}
		new(Caster).addRangeNoise(ranges, lidar.RangeMin, lidar.RangeMax, lidar.Noise, rng.Key(7).With(tick))
		if ranges[0] != miss || ranges[1] != -miss {
			t.Fatalf("a miss and a near hit read %v", ranges[:2])
		}
		for _, distance := range ranges[2:6] {
			if distance < 0.12 || distance > 12 {
				t.Fatalf("noise pushed a hit to %v", distance)
			}
		}
		for _, distance := range ranges[6:] {
			samples = append(samples, float64(distance))
		}
	}
	checkGaussian(t, samples, 5, lidar.Noise)
}

func TestAnyMeanRateIsExact(t *testing.T) {
	for _, rate := range []float64{0.5, 7, 10, 15, 33.3, 40, 100} {
		step := NewPhaseStep(rate, 10*time.Millisecond)
		phase, fired := step.DueIn(3), 0
		for tick := 1; tick <= 100_000; tick++ {
			if phase.Advance(step) {
				fired++
			} else if tick == 3 {
				t.Errorf("%v Hz: not due in the third tick", rate)
			}
		}
		if want := int(math.Round(rate * 1000)); fired != want {
			t.Errorf("%v Hz fired %d times in 1000 s", rate, fired)
		}
	}
}

func TestDriftIsARandomWalk(t *testing.T) {
	odometry := &model.Odometry{DistanceDrift: 0.01, HeadingDrift: 0.003}
	var distances, turns []float64
	for run := range uint64(40_000) {
		var total geom.Twist
		for tick := range uint64(4) {
			counted := DriftOf(odometry).Count(geom.Twist{Linear: 1}, rng.Key(run).With(0).With(tick))
			total.Linear, total.Angular = total.Linear+counted.Linear, total.Angular+counted.Angular
		}
		distances, turns = append(distances, total.Linear), append(turns, total.Angular)
	}
	checkGaussian(t, distances, 4, 0.02)
	checkGaussian(t, turns, 0, 0.006)
}

func TestIMU(t *testing.T) {
	type inertial [6]float32
	circling := geom.Twist{Linear: 0.5, Angular: 2}
	for name, test := range map[string]struct {
		mount            model.Mount
		velocity, change geom.Twist
		want             inertial
	}{
		"at rest":      {want: inertial{2: 9.81}},
		"speeding up":  {change: geom.Twist{Linear: 2.5}, want: inertial{2.5, 0, 9.81}},
		"on a circle":  {velocity: circling, want: inertial{0, 1, 9.81, 0, 0, 2}},
		"off centre":   {mount: model.Mount{X: 0.1}, velocity: geom.Twist{Angular: 2}, change: geom.Twist{Angular: 3}, want: inertial{-0.4, 0.3, 9.81, 0, 0, 2}},
		"turned left":  {mount: model.Mount{Yaw: math.Pi / 2}, velocity: circling, want: inertial{1, 0, 9.81, 0, 0, 2}},
		"upside down":  {mount: model.Mount{Roll: math.Pi}, velocity: circling, want: inertial{0, -1, -9.81, 0, 0, -2}},
		"looking down": {mount: model.Mount{Pitch: math.Pi / 2}, velocity: circling, want: inertial{-9.81, 1, 0, -2, 0, 0}},
	} {
		var sent simproto.SensorPacket
		body := &Body{Velocity: test.velocity, Acceleration: test.change, Bias: &Bias{}}
		if err := proto.Unmarshal(newIMU(&model.IMU{Mount: test.mount}).Append(nil, body, 2, new(Caster)), &sent); err != nil {
			t.Fatal(err)
		}
		got := inertial{sent.Imu.LinearX, sent.Imu.LinearY, sent.Imu.LinearZ, sent.Imu.AngularX, sent.Imu.AngularY, sent.Imu.AngularZ}
		if diff := cmp.Diff(test.want, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
