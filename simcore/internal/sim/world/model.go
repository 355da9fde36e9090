package world

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/pilot"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/site"
)

// compiledModel is what all robots of one model share in one world.
type compiledModel struct {
	model   *model.Model
	terrain *floorplan.Terrain
	// piloted is the terrain of those that drive themselves, and so keep to the known floor.
	piloted func() *floorplan.Terrain
	chassis func() *pilot.Chassis
	// wheels is how far they are before and beside the origin, in metres.
	wheels  geom.Vec2
	sensors *sensor.Suite
	battery *sensor.Battery
	// boundingRadius and innerRadius (m) reach from the origin to the body's farthest point and nearest side.
	boundingRadius, innerRadius float64
	timeout                     int     // ticks that a command holds, and that a pilot gives way to it
	neverTimesOut               bool    // a command holds until the next, however late that is
	maxCurvature                float64 // 1/m; Ackermann only
	reverseSpeed, braking       float64 // m/s, and m/s in a tick
	site                        *site.Site
	// spawnSpots and goalSpots are places on the main open floor of each level, from the lowest up.
	spawnSpots, goalSpots []func() []geom.Vec2
}

// Model returns the named model as this world simulates it; "" names the default.
func (w *World) Model(name string) (*model.Model, error) {
	i, models := 0, w.Models()
	if name != "" {
		i = slices.IndexFunc(models, func(m *model.Model) bool { return m.Name == name })
	}
	if i < 0 {
		return nil, w.noSuchModel(name)
	}
	return w.simulated(models[i]), nil
}

func (w *World) simulated(m *model.Model) *model.Model {
	if w.setup.Noise {
		return m
	}
	return m.WithoutNoise()
}

func (w *World) noSuchModel(name string) error {
	return fmt.Errorf("there is no robot model %q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(w.catalogue.Load().compile)), ", "))
}

func (w *World) compile(modelName string) (*compiledModel, error) {
	compile := w.catalogue.Load().compile[cmp.Or(modelName, w.setup.Models[0].Name)]
	if compile == nil {
		return nil, w.noSuchModel(modelName)
	}
	return compile()
}

// Prepare derives from the map all that the named model's robots need, which can take seconds
// and would otherwise fall to the first of them. Any goroutine may call it, also during a Step.
// It changes no result, and leaves errors for AddRobot to report.
func (w *World) Prepare(modelName string) { _, _ = w.compile(modelName) }

func (w *World) newCompiledModel(m *model.Model) (*compiledModel, error) {
	m = w.simulated(m)
	// The ground and the sensors' trees each take up to a second, and neither needs the other.
	body := site.BodyOf(m)
	var finding sync.WaitGroup
	finding.Go(func() { w.site.Terrain(body) })
	sensors, err := sensor.NewSuite(m, w.site, Tick, w.setup.ExactMounts)
	finding.Wait()
	if err != nil {
		return nil, fmt.Errorf("model %q, %w", m.Name, err)
	}
	k := &compiledModel{
		model: m, site: w.site, terrain: w.site.Terrain(body), wheels: wheelsOf(&m.Body), sensors: sensors, battery: sensors.Battery,
		boundingRadius: m.Body.BoundingRadius(), innerRadius: m.Body.InnerRadius(), timeout: ticks(m.Drive.CommandTimeout),
		reverseSpeed: m.Drive.ReverseSpeed(), braking: geom.Mul(m.Drive.Deceleration(), dt),
	}
	if !k.terrain.Flat() {
		go sensors.PrepareToTilt() // Robots seldom tilt at once, so they need not wait for it.
	}
	body.KnownFloorOnly = true
	k.piloted = sync.OnceValue(func() *floorplan.Terrain { return w.site.Terrain(body) })
	k.chassis = sync.OnceValue(k.newChassis)
	if m.Drive.CommandTimeout == 0 {
		k.neverTimesOut, k.timeout = true, ticksPerSecond/2
	}
	if m.Drive.Kind == model.Ackermann {
		sin, cos := geom.SinCos(m.Drive.MaxSteeringAngle)
		k.maxCurvature = sin / cos / m.Drive.Wheelbase
	}
	for _, plan := range k.terrain.Plans[:len(w.Map().LevelHeights())] {
		k.spawnSpots = append(k.spawnSpots, sync.OnceValue(func() []geom.Vec2 { return k.openSpots(plan, minGap) }))
		k.goalSpots = append(k.goalSpots, sync.OnceValue(func() []geom.Vec2 { return k.openSpots(plan, goalMargin) }))
	}
	if k.spots(k.spawnSpots, 0); w.setup.Patrol {
		k.spots(k.goalSpots, 0)
	}
	return k, nil
}

// openSpots returns places on the main open floor that leave margin round the body,
// or less of it in a map so tight that this would leave only a corner.
func (k *compiledModel) openSpots(plan *floorplan.Plan, margin float64) []geom.Vec2 {
	spots := k.site.OpenSpots(plan, k.boundingRadius+margin)
	if margin > minGap && 4*len(spots) <= len(k.openSpots(plan, minGap)) {
		return k.openSpots(plan, max(margin/2, minGap))
	}
	return spots
}

// spots picks those of a level, which the map must have.
func (k *compiledModel) spots(byLevel []func() []geom.Vec2, level int) []geom.Vec2 {
	return byLevel[level-k.site.Map().LowestLevel()]()
}
