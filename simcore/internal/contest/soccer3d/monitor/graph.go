package monitor

import (
	"fmt"
	"math"

	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/contest/soccer3d/wire"
	"paddock/simcore/internal/sim/geom"
)

// resendThreshold is how far an element of a transform may drift before it is sent again.
const resendThreshold = 0.005

var (
	origin        = space.At(0, 0, 0)
	teamMaterials = [2]string{"matLeft", "matRight"}

	// viewerMeshes replace a body's primitives. RoboViz ships them, and finds a robot's
	// head and heading by their names.
	viewerMeshes = map[string]map[string]string{
		"T1": {"torso": "models/T1/Trunk.STL", "H2": "models/T1/H2.STL"},
		"K1": {"torso": "models/K1/Trunk.STL", "Head_2": "models/K1/Head_2.STL"},
	}
)

// matrix is a transform, column by column.
type matrix [16]float64

func newMatrix(p space.Pose) matrix {
	x, y, z := p.Rot.Rotate(geom.Vec3{X: 1}), p.Rot.Rotate(geom.Vec3{Y: 1}), p.Rot.Rotate(geom.Vec3{Z: 1})
	return matrix{x.X, x.Y, x.Z, 0, y.X, y.Y, y.Z, 0, z.X, z.Y, z.Z, 0, p.Pos.X, p.Pos.Y, p.Pos.Z, 1}
}

func (m *matrix) near(other *matrix) bool {
	for i := range m {
		if math.Abs(m[i]-other[i]) > resendThreshold {
			return false
		}
	}
	return true
}

// graph writes the scene graph. One walk serves full messages and diffs, so their trees always match.
type graph struct {
	out  []byte
	full bool
	sent []matrix // the transforms that readers hold, in the order of the walk
	next int
}

func (g *graph) write(out []byte, field rules.Field, now Snapshot, full bool) []byte {
	g.out, g.full, g.next = out, full, 0
	kind := "diff"
	if full {
		kind, g.sent = "full", g.sent[:0]
	}
	g.out = append(g.out, kind...)
	g.openTransform(origin)
	for _, side := range []rules.Side{rules.Left, rules.Right} {
		for _, bar := range field.GoalFrame(side) {
			g.solid(bar, "white")
		}
	}
	g.open("DSC(ball)")
	g.openTransform(now.Ball)
	g.mesh("StdUnitSphere", "white", rules.BallRadius, rules.BallRadius, rules.BallRadius)
	g.close()
	g.close()
	for _, figure := range now.Figures {
		g.open("DSC(agent %s %d)", figure.Team, figure.Number)
		g.body(figure, 0, origin)
		g.close()
	}
	g.close()
	return g.out
}

func (g *graph) body(figure robot.Figure, index int, parent space.Pose) {
	g.openTransform(parent.Relative(figure.Bodies[index]))
	material := "naowhite"
	if index == 0 {
		material = teamMaterials[figure.Side]
	}
	mesh := viewerMeshes[figure.Model.Name][figure.Model.Bodies[index].Name]
	if mesh != "" {
		g.mesh(mesh, material, 1, 1, 1)
	}
	for i := range figure.Model.Shapes {
		if shape := &figure.Model.Shapes[i]; shape.Body == index && mesh == "" {
			g.solid(shape.Solid(), material)
		}
	}
	for child := range figure.Model.Bodies {
		if figure.Model.Bodies[child].Parent == index {
			g.body(figure, child, figure.Bodies[index])
		}
	}
	g.close()
}

// solid draws with the unit meshes: a box of side 1, and a sphere and cylinder of radius 1, the latter 1 long.
func (g *graph) solid(s space.Solid, material string) {
	radius := s.Size[0]
	g.openTransform(s.Pose)
	switch s.Kind {
	case space.Box:
		g.mesh("StdUnitBox", material, 2*s.Size[0], 2*s.Size[1], 2*s.Size[2])
	case space.Sphere:
		g.mesh("StdUnitSphere", material, radius, radius, radius)
	default:
		g.mesh("StdUnitCylinder", material, radius, radius, 2*s.Size[1])
	}
	if s.Kind == space.Capsule {
		for _, z := range [2]float64{-s.Size[1], s.Size[1]} {
			g.solid(space.Solid{Kind: space.Sphere, Size: s.Size, Pose: space.At(0, 0, z)}, material)
		}
	}
	g.close()
}

func (g *graph) mesh(model, material string, x, y, z float64) {
	g.open("SMN (setVisible 1)(load %s)(sMat %s)(sSc %v %v %v)", model, material, x, y, z)
	g.close()
}

// open starts a node, whose description only a full message carries.
func (g *graph) open(format string, args ...any) {
	g.out = append(g.out, "(nd"...)
	if g.full {
		g.out = fmt.Appendf(append(g.out, ' '), format, args...)
	}
}

func (g *graph) openTransform(pose space.Pose) {
	m := newMatrix(pose)
	g.out = append(g.out, "(nd"...)
	if g.full {
		g.sent = append(g.sent, m)
	}
	held := &g.sent[g.next]
	g.next++
	if g.full || !m.near(held) {
		*held = m
		g.out = append(g.out, " TRF(SLT"...)
		for _, value := range m {
			g.out = wire.AppendFixed(append(g.out, ' '), int64(math.Round(value*1e4)), 4)
		}
		g.close()
	}
}

func (g *graph) close() { g.out = append(g.out, ')') }
