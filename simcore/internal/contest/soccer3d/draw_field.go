package soccer3d

import (
	"math"

	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

const (
	surroundColor = "#27632f"
	chalkColor    = "#f4f7f2"
	netColor      = "#ffffff38"

	stripes = 14
	// Flat shapes lie a little above each other, in metres, or they would flicker.
	surroundLevel = -0.02
	grassLevel    = -0.01
	chalkLevel    = 0
)

var grassColors = [2]string{"#3a8f45", "#43a04f"}

var buttons = []struct {
	picture.Action
	command string
}{
	{picture.Action{Name: "kick-off-left", Label: "Kick-off left"}, "(kickOff Left)"},
	{picture.Action{Name: "kick-off-right", Label: "Kick-off right"}, "(kickOff Right)"},
	{picture.Action{Name: "drop-ball", Label: "Drop ball"}, "(dropBall)"},
}

// Field implements [contest.Game].
func (g *Game) Field() picture.Field { return drawField(g.options.Field) }

func drawField(f rules.Field) picture.Field {
	x, y := f.Length/2+f.Border+0.5, f.Width/2+f.Border+0.5 // with room for the robots that wait on the border
	drawn := picture.Field{Title: "RoboCup 3D soccer", Min: point(-x, -y), Max: point(x, y), Show3D: true}
	for _, button := range buttons {
		drawn.Actions = append(drawn.Actions, button.Action)
	}
	shapes := []picture.Shape{{Kind: picture.Box, Color: surroundColor, At: triple(0, 0, surroundLevel), Size: triple(2*x, 2*y, 0)}}
	for i := range stripes {
		width := f.Length / stripes
		at := triple((float64(i)+0.5)*width-f.Length/2, 0, grassLevel)
		shapes = append(shapes, picture.Shape{Kind: picture.Box, Color: grassColors[i%2], At: at, Size: triple(width, f.Width, 0)})
	}
	shapes = append(shapes, drawMarkings(f)...)
	for _, side := range []rules.Side{rules.Left, rules.Right} {
		shapes = append(shapes, drawGoal(f, side)...)
		shapes = append(shapes, drawFlag(f, side, -1)...)
		shapes = append(shapes, drawFlag(f, side, 1)...)
	}
	drawn.Shapes = shapes
	return drawn
}

func drawMarkings(f rules.Field) []picture.Shape {
	var shapes []picture.Shape
	line := func(points ...[2]float32) {
		shapes = append(shapes, picture.Shape{Kind: picture.Line, Color: chalkColor, At: triple(0, 0, chalkLevel), Size: triple(f.Line, 0, 0), Points: points})
	}
	spot := func(x float64) {
		shapes = append(shapes, picture.Shape{Kind: picture.Cylinder, Color: chalkColor, At: triple(x, 0, chalkLevel), Size: triple(1.5*f.Line, 0, 0)})
	}
	x, y := f.Length/2, f.Width/2
	line(point(0, -y), point(-x, -y), point(-x, y), point(x, y), point(x, -y), point(0, -y), point(0, y))
	line(arc(0, 0, f.Circle, 0, math.Pi)...)
	spot(0)
	for _, sign := range []float64{-1, 1} {
		for _, area := range []rules.Area{f.GoalieArea, f.PenaltyArea} {
			if front, half := sign*(x-area.Depth), area.Width/2; area.Depth > 0 {
				line(point(sign*x, -half), point(front, -half), point(front, half), point(sign*x, half))
			}
		}
		spot(sign * (x - f.Spot))
		// Only the large fields have arcs: at the corners, and before the penalty area.
		if f.CornerArc > 0 {
			line(arc(sign*(x-f.Spot), 0, f.Circle, math.Atan2(0, -sign), math.Acos((f.PenaltyArea.Depth-f.Spot)/f.Circle))...)
			line(arc(sign*x, y, f.CornerArc, math.Atan2(-1, -sign), math.Pi/4)...)
			line(arc(sign*x, -y, f.CornerArc, math.Atan2(1, -sign), math.Pi/4)...)
		}
	}
	return shapes
}

// arc runs halfAngle to either side of the direction towards.
func arc(x, y, radius, towards, halfAngle float64) [][2]float32 {
	pieces := int(math.Ceil(halfAngle / (2.5 * space.Degree)))
	points := make([][2]float32, pieces+1)
	for i := range points {
		sin, cos := geom.SinCos(towards + halfAngle*(2*float64(i)/float64(pieces)-1))
		points[i] = point(x+radius*cos, y+radius*sin)
	}
	return points
}

func drawGoal(f rules.Field, side rules.Side) []picture.Shape {
	var shapes []picture.Shape
	for _, net := range f.GoalNets(side) {
		shapes = append(shapes, drawSolid(net, netColor))
	}
	for _, bar := range f.GoalFrame(side) {
		shapes = append(shapes, drawSolid(bar, chalkColor))
	}
	return shapes
}

// drawFlag marks a corner with the colour of the team that defends it.
func drawFlag(f rules.Field, side rules.Side, ySign float64) []picture.Shape {
	x, y := side.Sign()*f.Length/2, ySign*f.Width/2
	pole := space.Rod(space.Cylinder, 0.015, geom.Vec3{X: x, Y: y}, geom.Vec3{X: x, Y: y, Z: 1.3})
	cloth := space.Solid{Kind: space.Box, Size: [3]float64{0.17, 0.005, 0.12}, Pose: space.At(x+side.Sign()*0.17, y, 1.17)}
	return []picture.Shape{drawSolid(pole, chalkColor), drawSolid(cloth, teamColors[side])}
}

func drawSolid(s space.Solid, color string) picture.Shape {
	shape := picture.Shape{Kind: picture.Kind(s.Kind), Color: color, At: triple(s.Pos.X, s.Pos.Y, s.Pos.Z)}
	shape.Size = triple(s.Size[0], 2*s.Size[1], 2*s.Size[2])
	if s.Kind == space.Box {
		shape.Size[0] *= 2
	}
	if s.Kind != space.Sphere {
		shape.Quat = [4]float32{round3(s.Rot[0]), round3(s.Rot[1]), round3(s.Rot[2]), round3(s.Rot[3])}
	}
	return shape
}

// round3 rounds to three decimals, which is not visible and halves a frame's JSON.
func round3(value float64) float32 { return float32(math.Round(value*1000) / 1000) }

func point(x, y float64) [2]float32 { return [2]float32{round3(x), round3(y)} }

func triple(x, y, z float64) [3]float32 { return [3]float32{round3(x), round3(y), round3(z)} }
