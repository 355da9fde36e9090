package geom

// Twist is a velocity in a body's frame, or its rate of change, or a distance covered
// at such a velocity.
type Twist struct {
	Linear  float64 `json:"linear"`
	Lateral float64 `json:"lateral"`
	Angular float64 `json:"angular"`
}

// Scale returns t times s.
func (t Twist) Scale(s float64) Twist {
	return Twist{Mul(t.Linear, s), Mul(t.Lateral, s), Mul(t.Angular, s)}
}

// Planar drops the turn.
func (t Twist) Planar() Vec2 { return Vec2{X: t.Linear, Y: t.Lateral} }

// Advance moves a pose along the exact arc that a constant velocity traces while it
// covers travel.
func Advance(pose Pose, travel Twist) Pose {
	chord := Chord(pose.Theta, travel)
	return Pose{X: pose.X + chord.X, Y: pose.Y + chord.Y, Theta: WrapAngle(pose.Theta + travel.Angular), Level: pose.Level}
}

// Chord leads from the start of that arc to its end, for a body with a heading.
func Chord(heading float64, travel Twist) Vec2 {
	half := Mul(travel.Angular, 0.5)
	return travel.Planar().Scale(sinc(half)).Rotate(SinCos(heading + half))
}

// Below shortSeries, a square's next term in sinc is below float64's precision.
const shortSeries = 4e-4

// IsSlight reports whether a turn is so small that its Chord takes no second sine.
func IsSlight(turn float64) bool { return Mul(Mul(turn, 0.5), Mul(turn, 0.5)) < shortSeries }

// sinc is sin(x)/x, the ratio of an arc's chord to its length.
func sinc(x float64) float64 {
	if z := Mul(x, x); z < shortSeries {
		return 1 - Mul(z, 1.0/6-Mul(z, 1.0/120-Mul(z, 1.0/5040)))
	}
	sin, _ := SinCos(x)
	return sin / x
}
