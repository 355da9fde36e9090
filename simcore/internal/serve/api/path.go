package api

import (
	"net/http"

	"paddock/simcore/internal/sim/geom"
)

type pathJSON struct {
	Path []pathPoseJSON `json:"path"`
}

type pathPoseJSON struct {
	geom.Pose
	Level int `json:"level"`
}

// getPath answers with the corners that a built-in robot has yet to pass.
func (s *reader) getPath(request *http.Request) (any, error) {
	r, err := s.findRobot(request)
	if err != nil {
		return nil, err
	}
	answer := pathJSON{Path: []pathPoseJSON{}}
	for _, pose := range r.Path() {
		answer.Path = append(answer.Path, pathPoseJSON{pose, pose.Level})
	}
	return answer, nil
}
