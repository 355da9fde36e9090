package simuro

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/contest/simuro/physics"
	"paddock/simcore/internal/contest/simuro/rules"
	"paddock/simcore/internal/sim/geom"
)

const (
	turfColour   = "#1f6f43"
	stripeColour = "#237a4a"
	chalkColour  = "#e8f3ec"
	wallColour   = "#9aa7b4"
	ballColour   = "#ff7a1a"
	inkColour    = "#10161d"
)

// Paints by colour: robots, the floor of their goal, and their numbers.
var (
	kitColours    = [2]string{"#2f7bff", "#ffd42a"}
	netColours    = [2]string{"#1c3f7d", "#7d6a1c"}
	numberColours = [2]string{"#ffffff", inkColour}
)

// Sizes in centimetres. Flat shapes lie at slightly different heights, so that they
// do not flicker in the 3D view.
const (
	wallThickness = 2.5
	wallHeight    = 5
	robotHeight   = 7.5
	chalkWidth    = 0.7
	stripeLevel   = 0.05
	chalkLevel    = 0.1
	shownCalls    = 6
)

func (g *game) Field() picture.Field {
	const margin = 7
	const length, width, cut = physics.HalfLength, physics.HalfWidth, physics.CornerCut
	// The upper right quarter of the walls, counter-clockwise.
	quarter := [][2]float32{
		{physics.GoalBack, physics.GoalHalfWidth}, {length, physics.GoalHalfWidth}, {length, cut - length}, {cut - width, width},
	}
	shapes := []picture.Shape{{Kind: picture.Polygon, Color: turfColour, Points: allQuarters(quarter[2:])}}
	const stripe = 2 * length / 11
	for x := float32(-length + 1.5*stripe); x < length; x += 2 * stripe {
		shapes = append(shapes, picture.Shape{Kind: picture.Box, Color: stripeColour, At: [3]float32{x, 0, stripeLevel}, Size: [3]float32{stripe, 2 * width}})
	}
	shapes = append(shapes, chalk([2]float32{0, -width}, [2]float32{0, width}), centreCircle(), spot(0, 0))
	shapes = append(shapes, endMarkings(rules.Blue, 1)...)
	shapes = append(shapes, endMarkings(rules.Yellow, -1)...)
	return picture.Field{
		Title:  "Simuro5v5",
		Min:    [2]float32{-physics.GoalBack - margin, -width - margin},
		Max:    [2]float32{physics.GoalBack + margin, width + margin},
		Shapes: append(shapes, walls(allQuarters(quarter))...),
	}
}

// allQuarters completes an outline that is symmetric about both axes.
func allQuarters(quarter [][2]float32) [][2]float32 {
	outline := slices.Clone(quarter)
	for _, p := range slices.Backward(quarter) {
		outline = append(outline, [2]float32{-p[0], p[1]})
	}
	for _, p := range outline {
		outline = append(outline, [2]float32{-p[0], -p[1]})
	}
	return outline
}

// walls puts a box outside each edge of a counter-clockwise outline, and a post
// in each gap that two boxes leave.
func walls(outline [][2]float32) []picture.Shape {
	point := func(i int) geom.Vec2 {
		p := outline[i%len(outline)]
		return geom.Vec2{X: float64(p[0]), Y: float64(p[1])}
	}
	outward := func(along geom.Vec2) geom.Vec2 { return geom.Vec2{X: along.Y, Y: -along.X}.Scale(1 / along.Len()) }
	var shapes []picture.Shape
	for i := range outline {
		along, next := point(i+1).Sub(point(i)), point(i+2).Sub(point(i+1))
		a, b := outward(along), outward(next)
		middle := point(i).Add(along.Scale(0.5)).Add(a.Scale(wallThickness / 2))
		joint := point(i + 1).Add(a.Add(b).Scale(wallThickness / 2 / (1 + a.Dot(b))))
		post := picture.Shape{Kind: picture.Cylinder, Color: wallColour, At: at(joint, wallHeight/2.0), Size: [3]float32{wallThickness / 2, wallHeight}}
		if a.Dot(b) == 0 {
			post.Kind, post.Size = picture.Box, [3]float32{wallThickness, wallThickness, wallHeight}
		}
		shapes = append(shapes,
			picture.Shape{
				Kind: picture.Box, Color: wallColour, At: at(middle, wallHeight/2.0),
				Size: [3]float32{float32(along.Len()), wallThickness, wallHeight}, Yaw: float32(geom.Atan2(along.Y, along.X)),
			}, post)
	}
	return shapes
}

// endMarkings draws the goal, areas and spots of the end on the given side of x = 0.
func endMarkings(colour rules.Colour, side float32) []picture.Shape {
	line := side * physics.HalfLength
	shapes := []picture.Shape{
		{
			Kind: picture.Box, Color: netColours[colour], At: [3]float32{side * (physics.HalfLength + physics.GoalBack) / 2},
			Size: [3]float32{physics.GoalBack - physics.HalfLength, 2 * physics.GoalHalfWidth},
		},
		chalk([2]float32{line, -physics.GoalHalfWidth}, [2]float32{line, physics.GoalHalfWidth}),
		spot(side*rules.PenaltySpot, 0), spot(side*rules.FreeBallX, rules.FreeBallY), spot(side*rules.FreeBallX, -rules.FreeBallY),
	}
	for _, area := range []rules.Area{rules.GoalArea, rules.PenaltyArea} {
		x, y := side*float32(area.Front), float32(area.HalfWidth)
		shapes = append(shapes, chalk([2]float32{line, -y}, [2]float32{x, -y}, [2]float32{x, y}, [2]float32{line, y}))
	}
	return shapes
}

func centreCircle() picture.Shape {
	const pieces = 64
	var points [][2]float32
	for i := range pieces + 1 {
		p := physics.Direction(2 * math.Pi * float64(i) / pieces).Scale(rules.CircleRadius)
		points = append(points, [2]float32{float32(p.X), float32(p.Y)})
	}
	return chalk(points...)
}

func chalk(points ...[2]float32) picture.Shape {
	return picture.Shape{Kind: picture.Line, Color: chalkColour, At: [3]float32{2: chalkLevel}, Size: [3]float32{chalkWidth}, Points: points}
}

func spot(x, y float32) picture.Shape {
	return picture.Shape{Kind: picture.Cylinder, Color: chalkColour, At: [3]float32{x, y, chalkLevel}, Size: [3]float32{1}}
}

func at(p geom.Vec2, z float32) [3]float32 { return [3]float32{float32(p.X), float32(p.Y), z} }

func (g *game) Picture() picture.Frame {
	frame := picture.Frame{Clock: g.clock(), Mode: g.match.Phase.String(), Calls: slices.Clone(g.calls)}
	if g.over() {
		frame.Mode = "match over"
	}
	scene := g.match.Scene()
	// Yellow comes first, so that a scoreboard names each team above its own goal.
	for _, colour := range []rules.Colour{rules.Yellow, rules.Blue} {
		side := picture.Side{Name: g.name(colour), Color: kitColours[colour], Score: g.match.Score[colour]}
		if g.forfeit != nil && g.forfeit.colour == colour {
			side.Detail = "forfeit"
		}
		frame.Sides = append(frame.Sides, side)
		for i, pose := range scene.Teams[colour] {
			frame.Shapes = append(frame.Shapes, drawRobot(colour, i, pose)...)
		}
	}
	frame.Shapes = append(frame.Shapes,
		picture.Shape{Kind: picture.Sphere, Color: ballColour, At: at(scene.Ball, physics.BallRadius), Size: [3]float32{physics.BallRadius}})
	return frame
}

// drawRobot gives a body, a dark bar along its front, and its index.
func drawRobot(colour rules.Colour, index int, pose geom.Pose) []picture.Shape {
	const bar = 1.2
	yaw, front := float32(pose.Theta), pose.Apply(geom.Vec2{X: (physics.RobotSide - bar) / 2})
	return []picture.Shape{
		{
			Kind: picture.Box, Color: kitColours[colour], At: at(pose.Position(), robotHeight/2), Yaw: yaw,
			Size: [3]float32{physics.RobotSide, physics.RobotSide, robotHeight},
		},
		{Kind: picture.Box, Color: inkColour, At: at(front, robotHeight+0.1), Yaw: yaw, Size: [3]float32{bar, physics.RobotSide, 0.2}},
		{Kind: picture.Text, Color: numberColours[colour], At: at(pose.Position(), robotHeight+2.5), Size: [3]float32{5}, Text: strconv.Itoa(index)},
	}
}

// clock shows the time left in the phase, or the round of the shoot-out.
func (g *game) clock() string {
	if g.match.Phase == rules.Shootout {
		attempt := g.match.Attempts
		if g.match.Verdict.Action == rules.EndMatch || g.match.Verdict.Action == rules.Restart {
			attempt-- // still about the one that has just ended
		}
		return fmt.Sprintf("round %d", max(attempt, 0)/2+1)
	}
	seconds := (g.match.TicksLeft() + physics.TicksPerSecond - 1) / physics.TicksPerSecond
	return fmt.Sprintf("%02d:%02d", seconds/60, seconds%60)
}

// call adds to the referee's calls that the picture shows.
func (g *game) call(format string, args ...any) {
	g.calls = append(g.calls[max(0, len(g.calls)-shownCalls+1):], picture.Call{Clock: g.clock(), Text: fmt.Sprintf(format, args...)})
}
