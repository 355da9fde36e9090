package robotfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"paddock/internal/resource"
	"paddock/internal/xmlfile"
	simproto "paddock/proto"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/sim/model"
)

// uploads are the files of a description that a client sent, by URI. Nothing else can be reached through them.
type uploads map[string][]byte

func (u uploads) Find(uri, _ string) (string, error) {
	if _, found := u[uri]; !found {
		return "", &resource.NotFoundError{URI: uri}
	}
	return uri, nil
}

func (u uploads) ReadXML(string) (*xmlfile.Element, error) {
	return nil, errors.New("a description that is sent must have no <include>; `gz sdf -p` writes one without")
}

func (u uploads) List(string) []string { return nil }

func (u uploads) Open(uri string) (*mapfile.File, error) {
	data, found := u[uri]
	if !found {
		return nil, fmt.Errorf("%.200q was not sent; use a mesh format that is one file", uri)
	}
	return &mapfile.File{SectionReader: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), Closer: io.NopCloser(nil)}, nil
}

// FromClient reads a description that a client sent, with the files that it uploaded. It opens no file and
// runs no program. The model's name ends in a digest, so robots share a model exactly if they agree.
func FromClient(sent *simproto.DescriptionFiles, files map[string][]byte) (m *model.Model, err error) {
	var robot resource.Robot
	if robot.Robot, err = parseSent("the description", sent.GetRobot()); err != nil {
		return nil, err
	}
	if include := robot.Robot.Child("model", "include"); include != nil {
		_, err := uploads{}.ReadXML("")
		return nil, include.Errorf("%w", err)
	}
	if sent.GetUrdf() != "" {
		if robot.URDF, err = parseSent("the URDF", sent.GetUrdf()); err != nil {
			return nil, err
		}
	}
	if sent.GetTopics() != "" {
		robot.Topics = resource.Text{Name: "the topic list", Data: []byte(sent.GetTopics())}
	}
	if sent.GetControllers() != "" {
		robot.Controllers = resource.Text{Name: "the controllers' file", Data: []byte(sent.GetControllers())}
	}
	if m, err = Read(robot, uploads(files)); err != nil {
		return nil, err
	}
	stored, err := json.Marshal(m)
	digest := sha256.Sum256(stored)
	m.Name = fmt.Sprintf("%s-%x", strings.ToValidUTF8(m.Name[:min(len(m.Name), 64)], ""), digest[:6])
	return m, err
}

func parseSent(name, text string) (*xmlfile.Element, error) {
	root, err := xmlfile.Parse(name, []byte(text))
	if err == nil && resource.NeedsXacro(root) {
		return nil, fmt.Errorf("%s needs xacro, which simcore never runs for a client; expand it first", name)
	}
	return root, err
}
