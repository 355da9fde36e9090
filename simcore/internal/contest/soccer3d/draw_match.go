package soccer3d

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"paddock/internal/spatial"
	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

const (
	shellColor  = "#e4e7ec"
	darkColor   = "#23272e"
	ballColor   = "#ffffff"
	shadowColor = "#00000040"

	shadowLevel = 0.005 // m
	shownCalls  = 8
)

var teamColors = [2]string{"#2f7df6", "#ef4444"}

// Picture implements [contest.Game].
func (g *Game) Picture() picture.Frame {
	frame := picture.Frame{Clock: clockText(g.referee.PlayTime), Mode: g.referee.Mode.String()}
	for _, side := range []rules.Side{rules.Left, rules.Right} {
		frame.Sides = append(frame.Sides, picture.Side{
			Name: cmp.Or(g.teams[side], side.String()), Color: teamColors[side], Score: g.referee.Scores[side],
			Detail: fmt.Sprintf("%d of %d players", g.teamSize(side), g.options.Book.TeamSize),
		})
	}
	calls := g.referee.Calls()
	for _, call := range calls[max(0, len(calls)-shownCalls):] {
		frame.Calls = append(frame.Calls, picture.Call{Clock: clockText(call.PlayTime), Text: call.Text(g.teams)})
	}
	for _, p := range g.players {
		frame.Shapes = appendRobot(frame.Shapes, p.Figure)
	}
	frame.Shapes = appendBall(frame.Shapes, g.world.Ball)
	return frame
}

func clockText(t time.Duration) string {
	return fmt.Sprintf("%02d:%02d", int(t.Minutes()), int(t.Seconds())%60)
}

func drawDisc(under geom.Vec3, radius float64, color string) picture.Shape {
	return picture.Shape{Kind: picture.Cylinder, Color: color, At: triple(under.X, under.Y, shadowLevel), Size: triple(radius, 0, 0)}
}

func sphere(at geom.Vec3, radius float64) space.Solid {
	return space.Solid{Kind: space.Sphere, Size: [3]float64{radius}, Pose: space.Pose{Pos: at, Rot: spatial.IdentityQuat}}
}

func appendBall(shapes []picture.Shape, ball space.Pose) []picture.Shape {
	const r = rules.BallRadius
	shapes = append(shapes, drawDisc(ball.Pos, 1.15*r, shadowColor))
	// The ends of three rods just break the surface, as patches that show the spin.
	for _, axis := range []geom.Vec3{{X: 0.47 * r}, {Y: 0.47 * r}, {Z: 0.47 * r}} {
		shapes = append(shapes, drawSolid(space.Rod(space.Capsule, 0.56*r, axis.Scale(-1), axis).On(ball), darkColor))
	}
	return append(shapes, drawSolid(sphere(ball.Pos, r), ballColor)) // last, or the rods would cover it in the top view
}

func appendRobot(shapes []picture.Shape, figure robot.Figure) []picture.Shape {
	torso, color := figure.Bodies[0].Pos, teamColors[figure.Side]
	shapes = append(shapes, drawDisc(torso, 0.35, color+"55"))
	if head := figure.Model.Shape(robot.Head); head != nil {
		shapes = appendLinks(shapes, figure)
		radius := head.Size[0]
		visor := space.Rod(space.Capsule, 0.4*radius, geom.Vec3{X: 0.66 * radius, Y: -0.35 * radius}, geom.Vec3{X: 0.66 * radius, Y: 0.35 * radius})
		shapes = append(shapes, drawSolid(visor.On(head.On(figure.Bodies).Pose), darkColor))
	}
	partColors := map[robot.Part]string{robot.Torso: color, robot.Foot: color}
	for _, shape := range figure.Model.Shapes {
		shapes = append(shapes, drawSolid(shape.On(figure.Bodies), cmp.Or(partColors[shape.Part], shellColor)))
	}
	number := picture.Shape{Kind: picture.Text, Color: chalkColor, Text: strconv.Itoa(figure.Number)}
	number.At, number.Size = triple(torso.X, torso.Y, torso.Z+0.75), triple(0.3, 0, 0)
	return append(shapes, number)
}

// appendLinks bridges a humanoid's joints, since its collision shapes leave gaps at the
// neck, shoulders, hips and knees.
func appendLinks(shapes []picture.Shape, figure robot.Figure) []picture.Shape {
	const radius, shortest = 0.028, 0.07 // m; the neighbours' round ends cover shorter links
	chest := figure.Model.Shape(robot.Torso).On(figure.Bodies).Pos
	link := func(from, to geom.Vec3) {
		shapes = append(shapes, drawSolid(space.Rod(space.Capsule, radius, from, to), darkColor))
	}
	link(chest, figure.Model.Shape(robot.Head).On(figure.Bodies).Pos)
	for i, body := range figure.Model.Bodies {
		if body.Parent < 0 || space.Vec(body.Pos[:]).Len() < shortest {
			continue
		}
		from := figure.Bodies[body.Parent].Pos
		if body.Parent == 0 {
			from = chest
		}
		link(from, figure.Bodies[i].Pos)
	}
	return shapes
}
