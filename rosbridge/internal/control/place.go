package control

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"paddock/internal/rosconv"
	"paddock/msgs"
)

const uriHelp = "A uri is a robot model's name, or box, or box?size=LENGTH,WIDTH,HEIGHT."

// maxTilt is how far from level, in a quaternion's units, a pose may be: about a degree.
const maxTilt = 0.01

// planar reads a pose as the body of a request to the core. Everything stands on the
// floor, so the height is ignored.
func planar(frame string, pose msgs.Pose, invalid uint8) (map[string]any, error) {
	if frame != "" && frame != "world" && frame != rosconv.MapFrame {
		return nil, fail(invalid, "the frame %q is unknown: give the pose in map or world", frame)
	}
	q, at := pose.Orientation, pose.Position
	upright := math.Hypot(q.Z, q.W)
	if sum := at.X + at.Y + upright; !(upright > 0 && math.Hypot(q.X, q.Y) <= maxTilt*upright) || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, fail(invalid, "the pose must be finite and level, turned about z alone")
	}
	return map[string]any{"x": at.X, "y": at.Y, "theta": 2 * math.Atan2(q.Z, q.W)}, nil
}

func (s *server) setEntityState(request *msgs.SetEntityStateRequest) *msgs.SetEntityStateResponse {
	return &msgs.SetEntityStateResponse{Result: result(s.move(request))}
}

func (s *server) move(request *msgs.SetEntityStateRequest) error {
	const invalid = msgs.SetEntityStateResponseInvalidPose
	name, state := request.Entity, request.State
	e, err := s.find(name)
	switch {
	case err != nil:
		return err
	case request.SetTwist && state.Twist != msgs.Twist{}:
		return errors.New("an entity is put down at rest: leave the twist at zero")
	case !request.SetPose && !request.SetTwist:
		return errors.New("neither set_pose nor set_twist is true, so there is nothing to set")
	case !request.SetPose && e.Kind == "":
		return s.call(http.MethodPut, e.path()+"/command", struct{}{}, nil) // a command to stop
	case !request.SetPose && e.Kind == "box": // which is at rest already
		return nil
	}
	pose, err := planar(state.Header.FrameID, state.Pose, invalid)
	switch {
	case err != nil:
		return err
	case e.Kind == "":
		return whenBlocked(s.call(http.MethodPut, e.path()+"/pose", pose, nil), invalid)
	case e.Kind == "box":
		return whenBlocked(s.call(http.MethodPut, e.path(), pose, nil), invalid)
	}
	return fmt.Errorf("%q is a %s, which moves by itself: only robots and boxes can be stopped or put elsewhere", name, e.Kind)
}

func (s *server) spawn(request *msgs.SpawnEntityRequest) *msgs.SpawnEntityResponse {
	name, err := s.add(request)
	if err != nil {
		return &msgs.SpawnEntityResponse{Result: result(err)}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spawned[name] = true
	return &msgs.SpawnEntityResponse{Result: result(nil), EntityName: name}
}

func (s *server) add(request *msgs.SpawnEntityRequest) (name string, err error) {
	const invalid = msgs.SpawnEntityResponseInvalidPose
	resource, size, err := s.readURI(request)
	if err != nil {
		return "", err
	}
	if name, err = s.freeName(request, resource); err != nil {
		return "", err
	}
	body, err := planar(request.InitialPose.Header.FrameID, request.InitialPose.Pose, invalid)
	if err != nil {
		return "", err
	}
	if resource == "box" {
		body["size"] = size
		return name, whenBlocked(s.call(http.MethodPut, "things/"+url.PathEscape(name), body, nil), invalid)
	}
	body["name"], body["model"] = name, resource
	return name, whenBlocked(s.call(http.MethodPost, "robots", body, nil), invalid)
}

// readURI returns a model's name, or "box" and perhaps its size.
func (s *server) readURI(request *msgs.SpawnEntityRequest) (resource string, size []float64, err error) {
	if request.URI == "" && request.ResourceString == "" {
		return "", nil, fail(msgs.SpawnEntityResponseNoResource, "%s", uriHelp)
	}
	unsupported := fail(msgs.SpawnEntityResponseUnsupportedFormat, "cannot spawn %q. %s", request.URI, uriHelp)
	resource, lengths, sized := strings.Cut(strings.TrimPrefix(request.URI, "paddock://"), "?size=")
	if resource == "box" {
		for length := range strings.FieldsFuncSeq(lengths, func(r rune) bool { return r == ',' }) {
			metres, err := strconv.ParseFloat(strings.TrimSpace(length), 64)
			if err != nil {
				return "", nil, unsupported
			}
			size = append(size, metres)
		}
		return resource, size, nil
	}
	var models []entity
	if err = s.call(http.MethodGet, "models", nil, &models); err == nil && (sized || !slices.ContainsFunc(models, named(resource))) {
		err = unsupported
	}
	return resource, nil, err
}

func named(name string) func(entity) bool { return func(e entity) bool { return e.Name == name } }

func (s *server) freeName(request *msgs.SpawnEntityRequest, resource string) (string, error) {
	if request.Name == "" && !request.AllowRenaming {
		return "", fail(msgs.SpawnEntityResponseNameInvalid, "give a name, or allow renaming")
	}
	all, err := s.list()
	wanted := cmp.Or(request.Name, resource)
	name := wanted
	for number := 2; slices.ContainsFunc(all, named(name)); number++ {
		if !request.AllowRenaming {
			return "", fail(msgs.SpawnEntityResponseNameNotUnique, "the name %q is taken", name)
		}
		name = wanted + "_" + strconv.Itoa(number)
	}
	return name, err
}

func (s *server) delete(request *msgs.DeleteEntityRequest) *msgs.DeleteEntityResponse {
	return &msgs.DeleteEntityResponse{Result: result(s.remove(request.Entity))}
}

func (s *server) remove(name string) error {
	e, err := s.find(name)
	if err == nil {
		err = s.call(http.MethodDelete, e.path(), nil, nil)
	}
	if code := result(err).Result; code == msgs.ResultOK || code == msgs.ResultNotFound {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.spawned, name)
	}
	return err
}
