package floorplan

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

// The picture's colours, by their place in its palette.
const (
	inkPaper = iota
	inkBoth
	inkBody
	inkLidar
	inkSpawn
	inkUnknown
	inkAxis
	inkBrink
	inkCut
	// Ground below the floor's height, and above it, in shades steps each.
	inkLower
	inkHigher = inkLower + shades
)

const shades = 6

var palette = append(color.Palette{
	inkPaper:   color.White,
	inkBoth:    color.RGBA{0x1b, 0x1f, 0x27, 0xff},
	inkBody:    color.RGBA{0xe6, 0x8a, 0x00, 0xff},
	inkLidar:   color.RGBA{0x00, 0x72, 0xb2, 0xff},
	inkSpawn:   color.RGBA{0xdd, 0xf2, 0xe3, 0xff},
	inkUnknown: color.RGBA{0xcd, 0xcd, 0xcd, 0xff},
	inkAxis:    color.RGBA{0x55, 0x5b, 0x66, 0xff},
	inkBrink:   color.RGBA{0xd5, 0x1f, 0x3c, 0xff},
	inkCut:     color.RGBA{0x9b, 0x2f, 0xc4, 0xff},
}, slices.Concat(shadesOf(0x7f, 0xb2, 0xd9), shadesOf(0xc9, 0xa8, 0x6a))...)

// shadesOf returns the steps from nearly white to a colour.
func shadesOf(red, green, blue int) (steps color.Palette) {
	for i := 1; i <= shades; i++ {
		mix := func(value int) uint8 { return uint8(0xff - (0xff-value)*(i+1)/(shades+1)) }
		steps = append(steps, color.RGBA{mix(red), mix(green), mix(blue), 0xff})
	}
	return steps
}

// In pixels.
const (
	pictureSide   = 1000
	pictureMargin = 48
	legendWidth   = 230
	lineHeight    = 20
)

// Picture draws the map from above, with axes in metres and a legend: what the body collides with,
// what a lidar at the given height sees, where a disc of the given radius may spawn, the ground's height and edges, and the cuts.
// Resolution is in metres a pixel; zero makes the map about a thousand pixels across.
func (p *Plan) Picture(resolution, lidarHeight, radius float64, cuts []Cut) image.Image {
	if resolution == 0 {
		area := p.gridArea()
		resolution = max(area.max.X-area.min.X, area.max.Y-area.min.Y) / pictureSide
	}
	body, lidar := p.draw(p, resolution), p.drawSlice(resolution, lidarHeight)
	size := image.Rect(0, 0, body.Width+pictureMargin+legendWidth, max(body.Height, 11*lineHeight)+pictureMargin+lineHeight)
	c := canvas{image.NewPaletted(size, palette), body}

	spots, half := p.OpenSpots(radius), geom.Vec2{X: 0.5, Y: 0.5}.Scale(spacingFor(p.knownArea()))
	for _, spot := range spots {
		c.fill(image.Rectangle{c.pixel(spot.Sub(half)), c.pixel(spot.Add(half))}.Canon(), inkSpawn)
	}
	cells := rasterOf(body)
	set := func(cell int, ink uint8) {
		c.SetColorIndex(pictureMargin+cell%body.Width, lineHeight+body.Height-1-cell/body.Width, ink)
	}
	rises, lowest, highest := make([]float64, len(body.Cells)), 0.0, 0.0
	for cell, value := range body.Cells {
		if value == scene.Free {
			rises[cell] = p.Height(cells.centre(cell%body.Width, cell/body.Width)) - p.floor
			lowest, highest = min(lowest, rises[cell]), max(highest, rises[cell])
		}
	}
	for cell, rise := range rises {
		if ink := cellInk(body.Cells[cell], lidar.Cells[cell]); ink != inkPaper {
			set(cell, ink)
		} else if rise > MarkingHeight {
			set(cell, inkHigher+uint8(min(geom.Mul(shades, rise/highest), shades-1)))
		} else if rise < -MarkingHeight {
			set(cell, inkLower+uint8(min(geom.Mul(shades, rise/lowest), shades-1)))
		}
	}
	for _, e := range p.Brinks() {
		cells.trace(e, func(from, to int) {
			for cell := from; cell < to; cell++ {
				set(cell, inkBrink)
			}
		})
	}
	for _, cut := range cuts {
		const half = 5 // Pixels.
		at := c.pixel(cut.At)
		c.fill(image.Rect(at.X-half, at.Y-half, at.X+half, at.Y+half), inkCut)
		c.text(at.Add(image.Pt(2*half, half)), cut.String())
	}
	c.axes()
	type key struct {
		ink  uint8
		text string
	}
	legend := []key{
		{inkBoth, "body and lidar"}, {inkBody, "body only"}, {inkLidar, "lidar only"},
		{inkSpawn, "robots spawn here"}, {inkPaper, "other floor"}, {inkUnknown, "closed off or no floor"},
		{inkBrink, "edge of the ground"},
	}
	if highest > MarkingHeight {
		legend = append(legend, key{inkHigher + shades - 1, fmt.Sprintf("up to %.2f m higher", highest)})
	}
	if lowest < -MarkingHeight {
		legend = append(legend, key{inkLower + shades - 1, fmt.Sprintf("up to %.2f m lower", -lowest)})
	}
	if len(cuts) > 0 {
		legend = append(legend, key{inkCut, "too high or steep"})
	}
	for i, entry := range legend {
		swatch := image.Rect(0, 0, 14, 14).Add(image.Pt(pictureMargin+body.Width+lineHeight, (i+1)*lineHeight))
		c.fill(swatch, inkAxis)
		c.fill(swatch.Inset(1), entry.ink)
		c.text(swatch.Max.Add(image.Pt(8, -3)), entry.text)
	}
	return c.Paletted
}

func cellInk(body, lidar int8) uint8 {
	switch {
	case body == scene.Occupied && lidar == scene.Occupied:
		return inkBoth
	case body == scene.Occupied:
		return inkBody
	case lidar == scene.Occupied:
		return inkLidar
	case body == scene.Unknown:
		return inkUnknown
	}
	return inkPaper
}

// canvas is a picture with one pixel for each cell of a grid, and margins.
type canvas struct {
	*image.Paletted
	grid *scene.Grid
}

func (c canvas) pixel(at geom.Vec2) image.Point {
	cells := at.Sub(c.grid.Origin).Scale(1 / c.grid.Resolution)
	return image.Pt(pictureMargin+int(math.Round(cells.X)), lineHeight+c.grid.Height-int(math.Round(cells.Y)))
}

//go:norace
func (c canvas) fill(r image.Rectangle, ink uint8) {
	draw.Draw(c.Paletted, r, image.NewUniform(palette[ink]), image.Point{}, draw.Src)
}

func (c canvas) text(baseline image.Point, text string) {
	pen := font.Drawer{Dst: c.Paletted, Src: image.NewUniform(palette[inkAxis]), Face: basicfont.Face7x13, Dot: fixed.P(baseline.X, baseline.Y)}
	pen.DrawString(text)
}

// axes marks round coordinates along the bottom and the left side.
func (c canvas) axes() {
	const tick, tickSpacing = 5, 50 // Pixels.
	letter := basicfont.Face7x13.Advance
	step := 0.1
	for i := 0; step < tickSpacing*c.grid.Resolution; i++ {
		step = geom.Mul(step, [3]float64{2, 2.5, 2}[i%3])
	}
	first, last := c.grid.Origin, c.grid.Corner(c.grid.Width, c.grid.Height)
	corner := c.pixel(first)
	for n := math.Ceil(first.X / step); n*step <= last.X; n++ {
		x, label := c.pixel(geom.Vec2{X: n}.Scale(step)).X, fmt.Sprintf("%.8g", geom.Mul(n, step)+0)
		c.fill(image.Rect(x, corner.Y, x+1, corner.Y+tick), inkAxis)
		c.text(image.Pt(x-len(label)*letter/2, corner.Y+lineHeight), label)
	}
	for n := math.Ceil(first.Y / step); n*step <= last.Y; n++ {
		y, label := c.pixel(geom.Vec2{Y: n}.Scale(step)).Y, fmt.Sprintf("%.8g", geom.Mul(n, step)+0)
		c.fill(image.Rect(corner.X-tick, y, corner.X, y+1), inkAxis)
		c.text(image.Pt(corner.X-2*tick-len(label)*letter, y+tick), label)
	}
	c.text(corner.Add(image.Pt(c.grid.Width/2-2*letter, 2*lineHeight)), "x (m)")
	c.text(image.Pt(tick, lineHeight-2*tick+2), "y (m)")
}
