package cli

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/outfile"
	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

// drawingFlags are shared by the commands that draw a map into files.
func drawingFlags(output, resolution string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: output, TakesFile: true, Usage: "write to `FILE`"},
		&cli.BoolFlag{Name: "force", Usage: "replace files of the same kind that exist"},
		&cli.Float64Flag{Name: "resolution", Usage: "make each pixel `M` metres wide", DefaultText: resolution},
		&cli.Float64Flag{Name: "body-height", Value: model.Default().Body.Height, Usage: "the robot is `M` metres tall"},
		&cli.Float64Flag{Name: "lidar-height", Value: model.Default().Lidars[0].Mount.Z, Usage: "its lidar is `M` metres above the floor"},
	}
}

// drawing holds the values of drawingFlags.
type drawing struct {
	plan                    *floorplan.Plan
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
	d.plan, err = command.Await(c.Context, "making the floor plan", func() (*floorplan.Plan, error) { return floorplan.New(m, bodyHeight), nil })
	if err != nil {
		return d, err
	}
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

func mapExportCommand() *cli.Command {
	flags := append(drawingFlags("map.yaml", "0.05, or an occupancy map's own"),
		&cli.BoolFlag{Name: "slice", Usage: "mark only what the lidar sees, not all that the body would meet"},
		&cli.StringFlag{Name: "image", Value: "pgm", Usage: "write the image beside the YAML file as `TYPE` pgm or png"})
	return mapSubcommand("export", "write a map_server YAML file and image, for Nav2 and AMCL",
		"  simcore map export -o warehouse.yaml warehouse.glb\n  simcore map export --slice --lidar-height 0.17 --image png warehouse.glb",
		flags, exportMap)
}

func exportMap(c *cli.Context, m *scene.Map) error {
	write, imageKind, imageType := occupancy.WritePGM, outfile.MapPGM, strings.ToLower(c.String("image"))
	if imageType == "png" {
		write, imageKind = occupancy.WritePNG, greyPNG
	} else if imageType != "pgm" {
		return fmt.Errorf("--image %q is unknown; use pgm or png", imageType)
	}
	if c.IsSet("lidar-height") && !c.Bool("slice") {
		return errors.New("--lidar-height matters only to the lidar's slice; add --slice")
	}
	yamlPath := c.String("output")
	extension := filepath.Ext(yamlPath)
	if lower := strings.ToLower(extension); lower != ".yaml" && lower != ".yml" {
		return fmt.Errorf("--output %q does not end in .yaml; name the YAML file, and the image goes beside it", yamlPath)
	}
	imagePath := strings.TrimSuffix(yamlPath, extension) + "." + imageType
	d, err := newDrawing(c, m)
	if err != nil {
		return err
	}
	var description, image bytes.Buffer
	grid, err := command.Await(c.Context, "drawing", func() (grid *scene.Grid, err error) {
		if c.Bool("slice") {
			grid = d.plan.SliceGrid(d.resolution, d.lidarHeight)
		} else {
			grid = d.plan.Grid(d.resolution)
		}
		return grid, errors.Join(occupancy.WriteYAML(grid, &description, filepath.Base(imagePath)), write(grid, &image))
	})
	if err != nil {
		return err
	}
	err = saveMapFiles(c,
		outfile.File{Path: imagePath, Kind: imageKind, Data: image.Bytes()},
		outfile.File{Path: yamlPath, Kind: outfile.MapYAML, Data: description.Bytes()})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.App.Writer, "wrote %s and %s: %d by %d cells of %v m\n", yamlPath, imagePath, grid.Width, grid.Height, grid.Resolution)
	return err
}

func mapPictureCommand() *cli.Command {
	flags := append(drawingFlags("map-picture.png", "about 1000 pixels across"),
		&cli.Float64Flag{Name: "radius", Value: model.Default().Body.Radius, Usage: "show where a robot of radius `M` metres may spawn"})
	return mapSubcommand("picture", "draw what the lidar and the body would meet, as a PNG",
		"  simcore map picture -o warehouse.png warehouse.glb\n  simcore map picture --body-height 1.2 warehouse.glb",
		flags, drawMap)
}

func drawMap(c *cli.Context, m *scene.Map) error {
	path := c.String("output")
	if !strings.EqualFold(filepath.Ext(path), ".png") {
		return fmt.Errorf("--output %q does not end in .png, which is the picture's format", path)
	}
	radius, err := positiveFlag(c, "radius")
	if err != nil {
		return err
	}
	d, err := newDrawing(c, m)
	if err != nil {
		return err
	}
	picture, err := command.Await(c.Context, "drawing", func() (*bytes.Buffer, error) {
		encoded := new(bytes.Buffer)
		return encoded, png.Encode(encoded, d.plan.Picture(d.resolution, d.lidarHeight, radius))
	})
	if err != nil {
		return err
	}
	if err := saveMapFiles(c, outfile.File{Path: path, Kind: pictureLike(picture.Bytes()), Data: picture.Bytes()}); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, "wrote", path)
	return err
}
