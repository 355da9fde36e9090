package seedcup

import (
	"fmt"
	"slices"
	"strconv"

	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/contest/seedcup/rules"
)

// A cell is one unit wide, and row 0 is at the top.
const (
	margin       = 0.4
	legendHeight = 1.5
	wallHeight   = 0.7
	mudHeight    = 0.5

	ink   = "#151a23"
	paper = "#ffffff"
)

var seatColors = [rules.MaxPlayers]string{"#2f7df6", "#ee4b4b", "#b45cf0", "#f2b705"}

var itemLooks = [...]struct{ name, label, letter, color string }{
	rules.LongerBlast:   {"a longer blast", "range", "R", "#ff9d47"},
	rules.ExtraBomb:     {"an extra bomb", "bomb", "B", "#c5cedb"},
	rules.Health:        {"a life", "life", "+", "#ff9fbd"},
	rules.Invincibility: {"invincibility", "invincible", "I", "#ffe14d"},
	rules.Shield:        {"a shield", "shield", "S", "#6fe3f5"},
	rules.ExtraSpeed:    {"extra speed", "speed", "»", "#a4ef6b"},
	rules.Gloves:        {"gloves", "gloves", "G", "#d7b3ff"},
}

// canvas collects shapes, the lowest first.
type canvas []picture.Shape

// spot is a place on the floor.
type spot struct{ x, y float32 }

func (s spot) moved(dx, dy float32) spot { return spot{s.x + dx, s.y + dy} }

func (c *canvas) add(kind picture.Kind, color string, at spot, z float32, size ...float32) *picture.Shape {
	shape := picture.Shape{Kind: kind, Color: color, At: [3]float32{at.x, at.y, z}}
	copy(shape.Size[:], size)
	*c = append(*c, shape)
	return &(*c)[len(*c)-1]
}

func (c *canvas) tile(color string, at spot, z, width float32) {
	c.add(picture.Box, color, at, z, width, width)
}

func (c *canvas) text(text, color string, at spot, z, height float32) {
	c.add(picture.Text, color, at, z, height).Text = text
}

// block is a box with a lighter top, which reads as a bevel from above.
func (c *canvas) block(side, top string, at spot, width, height float32) {
	c.add(picture.Box, side, at, height/2, width, width, height)
	c.tile(top, at.moved(0, 0.04), height+0.01, width-0.18)
}

func (c *canvas) item(item rules.Item, at spot, scale float32) {
	c.add(picture.Box, ink, at, 0.05, 0.68*scale, 0.68*scale, 0.1)
	c.tile(itemLooks[item].color, at, 0.11, 0.58*scale)
	c.text(itemLooks[item].letter, ink, at, 0.3, 0.44*scale)
}

func (g *game) centre(p rules.Point) spot {
	return spot{float32(p.Y) + 0.5, float32(g.state.Size-p.X) - 0.5}
}

func (g *game) Field() picture.Field {
	size := float32(g.state.Size)
	scale := min(size/15, 1) // of the legend, which must fit under small boards
	below := margin + legendHeight*scale
	var c canvas
	c.add(picture.Box, "#232b38", spot{size / 2, (size + margin - below) / 2}, -0.12, size+2*margin, size+margin+below, 0.2)
	c.tile("#4f9560", spot{size / 2, size / 2}, -0.01, size)
	for i, cell := range g.state.Cells {
		if at := g.centre(g.state.Point(i)); cell.Block == rules.Wall {
			c.block("#414b5c", "#6b778c", at, 1, wallHeight)
		} else if i%2 == 0 {
			c.tile("#58a069", at, 0, 1)
		}
	}
	for item := rules.LongerBlast; item <= rules.Gloves; item++ {
		at := spot{size * (float32(item) - 0.5) / float32(rules.Gloves), -0.7 * scale}
		c.item(item, at, scale)
		c.text(itemLooks[item].label, "#dfe5ee", at.moved(0, -0.68*scale), 0.1, 0.34*scale)
	}
	return picture.Field{
		Title: "SeedCup", Shapes: c,
		Min: [2]float32{-margin, -below}, Max: [2]float32{size + margin, size + margin},
	}
}

func (g *game) Picture() picture.Frame {
	var c canvas
	for i, cell := range g.state.Cells {
		at := g.centre(g.state.Point(i))
		if cell.LastBlast == g.state.Round && cell.Block != rules.Wall {
			c.tile("#ff6a1f", at, 0.01, 1)
			c.add(picture.Box, "#ffd23f", at, 0.02, 0.66, 0.66).Yaw = 0.785
			c.add(picture.Cylinder, "#fff7d6", at, 0.03, 0.2)
		}
		if cell.Block == rules.Mud {
			c.block("#8f5c2e", "#c48a4e", at, 0.92, mudHeight)
		}
		if cell.Item != rules.NoItem {
			c.item(cell.Item, at, 1)
		}
	}
	for _, bomb := range g.state.Bombs {
		g.drawBomb(&c, bomb)
	}
	frame := picture.Frame{
		Clock: fmt.Sprintf("round %d of %d", g.shownRound(), g.state.Settings.MaxRound),
		Mode:  "playing",
		Calls: slices.Clone(g.calls),
	}
	if g.state.Over() {
		frame.Mode = "game over"
	}
	for seat, p := range g.state.Players {
		g.drawPlayer(&c, p)
		frame.Sides = append(frame.Sides, picture.Side{Name: g.names[seat], Color: seatColors[seat], Score: p.Score, Detail: describe(p)})
	}
	frame.Shapes = c
	return frame
}

// drawBomb rings a bomb in its owner's colour. Its spark grows once it may go off.
func (g *game) drawBomb(c *canvas, bomb *rules.Bomb) {
	at := g.centre(bomb.At)
	spark := float32(0.08)
	if g.state.Round >= bomb.Placed+g.state.Settings.Fuse {
		spark = 0.15
	}
	c.add(picture.Cylinder, seatColors[g.seat(bomb.Owner)], at, 0.04, 0.42, 0.04)
	c.add(picture.Sphere, ink, at, 0.35, 0.35)
	c.add(picture.Sphere, "#8792a5", at.moved(-0.12, 0.1), 0.62, 0.07)
	c.add(picture.Sphere, "#ffb020", at.moved(0.26, 0.28), 0.66, spark)
}

func (g *game) drawPlayer(c *canvas, p *rules.Player) {
	at, color := g.centre(p.At), seatColors[g.seat(p)]
	if !p.Alive() {
		for _, yaw := range []float32{0.785, -0.785} {
			c.add(picture.Box, color, at, 0.05, 0.8, 0.16).Yaw = yaw
		}
		return
	}
	radius := float32(0.38)
	shared := slices.ContainsFunc(g.state.Players, func(q *rules.Player) bool { return q != p && q.Alive() && q.At == p.At })
	if shared || g.state.At(p.At).Bomb != nil { // make room, so that all in the cell show
		corner := [rules.MaxPlayers]spot{{-1, 1}, {1, -1}, {-1, -1}, {1, 1}}[g.seat(p)]
		at, radius = at.moved(0.2*corner.x, 0.2*corner.y), 0.27
	}
	if p.Invincible > 0 {
		c.add(picture.Cylinder, itemLooks[rules.Invincibility].color+"cc", at, 0.06, radius+0.24)
	}
	if p.Shield > 0 {
		c.add(picture.Cylinder, itemLooks[rules.Shield].color+"cc", at, 0.07, radius+0.16)
	}
	c.add(picture.Cylinder, paper, at, 0.1, radius+0.05, 0.2)
	c.add(picture.Cylinder, color, at, 0.4, radius, 0.8)
	c.text(strconv.Itoa(g.seat(p)+1), paper, at, 1, radius*1.3)
}

func describe(p *rules.Player) string {
	if !p.Alive() {
		return "dead"
	}
	text := fmt.Sprintf("lives %d, bombs %d/%d, range %d, speed %d", p.HP, p.MaxBombs-p.BombsOut, p.MaxBombs, p.Range, p.Speed)
	if p.Gloves {
		text += ", gloves"
	}
	if p.Shield > 0 {
		text += fmt.Sprintf(", shield %d", p.Shield)
	}
	if p.Invincible > 0 {
		text += fmt.Sprintf(", invincible %d", p.Invincible)
	}
	return text
}
