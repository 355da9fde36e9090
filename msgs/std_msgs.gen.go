// Code generated from types/ by internal/generate. DO NOT EDIT.

package msgs

// Header is std_msgs/msg/Header.
type Header struct {
	Seq     uint32 // ROS 1 only
	Stamp   Time
	FrameID string
}

var typeHeader = &Type{
	Name:       "std_msgs/msg/Header",
	Hash:       "RIHS01_f49fb3ae2cf070f793645ff749683ac6b06203e41c891e17701b1cb597ce6a01",
	Schema:     "builtin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n",
	MD5:        "2176decaecbce78abc3b96ef049fabed",
	Definition: "uint32 seq\ntime stamp\nstring frame_id\n",
	New:        func() Message { return new(Header) },
}

// Type implements Message.
func (*Header) Type() *Type { return typeHeader }

func (m *Header) encode(e encoder) encoder {
	if e.format == ROS1 {
		e = e.uint32(m.Seq)
	}
	e = m.Stamp.encode(e)
	e = e.string(m.FrameID)
	return e
}

func (m *Header) decode(d *decoder) {
	if d.format == ROS1 {
		m.Seq = uint32(d.number(4))
	}
	m.Stamp.decode(d)
	m.FrameID = d.string(m.FrameID, 0)
}

// Bool is std_msgs/msg/Bool.
type Bool struct {
	Data bool
}

var typeBool = &Type{
	Name:       "std_msgs/msg/Bool",
	Hash:       "RIHS01_feb91e995ff9ebd09c0cb3d2aed18b11077585839fb5db80193b62d74528f6c9",
	Schema:     "bool data\n",
	MD5:        "8b94c1b53db61fb6aed406028ad6332a",
	Definition: "bool data\n",
	New:        func() Message { return new(Bool) },
}

// Type implements Message.
func (*Bool) Type() *Type { return typeBool }

func (m *Bool) encode(e encoder) encoder {
	e = e.bool(m.Data)
	return e
}

func (m *Bool) decode(d *decoder) {
	m.Data = d.bool()
}

// Int32 is std_msgs/msg/Int32.
type Int32 struct {
	Data int32
}

var typeInt32 = &Type{
	Name:       "std_msgs/msg/Int32",
	Hash:       "RIHS01_b6578ded3c58c626cfe8d1a6fb6e04f706f97e9f03d2727c9ff4e74b1cef0deb",
	Schema:     "int32 data\n",
	MD5:        "da5909fbe378aeaf85e547e830cc1bb7",
	Definition: "int32 data\n",
	New:        func() Message { return new(Int32) },
}

// Type implements Message.
func (*Int32) Type() *Type { return typeInt32 }

func (m *Int32) encode(e encoder) encoder {
	e = e.uint32(uint32(m.Data))
	return e
}

func (m *Int32) decode(d *decoder) {
	m.Data = int32(d.number(4))
}

// String is std_msgs/msg/String.
type String struct {
	Data string
}

var typeString = &Type{
	Name:       "std_msgs/msg/String",
	Hash:       "RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18",
	Schema:     "string data\n",
	MD5:        "992ce8a1687cec8c8bd883ec73ca41d1",
	Definition: "string data\n",
	New:        func() Message { return new(String) },
}

// Type implements Message.
func (*String) Type() *Type { return typeString }

func (m *String) encode(e encoder) encoder {
	e = e.string(m.Data)
	return e
}

func (m *String) decode(d *decoder) {
	m.Data = d.string(m.Data, 0)
}

// ColorRGBA is std_msgs/msg/ColorRGBA.
type ColorRGBA struct {
	R float32
	G float32
	B float32
	A float32
}

var typeColorRGBA = &Type{
	Name:       "std_msgs/msg/ColorRGBA",
	Hash:       "RIHS01_77a7a5b9ae477306097665106e0413ba74440245b1f3d0c6d6405fe5c7813fe8",
	Schema:     "float32 r\nfloat32 g\nfloat32 b\nfloat32 a\n",
	MD5:        "a29a96539573343b1310c73607334b00",
	Definition: "float32 r\nfloat32 g\nfloat32 b\nfloat32 a\n",
	New:        func() Message { return new(ColorRGBA) },
}

// Type implements Message.
func (*ColorRGBA) Type() *Type { return typeColorRGBA }

func (m *ColorRGBA) encode(e encoder) encoder {
	e = e.float32(m.R)
	e = e.float32(m.G)
	e = e.float32(m.B)
	e = e.float32(m.A)
	return e
}

func (m *ColorRGBA) decode(d *decoder) {
	m.R = d.float32()
	m.G = d.float32()
	m.B = d.float32()
	m.A = d.float32()
}
