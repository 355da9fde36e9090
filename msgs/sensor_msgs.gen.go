// Code generated from types/ by internal/generate. DO NOT EDIT.

package msgs

// Imu is sensor_msgs/msg/Imu.
type Imu struct {
	Header                       Header
	Orientation                  Quaternion
	OrientationCovariance        [9]float64
	AngularVelocity              Vector3
	AngularVelocityCovariance    [9]float64
	LinearAcceleration           Vector3
	LinearAccelerationCovariance [9]float64
}

var typeImu = &Type{
	Name:       "sensor_msgs/msg/Imu",
	Hash:       "RIHS01_7d9a00ff131080897a5ec7e26e315954b8eae3353c3f995c55faf71574000b5b",
	Schema:     "std_msgs/Header header\ngeometry_msgs/Quaternion orientation\nfloat64[9] orientation_covariance\ngeometry_msgs/Vector3 angular_velocity\nfloat64[9] angular_velocity_covariance\ngeometry_msgs/Vector3 linear_acceleration\nfloat64[9] linear_acceleration_covariance\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n================================================================================\nMSG: geometry_msgs/Quaternion\nfloat64 x\nfloat64 y\nfloat64 z\nfloat64 w\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n",
	MD5:        "6a62c6daae103f4ff57a132d6f95cec2",
	Definition: "std_msgs/Header header\ngeometry_msgs/Quaternion orientation\nfloat64[9] orientation_covariance\ngeometry_msgs/Vector3 angular_velocity\nfloat64[9] angular_velocity_covariance\ngeometry_msgs/Vector3 linear_acceleration\nfloat64[9] linear_acceleration_covariance\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n================================================================================\nMSG: geometry_msgs/Quaternion\nfloat64 x\nfloat64 y\nfloat64 z\nfloat64 w\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n",
	New:        func() Message { return new(Imu) },
}

// Type implements Message.
func (*Imu) Type() *Type { return typeImu }

func (m *Imu) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = m.Orientation.encode(e)
	e = e.float64s(m.OrientationCovariance[:])
	e = m.AngularVelocity.encode(e)
	e = e.float64s(m.AngularVelocityCovariance[:])
	e = m.LinearAcceleration.encode(e)
	e = e.float64s(m.LinearAccelerationCovariance[:])
	return e
}

func (m *Imu) decode(d *decoder) {
	m.Header.decode(d)
	m.Orientation.decode(d)
	for i := range m.OrientationCovariance {
		m.OrientationCovariance[i] = d.float64()
	}
	m.AngularVelocity.decode(d)
	for i := range m.AngularVelocityCovariance {
		m.AngularVelocityCovariance[i] = d.float64()
	}
	m.LinearAcceleration.decode(d)
	for i := range m.LinearAccelerationCovariance {
		m.LinearAccelerationCovariance[i] = d.float64()
	}
}

// LaserScan is sensor_msgs/msg/LaserScan.
type LaserScan struct {
	Header         Header
	AngleMin       float32
	AngleMax       float32
	AngleIncrement float32
	TimeIncrement  float32
	ScanTime       float32
	RangeMin       float32
	RangeMax       float32
	Ranges         []float32
	Intensities    []float32
}

var typeLaserScan = &Type{
	Name:       "sensor_msgs/msg/LaserScan",
	Hash:       "RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828",
	Schema:     "std_msgs/Header header\nfloat32 angle_min\nfloat32 angle_max\nfloat32 angle_increment\nfloat32 time_increment\nfloat32 scan_time\nfloat32 range_min\nfloat32 range_max\nfloat32[] ranges\nfloat32[] intensities\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n",
	MD5:        "90c7ef2dc6895d81024acba2ac42f369",
	Definition: "std_msgs/Header header\nfloat32 angle_min\nfloat32 angle_max\nfloat32 angle_increment\nfloat32 time_increment\nfloat32 scan_time\nfloat32 range_min\nfloat32 range_max\nfloat32[] ranges\nfloat32[] intensities\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n",
	New:        func() Message { return new(LaserScan) },
}

// Type implements Message.
func (*LaserScan) Type() *Type { return typeLaserScan }

func (m *LaserScan) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = e.float32(m.AngleMin)
	e = e.float32(m.AngleMax)
	e = e.float32(m.AngleIncrement)
	e = e.float32(m.TimeIncrement)
	e = e.float32(m.ScanTime)
	e = e.float32(m.RangeMin)
	e = e.float32(m.RangeMax)
	e = e.count(len(m.Ranges))
	e = e.float32s(m.Ranges[:])
	e = e.count(len(m.Intensities))
	e = e.float32s(m.Intensities[:])
	return e
}

func (m *LaserScan) decode(d *decoder) {
	m.Header.decode(d)
	m.AngleMin = d.float32()
	m.AngleMax = d.float32()
	m.AngleIncrement = d.float32()
	m.TimeIncrement = d.float32()
	m.ScanTime = d.float32()
	m.RangeMin = d.float32()
	m.RangeMax = d.float32()
	m.Ranges = resize(m.Ranges, d.count(4, 0))
	for i := range m.Ranges {
		m.Ranges[i] = d.float32()
	}
	m.Intensities = resize(m.Intensities, d.count(4, 0))
	for i := range m.Intensities {
		m.Intensities[i] = d.float32()
	}
}

// Range is sensor_msgs/msg/Range.
type Range struct {
	Header        Header
	RadiationType uint8
	FieldOfView   float32
	MinRange      float32
	MaxRange      float32
	Range         float32
	Variance      float32 // ROS 2 only
}

// The constants of Range.
const (
	RangeUltrasound uint8 = 0
	RangeInfrared   uint8 = 1
)

var typeRange = &Type{
	Name:       "sensor_msgs/msg/Range",
	Hash:       "RIHS01_b42b62562e93cbfe9d42b82fe5994dfa3d63d7d5c90a317981703f7388adff3a",
	Schema:     "uint8 ULTRASOUND=0\nuint8 INFRARED=1\nstd_msgs/Header header\nuint8 radiation_type\nfloat32 field_of_view\nfloat32 min_range\nfloat32 max_range\nfloat32 range\nfloat32 variance\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n",
	MD5:        "c005c34273dc426c67a020a87bc24148",
	Definition: "uint8 ULTRASOUND=0\nuint8 INFRARED=1\nstd_msgs/Header header\nuint8 radiation_type\nfloat32 field_of_view\nfloat32 min_range\nfloat32 max_range\nfloat32 range\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n",
	New:        func() Message { return new(Range) },
}

// Type implements Message.
func (*Range) Type() *Type { return typeRange }

func (m *Range) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = e.uint8(m.RadiationType)
	e = e.float32(m.FieldOfView)
	e = e.float32(m.MinRange)
	e = e.float32(m.MaxRange)
	e = e.float32(m.Range)
	if e.format != ROS1 {
		e = e.float32(m.Variance)
	}
	return e
}

func (m *Range) decode(d *decoder) {
	m.Header.decode(d)
	m.RadiationType = uint8(d.number(1))
	m.FieldOfView = d.float32()
	m.MinRange = d.float32()
	m.MaxRange = d.float32()
	m.Range = d.float32()
	if d.format != ROS1 {
		m.Variance = d.float32()
	}
}

// PointField is sensor_msgs/msg/PointField.
type PointField struct {
	Name     string
	Offset   uint32
	Datatype uint8
	Count    uint32
}

// The constants of PointField.
const (
	PointFieldInt8    uint8 = 1
	PointFieldUint8   uint8 = 2
	PointFieldInt16   uint8 = 3
	PointFieldUint16  uint8 = 4
	PointFieldInt32   uint8 = 5
	PointFieldUint32  uint8 = 6
	PointFieldFloat32 uint8 = 7
	PointFieldFloat64 uint8 = 8
)

var typePointField = &Type{
	Name:       "sensor_msgs/msg/PointField",
	Hash:       "RIHS01_5c6a4750728c2bcfbbf7037225b20b02d4429634732146b742dee1726637ef01",
	Schema:     "uint8 INT8=1\nuint8 UINT8=2\nuint8 INT16=3\nuint8 UINT16=4\nuint8 INT32=5\nuint8 UINT32=6\nuint8 FLOAT32=7\nuint8 FLOAT64=8\nstring name\nuint32 offset\nuint8 datatype\nuint32 count\n",
	MD5:        "268eacb2962780ceac86cbd17e328150",
	Definition: "uint8 INT8=1\nuint8 UINT8=2\nuint8 INT16=3\nuint8 UINT16=4\nuint8 INT32=5\nuint8 UINT32=6\nuint8 FLOAT32=7\nuint8 FLOAT64=8\nstring name\nuint32 offset\nuint8 datatype\nuint32 count\n",
	New:        func() Message { return new(PointField) },
}

// Type implements Message.
func (*PointField) Type() *Type { return typePointField }

func (m *PointField) encode(e encoder) encoder {
	e = e.string(m.Name)
	e = e.uint32(m.Offset)
	e = e.uint8(m.Datatype)
	e = e.uint32(m.Count)
	return e
}

func (m *PointField) decode(d *decoder) {
	m.Name = d.string(m.Name, 0)
	m.Offset = uint32(d.number(4))
	m.Datatype = uint8(d.number(1))
	m.Count = uint32(d.number(4))
}

// PointCloud2 is sensor_msgs/msg/PointCloud2.
type PointCloud2 struct {
	Header      Header
	Height      uint32
	Width       uint32
	Fields      []PointField
	IsBigendian bool
	PointStep   uint32
	RowStep     uint32
	Data        []uint8
	IsDense     bool
}

var typePointCloud2 = &Type{
	Name:       "sensor_msgs/msg/PointCloud2",
	Hash:       "RIHS01_9198cabf7da3796ae6fe19c4cb3bdd3525492988c70522628af5daa124bae2b5",
	Schema:     "std_msgs/Header header\nuint32 height\nuint32 width\nsensor_msgs/PointField[] fields\nbool is_bigendian\nuint32 point_step\nuint32 row_step\nuint8[] data\nbool is_dense\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n================================================================================\nMSG: sensor_msgs/PointField\nuint8 INT8=1\nuint8 UINT8=2\nuint8 INT16=3\nuint8 UINT16=4\nuint8 INT32=5\nuint8 UINT32=6\nuint8 FLOAT32=7\nuint8 FLOAT64=8\nstring name\nuint32 offset\nuint8 datatype\nuint32 count\n",
	MD5:        "1158d486dd51d683ce2f1be655c3c181",
	Definition: "std_msgs/Header header\nuint32 height\nuint32 width\nsensor_msgs/PointField[] fields\nbool is_bigendian\nuint32 point_step\nuint32 row_step\nuint8[] data\nbool is_dense\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n================================================================================\nMSG: sensor_msgs/PointField\nuint8 INT8=1\nuint8 UINT8=2\nuint8 INT16=3\nuint8 UINT16=4\nuint8 INT32=5\nuint8 UINT32=6\nuint8 FLOAT32=7\nuint8 FLOAT64=8\nstring name\nuint32 offset\nuint8 datatype\nuint32 count\n",
	New:        func() Message { return new(PointCloud2) },
}

// Type implements Message.
func (*PointCloud2) Type() *Type { return typePointCloud2 }

func (m *PointCloud2) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = e.uint32(m.Height)
	e = e.uint32(m.Width)
	e = e.count(len(m.Fields))
	for i := range m.Fields {
		e = m.Fields[i].encode(e)
	}
	e = e.bool(m.IsBigendian)
	e = e.uint32(m.PointStep)
	e = e.uint32(m.RowStep)
	e = e.count(len(m.Data))
	e = e.uint8s(m.Data[:])
	e = e.bool(m.IsDense)
	return e
}

func (m *PointCloud2) decode(d *decoder) {
	m.Header.decode(d)
	m.Height = uint32(d.number(4))
	m.Width = uint32(d.number(4))
	m.Fields = resize(m.Fields, d.count(13, 0))
	for i := range m.Fields {
		m.Fields[i].decode(d)
	}
	m.IsBigendian = d.bool()
	m.PointStep = uint32(d.number(4))
	m.RowStep = uint32(d.number(4))
	m.Data = resize(m.Data, d.count(1, 0))
	copy(m.Data[:], d.take(len(m.Data)))
	m.IsDense = d.bool()
}

// JointState is sensor_msgs/msg/JointState.
type JointState struct {
	Header   Header
	Name     []string
	Position []float64
	Velocity []float64
	Effort   []float64
}

var typeJointState = &Type{
	Name:       "sensor_msgs/msg/JointState",
	Hash:       "RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e",
	Schema:     "std_msgs/Header header\nstring[] name\nfloat64[] position\nfloat64[] velocity\nfloat64[] effort\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n",
	MD5:        "3066dcd76a6cfaef579bd0f34173e9fd",
	Definition: "std_msgs/Header header\nstring[] name\nfloat64[] position\nfloat64[] velocity\nfloat64[] effort\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n",
	New:        func() Message { return new(JointState) },
}

// Type implements Message.
func (*JointState) Type() *Type { return typeJointState }

func (m *JointState) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = e.count(len(m.Name))
	for i := range m.Name {
		e = e.string(m.Name[i])
	}
	e = e.count(len(m.Position))
	e = e.float64s(m.Position[:])
	e = e.count(len(m.Velocity))
	e = e.float64s(m.Velocity[:])
	e = e.count(len(m.Effort))
	e = e.float64s(m.Effort[:])
	return e
}

func (m *JointState) decode(d *decoder) {
	m.Header.decode(d)
	m.Name = resize(m.Name, d.count(4, 0))
	for i := range m.Name {
		m.Name[i] = d.string(m.Name[i], 0)
	}
	m.Position = resize(m.Position, d.count(8, 0))
	for i := range m.Position {
		m.Position[i] = d.float64()
	}
	m.Velocity = resize(m.Velocity, d.count(8, 0))
	for i := range m.Velocity {
		m.Velocity[i] = d.float64()
	}
	m.Effort = resize(m.Effort, d.count(8, 0))
	for i := range m.Effort {
		m.Effort[i] = d.float64()
	}
}

// CompressedImage is sensor_msgs/msg/CompressedImage.
type CompressedImage struct {
	Header Header
	Format string
	Data   []uint8
}

var typeCompressedImage = &Type{
	Name:       "sensor_msgs/msg/CompressedImage",
	Hash:       "RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a",
	Schema:     "std_msgs/Header header\nstring format\nuint8[] data\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n",
	MD5:        "8f7a12909da2c9d3332d540a0977563f",
	Definition: "std_msgs/Header header\nstring format\nuint8[] data\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n",
	New:        func() Message { return new(CompressedImage) },
}

// Type implements Message.
func (*CompressedImage) Type() *Type { return typeCompressedImage }

func (m *CompressedImage) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = e.string(m.Format)
	e = e.count(len(m.Data))
	e = e.uint8s(m.Data[:])
	return e
}

func (m *CompressedImage) decode(d *decoder) {
	m.Header.decode(d)
	m.Format = d.string(m.Format, 0)
	m.Data = resize(m.Data, d.count(1, 0))
	copy(m.Data[:], d.take(len(m.Data)))
}
