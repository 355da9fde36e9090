package floorplan

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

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
)

var palette = color.Palette{
	inkPaper:   color.White,
	inkBoth:    color.RGBA{0x1b, 0x1f, 0x27, 0xff},
	inkBody:    color.RGBA{0xe6, 0x8a, 0x00, 0xff},
	inkLidar:   color.RGBA{0x00, 0x72, 0xb2, 0xff},
	inkSpawn:   color.RGBA{0xdd, 0xf2, 0xe3, 0xff},
	inkUnknown: color.RGBA{0xcd, 0xcd, 0xcd, 0xff},
	inkAxis:    color.RGBA{0x55, 0x5b, 0x66, 0xff},
}

// In pixels.
const (
	pictureSide   = 1000
	pictureMargin = 48
	legendWidth   = 230
	lineHeight    = 20
)

// Picture draws the map from above, with axes in metres and a legend: what the body collides with,
// what a lidar at the given height sees, and where a disc of the given radius may spawn.
// Resolution is in metres a pixel; zero makes the map about a thousand pixels across.
func (p *Plan) Picture(resolution, lidarHeight, radius float64) image.Image {
	if resolution == 0 {
		area := p.gridArea()
		resolution = max(area.max.X-area.min.X, area.max.Y-area.min.Y) / pictureSide
	}
	body, lidar := p.draw(p, resolution), p.drawSlice(resolution, lidarHeight)
	size := image.Rect(0, 0, body.Width+pictureMargin+legendWidth, max(body.Height, 6*lineHeight)+pictureMargin+lineHeight)
	c := canvas{image.NewPaletted(size, palette), body}

	spots, half := p.OpenSpots(radius), geom.Vec2{X: 0.5, Y: 0.5}.Scale(spacingFor(p.knownArea()))
	for _, spot := range spots {
		c.fill(image.Rectangle{c.pixel(spot.Sub(half)), c.pixel(spot.Add(half))}.Canon(), inkSpawn)
	}
	for y := range body.Height {
		for x := range body.Width {
			if ink := cellInk(body.Cell(x, y), lidar.Cell(x, y)); ink != inkPaper {
				c.SetColorIndex(pictureMargin+x, lineHeight+body.Height-1-y, ink)
			}
		}
	}
	c.axes()
	for i, entry := range []struct {
		ink  uint8
		text string
	}{
		{inkBoth, "body and lidar"}, {inkBody, "body only"}, {inkLidar, "lidar only"},
		{inkSpawn, "robots spawn here"}, {inkPaper, "other floor"}, {inkUnknown, "closed off or no floor"},
	} {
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
		x, label := c.pixel(geom.Vec2{X: n}.Scale(step)).X, fmt.Sprintf("%.6g", geom.Mul(n, step)+0)
		c.fill(image.Rect(x, corner.Y, x+1, corner.Y+tick), inkAxis)
		c.text(image.Pt(x-len(label)*letter/2, corner.Y+lineHeight), label)
	}
	for n := math.Ceil(first.Y / step); n*step <= last.Y; n++ {
		y, label := c.pixel(geom.Vec2{Y: n}.Scale(step)).Y, fmt.Sprintf("%.6g", geom.Mul(n, step)+0)
		c.fill(image.Rect(corner.X-tick, y, corner.X, y+1), inkAxis)
		c.text(image.Pt(corner.X-2*tick-len(label)*letter, y+tick), label)
	}
	c.text(corner.Add(image.Pt(c.grid.Width/2-2*letter, 2*lineHeight)), "x (m)")
	c.text(image.Pt(tick, lineHeight-2*tick+2), "y (m)")
}
