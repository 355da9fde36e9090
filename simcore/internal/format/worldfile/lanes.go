package worldfile

import (
	"cmp"
	"fmt"
	"slices"

	"paddock/simcore/internal/format/rmf"
	"paddock/simcore/internal/format/routegraph"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/lanes"
	"paddock/simcore/internal/sim/world"
)

type lanesKeys struct {
	File  string           `yaml:"file"`
	Level int              `yaml:"level"`
	Graph *int             `yaml:"graph"`
	Nodes yamlfile.Value   `yaml:"nodes"`
	Edges []yamlfile.Value `yaml:"edges"`
}

type nodeKeys struct {
	X     float64 `yaml:"x,required"`
	Y     float64 `yaml:"y,required"`
	Level int     `yaml:"level"`
}

type edgeKeys struct {
	Through []string `yaml:"through,required"`
	OneWay  bool     `yaml:"one_way"`
	Speed   *float64 `yaml:"speed"`
}

// laneSource is what the lanes wait for, until the map is settled.
type laneSource struct {
	at yamlfile.Value
	// graph chooses one of a building's.
	graph *int
}

func (f *File) readLanes(at yamlfile.Value) error {
	var keys lanesKeys
	into := any(&keys)
	if IsScalar(at) && !at.IsNull() {
		into = &keys.File
	}
	if err := at.Decode(into); err != nil {
		return err
	}
	f.lanes.at, f.lanes.graph = at, keys.Graph
	inline := keys.Nodes.Exists() || keys.Edges != nil
	switch {
	case keys.File != "" && inline || keys.Graph != nil && (keys.File != "" || inline):
		return at.Errorf("give only one of a file, a building's graph, and nodes with edges")
	case at.Key("level").Exists() && keys.File == "":
		return at.Key("level").Errorf("this is the level of a file's nodes; give each other node its own")
	case inline:
		return f.readNodesAndEdges(keys, at)
	case keys.File == "":
		return nil
	}
	if err := f.LoadLanes(resolve(keys.File, f.folder)); err != nil {
		return at.Errorf("%w", err)
	}
	for i := range f.Setup.Lanes.Nodes {
		f.Setup.Lanes.Nodes[i].Level = keys.Level
	}
	return nil
}

// LoadLanes replaces the lanes with those in a file of Nav2's route server.
func (f *File) LoadLanes(path string) (err error) {
	f.lanes.graph = nil
	f.Setup.Lanes, err = routegraph.Load(path)
	return err
}

func (f *File) readNodesAndEdges(keys lanesKeys, at yamlfile.Value) error {
	graph, index := &f.Setup.Lanes, map[string]int{}
	err := EachEntry(keys.Nodes, func(name string, entry yamlfile.Value) error {
		var node nodeKeys
		err := entry.Decode(&node)
		index[name], graph.Nodes = len(graph.Nodes), append(graph.Nodes, lanes.Node{Name: name, X: node.X, Y: node.Y, Level: node.Level})
		return cmp.Or(err, CheckPosition(graph.Nodes[index[name]].Position(), entry), f.claimName(name, entry))
	})
	if err != nil {
		return err
	}
	for _, entry := range keys.Edges {
		var edge edgeKeys
		switch err := entry.Decode(&edge); {
		case err != nil:
			return err
		case len(edge.Through) < 2:
			return entry.Key("through").Errorf("name two nodes or more")
		case edge.Speed != nil && *edge.Speed <= 0:
			return entry.Key("speed").Errorf("%g is no speed limit; give m/s above 0, or leave it out", *edge.Speed)
		}
		for i, name := range edge.Through {
			to, found := index[name]
			switch {
			case !found:
				return entry.Key("through").Errorf("there is no node named %.40q", name)
			case i == 0:
				continue
			case name == edge.Through[i-1]:
				return entry.Key("through").Errorf("%.40q follows itself; name it once", name)
			}
			from, speed := index[edge.Through[i-1]], *cmp.Or(edge.Speed, new(0.0))
			if graph.Edges = append(graph.Edges, lanes.Edge{From: from, To: to, Speed: speed}); !edge.OneWay {
				graph.Edges = append(graph.Edges, lanes.Edge{From: to, To: from, Speed: speed})
			}
		}
	}
	if len(graph.Edges) == 0 {
		return at.Errorf("there are no edges; list them, each as {through: [node, node]}")
	}
	graph.DropRepeats()
	if err := graph.Validate(); err != nil {
		return at.Errorf("%w", err)
	}
	return nil
}

// WholeSetup returns the setup as AdoptSite would leave it, for those who must know its names before the map is settled.
func (f *File) WholeSetup() (world.Setup, error) {
	trial, setup := *f, &f.Setup
	trial.things, trial.Setup.Things, trial.Setup.Lifts = slices.Clone(f.things), slices.Clone(setup.Things), slices.Clone(setup.Lifts)
	trial.Setup.Places, trial.Setup.Spawns, trial.Setup.Docks = slices.Clone(setup.Places), slices.Clone(setup.Spawns), slices.Clone(setup.Docks)
	trial.Setup.Lanes.Edges = slices.Clone(setup.Lanes.Edges)
	err := trial.AdoptSite()
	return trial.Setup, err
}

// AdoptSite adds what an Open-RMF building has beside its map, and leads the lanes through doors
// and lifts. It is called once, when the map is settled.
func (f *File) AdoptSite() (err error) {
	var b *rmf.Building
	if rmf.IsBuilding(f.Map) {
		if b, err = rmf.Load(f.Map); err != nil {
			return fmt.Errorf("map %w", err)
		}
		f.adoptFittings(b)
	}
	switch graph := &f.Setup.Lanes; {
	case !graph.IsZero():
		addRides(graph, f.Setup.Lifts)
	case b != nil:
		if *graph, err = b.Lanes(f.lanes.graph); err != nil && f.lanes.graph != nil {
			return f.lanes.at.Key("graph").Errorf("%w", err)
		}
		f.dropOtherFleetsSpawns()
	case f.lanes.graph != nil:
		return f.lanes.at.Key("graph").Errorf("only an Open-RMF building has numbered graphs, and the map is none")
	}
	f.Setup.NameLaneDoors()
	return err
}

// adoptFittings leaves out whatever the file has its own of, by name.
func (f *File) adoptFittings(b *rmf.Building) {
	setup, things := &f.Setup, map[string]bool{}
	for _, thing := range setup.Things {
		things[thing.Name] = true
	}
	unless := func(places []world.Place) []world.Place {
		return slices.DeleteFunc(slices.Clone(places), func(p world.Place) bool { return f.placeNames[p.Name] })
	}
	setup.Places, setup.Spawns = append(setup.Places, unless(b.Places)...), append(setup.Spawns, unless(b.Spawns)...)
	setup.Docks = append(setup.Docks, slices.DeleteFunc(slices.Clone(b.Docks), func(d world.Dock) bool { return f.placeNames[d.Name] })...)
	setup.Lifts = append(setup.Lifts, b.Lifts...)
	doors := slices.DeleteFunc(slices.Clone(b.Doors), func(door world.ThingSpec) bool { return things[door.Name] })
	for _, lift := range b.Lifts {
		doors = append(doors, lift.Doors()...)
	}
	for _, door := range doors {
		f.addThing(door, b.Source)
	}
}

// dropOtherFleetsSpawns keeps, of a building's spawn points, those on the graph that was chosen.
func (f *File) dropOtherFleetsSpawns() {
	f.Setup.Spawns = slices.DeleteFunc(f.Setup.Spawns, func(spawn world.Place) bool {
		isNode := func(n lanes.Node) bool { return n.Level == spawn.Pose.Level && n.Position() == spawn.Pose.Position() }
		return f.lanes.graph != nil && !f.placeNames[spawn.Name] && !slices.ContainsFunc(f.Setup.Lanes.Nodes, isNode)
	})
}

// addRides joins the nodes in each lift's cabin. A lift for which edges were written between them makes only those rides.
func addRides(graph *lanes.Graph, lifts []world.LiftSpec) {
	all := make([]int, len(graph.Nodes))
	for i := range all {
		all[i] = i
	}
	rides, liftOf, written := world.Rides(lifts, graph.Nodes, all), map[[2]int]string{}, map[string]bool{}
	for _, ride := range rides {
		liftOf[[2]int{ride.From, ride.To}] = ride.Lift
	}
	for i, edge := range graph.Edges {
		graph.Edges[i].Lift = liftOf[[2]int{edge.From, edge.To}]
		written[graph.Edges[i].Lift] = true
	}
	graph.Edges = append(graph.Edges, slices.DeleteFunc(rides, func(ride lanes.Edge) bool { return written[ride.Lift] })...)
}
