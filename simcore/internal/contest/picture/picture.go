// Package picture describes a match as plain shapes. A contest draws its field and
// score with them, and the viewer and recordings need to know nothing of its rules.
// Units are the contest's own; the frame is right-handed with Z up.
package picture

// Kind names a shape, and fixes the meaning of its Size.
type Kind string

// Solids are centred on At and show in the top and 3D views. Flat shapes lie in the
// plane z = At[2]. In the top view later shapes cover earlier ones.
const (
	Box      Kind = "box"      // Size: whole lengths along x, y and z; z may be 0
	Sphere   Kind = "sphere"   // Size: radius
	Capsule  Kind = "capsule"  // Size: radius, length along z between the caps' centres
	Cylinder Kind = "cylinder" // Size: radius, length along z; the length may be 0
	Line     Kind = "line"     // flat: through Points; Size: width
	Polygon  Kind = "polygon"  // flat: the filled convex outline through Points
	Text     Kind = "text"     // faces the reader; Size: letter height
)

// Shape is one thing to draw.
type Shape struct {
	Kind   Kind         `json:"kind"`
	Color  string       `json:"color"` // #rrggbb or #rrggbbaa
	At     [3]float32   `json:"at,omitzero"`
	Size   [3]float32   `json:"size,omitzero"`
	Yaw    float32      `json:"yaw,omitzero"`  // radians about z
	Quat   [4]float32   `json:"quat,omitzero"` // w, x, y, z; replaces Yaw when set
	Points [][2]float32 `json:"points,omitempty"`
	Text   string       `json:"text,omitempty"`
}

// Field is the part of a match that never moves.
type Field struct {
	Title   string     `json:"title"`
	Min     [2]float32 `json:"min"` // the area that the view fits
	Max     [2]float32 `json:"max"`
	Show3D  bool       `json:"show3d"` // open in the 3D view
	Shapes  []Shape    `json:"shapes"`
	Actions []Action   `json:"actions,omitempty"`
}

// Action is a button that the viewer offers, such as a kick-off.
type Action struct {
	Name  string `json:"name"`
	Label string `json:"label"`
}

// Frame is one moment of a match.
type Frame struct {
	Shapes []Shape `json:"shapes"`
	Sides  []Side  `json:"sides"`
	Clock  string  `json:"clock"`           // as the contest shows it: "03:27", "round 41 of 300"
	Mode   string  `json:"mode"`            // the phase or play mode
	Calls  []Call  `json:"calls,omitempty"` // the referee's latest calls, oldest first
}

// Side is a team or player on the scoreboard.
type Side struct {
	Name   string `json:"name"`
	Color  string `json:"color"`
	Score  int    `json:"score"`
	Detail string `json:"detail,omitempty"`
}

// Call is a decision of the referee.
type Call struct {
	Clock string `json:"clock"`
	Text  string `json:"text"`
}
