package cli

import (
	"bytes"
	"fmt"
	"image/png"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/outfile"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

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
		return encoded, png.Encode(encoded, d.plan.Picture(d.resolution, d.lidarHeight, radius, d.cuts))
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
