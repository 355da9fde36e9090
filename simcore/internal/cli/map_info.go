package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

type mapInfo struct {
	Name      string `json:"name"`
	Triangles int    `json:"triangles"`
	// Visuals is set if sensors see other triangles than bodies meet.
	Visuals *int       `json:"visuals,omitempty"`
	Min     [3]float32 `json:"min"`
	Max     [3]float32 `json:"max"`
	Floor   float32    `json:"floor"`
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
	if m.Visuals != nil {
		info.Visuals = new(len(m.Visuals))
	}
	if g := m.Grid; g != nil {
		info.gridInfo = &gridInfo{Width: g.Width, Height: g.Height, Resolution: g.Resolution, Origin: [2]float64{g.Origin.X, g.Origin.Y}}
		info.Occupied, info.Free, info.Unknown = g.Count()
	}
	return info
}

func (i mapInfo) print(w io.Writer) error {
	text := fmt.Sprintf("name       %s\ntriangles  %d\nmin        %.3f m\nmax        %.3f m\nfloor      %.3f m\n",
		i.Name, i.Triangles, i.Min, i.Max, i.Floor)
	if i.Visuals != nil {
		text += fmt.Sprintf("visuals    %d triangles\n", *i.Visuals)
	}
	if i.gridInfo != nil {
		text += fmt.Sprintf("width      %d cells\nheight     %d cells\nresolution %v m\norigin     %.3f m\noccupied   %d\nfree       %d\nunknown    %d\n",
			i.Width, i.Height, i.Resolution, i.Origin, i.Occupied, i.Free, i.Unknown)
	}
	_, err := io.WriteString(w, text)
	return err
}
