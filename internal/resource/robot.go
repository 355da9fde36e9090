package resource

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"paddock/internal/xmlfile"
)

// maxYAMLBytes is far more than a topic list or controllers' parameters take.
const maxYAMLBytes = 256 << 10

// RobotPaths name the files that describe a robot. All but the first are optional.
type RobotPaths struct {
	// Robot is URDF or SDF. URDF gives the frames of a robot in SDF.
	Robot, URDF string
	// Topics is a ros_gz_bridge topic list, and Controllers the parameters of ros2_control or ros_control.
	Topics, Controllers string
}

// Robot is the content of those files.
type Robot struct {
	Robot, URDF         *xmlfile.Element
	Topics, Controllers Text
}

// Text is a file that has been read, or nothing.
type Text struct {
	Name string
	Data []byte
}

// ReadRobot reads the files that have a path. Without one for the URDF, a model in SDF takes the .urdf file
// beside it that has the model's name, or its file's.
func (r *Resolver) ReadRobot(paths RobotPaths) (robot Robot, err error) {
	if paths.Robot != "" {
		if robot.Robot, err = r.ReadXML(paths.Robot); err != nil {
			return robot, err
		}
	}
	if model := robot.Robot.Child("model"); model != nil && paths.URDF == "" {
		paths.URDF = urdfBeside(model)
	}
	if paths.URDF != "" {
		if robot.URDF, err = r.ReadXML(paths.URDF); err != nil {
			return robot, err
		}
	}
	if robot.Topics, err = readText(paths.Topics); err != nil {
		return robot, err
	}
	robot.Controllers, err = readText(paths.Controllers)
	return robot, err
}

func urdfBeside(model *xmlfile.Element) string {
	folder, file := filepath.Split(model.File)
	stem, _, _ := strings.Cut(file, ".")
	for _, name := range []string{stem, filepath.Base(model.Attr("name"))} {
		if _, err := os.Stat(folder + name + ".urdf"); err == nil {
			return folder + name + ".urdf"
		}
	}
	return ""
}

func readText(path string) (Text, error) {
	if path == "" {
		return Text{}, nil
	}
	data, err := ReadFile(path, maxYAMLBytes)
	if err == nil && len(data) == 0 {
		err = fmt.Errorf("%s is empty", path)
	}
	return Text{path, data}, err
}
