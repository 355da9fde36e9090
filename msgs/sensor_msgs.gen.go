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

// Image is sensor_msgs/msg/Image.
type Image struct {
	Header      Header
	Height      uint32
	Width       uint32
	Encoding    string
	IsBigendian uint8
	Step        uint32
	Data        []uint8
}

var typeImage = &Type{
	Name:       "sensor_msgs/msg/Image",
	Hash:       "RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47",
	Schema:     "std_msgs/Header header\nuint32 height\nuint32 width\nstring encoding\nuint8 is_bigendian\nuint32 step\nuint8[] data\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n",
	MD5:        "060021388200f6f0f447d0fcd9c64743",
	Definition: "std_msgs/Header header\nuint32 height\nuint32 width\nstring encoding\nuint8 is_bigendian\nuint32 step\nuint8[] data\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n",
	New:        func() Message { return new(Image) },
}

// Type implements Message.
func (*Image) Type() *Type { return typeImage }

func (m *Image) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = e.uint32(m.Height)
	e = e.uint32(m.Width)
	e = e.string(m.Encoding)
	e = e.uint8(m.IsBigendian)
	e = e.uint32(m.Step)
	e = e.count(len(m.Data))
	e = e.uint8s(m.Data[:])
	return e
}

func (m *Image) decode(d *decoder) {
	m.Header.decode(d)
	m.Height = uint32(d.number(4))
	m.Width = uint32(d.number(4))
	m.Encoding = d.string(m.Encoding, 0)
	m.IsBigendian = uint8(d.number(1))
	m.Step = uint32(d.number(4))
	m.Data = resize(m.Data, d.count(1, 0))
	copy(m.Data[:], d.take(len(m.Data)))
}

// RegionOfInterest is sensor_msgs/msg/RegionOfInterest.
type RegionOfInterest struct {
	XOffset   uint32
	YOffset   uint32
	Height    uint32
	Width     uint32
	DoRectify bool
}

var typeRegionOfInterest = &Type{
	Name:       "sensor_msgs/msg/RegionOfInterest",
	Hash:       "RIHS01_ad16bcba5f9131dcdba6fbded19f726f5440e3c513b4fb586dd3027eeed8abb1",
	Schema:     "uint32 x_offset\nuint32 y_offset\nuint32 height\nuint32 width\nbool do_rectify\n",
	MD5:        "bdb633039d588fcccb441a4d43ccfe09",
	Definition: "uint32 x_offset\nuint32 y_offset\nuint32 height\nuint32 width\nbool do_rectify\n",
	New:        func() Message { return new(RegionOfInterest) },
}

// Type implements Message.
func (*RegionOfInterest) Type() *Type { return typeRegionOfInterest }

func (m *RegionOfInterest) encode(e encoder) encoder {
	e = e.uint32(m.XOffset)
	e = e.uint32(m.YOffset)
	e = e.uint32(m.Height)
	e = e.uint32(m.Width)
	e = e.bool(m.DoRectify)
	return e
}

func (m *RegionOfInterest) decode(d *decoder) {
	m.XOffset = uint32(d.number(4))
	m.YOffset = uint32(d.number(4))
	m.Height = uint32(d.number(4))
	m.Width = uint32(d.number(4))
	m.DoRectify = d.bool()
}

// CameraInfo is sensor_msgs/msg/CameraInfo.
type CameraInfo struct {
	Header          Header
	Height          uint32
	Width           uint32
	DistortionModel string
	D               []float64
	K               [9]float64
	R               [9]float64
	P               [12]float64
	BinningX        uint32
	BinningY        uint32
	Roi             RegionOfInterest
}

var typeCameraInfo = &Type{
	Name:       "sensor_msgs/msg/CameraInfo",
	Hash:       "RIHS01_b3dfd68ff46c9d56c80fd3bd4ed22c7a4ddce8c8348f2f59c299e73118e7e275",
	Schema:     "std_msgs/Header header\nuint32 height\nuint32 width\nstring distortion_model\nfloat64[] d\nfloat64[9] k\nfloat64[9] r\nfloat64[12] p\nuint32 binning_x\nuint32 binning_y\nsensor_msgs/RegionOfInterest roi\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n================================================================================\nMSG: sensor_msgs/RegionOfInterest\nuint32 x_offset\nuint32 y_offset\nuint32 height\nuint32 width\nbool do_rectify\n",
	MD5:        "c9a58c1b0b154e0e6da7578cb991d214",
	Definition: "std_msgs/Header header\nuint32 height\nuint32 width\nstring distortion_model\nfloat64[] D\nfloat64[9] K\nfloat64[9] R\nfloat64[12] P\nuint32 binning_x\nuint32 binning_y\nsensor_msgs/RegionOfInterest roi\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n================================================================================\nMSG: sensor_msgs/RegionOfInterest\nuint32 x_offset\nuint32 y_offset\nuint32 height\nuint32 width\nbool do_rectify\n",
	New:        func() Message { return new(CameraInfo) },
}

// Type implements Message.
func (*CameraInfo) Type() *Type { return typeCameraInfo }

func (m *CameraInfo) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = e.uint32(m.Height)
	e = e.uint32(m.Width)
	e = e.string(m.DistortionModel)
	e = e.count(len(m.D))
	e = e.float64s(m.D[:])
	e = e.float64s(m.K[:])
	e = e.float64s(m.R[:])
	e = e.float64s(m.P[:])
	e = e.uint32(m.BinningX)
	e = e.uint32(m.BinningY)
	e = m.Roi.encode(e)
	return e
}

func (m *CameraInfo) decode(d *decoder) {
	m.Header.decode(d)
	m.Height = uint32(d.number(4))
	m.Width = uint32(d.number(4))
	m.DistortionModel = d.string(m.DistortionModel, 0)
	m.D = resize(m.D, d.count(8, 0))
	for i := range m.D {
		m.D[i] = d.float64()
	}
	for i := range m.K {
		m.K[i] = d.float64()
	}
	for i := range m.R {
		m.R[i] = d.float64()
	}
	for i := range m.P {
		m.P[i] = d.float64()
	}
	m.BinningX = uint32(d.number(4))
	m.BinningY = uint32(d.number(4))
	m.Roi.decode(d)
}

// BatteryState is sensor_msgs/msg/BatteryState.
type BatteryState struct {
	Header                Header
	Voltage               float32
	Temperature           float32
	Current               float32
	Charge                float32
	Capacity              float32
	DesignCapacity        float32
	Percentage            float32
	PowerSupplyStatus     uint8
	PowerSupplyHealth     uint8
	PowerSupplyTechnology uint8
	Present               bool
	CellVoltage           []float32
	CellTemperature       []float32
	Location              string
	SerialNumber          string
}

// The constants of BatteryState.
const (
	BatteryStatePowerSupplyStatusUnknown             uint8 = 0
	BatteryStatePowerSupplyStatusCharging            uint8 = 1
	BatteryStatePowerSupplyStatusDischarging         uint8 = 2
	BatteryStatePowerSupplyStatusNotCharging         uint8 = 3
	BatteryStatePowerSupplyStatusFull                uint8 = 4
	BatteryStatePowerSupplyHealthUnknown             uint8 = 0
	BatteryStatePowerSupplyHealthGood                uint8 = 1
	BatteryStatePowerSupplyHealthOverheat            uint8 = 2
	BatteryStatePowerSupplyHealthDead                uint8 = 3
	BatteryStatePowerSupplyHealthOvervoltage         uint8 = 4
	BatteryStatePowerSupplyHealthUnspecFailure       uint8 = 5
	BatteryStatePowerSupplyHealthCold                uint8 = 6
	BatteryStatePowerSupplyHealthWatchdogTimerExpire uint8 = 7
	BatteryStatePowerSupplyHealthSafetyTimerExpire   uint8 = 8
	BatteryStatePowerSupplyTechnologyUnknown         uint8 = 0
	BatteryStatePowerSupplyTechnologyNimh            uint8 = 1
	BatteryStatePowerSupplyTechnologyLion            uint8 = 2
	BatteryStatePowerSupplyTechnologyLipo            uint8 = 3
	BatteryStatePowerSupplyTechnologyLife            uint8 = 4
	BatteryStatePowerSupplyTechnologyNicd            uint8 = 5
	BatteryStatePowerSupplyTechnologyLimn            uint8 = 6
)

var typeBatteryState = &Type{
	Name:       "sensor_msgs/msg/BatteryState",
	Hash:       "RIHS01_4bee5dfce981c98faa6828b868307a0a73f992ed0789f374ee96c8f840e69741",
	Schema:     "uint8 POWER_SUPPLY_STATUS_UNKNOWN=0\nuint8 POWER_SUPPLY_STATUS_CHARGING=1\nuint8 POWER_SUPPLY_STATUS_DISCHARGING=2\nuint8 POWER_SUPPLY_STATUS_NOT_CHARGING=3\nuint8 POWER_SUPPLY_STATUS_FULL=4\nuint8 POWER_SUPPLY_HEALTH_UNKNOWN=0\nuint8 POWER_SUPPLY_HEALTH_GOOD=1\nuint8 POWER_SUPPLY_HEALTH_OVERHEAT=2\nuint8 POWER_SUPPLY_HEALTH_DEAD=3\nuint8 POWER_SUPPLY_HEALTH_OVERVOLTAGE=4\nuint8 POWER_SUPPLY_HEALTH_UNSPEC_FAILURE=5\nuint8 POWER_SUPPLY_HEALTH_COLD=6\nuint8 POWER_SUPPLY_HEALTH_WATCHDOG_TIMER_EXPIRE=7\nuint8 POWER_SUPPLY_HEALTH_SAFETY_TIMER_EXPIRE=8\nuint8 POWER_SUPPLY_TECHNOLOGY_UNKNOWN=0\nuint8 POWER_SUPPLY_TECHNOLOGY_NIMH=1\nuint8 POWER_SUPPLY_TECHNOLOGY_LION=2\nuint8 POWER_SUPPLY_TECHNOLOGY_LIPO=3\nuint8 POWER_SUPPLY_TECHNOLOGY_LIFE=4\nuint8 POWER_SUPPLY_TECHNOLOGY_NICD=5\nuint8 POWER_SUPPLY_TECHNOLOGY_LIMN=6\nstd_msgs/Header header\nfloat32 voltage\nfloat32 temperature\nfloat32 current\nfloat32 charge\nfloat32 capacity\nfloat32 design_capacity\nfloat32 percentage\nuint8 power_supply_status\nuint8 power_supply_health\nuint8 power_supply_technology\nbool present\nfloat32[] cell_voltage\nfloat32[] cell_temperature\nstring location\nstring serial_number\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n",
	MD5:        "4ddae7f048e32fda22cac764685e3974",
	Definition: "uint8 POWER_SUPPLY_STATUS_UNKNOWN=0\nuint8 POWER_SUPPLY_STATUS_CHARGING=1\nuint8 POWER_SUPPLY_STATUS_DISCHARGING=2\nuint8 POWER_SUPPLY_STATUS_NOT_CHARGING=3\nuint8 POWER_SUPPLY_STATUS_FULL=4\nuint8 POWER_SUPPLY_HEALTH_UNKNOWN=0\nuint8 POWER_SUPPLY_HEALTH_GOOD=1\nuint8 POWER_SUPPLY_HEALTH_OVERHEAT=2\nuint8 POWER_SUPPLY_HEALTH_DEAD=3\nuint8 POWER_SUPPLY_HEALTH_OVERVOLTAGE=4\nuint8 POWER_SUPPLY_HEALTH_UNSPEC_FAILURE=5\nuint8 POWER_SUPPLY_HEALTH_COLD=6\nuint8 POWER_SUPPLY_HEALTH_WATCHDOG_TIMER_EXPIRE=7\nuint8 POWER_SUPPLY_HEALTH_SAFETY_TIMER_EXPIRE=8\nuint8 POWER_SUPPLY_TECHNOLOGY_UNKNOWN=0\nuint8 POWER_SUPPLY_TECHNOLOGY_NIMH=1\nuint8 POWER_SUPPLY_TECHNOLOGY_LION=2\nuint8 POWER_SUPPLY_TECHNOLOGY_LIPO=3\nuint8 POWER_SUPPLY_TECHNOLOGY_LIFE=4\nuint8 POWER_SUPPLY_TECHNOLOGY_NICD=5\nuint8 POWER_SUPPLY_TECHNOLOGY_LIMN=6\nstd_msgs/Header header\nfloat32 voltage\nfloat32 temperature\nfloat32 current\nfloat32 charge\nfloat32 capacity\nfloat32 design_capacity\nfloat32 percentage\nuint8 power_supply_status\nuint8 power_supply_health\nuint8 power_supply_technology\nbool present\nfloat32[] cell_voltage\nfloat32[] cell_temperature\nstring location\nstring serial_number\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n",
	New:        func() Message { return new(BatteryState) },
}

// Type implements Message.
func (*BatteryState) Type() *Type { return typeBatteryState }

func (m *BatteryState) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = e.float32(m.Voltage)
	e = e.float32(m.Temperature)
	e = e.float32(m.Current)
	e = e.float32(m.Charge)
	e = e.float32(m.Capacity)
	e = e.float32(m.DesignCapacity)
	e = e.float32(m.Percentage)
	e = e.uint8(m.PowerSupplyStatus)
	e = e.uint8(m.PowerSupplyHealth)
	e = e.uint8(m.PowerSupplyTechnology)
	e = e.bool(m.Present)
	e = e.count(len(m.CellVoltage))
	e = e.float32s(m.CellVoltage[:])
	e = e.count(len(m.CellTemperature))
	e = e.float32s(m.CellTemperature[:])
	e = e.string(m.Location)
	e = e.string(m.SerialNumber)
	return e
}

func (m *BatteryState) decode(d *decoder) {
	m.Header.decode(d)
	m.Voltage = d.float32()
	m.Temperature = d.float32()
	m.Current = d.float32()
	m.Charge = d.float32()
	m.Capacity = d.float32()
	m.DesignCapacity = d.float32()
	m.Percentage = d.float32()
	m.PowerSupplyStatus = uint8(d.number(1))
	m.PowerSupplyHealth = uint8(d.number(1))
	m.PowerSupplyTechnology = uint8(d.number(1))
	m.Present = d.bool()
	m.CellVoltage = resize(m.CellVoltage, d.count(4, 0))
	for i := range m.CellVoltage {
		m.CellVoltage[i] = d.float32()
	}
	m.CellTemperature = resize(m.CellTemperature, d.count(4, 0))
	for i := range m.CellTemperature {
		m.CellTemperature[i] = d.float32()
	}
	m.Location = d.string(m.Location, 0)
	m.SerialNumber = d.string(m.SerialNumber, 0)
}

// NavSatStatus is sensor_msgs/msg/NavSatStatus.
type NavSatStatus struct {
	Status  int8
	Service uint16
}

// The constants of NavSatStatus.
const (
	NavSatStatusNoFix          int8   = -1
	NavSatStatusFix            int8   = 0
	NavSatStatusSbasFix        int8   = 1
	NavSatStatusGbasFix        int8   = 2
	NavSatStatusServiceGps     uint16 = 1
	NavSatStatusServiceGlonass uint16 = 2
	NavSatStatusServiceCompass uint16 = 4
	NavSatStatusServiceGalileo uint16 = 8
)

var typeNavSatStatus = &Type{
	Name:       "sensor_msgs/msg/NavSatStatus",
	Hash:       "RIHS01_d1ed3befa628e09571bd273b888ba1c1fd187c9a5e0006b385d7e5e9095a3204",
	Schema:     "int8 STATUS_NO_FIX=-1\nint8 STATUS_FIX=0\nint8 STATUS_SBAS_FIX=1\nint8 STATUS_GBAS_FIX=2\nuint16 SERVICE_GPS=1\nuint16 SERVICE_GLONASS=2\nuint16 SERVICE_COMPASS=4\nuint16 SERVICE_GALILEO=8\nint8 status\nuint16 service\n",
	MD5:        "331cdbddfa4bc96ffc3b9ad98900a54c",
	Definition: "int8 STATUS_NO_FIX=-1\nint8 STATUS_FIX=0\nint8 STATUS_SBAS_FIX=1\nint8 STATUS_GBAS_FIX=2\nuint16 SERVICE_GPS=1\nuint16 SERVICE_GLONASS=2\nuint16 SERVICE_COMPASS=4\nuint16 SERVICE_GALILEO=8\nint8 status\nuint16 service\n",
	New:        func() Message { return new(NavSatStatus) },
}

// Type implements Message.
func (*NavSatStatus) Type() *Type { return typeNavSatStatus }

func (m *NavSatStatus) encode(e encoder) encoder {
	e = e.uint8(uint8(m.Status))
	e = e.uint16(m.Service)
	return e
}

func (m *NavSatStatus) decode(d *decoder) {
	m.Status = int8(d.number(1))
	m.Service = uint16(d.number(2))
}

// NavSatFix is sensor_msgs/msg/NavSatFix.
type NavSatFix struct {
	Header                 Header
	Status                 NavSatStatus
	Latitude               float64
	Longitude              float64
	Altitude               float64
	PositionCovariance     [9]float64
	PositionCovarianceType uint8
}

// The constants of NavSatFix.
const (
	NavSatFixCovarianceTypeUnknown       uint8 = 0
	NavSatFixCovarianceTypeApproximated  uint8 = 1
	NavSatFixCovarianceTypeDiagonalKnown uint8 = 2
	NavSatFixCovarianceTypeKnown         uint8 = 3
)

var typeNavSatFix = &Type{
	Name:       "sensor_msgs/msg/NavSatFix",
	Hash:       "RIHS01_62223ab3fe210a15976021da7afddc9e200dc9ec75231c1b6a557fc598a65404",
	Schema:     "uint8 COVARIANCE_TYPE_UNKNOWN=0\nuint8 COVARIANCE_TYPE_APPROXIMATED=1\nuint8 COVARIANCE_TYPE_DIAGONAL_KNOWN=2\nuint8 COVARIANCE_TYPE_KNOWN=3\nstd_msgs/Header header\nsensor_msgs/NavSatStatus status\nfloat64 latitude\nfloat64 longitude\nfloat64 altitude\nfloat64[9] position_covariance\nuint8 position_covariance_type\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n================================================================================\nMSG: sensor_msgs/NavSatStatus\nint8 STATUS_NO_FIX=-1\nint8 STATUS_FIX=0\nint8 STATUS_SBAS_FIX=1\nint8 STATUS_GBAS_FIX=2\nuint16 SERVICE_GPS=1\nuint16 SERVICE_GLONASS=2\nuint16 SERVICE_COMPASS=4\nuint16 SERVICE_GALILEO=8\nint8 status\nuint16 service\n",
	MD5:        "2d3a8cd499b9b4a0249fb98fd05cfa48",
	Definition: "uint8 COVARIANCE_TYPE_UNKNOWN=0\nuint8 COVARIANCE_TYPE_APPROXIMATED=1\nuint8 COVARIANCE_TYPE_DIAGONAL_KNOWN=2\nuint8 COVARIANCE_TYPE_KNOWN=3\nstd_msgs/Header header\nsensor_msgs/NavSatStatus status\nfloat64 latitude\nfloat64 longitude\nfloat64 altitude\nfloat64[9] position_covariance\nuint8 position_covariance_type\n================================================================================\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n================================================================================\nMSG: sensor_msgs/NavSatStatus\nint8 STATUS_NO_FIX=-1\nint8 STATUS_FIX=0\nint8 STATUS_SBAS_FIX=1\nint8 STATUS_GBAS_FIX=2\nuint16 SERVICE_GPS=1\nuint16 SERVICE_GLONASS=2\nuint16 SERVICE_COMPASS=4\nuint16 SERVICE_GALILEO=8\nint8 status\nuint16 service\n",
	New:        func() Message { return new(NavSatFix) },
}

// Type implements Message.
func (*NavSatFix) Type() *Type { return typeNavSatFix }

func (m *NavSatFix) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = m.Status.encode(e)
	e = e.float64(m.Latitude)
	e = e.float64(m.Longitude)
	e = e.float64(m.Altitude)
	e = e.float64s(m.PositionCovariance[:])
	e = e.uint8(m.PositionCovarianceType)
	return e
}

func (m *NavSatFix) decode(d *decoder) {
	m.Header.decode(d)
	m.Status.decode(d)
	m.Latitude = d.float64()
	m.Longitude = d.float64()
	m.Altitude = d.float64()
	for i := range m.PositionCovariance {
		m.PositionCovariance[i] = d.float64()
	}
	m.PositionCovarianceType = uint8(d.number(1))
}
