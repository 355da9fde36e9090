package sensors_test

import (
	"math"
	"testing"

	"paddock/internal/spatial"
	simproto "paddock/proto"
)

func TestABatteryDrainsStopsTheRobotAndChargesOnItsDock(t *testing.T) {
	// It holds 360 J.
	r := start(t, inRoom(t, `models: {default: {sensors: [{kind: battery, name: b, rate: 10, capacity: 0.1, idle_power: 10, drive_power: 100}, {kind: dock, name: d}]}}
docks: {home: {x: -2, y: 0, theta: 180deg, power: 180}}`), 0, 0, 0)
	rested := r.reading(r.drive(20, 0, 0), "b")
	near(t, "the charge at rest", rested.Values[0], 1-10*rested.Timestamp/360, 0.001)
	near(t, "the power at rest", rested.Values[1]*rested.Values[2], -10, 0.001)
	flat := r.drive(100, 0.5, 0)
	// It drove until 340 J were gone at 60 W.
	near(t, "the distance", flat.GroundTruth.X, 0.5*340/60, 0.1)
	var state struct{ State, Dock string }
	if r.core.Call("GET", "/api/v1/robots/ada", nil, &state); state.State != "flat" || r.reading(flat, "b").Values[0] != 0 || flat.GroundTruth.VLinear != 0 || r.reading(flat, "d") != nil {
		t.Errorf("%+v, with %v", state, flat.Readings)
	}

	r.put("pose", `{"x": -1, "y": 0.5, "theta": %v}`, math.Pi)
	marker := r.reading(r.drive(2, 0, 0), "d").Values
	near(t, "the marker's distance ahead", marker[0], 1.18, 1e-5)
	near(t, "its distance to the left", marker[1], 0.5, 1e-5)
	r.put("pose", `{"x": -2, "y": 0.05, "theta": 0}`)
	near(t, "the charge when it faces away", r.reading(r.drive(5, 0, 0), "b").Values[0], 0, 0)
	r.put("pose", `{"place": "home"}`)
	charging := r.reading(r.drive(10, 0, 0), "b").Values
	near(t, "the charge after a second", charging[0], 0.5, 0.05)
	near(t, "the power in", charging[1]*charging[2], 180, 0.01)
	if r.core.Call("GET", "/api/v1/robots/ada", nil, &state); state.Dock != "home" || r.reading(r.drive(20, 0, 0), "b").Values[0] != 1 || r.drive(5, -0.5, 0).GroundTruth.VLinear == 0 {
		t.Errorf("%+v did not fill up and drive off", state)
	}
}

func TestAWallHidesADock(t *testing.T) {
	r := start(t, inRoom(t, "models: {default: {sensors: [{kind: dock, name: d}]}}\ndocks: {home: {x: 2, y: 0}}"), 0, 0, 0)
	seen := r.reading(r.drive(2, 0, 0), "d")
	r.core.Call("PUT", "/api/v1/things/crate", `{"x": 1, "y": 0}`, nil)
	if hidden := r.reading(r.drive(2, 0, 0), "d"); seen == nil || hidden != nil {
		t.Errorf("in the open it gave %v, and behind a crate %v", seen, hidden)
	}
}

func TestABumperSaysWhereContactIs(t *testing.T) {
	r := start(t, inRoom(t, "models: {default: {sensors: [{kind: bumper, name: front, field_of_view: 180deg}, {kind: bumper, name: rear, field_of_view: 180deg, mount: {yaw: 180deg}}]}}"), 4, 0, 0.5)
	if free := r.reading(r.drive(1, 0, 0), "front"); len(free.Values) != 0 {
		t.Errorf("in the open it has %v", free.Values)
	}
	r.drive(20, 1, 0)
	packet := r.drive(5, 0, 0) // It stays pressed at rest.
	front := r.reading(packet, "front").Values
	if len(front) != 3 || len(r.reading(packet, "rear").Values) != 0 {
		t.Fatalf("against a wall they have %v", packet.Readings)
	}
	near(t, "the contact's x", front[0], 0.22*math.Cos(0.5), 0.002)
	near(t, "its y", front[1], -0.22*math.Sin(0.5), 0.002)
}

func TestGNSSCountsFromTheDatum(t *testing.T) {
	// X points north. At 45 degrees, one of latitude is 111,131.78 m and one of longitude 78,846.84 m.
	world := inRoom(t, "datum: {latitude: 45, longitude: -179.99999, altitude: 10, heading: 90deg}\nmodels: {default: {sensors: [{kind: gnss, name: g, rate: 10, drift: 0, mount: {x: 0.2, z: 0.5}}]}}")
	r := start(t, world, 3, 4, 0)
	fix := r.reading(r.drive(2, 0, 0), "g").Doubles
	near(t, "metres north", (fix[0]-45)*111_131.78, 3.2, 0.001)
	near(t, "metres east, across the date line", (fix[1]-360+179.99999)*78_846.84, -4, 0.001)
	near(t, "the altitude", fix[2], 10.5, 0.001)

	r, norths := start(t, world, 3, 4, 0, "--noise=true"), make([]float64, 300)
	for i := range norths {
		norths[i] = (r.reading(r.drive(1, 0, 0), "g").Doubles[0] - 45) * 111_131.78
	}
	mean, deviation := spread(norths)
	near(t, "the mean", mean, 3.2, 0.03)
	near(t, "the noise", deviation, 0.1, 0.015)
}

func TestGNSSInAMapAtUTMsCoordinates(t *testing.T) {
	for point, north := range map[string]float64{"": 2, ", x: 500002, y: 5400001": 1} {
		r := start(t, writeFiles(t,
			"world.yaml", "version: 1\nmap: grid.yaml\nmodels: {default: {sensors: [{kind: gnss, name: g, rate: 10}]}}\ndatum: {latitude: 45, longitude: 9"+point+"}",
			"grid.yaml", "{image: grid.pgm, resolution: 2, origin: [500000, 5400000, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196}",
			"grid.pgm", "P2 2 2 255 254 254 254 254\n"), 500_002, 5_400_002, 0)
		fix := r.reading(r.drive(2, 0, 0), "g").Doubles
		near(t, "metres north", (fix[0]-45)*111_131.78, north, 0.001)
		near(t, "the altitude", fix[2], 0.4, 0.001)
	}
}

func TestTheIMUsOrientationIsFromEastAndDrifts(t *testing.T) {
	world := inRoom(t, "datum: {latitude: 0, longitude: 0, heading: 0.25}\nmodels: {default: {imu: {mount: {yaw: 0.5}, orientation_drift: 0.1}}}")
	yaw := func(packet *simproto.SensorPacket) float64 {
		q := packet.Imu.Orientation
		turn := spatial.Quat{float64(q[3]), float64(q[0]), float64(q[1]), float64(q[2])}
		return 2 * math.Atan2(turn[3], turn[0])
	}
	for _, noise := range []string{"--noise=false", "--noise=true"} {
		r := start(t, world, 0, 0, 1, noise)
		if unasked := r.drive(1, 0, 0).Imu; unasked.Orientation != nil {
			t.Errorf("it came unasked: %v", unasked)
		}
		must(t, r.Subscribe(&simproto.Subscribe{Orientation: true}))
		var errors, changes []float64
		for i := range 1200 {
			if errors = append(errors, yaw(r.drive(1, 0, 0))-1.75); i > 0 {
				changes = append(changes, (errors[i]-errors[i-1])/math.Sqrt2)
			}
		}
		mean, drift := spread(errors)
		_, jitter := spread(changes)
		if noise == "--noise=false" {
			near(t, "the error", math.Abs(mean)+drift, 0, 1e-6)
		} else if near(t, "the noise", jitter, 0.002, 0.0003); drift < 0.006 || drift > 0.3 {
			t.Errorf("in two minutes it drifted by %v", drift)
		}
	}
}

func TestFaultsFailOrDegradeASensorByName(t *testing.T) {
	r := start(t, inRoom(t, "models: {default: {sensors: [{preset: rgbd, width: 8, height: 8, rate: 10}, {kind: gnss, name: g, rate: 10}]}}"), 0, 0, 0)
	r.put("faults", `{"sensors": [{"name": "camera", "off": true}, {"name": "imu", "off": true}, {"name": "g", "dropout": 0.25}, {"name": "scan", "noise": 0.1}]}`)
	var fixes float64
	var ahead []float64
	for range 400 {
		packet := r.drive(1, 0, 0)
		if packet.Imu != nil || r.reading(packet, "camera/depth") != nil || r.reading(packet, "camera/color") != nil {
			t.Fatalf("a sensor that is off gave %v", packet)
		}
		if ahead = append(ahead, float64(packet.Lidar.Ranges[180])); r.reading(packet, "g") != nil {
			fixes++
		}
	}
	_, deviation := spread(ahead)
	near(t, "the scan's noise", deviation, 0.1, 0.015)
	near(t, "the share of fixes", fixes/400, 0.75, 0.07)
	if status, answer := r.core.Try("PUT", "/api/v1/robots/ada/faults", `{"sensors": [{"name": "cam", "off": true}]}`); status != 400 {
		t.Errorf("an unknown name got %d %s", status, answer)
	}
	r.put("faults", `{}`)
	if packet := r.drive(2, 0, 0); packet.Imu == nil || len(packet.Readings) != 3 || packet.Lidar.Ranges[180] != 5 {
		t.Errorf("after the faults it has %v", packet.Readings)
	}
}
