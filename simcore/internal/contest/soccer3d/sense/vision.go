// Package sense works out what a robot sees and hears from where things are.
package sense

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/contest/soccer3d/wire"
	"paddock/simcore/internal/sim/geom"
)

const (
	halfView = 60 // degrees each way, across and up
	ballName = "B"
)

// The error model of noisy vision.
const (
	distanceSigma       = 0.01 // of the distance
	angleSigma          = 0.5  // degrees
	lossChance          = 0.01
	mixUpChance         = 0.05
	falsePositiveTries  = 5
	falsePositiveChance = 0.001
)

// Vision says how good cameras are. The zero value sees all that is in view, exactly.
type Vision struct {
	Noise     bool `json:"noise"`     // errors, losses, wrong names and false positives
	Occlusion bool `json:"occlusion"` // robots, the ball and goal frames hide things; one's own markers are hidden
	Anonymous bool `json:"anonymous"` // landmarks give only their kind, and teams only their side
}

// Scene is all that can be seen in one cycle. It belongs to one goroutine.
type Scene struct {
	vision    Vision
	field     rules.Field
	objects   []rules.Landmark // the ball is last
	figures   []robot.Figure
	obstacles []obstacle
	goals     []obstacle

	sight   wire.Sight
	markers []wire.Detection
}

// NewScene returns an empty field.
func NewScene(field rules.Field, vision Vision) *Scene {
	s := &Scene{vision: vision, field: field, objects: append(field.Landmarks(), rules.Landmark{Name: ballName})}
	if vision.Anonymous {
		for i, object := range s.objects {
			s.objects[i].Name = strings.ToUpper(object.Name[:1])
		}
	}
	s.goals = []obstacle{newObstacle(field.GoalFrame(rules.Left)), newObstacle(field.GoalFrame(rules.Right))}
	return s
}

// Arrange puts the ball and the robots where they are now. Figures are in sending order.
func (s *Scene) Arrange(ball geom.Vec3, figures []robot.Figure) {
	s.objects[len(s.objects)-1].Pos, s.figures = ball, figures
	s.obstacles = s.obstacles[:0]
}

// See returns what one of the figures sees. It is valid until the next call.
func (s *Scene) See(viewer robot.Figure, random *rand.Rand) wire.Sight {
	camera := viewer.Model.Camera.On(viewer.Bodies)
	s.seeObjects(camera, random)
	s.sight.Players, s.markers = s.sight.Players[:0], s.markers[:0]
	for _, figure := range s.figures {
		if s.vision.Occlusion && figure.ID == viewer.ID {
			continue
		}
		first := len(s.markers)
		for _, marker := range figure.Model.Markers {
			if polar, seen := s.detect(camera, marker.On(figure.Bodies).Pos, random); seen {
				s.markers = append(s.markers, wire.Detection{Name: marker.Name, Polar: polar})
			}
		}
		if s.vision.Anonymous {
			figure.Team = strconv.Itoa(int(figure.Side))
		}
		if len(s.markers) > first {
			s.sight.Players = append(s.sight.Players, wire.SeenPlayer{Team: figure.Team, Number: figure.Number, Markers: s.markers[first:]})
		}
	}
	return s.sight
}

func (s *Scene) seeObjects(camera space.Pose, random *rand.Rand) {
	seen := s.sight.Objects[:0]
	for _, object := range s.objects {
		if polar, visible := s.detect(camera, object.Pos, random); visible {
			name := object.Name
			if s.vision.Noise && random.Float64() < mixUpChance {
				for name == object.Name {
					name = s.anyName(random)
				}
			}
			seen = append(seen, wire.Detection{Name: name, Polar: polar})
		}
	}
	for range falsePositiveTries {
		if s.vision.Noise && random.Float64() < falsePositiveChance {
			angle := func() float64 { return (2*random.Float64() - 1) * halfView }
			polar := wire.Polar{Distance: random.Float64() * s.field.Length / 2, Azimuth: angle(), Elevation: angle()}
			seen = append(seen, wire.Detection{Name: s.anyName(random), Polar: polar})
		}
	}
	if s.vision.Anonymous && len(seen) > 0 { // or the order would give the names away
		cut := random.IntN(len(seen))
		seen = slices.Concat(seen[cut:], seen[:cut])
	}
	s.sight.Objects = seen
}

func (s *Scene) anyName(random *rand.Rand) string { return s.objects[random.IntN(len(s.objects))].Name }

func (s *Scene) detect(camera space.Pose, point geom.Vec3, random *rand.Rand) (wire.Polar, bool) {
	local := camera.Local(point)
	if local.X <= 0 {
		return wire.Polar{}, false
	}
	polar := wire.Polar{Distance: local.Len(), Azimuth: azimuth(local)}
	polar.Elevation = math.Atan2(local.Z, local.XY().Len()) / space.Degree
	if !inView(polar.Azimuth) || !inView(polar.Elevation) || s.vision.Occlusion && s.hidden(camera.Pos, point) {
		return polar, false
	}
	if s.vision.Noise {
		polar.Distance *= 1 + distanceSigma*random.NormFloat64()
		polar.Azimuth += angleSigma * random.NormFloat64()
		polar.Elevation += angleSigma * random.NormFloat64()
		return polar, random.Float64() >= lossChance
	}
	return polar, true
}

func azimuth(local geom.Vec3) float64 { return math.Atan2(local.Y, local.X) / space.Degree }

// inView judges the angle as it is sent, cut to two decimals.
func inView(degrees float64) bool { return math.Trunc(math.Abs(degrees)*100) <= halfView*100 }
