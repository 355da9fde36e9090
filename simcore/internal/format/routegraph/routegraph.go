// Package routegraph reads the GeoJSON graphs of Nav2's route server.
package routegraph

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"paddock/internal/resource"
	"paddock/internal/textfile"
	"paddock/simcore/internal/sim/lanes"
)

// MaxBytes bounds a file's size.
const MaxBytes = 64 << 20

type feature struct {
	Geometry struct {
		Type        string          `json:"type"`
		Coordinates json.RawMessage `json:"coordinates"`
	} `json:"geometry"`
	// Ids are floats, since GIS programs write 7.0 for 7.
	Properties struct {
		ID       *float64 `json:"id"`
		Start    *float64 `json:"startid"`
		End      *float64 `json:"endid"`
		Frame    string   `json:"frame"`
		Metadata struct {
			Percent float64 `json:"speed_limit"`
			Speed   float64 `json:"abs_speed_limit"`
		} `json:"metadata"`
	} `json:"properties"`
}

// Load reads a file. Its nodes are named by their ids, and lie on level 0. Errors begin with its path.
func Load(path string) (lanes.Graph, error) {
	data, err := resource.ReadFile(path, MaxBytes)
	if err != nil {
		return lanes.Graph{}, err
	}
	graph, err := Parse(data)
	if err != nil {
		return graph, fmt.Errorf("%s: %w", path, err)
	}
	return graph, nil
}

// Parse is Load for a file's content. As in Nav2, an edge runs one way and straight, whatever its own line.
func Parse(data []byte) (g lanes.Graph, err error) {
	features, err := decode(data)
	if err != nil {
		return g, err
	}
	nodes, frame := map[float64]int{}, "" // by id
	for i, f := range features {
		if f.Geometry.Type != "Point" {
			continue
		}
		var at []*float64
		switch id, own := f.Properties.ID, cmp.Or(f.Properties.Frame, "map"); {
		case id == nil || *id != math.Trunc(*id):
			return g, fmt.Errorf("feature %d is a node, and needs a whole number as its id", i+1)
		case json.Unmarshal(f.Geometry.Coordinates, &at) != nil || len(at) < 2 || at[0] == nil || at[1] == nil:
			return g, fmt.Errorf("node %.0f needs the coordinates [x, y]", *id)
		case repeats(nodes, *id):
			return g, fmt.Errorf("two nodes have the id %.0f; give each its own", *id)
		case own != cmp.Or(frame, own):
			return g, fmt.Errorf("node %.0f is in the frame %.40q, and others are in %.40q; give all in the map's frame", *id, own, frame)
		default:
			nodes[*id], frame = len(g.Nodes), own
			g.Nodes = append(g.Nodes, lanes.Node{Name: strconv.FormatFloat(*id, 'f', 0, 64), X: *at[0], Y: *at[1]})
		}
	}
	for i, f := range features {
		if f.Geometry.Type != "LineString" && f.Geometry.Type != "MultiLineString" {
			continue
		}
		var ends [2]int
		for k, id := range [2]*float64{f.Properties.Start, f.Properties.End} {
			if id == nil {
				return g, fmt.Errorf("feature %d is an edge, and needs a startid and an endid", i+1)
			}
			var found bool
			if ends[k], found = nodes[*id]; !found {
				return g, fmt.Errorf("feature %d is an edge at node %g, which the file lacks", i+1, *id)
			}
		}
		if limits := f.Properties.Metadata; ends[0] != ends[1] { // One of Nav2's own graphs has an edge from a node to itself.
			g.Edges = append(g.Edges, lanes.Edge{From: ends[0], To: ends[1], Speed: limits.Speed, SpeedShare: limits.Percent / 100})
		}
	}
	if len(g.Edges) == 0 {
		return g, errors.New("it has no edges; a route graph has Point features with an id, and LineString features with a startid and an endid")
	}
	g.DropRepeats()
	return g, g.Validate()
}

func repeats(nodes map[float64]int, id float64) bool {
	_, found := nodes[id]
	return found
}

func decode(data []byte) ([]feature, error) {
	text, err := io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	if err != nil {
		return nil, err
	}
	if textfile.IsLFSPointer(text) {
		return nil, textfile.ErrLFSPointer
	}
	var collection struct {
		Features []feature `json:"features"`
	}
	err = json.Unmarshal(text, &collection)
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: this is not JSON: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("line %d: %s cannot be a JSON %.40s; ids and speed limits are plain numbers", line(mismatch.Offset), cmp.Or(mismatch.Field, "a graph"), mismatch.Value)
	}
	return collection.Features, err
}
