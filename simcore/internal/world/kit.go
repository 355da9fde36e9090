package world

import (
	"fmt"
	"slices"
	"strings"

	"paddock/simcore/internal/floorplan"
	"paddock/simcore/internal/geom"
	"paddock/simcore/internal/model"
	"paddock/simcore/internal/raycast"
	"paddock/simcore/internal/sensor"
)

// kit is what all robots of one model share in one world.
type kit struct {
	model        *model.Model
	plan         *floorplan.Plan
	drops        *floorplan.Drops // nil if the floor has no edge that stops a robot
	width        float64          // m: twice the distance from the origin to the body's nearest side
	reach        float64          // m from the origin to the body's farthest point
	timeout      int              // ticks that a command holds, and that the built-in pilot gives way to it
	holds        bool             // a command holds until the next, however late that is
	maxCurvature float64          // 1/m; Ackermann only
	imu          sensor.IMU
	imuPace      sensor.Pace
	odomPace     sensor.Pace
	lidars       []lidarKit
	rays         int                     // in one scan by each of them
	spots        map[float64][]geom.Vec2 // the open floor, by the margin kept round the body
}

type lidarKit struct {
	spec  *model.Lidar
	pace  sensor.Pace
	beams *raycast.Beams
	slice *raycast.Slice // nil if the lidar needs the whole mesh
	mesh  *raycast.Mesh
}

// Model returns the named model as this world simulates it; "" names the default.
func (w *World) Model(name string) (*model.Model, error) {
	if name == "" {
		name = w.setup.Models[0].Name
	}
	var names []string
	for _, m := range w.setup.Models {
		switch {
		case m.Name != name:
			names = append(names, m.Name)
		case w.setup.Noise:
			return m, nil
		default:
			return m.WithoutNoise(), nil
		}
	}
	slices.Sort(names)
	return nil, fmt.Errorf("there is no robot model %q: choose from %s", name, strings.Join(names, ", "))
}

func (w *World) kit(modelName string) (*kit, error) {
	m, err := w.Model(modelName)
	if err != nil {
		return nil, err
	}
	made := w.kits.get(w, m.Name, func(w *World, _ string) (made kitOrError) {
		made.kit, made.err = w.newKit(m)
		return made
	})
	return made.kit, made.err
}

type kitOrError struct {
	kit *kit
	err error
}

// Prepare derives from the map all that the named model's robots need, which can take seconds
// and would otherwise fall to the first of them. Any goroutine may call it, also during a Step.
// It changes no result, and leaves errors for AddRobot to report.
func (w *World) Prepare(modelName string) { _, _ = w.kit(modelName) }

func (w *World) newKit(m *model.Model) (*kit, error) {
	k := &kit{
		model: m, plan: w.Plan(m.Body.Height), reach: m.Body.Reach(), timeout: ticks(m.Drive.CommandTimeout),
		imu: sensor.NewIMU(&m.IMU), imuPace: sensor.NewPace(m.IMU.Rate, Tick), odomPace: sensor.NewPace(m.Odometry.Rate, Tick),
		spots: map[float64][]geom.Vec2{},
	}
	k.width = geom.Mul(2, innerRadius(&m.Body))
	if !w.setup.EndlessFloor {
		k.drops = k.plan.Drops()
	}
	if m.Drive.CommandTimeout == 0 {
		k.holds, k.timeout = true, ticksPerSecond/2
	}
	if m.Drive.Kind == model.Ackermann {
		sin, cos := geom.SinCos(m.Drive.MaxSteeringAngle)
		k.maxCurvature = sin / cos / m.Drive.Wheelbase
	}
	for i := range m.Lidars {
		lidar, err := w.prepareLidar(&m.Lidars[i])
		if err != nil {
			return nil, fmt.Errorf("model %q, lidar %q: %w", m.Name, m.Lidars[i].Name, err)
		}
		k.lidars, k.rays = append(k.lidars, lidar), k.rays+lidar.spec.Beams*lidar.spec.Rings
	}
	if k.openSpots(leastGap); w.setup.Patrol {
		k.openSpots(goalMargin)
	}
	return k, nil
}

func (w *World) prepareLidar(spec *model.Lidar) (lidarKit, error) {
	first, step := spec.Angles()
	beams, err := raycast.NewBeams(raycast.Pattern{
		Columns: spec.Beams, AngleMin: first, AngleStep: step,
		Rings: spec.Rings, ElevationMin: spec.ElevationMin, ElevationStep: spec.ElevationStep(),
	})
	if err != nil {
		return lidarKit{}, err
	}
	lidar := lidarKit{spec: spec, pace: sensor.NewPace(spec.Rate, Tick), beams: beams}
	if spec.Level() {
		lidar.slice = w.slices.get(w, spec.Mount.Z, func(w *World, height float64) *raycast.Slice {
			return raycast.NewSlice(w.terrain.Triangles, w.terrain.Floor+height)
		})
	} else {
		lidar.mesh = w.mesh()
	}
	return lidar, nil
}

// openSpots returns places on the main open floor that leave margin round the body,
// or less of it in a map so tight that this would leave only a corner.
func (k *kit) openSpots(margin float64) []geom.Vec2 {
	spots, known := k.spots[margin]
	if !known {
		if spots = k.plan.OpenSpots(k.reach + margin); margin > leastGap && 4*len(spots) <= len(k.openSpots(leastGap)) {
			spots = k.openSpots(max(margin/2, leastGap))
		}
		k.spots[margin] = spots
	}
	return spots
}

// innerRadius is that of the largest disc round the origin that lies within a body.
func innerRadius(body *model.Body) float64 {
	if len(body.Polygon) > 0 && !geom.Inside(body.Polygon, geom.Vec2{}) {
		return 0
	}
	radius := body.Reach()
	for i := range body.Polygon {
		radius = min(radius, geom.Edge(body.Polygon, i).Distance(geom.Vec2{}))
	}
	return radius
}
