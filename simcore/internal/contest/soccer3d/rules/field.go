package rules

import (
	"math"

	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/sim/geom"
)

// Sizes that are the same on every field, in metres.
const (
	BallRadius = 0.11
	postRadius = 0.05
)

// Area is a rectangle that stands on the middle of a goal line.
type Area struct{ Depth, Width float64 }

// Field is a pitch, in metres. The origin is the centre spot, and +x points at the right goal.
type Field struct {
	Length, Width float64
	Border        float64 // from a touch line to where robots wait
	Goal          Area    // reaches outwards
	GoalHeight    float64
	GoalieArea    Area
	PenaltyArea   Area    // zero if there is none
	Spot          float64 // from a goal line to its penalty spot
	Circle        float64 // radius; also the distance that opponents keep at a restart
	CornerArc     float64
	Line          float64 // width
}

var fields = map[string]Field{
	"fifa":          {105, 68, 3, Area{1.6, 7.32}, 2.44, Area{5.5, 18.32}, Area{16.5, 40.32}, 11, 9.15, 1, 0.1},
	"fifa7vs7":      {55, 36, 3, Area{1, 3.66}, 1.83, Area{4, 7.3}, Area{9, 16.5}, 7.32, 5.5, 1, 0.1},
	"hl_adult":      adult2020,
	"hl_adult_2020": adult2020,
	"hl_adult_2019": {14, 9, 2, Area{0.6, 2.6}, 1.8, Area{1, 5}, Area{}, 2.1, 1.5, 0, 0.05},
	"hl_adult_2014": {9, 6, 2, Area{0.6, 2.6}, 1.8, Area{1, 5}, Area{}, 2.1, 0.75, 0, 0.05},
}

var adult2020 = Field{14, 9, 2, Area{0.6, 2.6}, 1.8, Area{1, 4}, Area{3, 6}, 2.1, 1.5, 0, 0.05}

// FindField returns the field of that name.
func FindField(name string) (Field, error) { return find(fields, "field", name) }

// Spawn is where a robot appears: beside the upper touch line, facing the field.
func (f Field) Spawn(player ID) geom.Pose {
	return geom.Pose{X: player.Side.Sign() * float64(2*player.Number+1), Y: f.Width/2 + f.Border, Theta: -math.Pi / 2}
}

// inArea reports whether p is in the area before the goal that side defends. Lines belong to it.
func (f Field) inArea(area Area, side Side, p geom.Vec3) bool {
	x := side.Sign() * p.X
	return area.Depth > 0 && f.Length/2-area.Depth <= x && x <= f.Length/2 && math.Abs(p.Y) <= area.Width/2
}

func (f Field) inGoal(p geom.Vec3) bool {
	x := math.Abs(p.X)
	return f.Length/2 <= x && x <= f.Length/2+f.Goal.Depth && math.Abs(p.Y) <= f.Goal.Width/2 && 0 <= p.Z && p.Z <= f.GoalHeight
}

// GoalFrame returns the bars of the goal that side defends.
func (f Field) GoalFrame(side Side) []space.Solid {
	front, back := side.Sign()*f.Length/2, side.Sign()*(f.Length/2+f.Goal.Depth)
	half, top := f.Goal.Width/2, f.GoalHeight
	var bars []space.Solid
	bar := func(ends ...float64) {
		bars = append(bars, space.Rod(space.Cylinder, postRadius, space.Vec(ends), space.Vec(ends[3:])))
	}
	for _, y := range []float64{-half, half} {
		bar(front, y, 0, front, y, top)
		bar(back, y, 0, back, y, top)
		bar(front, y, top, back, y, top)
		bar(front, y, 0, back, y, 0)
	}
	bar(front, -half, top, front, half, top)
	bar(back, -half, top, back, half, top)
	bar(back, -half, 0, back, half, 0)
	return bars
}

// GoalNets returns the top, back and sides of the goal that side defends.
func (f Field) GoalNets(side Side) []space.Solid {
	depth, half, height := f.Goal.Depth/2, f.Goal.Width/2, f.GoalHeight/2
	middle := side.Sign() * (f.Length/2 + depth)
	return []space.Solid{
		{Kind: space.Box, Size: [3]float64{depth, half, postRadius}, Pose: space.At(middle, 0, 2*height)},
		{Kind: space.Box, Size: [3]float64{postRadius, half, height}, Pose: space.At(middle+side.Sign()*depth, 0, height)},
		{Kind: space.Box, Size: [3]float64{depth, postRadius, height}, Pose: space.At(middle, -half, height)},
		{Kind: space.Box, Size: [3]float64{depth, postRadius, height}, Pose: space.At(middle, half, height)},
	}
}

// Landmark is a named point that cameras see.
type Landmark struct {
	Name string
	Pos  geom.Vec3
}

// Landmarks returns the field's landmarks in the order that they are sent.
func (f Field) Landmarks() []Landmark {
	var marks []Landmark
	add := func(name string, x, y, z float64) { marks = append(marks, Landmark{name, geom.Vec3{X: x, Y: y, Z: z}}) }
	corners := func(kind, place string, x, y, z float64) {
		add(kind+"_lu"+place, -x, y, z)
		add(kind+"_ll"+place, -x, -y, z)
		add(kind+"_ru"+place, x, y, z)
		add(kind+"_rl"+place, x, -y, z)
	}
	x, y := f.Length/2, f.Width/2
	// The league's server puts these at the area's whole width, twice as far out as
	// its corners, and agents are calibrated to that.
	area := func(place string, a Area) {
		corners("l", place, x-a.Depth, a.Width, 0)
		corners("t", place, x, a.Width, 0)
	}
	corners("l", "f", x, y, 0)
	add("t_cuf", 0, y, 0)
	add("t_clf", 0, -y, 0)
	add("x_cuc", 0, f.Circle, 0)
	add("x_clc", 0, -f.Circle, 0)
	add("p_lpm", f.Spot-x, 0, 0)
	add("p_rpm", x-f.Spot, 0, 0)
	corners("g", "p", x, f.Goal.Width/2, f.GoalHeight)
	area("ga", f.GoalieArea)
	if f.PenaltyArea.Depth > 0 {
		area("pa", f.PenaltyArea)
	}
	return marks
}
