// Package sdfworld turns a Gazebo world into what Paddock simulates: the triangles that bodies meet, those that
// sensors see, its actors as people, and its robots as models with spawn points.
package sdfworld

import (
	"cmp"
	"fmt"
	"math"

	"paddock/internal/resource"
	"paddock/internal/spatial"
	"paddock/internal/xmlfile"
	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/robotfile"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
)

// content is all that Paddock takes from a file.
type content struct {
	Collisions, Visuals []geom.Triangle
	Coats               scene.Coats // of the visuals
	Datum               *geom.Datum
	People              []Person
	Robots              []Robot
	// Warnings are for the user, one line each.
	Warnings []string
}

// Robot is one that stands in the world. It is no part of the map.
type Robot struct {
	Model *model.Model
	Pose  geom.Pose
}

// maxRobots leaves room for the presets among a world's models.
const maxRobots = 200

// placed is a solid in the world.
type placed struct {
	sdf.Solid
	pose spatial.Transform
	// shape is its <visual> or <collision>, and model names the world's own model that it is a part of.
	shape *xmlfile.Element
	model string
}

type builder struct {
	xmlfile.Numbers
	content
	files               sdf.Files
	mesher              *sdf.Mesher
	missing             resource.Missing
	classic             bool
	collisions, visuals []placed
	// These count towards the limits.
	triangles, waypoints, robotsTried int
}

func readContent(path string, files sdf.Files) (*content, error) {
	root, err := files.ReadXML(path)
	if err != nil {
		return nil, err
	}
	doc, err := sdf.Parse(root, files)
	if err != nil {
		return nil, err
	}
	if !doc.IsWorld && robotfile.IsRobot(doc.Top) {
		return nil, root.Errorf("this is a robot, not a world; give it to --model")
	}
	b := &builder{files: files, mesher: sdf.NewMesher(files, scene.MaxTriangles), missing: doc.Missing, classic: isClassic(root)}
	b.mesher.Textures = &mapfile.Textures{KeepUVs: true}
	name := doc.Top.Name
	if doc.IsWorld {
		name, b.Datum = "", b.readDatum(doc.Top.Element.Child("spherical_coordinates"))
	}
	b.add(doc.Top, doc.Top.Pose, name)
	if err := cmp.Or(b.Err, b.missing.Err()); err != nil {
		return nil, err
	}
	b.Visuals, b.Coats = flatten(b.visuals), b.coats()
	b.Warnings = append(b.Warnings, b.mesher.Textures.Warnings()...)
	b.Collisions = flatten(extendPlanes(b.collisions))
	return &b.content, nil
}

// add collects a model that is at that pose in the world. It makes no triangles yet, so that their count is checked first.
// Its parts get the name, which is empty for the world itself.
func (b *builder) add(m *sdf.Model, pose spatial.Transform, name string) {
	for _, link := range m.Links {
		at := pose.Mul(link.Pose)
		b.collisions, b.visuals = b.place(b.collisions, link.Collisions, at, name), b.place(b.visuals, link.Visuals, at, name)
	}
	for _, actor := range m.Actors {
		if m.Element == actor.Element { // It was included, perhaps under another name.
			actor.Name = m.Name
		}
		b.addActor(actor, pose.Mul(actor.Pose))
	}
	for _, nested := range m.Models {
		if at := pose.Mul(nested.Pose); b.Err == nil && !b.addRobot(nested, at) {
			b.add(nested, at, cmp.Or(name, nested.Name))
		}
	}
}

func (b *builder) place(list []placed, shapes []sdf.Shape, link spatial.Transform, model string) []placed {
	for _, shape := range shapes {
		if b.Err != nil {
			break
		}
		solid, err := b.mesher.Solid(shape.Geometry)
		b.Fail(b.missing.Note(err))
		b.triangles += len(solid.Triangles)
		if b.triangles > scene.MaxTriangles {
			b.Fail(scene.TooLarge("triangles, in collisions and visuals together, counting every copy", scene.MaxTriangles))
		}
		pose := link.Mul(shape.Pose.Mul(solid.Placement))
		if solid.InWorld {
			pose = solid.Placement
		}
		list = append(list, placed{solid, pose, shape.Element, model})
	}
	return list
}

// addRobot reports whether the model is a robot that Paddock can drive. Any other stays where it stands.
func (b *builder) addRobot(source *sdf.Model, pose spatial.Transform) bool {
	if !robotfile.IsRobot(source) {
		return false
	}
	b.robotsTried++
	if b.robotsTried > maxRobots {
		b.Fail(source.Element.Errorf("this is past the limit of %d robots that stand in a world", maxRobots))
		return true
	}
	m, err := robotfile.FromModel(source, resource.Robot{}, b.files)
	if err != nil {
		// If that is for want of a mesh, the map will now ask for it too.
		b.Warnings = append(b.Warnings, fmt.Sprintf("the robot %.60q cannot be driven, and is part of the map: %.300q", source.Name, err))
		return false
	}
	root := pose.Mul(robotfile.RootPose(source))
	b.Robots = append(b.Robots, Robot{m, geom.Pose{X: root.Origin.X, Y: root.Origin.Y, Theta: geom.Atan2(root.X.Y, root.X.X)}})
	return true
}

// coats returns those of the flattened visuals.
func (b *builder) coats() (coats scene.Coats) {
	start := 0
	for _, s := range b.visuals {
		end := start + len(s.Triangles)
		coats = coats.Copy(b.mesher.Coats(s.Solid, s.shape), 0, len(s.Triangles), start, s.pose.Mirrors()).Name(start, end, s.model)
		start = end
	}
	return coats
}

// readDatum returns nil for a world that does not say where on Earth it is. A fault in that stops no load.
func (b *builder) readDatum(e *xmlfile.Element) *geom.Datum {
	if e == nil {
		return nil
	}
	var n xmlfile.Numbers
	datum := &geom.Datum{
		Latitude: n.Float(e.Child("latitude_deg"), 0), Longitude: n.Float(e.Child("longitude_deg"), 0),
		Altitude: n.Float(e.Child("elevation"), 0), Heading: geom.WrapAngle(n.Float(e.Child("heading_deg"), 0) / 180 * math.Pi),
	}
	if err := cmp.Or(n.Err, datum.Validate()); err != nil {
		b.Warnings = append(b.Warnings, fmt.Sprintf("its spherical_coordinates are left out: %v", err))
		return nil
	}
	return datum
}

func flatten(solids []placed) []geom.Triangle {
	total := 0
	for _, s := range solids {
		total += len(s.Triangles)
	}
	triangles := make([]geom.Triangle, 0, total)
	for _, s := range solids {
		triangles = geom.AppendTransformed(triangles, s.Triangles, &s.pose)
	}
	return triangles
}

// extendPlanes stretches each plane past all else, since in Gazebo a body never comes to a plane's end.
func extendPlanes(solids []placed) []placed {
	const margin = 25 // m
	var planes []*placed
	var corners []geom.Vec2
	for i := range solids {
		s := &solids[i]
		if s.IsPlane {
			planes = append(planes, s)
		} else if len(s.Triangles) > 0 {
			least, most := scene.Bounds(s.Triangles)
			for k := range 8 {
				corner := geom.Vec3{X: [2]float64{least.X, most.X}[k&1], Y: [2]float64{least.Y, most.Y}[k>>1&1], Z: [2]float64{least.Z, most.Z}[k>>2]}
				corners = append(corners, s.pose.Point(corner).XY())
			}
		}
	}
	least, most := geom.Bounds(corners)
	for _, p := range planes {
		at := p.pose.Origin
		reach := geom.Vec2{X: max(math.Abs(least.X-at.X), math.Abs(most.X-at.X)), Y: max(math.Abs(least.Y-at.Y), math.Abs(most.Y-at.Y))}.Len()
		for _, side := range []*geom.Vec3{&p.pose.X, &p.pose.Y} {
			if length := side.Len(); length > 0 && length < 2*(reach+margin) {
				*side = side.Scale(2 * (reach + margin) / length)
			}
		}
	}
	return solids
}
