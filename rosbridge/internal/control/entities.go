package control

import (
	"errors"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"paddock/internal/rosconv"
	"paddock/msgs"
)

// entity is a robot or a thing, as the core's API describes it.
type entity struct {
	ID          int32 // robots only
	Name        string
	Kind        string // things only
	Model       string
	X, Y, Theta float64
	Velocity    struct{ Linear, Lateral, Angular float64 }
	Body        body
}

type body struct {
	Radius, Height float64
	Polygon        []struct{ X, Y float64 }
}

var categories = map[string]uint8{
	"": msgs.EntityCategoryRobot, "person": msgs.EntityCategoryHuman, "box": msgs.EntityCategoryStaticObject,
	"vehicle": msgs.EntityCategoryDynamicObject, "door": msgs.EntityCategoryDynamicObject, "glass": msgs.EntityCategoryStaticObject,
}

func (e entity) path() string {
	if e.Kind == "" {
		return "robots/" + strconv.Itoa(int(e.ID))
	}
	return "things/" + url.PathEscape(e.Name)
}

// list returns the robots, and then the things.
func (s *server) list() ([]entity, error) {
	var robots, things []entity
	err := errors.Join(s.call(http.MethodGet, "robots", nil, &robots), s.call(http.MethodGet, "things", nil, &things))
	return append(robots, things...), err
}

func (s *server) find(name string) (entity, error) {
	all, err := s.list()
	if err != nil {
		return entity{}, err
	}
	if i := slices.IndexFunc(all, named(name)); i >= 0 {
		return all[i], nil
	}
	return entity{}, fail(msgs.ResultNotFound, "there is no entity named %q", name)
}

func (s *server) stateOf(e entity) msgs.EntityState {
	sin, cos := math.Sincos(e.Theta)
	v := e.Velocity
	return msgs.EntityState{
		Header: msgs.Header{Stamp: rosconv.Stamp(s.now()), FrameID: rosconv.MapFrame},
		Pose:   msgs.Pose{Position: msgs.Point{X: e.X, Y: e.Y}, Orientation: rosconv.Yaw(e.Theta)},
		Twist: msgs.Twist{
			Linear:  msgs.Vector3{X: v.Linear*cos - v.Lateral*sin, Y: v.Linear*sin + v.Lateral*cos},
			Angular: msgs.Vector3{Z: v.Angular},
		},
	}
}

func (s *server) getEntityState(request *msgs.GetEntityStateRequest) *msgs.GetEntityStateResponse {
	e, err := s.find(request.Entity)
	return &msgs.GetEntityStateResponse{Result: result(err), State: s.stateOf(e)}
}

func (s *server) getEntities(request *msgs.GetEntitiesRequest) *msgs.GetEntitiesResponse {
	found := s.getEntitiesStates(&msgs.GetEntitiesStatesRequest{Filters: request.Filters})
	return &msgs.GetEntitiesResponse{Result: found.Result, Entities: found.Entities}
}

func (s *server) getEntitiesStates(request *msgs.GetEntitiesStatesRequest) *msgs.GetEntitiesStatesResponse {
	found, err := s.filter(request.Filters)
	response := &msgs.GetEntitiesStatesResponse{Result: result(err)}
	for _, e := range found {
		response.Entities, response.States = append(response.Entities, e.Name), append(response.States, s.stateOf(e))
	}
	return response
}

func (s *server) filter(filters msgs.EntityFilters) ([]entity, error) {
	pattern, err := regexp.CompilePOSIX(filters.Filter)
	if err != nil {
		return nil, err
	}
	if len(filters.Tags.Tags) > 0 {
		return nil, fail(msgs.ResultFeatureUnsupported, "entities have no tags")
	}
	within, err := s.boundsTest(filters.Bounds)
	if err != nil {
		return nil, err
	}
	all, err := s.list()
	return slices.DeleteFunc(all, func(e entity) bool {
		inCategory := len(filters.Categories) == 0 || slices.Contains(filters.Categories, msgs.EntityCategory{Category: categories[e.Kind]})
		return !inCategory || !pattern.MatchString(e.Name) || !within(e)
	}), err
}

// boundsTest returns whether the upright cylinder round an entity overlaps the bounds.
func (s *server) boundsTest(bounds msgs.Bounds) (func(entity) bool, error) {
	if bounds.Kind == msgs.BoundsTypeEmpty {
		return func(entity) bool { return true }, nil
	}
	if bounds.Kind != msgs.BoundsTypeBox && bounds.Kind != msgs.BoundsTypeSphere {
		return nil, fail(msgs.ResultFeatureUnsupported, "bounds must be a box or a sphere")
	}
	if len(bounds.Points) != 2 {
		return nil, errors.New("a box or a sphere has two points")
	}
	var models []entity
	if err := s.call(http.MethodGet, "models", nil, &models); err != nil {
		return nil, err
	}
	a, b, radius := bounds.Points[0], bounds.Points[1], 0.0
	if bounds.Kind == msgs.BoundsTypeSphere { // which is a box of no size, grown by the radius
		b, radius = a, b.X
	}
	gap := func(from, to, a, b float64) float64 { return max(0, min(a, b)-to, from-max(a, b)) }
	return func(e entity) bool {
		if i := slices.IndexFunc(models, named(e.Model)); i >= 0 {
			e.Body = models[i].Body
		}
		boundingRadius := e.Body.Radius
		for _, corner := range e.Body.Polygon {
			boundingRadius = max(boundingRadius, math.Hypot(corner.X, corner.Y))
		}
		beside := math.Hypot(gap(e.X, e.X, a.X, b.X), gap(e.Y, e.Y, a.Y, b.Y)) - boundingRadius
		return math.Hypot(max(beside, 0), gap(0, e.Body.Height, a.Z, b.Z)) <= radius
	}, nil
}
