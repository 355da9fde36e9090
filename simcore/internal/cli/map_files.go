package cli

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/outfile"
	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

// greyPNG tells a map's image from a texture, a photograph or a map's picture.
var greyPNG = outfile.Kind{Name: "a map's grey PNG image", Matches: func(r io.Reader) bool {
	config, err := png.DecodeConfig(r)
	return err == nil && config.ColorModel == color.GrayModel
}}

// generatedMap matches only simcore's own output, so that a modelled map is never replaced.
var generatedMap = outfile.Kind{Name: "a map that simcore generated", Matches: func(r io.Reader) bool {
	head := outfile.Head(r, 128)
	return bytes.HasPrefix(head, []byte("glTF")) && bytes.Contains(head, []byte(`"generator":"Paddock"`))
}}

// pictureLike is the kind of a map's picture, which is known by its palette.
func pictureLike(picture []byte) outfile.Kind {
	const telling = 7                                       // The first colours are enough, and more may follow.
	config, _ := png.DecodeConfig(bytes.NewReader(picture)) // it was just encoded
	ours, _ := config.ColorModel.(color.Palette)
	return outfile.Kind{Name: "a picture that simcore drew", Matches: func(r io.Reader) bool {
		config, err := png.DecodeConfig(r)
		theirs, _ := config.ColorModel.(color.Palette)
		return err == nil && len(theirs) >= telling && slices.Equal(theirs[:telling], ours[:telling])
	}}
}

// saveMapFiles replaces no file without --force, since map.yaml may well be a map that SLAM took an hour
// to make. A file that already has the right content needs no --force, so a script can run twice.
func saveMapFiles(c *cli.Context, files ...outfile.File) error {
	var changed []outfile.File
	var needsForce error // reported last, since --force is no remedy for the other refusals
	inputs := mapInputs(c)
	for _, f := range files {
		if hasContent(f.Path, f.Data) {
			continue
		}
		if err := outfile.CheckNotInput(f.Path, inputs...); err != nil {
			return err
		}
		occupied, err := outfile.Check(f.Path, f.Kind)
		if err != nil {
			return err
		}
		if occupied && !c.Bool("force") {
			needsForce = fmt.Errorf("%s exists; choose another --output, or add --force to replace it", f.Path)
		}
		changed = append(changed, f)
	}
	if needsForce != nil {
		return needsForce
	}
	for _, f := range changed {
		if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
			return fmt.Errorf("%s cannot be written (%w): choose another --output", f.Path, err)
		}
	}
	return outfile.Write(changed...)
}

func hasContent(path string, data []byte) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(data)) {
		return false
	}
	old, err := os.ReadFile(path)
	return err == nil && bytes.Equal(old, data)
}

// mapInputs returns the map that the command was given, and its image if it is an occupancy map.
func mapInputs(c *cli.Context) []string {
	path, _ := mapArgument(c) // which has passed already
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	description, err := occupancy.ParseDescription(path, outfile.Head(file, yamlfile.MaxBytes+1))
	if err != nil {
		return []string{path}
	}
	folder, _ := filepath.Split(path)
	if filepath.IsAbs(description.Image) {
		folder = ""
	}
	return []string{path, folder + description.Image}
}

// drawingFlags are shared by the commands that draw a map into files.
func drawingFlags(output, resolution string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: output, TakesFile: true, Usage: "write to `FILE`"},
		&cli.BoolFlag{Name: "force", Usage: "replace files of the same kind that exist"},
		&cli.Float64Flag{Name: "resolution", Usage: "make each pixel `M` metres wide", DefaultText: resolution},
		&cli.Float64Flag{Name: "body-height", Value: model.Default().Body.Height, Usage: "the robot is `M` metres tall"},
		&cli.Float64Flag{Name: "max-step", Value: model.Default().Drive.Step(), Usage: "it takes steps of up to `M` metres"},
		&cli.Float64Flag{Name: "max-slope", Value: 10, Usage: "and slopes of up to `DEGREES`"},
		&cli.IntFlag{Name: "level", Usage: "draw storey `N`; the main floor is 0"},
		&cli.Float64Flag{Name: "lidar-height", Value: model.Default().Lidars[0].Mount.Z, Usage: "its lidar is `M` metres above the floor"},
	}
}

// drawing holds the values of drawingFlags.
type drawing struct {
	plan                    *floorplan.Plan
	cuts                    []floorplan.Cut // on the plan's level
	resolution, lidarHeight float64
}

func newDrawing(c *cli.Context, m *scene.Map) (d drawing, err error) {
	bodyHeight, err := positiveFlag(c, "body-height")
	if err != nil {
		return d, err
	}
	if d.lidarHeight, err = positiveFlag(c, "lidar-height"); err != nil {
		return d, err
	}
	body, level := floorplan.DefaultBody(bodyHeight), c.Int("level")
	if body.MaxStep, body.MaxSlope = c.Float64("max-step"), c.Float64("max-slope")*math.Pi/180; !(body.MaxStep >= 0 && body.MaxStep <= 1 && body.MaxSlope >= 0 && body.MaxSlope <= math.Pi/4) {
		return d, errors.New("--max-step must be from 0 to 1 m, and --max-slope from 0 to 45 degrees")
	}
	if _, err := m.LevelHeight(level); err != nil {
		return d, fmt.Errorf("--level: %w", err)
	}
	terrain, err := command.Await(c.Context, "making the floor plan", func() (*floorplan.Terrain, error) { return floorplan.NewTerrain(m, body), nil })
	if err != nil {
		return d, err
	}
	d.plan, d.cuts = terrain.Level(level), slices.DeleteFunc(terrain.Cuts, func(cut floorplan.Cut) bool { return cut.Level != level })
	if c.IsSet("resolution") {
		if d.resolution, err = positiveFlag(c, "resolution"); err != nil {
			return d, err
		}
		if err := d.plan.CheckResolution(d.resolution); err != nil {
			return d, fmt.Errorf("--resolution: %w", err)
		}
	}
	return d, nil
}
