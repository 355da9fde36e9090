package cli

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/outfile"
	"paddock/simcore/internal/format/occupancy"
	"paddock/simcore/internal/sim/scene"
)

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
