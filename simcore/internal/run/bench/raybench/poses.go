package raybench

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"paddock/internal/textfile"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

const (
	maxPoses = 10_000_000
	// maxValue, in metres or radians, is far beyond any map.
	maxValue = 1e9
)

// ReadPoses reads rows of x,y,theta. It passes over empty lines, comments after "# " and
// a header of x,y,theta.
func ReadPoses(r io.Reader) ([]geom.Pose, error) {
	var poses []geom.Pose
	lines := bufio.NewScanner(textfile.NewReader(r))
	lines.Split(textfile.ScanLines)
	for line := 1; lines.Scan(); line++ {
		fields := fieldsOf(lines.Text())
		if len(fields) == 0 || poses == nil && strings.EqualFold(strings.Join(fields, ","), "x,y,theta") {
			continue
		}
		pose, err := parsePose(fields)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		poses = append(poses, pose)
		if len(poses) > maxPoses {
			return nil, fmt.Errorf("there are more than %d poses; give fewer, and use --repeat", maxPoses)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, errors.New("a line is too long; write one x,y,theta to a line")
	case err != nil:
		return nil, err
	case poses == nil:
		return nil, errors.New("there are no poses; write one x,y,theta to a line")
	}
	return poses, nil
}

// fieldsOf also takes the tabs, or the semicolons and decimal commas, that spreadsheets save.
func fieldsOf(line string) []string {
	// A bare # starts no comment, since a spreadsheet's #N/A must not vanish.
	line, _, _ = strings.Cut(line+" ", "# ")
	line = strings.TrimRight(line, ",; \t\r")
	if line == "" {
		return nil
	}
	separator := ","
	if strings.Contains(line, ";") {
		line, separator = strings.ReplaceAll(line, ",", "."), ";"
	} else if !strings.Contains(line, ",") {
		separator = "\t"
	}
	fields := strings.Split(line, separator)
	for i := range fields {
		fields[i] = strings.Trim(fields[i], " \t\"")
	}
	return fields
}

func parsePose(fields []string) (geom.Pose, error) {
	var values [3]float64
	if len(fields) != len(values) {
		return geom.Pose{}, fmt.Errorf("%.40q is not a pose; write x,y,theta, with commas between", strings.Join(fields, ","))
	}
	for i, field := range fields {
		var err error
		values[i], err = strconv.ParseFloat(field, 64)
		if err != nil || !(math.Abs(values[i]) <= maxValue) {
			return geom.Pose{}, fmt.Errorf("%.40q is not a number between %g and %g; write x,y,theta in metres and radians", field, -maxValue, maxValue)
		}
	}
	return geom.Pose{X: values[0], Y: values[1], Theta: values[2]}, nil
}

// OpenPoses draws places on the map's main floor where the default robot fits, with any heading.
func OpenPoses(m *scene.Map, count int, seed uint64) ([]geom.Pose, error) {
	// The spots lie on a lattice. Straying from it keeps beams from lining up with walls.
	const stray = 0.05
	body := model.Default().Body
	spots := floorplan.New(m, body.Height).OpenSpots(body.Radius + 2*stray)
	if len(spots) == 0 {
		return nil, fmt.Errorf("%s has no open floor where a robot fits; give places with --poses", m.Name)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	within := func(limit float64) float64 { return geom.Mul(random.Float64()-0.5, 2*limit) }
	poses := make([]geom.Pose, count)
	for i := range poses {
		spot := spots[random.IntN(len(spots))]
		poses[i] = geom.Pose{X: spot.X + within(stray), Y: spot.Y + within(stray), Theta: within(math.Pi)}
	}
	return poses, nil
}
