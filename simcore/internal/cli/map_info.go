package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/urfave/cli/v2"

	"paddock/simcore/internal/sim/floorplan"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/site"
)

type mapInfo struct {
	Name      string `json:"name"`
	Triangles int    `json:"triangles"`
	// Visuals is set if sensors see other triangles than bodies meet.
	Visuals *int        `json:"visuals,omitempty"`
	Min     [3]float32  `json:"min"`
	Max     [3]float32  `json:"max"`
	Floor   float32     `json:"floor"`
	Levels  []levelInfo `json:"levels"`
	// Cuts are for the default model.
	Cuts []cutInfo `json:"cuts"`
	*gridInfo
}

type levelInfo struct {
	Level  int     `json:"level"`
	Height float32 `json:"height"`
	// Area is in square metres, and absent for ground with no end.
	Area *float32 `json:"area,omitempty"`
}

type cutInfo struct {
	What   string  `json:"what"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Level  int     `json:"level"`
	Area   float32 `json:"area"`
	Remedy string  `json:"remedy"`
}

func describeLevels(m *scene.Map, terrain *floorplan.Terrain) (levels []levelInfo) {
	for i, height := range m.LevelHeights() {
		level := levelInfo{Level: m.LowestLevel() + i, Height: float32(height)}
		if area, ends := terrain.Plans[i].Area(); ends {
			level.Area = new(float32(area))
		}
		levels = append(levels, level)
	}
	return levels
}

func (l levelInfo) describeArea() string {
	if l.Area == nil {
		return "endless"
	}
	return fmt.Sprintf("%.0f m²", *l.Area)
}

func describeCuts(terrain *floorplan.Terrain) []cutInfo {
	cuts := []cutInfo{}
	for _, cut := range terrain.Cuts {
		remedy := fmt.Sprintf("give max_step: %g", math.Ceil(cut.Step*1000-0.2)/1000)
		if cut.Slope > 0 {
			remedy = fmt.Sprintf("give max_slope: %gdeg", math.Ceil(cut.Slope*180/math.Pi-0.001))
		}
		cuts = append(cuts, cutInfo{cut.String(), math.Round(cut.At.X*100) / 100, math.Round(cut.At.Y*100) / 100, cut.Level, float32(cut.Area), remedy})
	}
	return cuts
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
	return mapSubcommand("info", "print a map's size, bounds and levels, and what cuts its floor",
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
	least, most := m.Box()
	terrain := floorplan.NewTerrain(m, site.BodyOf(model.Default()))
	info := mapInfo{
		Name: m.Name, Triangles: len(m.Triangles), Min: point(least), Max: point(most), Floor: float32(m.Floor),
		Levels: describeLevels(m, terrain), Cuts: describeCuts(terrain),
	}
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
	for _, level := range i.Levels {
		text += fmt.Sprintf("%-10s %.3f m, %s\n", fmt.Sprint("level ", level.Level), level.Height, level.describeArea())
	}
	for _, cut := range i.Cuts {
		text += fmt.Sprintf("cut        %s at (%.2f, %.2f) cuts off %.0f m² of level %d; %s\n", cut.What, cut.X, cut.Y, cut.Area, cut.Level, cut.Remedy)
	}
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
