package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/format/mapload"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

func mapCommand() *cli.Command {
	return &cli.Command{
		Name:  "map",
		Usage: "describe, export, draw or generate a map",
		Description: `Examples:
  simcore map info warehouse.glb
  simcore map export -o warehouse.yaml warehouse.glb`,
		Subcommands: []*cli.Command{mapInfoCommand(), mapExportCommand(), mapPictureCommand(), mapGenerateCommand()},
	}
}

// mapSubcommand makes a command that works on the map that its argument names, or on the built-in one.
func mapSubcommand(name, usage, examples string, flags []cli.Flag, action func(*cli.Context, *scene.Map) error) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, ArgsUsage: "[MAP]",
		Description: "Without MAP, it takes the built-in warehouse.\n\nExamples:\n" + examples,
		Flags:       append(append(flags, mapFileFlag()), mapReadingFlags()...),
		Action: command.Finite(func(c *cli.Context) error {
			path, err := mapArgument(c)
			if err != nil {
				return err
			}
			m, err := readMap(c, path, mapload.Options{})
			if err != nil {
				return err
			}
			return action(c, m)
		}),
	}
}

// mapArgument takes the map from the first argument or from --map.
func mapArgument(c *cli.Context) (string, error) {
	switch {
	case c.NArg() > 1 || (c.NArg() == 1 && c.IsSet("map")):
		return "", fmt.Errorf("%q is one map too many; name one map, in quotes if it has spaces", c.Args().Get(c.NArg()-1))
	case c.NArg() == 1:
		return c.Args().First(), nil
	}
	return c.String("map"), nil
}

type mapInfo struct {
	Name      string     `json:"name"`
	Triangles int        `json:"triangles"`
	Min       [3]float32 `json:"min"`
	Max       [3]float32 `json:"max"`
	Floor     float32    `json:"floor"`
	*gridInfo
}

type gridInfo struct {
	Width      int        `json:"width"`
	Height     int        `json:"height"`
	Resolution float64    `json:"resolution"`
	Origin     [2]float64 `json:"origin"`
	Occupied   int        `json:"occupied"`
	Free       int        `json:"free"`
	Unknown    int        `json:"unknown"`
}

func mapInfoCommand() *cli.Command {
	flags := []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print JSON"}}
	return mapSubcommand("info", "print a map's size, bounds and floor height",
		"  simcore map info warehouse.glb\n  simcore map info --json --map-scale 0.001 office.stl",
		flags, func(c *cli.Context, m *scene.Map) error {
			info := describeMap(m)
			if c.Bool("json") {
				return json.NewEncoder(c.App.Writer).Encode(info)
			}
			return info.print(c.App.Writer)
		})
}

func describeMap(m *scene.Map) mapInfo {
	point := func(p geom.Vec3) [3]float32 { return [3]float32{float32(p.X), float32(p.Y), float32(p.Z)} }
	info := mapInfo{Name: m.Name, Triangles: len(m.Triangles), Min: point(m.Min), Max: point(m.Max), Floor: float32(m.Floor)}
	if g := m.Grid; g != nil {
		info.gridInfo = &gridInfo{Width: g.Width, Height: g.Height, Resolution: g.Resolution, Origin: [2]float64{g.Origin.X, g.Origin.Y}}
		info.Occupied, info.Free, info.Unknown = g.Count()
	}
	return info
}

func (i mapInfo) print(w io.Writer) error {
	text := fmt.Sprintf("name       %s\ntriangles  %d\nmin        %.3f m\nmax        %.3f m\nfloor      %.3f m\n",
		i.Name, i.Triangles, i.Min, i.Max, i.Floor)
	if i.gridInfo != nil {
		text += fmt.Sprintf("width      %d cells\nheight     %d cells\nresolution %v m\norigin     %.3f m\noccupied   %d\nfree       %d\nunknown    %d\n",
			i.Width, i.Height, i.Resolution, i.Origin, i.Occupied, i.Free, i.Unknown)
	}
	_, err := io.WriteString(w, text)
	return err
}
