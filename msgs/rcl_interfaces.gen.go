// Code generated from types/ by internal/generate. DO NOT EDIT.

package msgs

// ParameterType is rcl_interfaces/msg/ParameterType.
type ParameterType struct {
}

// The constants of ParameterType.
const (
	ParameterTypeParameterNotSet uint8 = 0
	ParameterTypeParameterBool   uint8 = 1
)

var typeParameterType = &Type{
	Name:   "rcl_interfaces/msg/ParameterType",
	Hash:   "RIHS01_df29ed057a834862187be24dd187d981790ff3ea6502f4cd27b432cbc42c6d46",
	Schema: "uint8 PARAMETER_NOT_SET=0\nuint8 PARAMETER_BOOL=1\n",
	New:    func() Message { return new(ParameterType) },
}

// Type implements Message.
func (*ParameterType) Type() *Type { return typeParameterType }

func (m *ParameterType) encode(e encoder) encoder {
	if e.format != ROS1 {
		e = e.uint8(0)
	}
	return e
}

func (m *ParameterType) decode(d *decoder) {
}

// ParameterValue is rcl_interfaces/msg/ParameterValue.
type ParameterValue struct {
	Kind              uint8
	BoolValue         bool
	IntegerValue      int64
	DoubleValue       float64
	StringValue       string
	ByteArrayValue    []uint8
	BoolArrayValue    []bool
	IntegerArrayValue []int64
	DoubleArrayValue  []float64
	StringArrayValue  []string
}

var typeParameterValue = &Type{
	Name:   "rcl_interfaces/msg/ParameterValue",
	Hash:   "RIHS01_115fc089a387e23c7ecd3525c9189c379109119d6ab82e8dfbde0fdf6a7f9b68",
	Schema: "uint8 type\nbool bool_value\nint64 integer_value\nfloat64 double_value\nstring string_value\nbyte[] byte_array_value\nbool[] bool_array_value\nint64[] integer_array_value\nfloat64[] double_array_value\nstring[] string_array_value\n",
	New:    func() Message { return new(ParameterValue) },
}

// Type implements Message.
func (*ParameterValue) Type() *Type { return typeParameterValue }

func (m *ParameterValue) encode(e encoder) encoder {
	e = e.uint8(m.Kind)
	e = e.bool(m.BoolValue)
	e = e.uint64(uint64(m.IntegerValue))
	e = e.float64(m.DoubleValue)
	e = e.string(m.StringValue)
	e = e.count(len(m.ByteArrayValue))
	e = e.uint8s(m.ByteArrayValue[:])
	e = e.count(len(m.BoolArrayValue))
	for i := range m.BoolArrayValue {
		e = e.bool(m.BoolArrayValue[i])
	}
	e = e.count(len(m.IntegerArrayValue))
	for i := range m.IntegerArrayValue {
		e = e.uint64(uint64(m.IntegerArrayValue[i]))
	}
	e = e.count(len(m.DoubleArrayValue))
	e = e.float64s(m.DoubleArrayValue[:])
	e = e.count(len(m.StringArrayValue))
	for i := range m.StringArrayValue {
		e = e.string(m.StringArrayValue[i])
	}
	return e
}

func (m *ParameterValue) decode(d *decoder) {
	m.Kind = uint8(d.number(1))
	m.BoolValue = d.bool()
	m.IntegerValue = int64(d.number(8))
	m.DoubleValue = d.float64()
	m.StringValue = d.string(m.StringValue, 0)
	m.ByteArrayValue = resize(m.ByteArrayValue, d.count(1, 0))
	copy(m.ByteArrayValue[:], d.take(len(m.ByteArrayValue)))
	m.BoolArrayValue = resize(m.BoolArrayValue, d.count(1, 0))
	for i := range m.BoolArrayValue {
		m.BoolArrayValue[i] = d.bool()
	}
	m.IntegerArrayValue = resize(m.IntegerArrayValue, d.count(8, 0))
	for i := range m.IntegerArrayValue {
		m.IntegerArrayValue[i] = int64(d.number(8))
	}
	m.DoubleArrayValue = resize(m.DoubleArrayValue, d.count(8, 0))
	for i := range m.DoubleArrayValue {
		m.DoubleArrayValue[i] = d.float64()
	}
	m.StringArrayValue = resize(m.StringArrayValue, d.count(4, 0))
	for i := range m.StringArrayValue {
		m.StringArrayValue[i] = d.string(m.StringArrayValue[i], 0)
	}
}

// Parameter is rcl_interfaces/msg/Parameter.
type Parameter struct {
	Name  string
	Value ParameterValue
}

var typeParameter = &Type{
	Name:   "rcl_interfaces/msg/Parameter",
	Hash:   "RIHS01_ddfe6442cffc462317adb5c92536a7b6dd55858c5c3e1e328165a6b73c2831af",
	Schema: "string name\nrcl_interfaces/ParameterValue value\n================================================================================\nMSG: rcl_interfaces/ParameterValue\nuint8 type\nbool bool_value\nint64 integer_value\nfloat64 double_value\nstring string_value\nbyte[] byte_array_value\nbool[] bool_array_value\nint64[] integer_array_value\nfloat64[] double_array_value\nstring[] string_array_value\n",
	New:    func() Message { return new(Parameter) },
}

// Type implements Message.
func (*Parameter) Type() *Type { return typeParameter }

func (m *Parameter) encode(e encoder) encoder {
	e = e.string(m.Name)
	e = m.Value.encode(e)
	return e
}

func (m *Parameter) decode(d *decoder) {
	m.Name = d.string(m.Name, 0)
	m.Value.decode(d)
}

// FloatingPointRange is rcl_interfaces/msg/FloatingPointRange.
type FloatingPointRange struct {
	FromValue float64
	ToValue   float64
	Step      float64
}

var typeFloatingPointRange = &Type{
	Name:   "rcl_interfaces/msg/FloatingPointRange",
	Hash:   "RIHS01_e6af23a23c177fee5f3075c8b1e435162a9b63c863d78c06017460b49684262d",
	Schema: "float64 from_value\nfloat64 to_value\nfloat64 step\n",
	New:    func() Message { return new(FloatingPointRange) },
}

// Type implements Message.
func (*FloatingPointRange) Type() *Type { return typeFloatingPointRange }

func (m *FloatingPointRange) encode(e encoder) encoder {
	e = e.float64(m.FromValue)
	e = e.float64(m.ToValue)
	e = e.float64(m.Step)
	return e
}

func (m *FloatingPointRange) decode(d *decoder) {
	m.FromValue = d.float64()
	m.ToValue = d.float64()
	m.Step = d.float64()
}

// IntegerRange is rcl_interfaces/msg/IntegerRange.
type IntegerRange struct {
	FromValue int64
	ToValue   int64
	Step      uint64
}

var typeIntegerRange = &Type{
	Name:   "rcl_interfaces/msg/IntegerRange",
	Hash:   "RIHS01_f7b7fdc0f65f07702e099218e13288c3963bcb9345bde78b560e6cd19800fc5a",
	Schema: "int64 from_value\nint64 to_value\nuint64 step\n",
	New:    func() Message { return new(IntegerRange) },
}

// Type implements Message.
func (*IntegerRange) Type() *Type { return typeIntegerRange }

func (m *IntegerRange) encode(e encoder) encoder {
	e = e.uint64(uint64(m.FromValue))
	e = e.uint64(uint64(m.ToValue))
	e = e.uint64(m.Step)
	return e
}

func (m *IntegerRange) decode(d *decoder) {
	m.FromValue = int64(d.number(8))
	m.ToValue = int64(d.number(8))
	m.Step = d.number(8)
}

// ParameterDescriptor is rcl_interfaces/msg/ParameterDescriptor.
type ParameterDescriptor struct {
	Name                  string
	Kind                  uint8
	Description           string
	AdditionalConstraints string
	ReadOnly              bool
	DynamicTyping         bool
	FloatingPointRange    []FloatingPointRange
	IntegerRange          []IntegerRange
}

var typeParameterDescriptor = &Type{
	Name:   "rcl_interfaces/msg/ParameterDescriptor",
	Hash:   "RIHS01_52175dbfda6c51153101d33d2a9da05743f66f02d5ab2ca9ec4709b46b73d704",
	Schema: "string name\nuint8 type\nstring description\nstring additional_constraints\nbool read_only\nbool dynamic_typing\nrcl_interfaces/FloatingPointRange[<=1] floating_point_range\nrcl_interfaces/IntegerRange[<=1] integer_range\n================================================================================\nMSG: rcl_interfaces/FloatingPointRange\nfloat64 from_value\nfloat64 to_value\nfloat64 step\n================================================================================\nMSG: rcl_interfaces/IntegerRange\nint64 from_value\nint64 to_value\nuint64 step\n",
	New:    func() Message { return new(ParameterDescriptor) },
}

// Type implements Message.
func (*ParameterDescriptor) Type() *Type { return typeParameterDescriptor }

func (m *ParameterDescriptor) encode(e encoder) encoder {
	e = e.string(m.Name)
	e = e.uint8(m.Kind)
	e = e.string(m.Description)
	e = e.string(m.AdditionalConstraints)
	e = e.bool(m.ReadOnly)
	e = e.bool(m.DynamicTyping)
	e = e.count(len(m.FloatingPointRange))
	for i := range m.FloatingPointRange {
		e = m.FloatingPointRange[i].encode(e)
	}
	e = e.count(len(m.IntegerRange))
	for i := range m.IntegerRange {
		e = m.IntegerRange[i].encode(e)
	}
	return e
}

func (m *ParameterDescriptor) decode(d *decoder) {
	m.Name = d.string(m.Name, 0)
	m.Kind = uint8(d.number(1))
	m.Description = d.string(m.Description, 0)
	m.AdditionalConstraints = d.string(m.AdditionalConstraints, 0)
	m.ReadOnly = d.bool()
	m.DynamicTyping = d.bool()
	m.FloatingPointRange = resize(m.FloatingPointRange, d.count(24, 1))
	for i := range m.FloatingPointRange {
		m.FloatingPointRange[i].decode(d)
	}
	m.IntegerRange = resize(m.IntegerRange, d.count(24, 1))
	for i := range m.IntegerRange {
		m.IntegerRange[i].decode(d)
	}
}

// ListParametersResult is rcl_interfaces/msg/ListParametersResult.
type ListParametersResult struct {
	Names    []string
	Prefixes []string
}

var typeListParametersResult = &Type{
	Name:   "rcl_interfaces/msg/ListParametersResult",
	Hash:   "RIHS01_237ae3428413dcbcfb452b510c42355f3a2b021dc091afa3e18526d57022f1cd",
	Schema: "string[] names\nstring[] prefixes\n",
	New:    func() Message { return new(ListParametersResult) },
}

// Type implements Message.
func (*ListParametersResult) Type() *Type { return typeListParametersResult }

func (m *ListParametersResult) encode(e encoder) encoder {
	e = e.count(len(m.Names))
	for i := range m.Names {
		e = e.string(m.Names[i])
	}
	e = e.count(len(m.Prefixes))
	for i := range m.Prefixes {
		e = e.string(m.Prefixes[i])
	}
	return e
}

func (m *ListParametersResult) decode(d *decoder) {
	m.Names = resize(m.Names, d.count(4, 0))
	for i := range m.Names {
		m.Names[i] = d.string(m.Names[i], 0)
	}
	m.Prefixes = resize(m.Prefixes, d.count(4, 0))
	for i := range m.Prefixes {
		m.Prefixes[i] = d.string(m.Prefixes[i], 0)
	}
}

// SetParametersResult is rcl_interfaces/msg/SetParametersResult.
type SetParametersResult struct {
	Successful bool
	Reason     string
}

var typeSetParametersResult = &Type{
	Name:   "rcl_interfaces/msg/SetParametersResult",
	Hash:   "RIHS01_cfcc0fb0371ee5159b403960ef4300f8f9d2f1fd6117c8666b7f9654d528a9b1",
	Schema: "bool successful\nstring reason\n",
	New:    func() Message { return new(SetParametersResult) },
}

// Type implements Message.
func (*SetParametersResult) Type() *Type { return typeSetParametersResult }

func (m *SetParametersResult) encode(e encoder) encoder {
	e = e.bool(m.Successful)
	e = e.string(m.Reason)
	return e
}

func (m *SetParametersResult) decode(d *decoder) {
	m.Successful = d.bool()
	m.Reason = d.string(m.Reason, 0)
}

// ListParametersRequest is rcl_interfaces/srv/ListParameters_Request.
type ListParametersRequest struct {
	Prefixes []string
	Depth    uint64
}

var typeListParametersRequest = &Type{
	Name:   "rcl_interfaces/srv/ListParameters_Request",
	Hash:   "RIHS01_a1b0b5d6b967a5b8ac5bc8563c3ea678f349e312a6a4967227c5a96bc5ce38df",
	Schema: "string[] prefixes\nuint64 depth\n",
	New:    func() Message { return new(ListParametersRequest) },
}

// Type implements Message.
func (*ListParametersRequest) Type() *Type { return typeListParametersRequest }

func (m *ListParametersRequest) encode(e encoder) encoder {
	e = e.count(len(m.Prefixes))
	for i := range m.Prefixes {
		e = e.string(m.Prefixes[i])
	}
	e = e.uint64(m.Depth)
	return e
}

func (m *ListParametersRequest) decode(d *decoder) {
	m.Prefixes = resize(m.Prefixes, d.count(4, 0))
	for i := range m.Prefixes {
		m.Prefixes[i] = d.string(m.Prefixes[i], 0)
	}
	m.Depth = d.number(8)
}

// ListParametersResponse is rcl_interfaces/srv/ListParameters_Response.
type ListParametersResponse struct {
	Result ListParametersResult
}

var typeListParametersResponse = &Type{
	Name:   "rcl_interfaces/srv/ListParameters_Response",
	Hash:   "RIHS01_31b937b82de3612426be79f231e386259f97e8dc843e3f2845288b4bfa296bdd",
	Schema: "rcl_interfaces/ListParametersResult result\n================================================================================\nMSG: rcl_interfaces/ListParametersResult\nstring[] names\nstring[] prefixes\n",
	New:    func() Message { return new(ListParametersResponse) },
}

// Type implements Message.
func (*ListParametersResponse) Type() *Type { return typeListParametersResponse }

func (m *ListParametersResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	return e
}

func (m *ListParametersResponse) decode(d *decoder) {
	m.Result.decode(d)
}

// GetParametersRequest is rcl_interfaces/srv/GetParameters_Request.
type GetParametersRequest struct {
	Names []string
}

var typeGetParametersRequest = &Type{
	Name:   "rcl_interfaces/srv/GetParameters_Request",
	Hash:   "RIHS01_135a9e1c3d7cebef792f6687d7ddf99949b21a0bd9a320d863a9110a3f5cf4d6",
	Schema: "string[] names\n",
	New:    func() Message { return new(GetParametersRequest) },
}

// Type implements Message.
func (*GetParametersRequest) Type() *Type { return typeGetParametersRequest }

func (m *GetParametersRequest) encode(e encoder) encoder {
	e = e.count(len(m.Names))
	for i := range m.Names {
		e = e.string(m.Names[i])
	}
	return e
}

func (m *GetParametersRequest) decode(d *decoder) {
	m.Names = resize(m.Names, d.count(4, 0))
	for i := range m.Names {
		m.Names[i] = d.string(m.Names[i], 0)
	}
}

// GetParametersResponse is rcl_interfaces/srv/GetParameters_Response.
type GetParametersResponse struct {
	Values []ParameterValue
}

var typeGetParametersResponse = &Type{
	Name:   "rcl_interfaces/srv/GetParameters_Response",
	Hash:   "RIHS01_9fa773b46e39cc5d02db6224d8fd520bb9caeeffc2b27c96c1e59431baba9f2a",
	Schema: "rcl_interfaces/ParameterValue[] values\n================================================================================\nMSG: rcl_interfaces/ParameterValue\nuint8 type\nbool bool_value\nint64 integer_value\nfloat64 double_value\nstring string_value\nbyte[] byte_array_value\nbool[] bool_array_value\nint64[] integer_array_value\nfloat64[] double_array_value\nstring[] string_array_value\n",
	New:    func() Message { return new(GetParametersResponse) },
}

// Type implements Message.
func (*GetParametersResponse) Type() *Type { return typeGetParametersResponse }

func (m *GetParametersResponse) encode(e encoder) encoder {
	e = e.count(len(m.Values))
	for i := range m.Values {
		e = m.Values[i].encode(e)
	}
	return e
}

func (m *GetParametersResponse) decode(d *decoder) {
	m.Values = resize(m.Values, d.count(42, 0))
	for i := range m.Values {
		m.Values[i].decode(d)
	}
}

// GetParameterTypesRequest is rcl_interfaces/srv/GetParameterTypes_Request.
type GetParameterTypesRequest struct {
	Names []string
}

var typeGetParameterTypesRequest = &Type{
	Name:   "rcl_interfaces/srv/GetParameterTypes_Request",
	Hash:   "RIHS01_87d7ec5ef545d4daa289d500025d31fb2437bc8b8365ca367161c4dac4be33fd",
	Schema: "string[] names\n",
	New:    func() Message { return new(GetParameterTypesRequest) },
}

// Type implements Message.
func (*GetParameterTypesRequest) Type() *Type { return typeGetParameterTypesRequest }

func (m *GetParameterTypesRequest) encode(e encoder) encoder {
	e = e.count(len(m.Names))
	for i := range m.Names {
		e = e.string(m.Names[i])
	}
	return e
}

func (m *GetParameterTypesRequest) decode(d *decoder) {
	m.Names = resize(m.Names, d.count(4, 0))
	for i := range m.Names {
		m.Names[i] = d.string(m.Names[i], 0)
	}
}

// GetParameterTypesResponse is rcl_interfaces/srv/GetParameterTypes_Response.
type GetParameterTypesResponse struct {
	Types []uint8
}

var typeGetParameterTypesResponse = &Type{
	Name:   "rcl_interfaces/srv/GetParameterTypes_Response",
	Hash:   "RIHS01_ac1335dce67c478e669434f6ac2fbff34fcd529580f272d3006785ba8b54e47f",
	Schema: "uint8[] types\n",
	New:    func() Message { return new(GetParameterTypesResponse) },
}

// Type implements Message.
func (*GetParameterTypesResponse) Type() *Type { return typeGetParameterTypesResponse }

func (m *GetParameterTypesResponse) encode(e encoder) encoder {
	e = e.count(len(m.Types))
	e = e.uint8s(m.Types[:])
	return e
}

func (m *GetParameterTypesResponse) decode(d *decoder) {
	m.Types = resize(m.Types, d.count(1, 0))
	copy(m.Types[:], d.take(len(m.Types)))
}

// DescribeParametersRequest is rcl_interfaces/srv/DescribeParameters_Request.
type DescribeParametersRequest struct {
	Names []string
}

var typeDescribeParametersRequest = &Type{
	Name:   "rcl_interfaces/srv/DescribeParameters_Request",
	Hash:   "RIHS01_05dd1c2bc87dec2627105c8070d6f9725c781a4f2ab852975bf105462b82b644",
	Schema: "string[] names\n",
	New:    func() Message { return new(DescribeParametersRequest) },
}

// Type implements Message.
func (*DescribeParametersRequest) Type() *Type { return typeDescribeParametersRequest }

func (m *DescribeParametersRequest) encode(e encoder) encoder {
	e = e.count(len(m.Names))
	for i := range m.Names {
		e = e.string(m.Names[i])
	}
	return e
}

func (m *DescribeParametersRequest) decode(d *decoder) {
	m.Names = resize(m.Names, d.count(4, 0))
	for i := range m.Names {
		m.Names[i] = d.string(m.Names[i], 0)
	}
}

// DescribeParametersResponse is rcl_interfaces/srv/DescribeParameters_Response.
type DescribeParametersResponse struct {
	Descriptors []ParameterDescriptor
}

var typeDescribeParametersResponse = &Type{
	Name:   "rcl_interfaces/srv/DescribeParameters_Response",
	Hash:   "RIHS01_ad6747319613c6131589e062e095b469a46cc764f7d0f12a001a49e6cd893995",
	Schema: "rcl_interfaces/ParameterDescriptor[] descriptors\n================================================================================\nMSG: rcl_interfaces/ParameterDescriptor\nstring name\nuint8 type\nstring description\nstring additional_constraints\nbool read_only\nbool dynamic_typing\nrcl_interfaces/FloatingPointRange[<=1] floating_point_range\nrcl_interfaces/IntegerRange[<=1] integer_range\n================================================================================\nMSG: rcl_interfaces/FloatingPointRange\nfloat64 from_value\nfloat64 to_value\nfloat64 step\n================================================================================\nMSG: rcl_interfaces/IntegerRange\nint64 from_value\nint64 to_value\nuint64 step\n",
	New:    func() Message { return new(DescribeParametersResponse) },
}

// Type implements Message.
func (*DescribeParametersResponse) Type() *Type { return typeDescribeParametersResponse }

func (m *DescribeParametersResponse) encode(e encoder) encoder {
	e = e.count(len(m.Descriptors))
	for i := range m.Descriptors {
		e = m.Descriptors[i].encode(e)
	}
	return e
}

func (m *DescribeParametersResponse) decode(d *decoder) {
	m.Descriptors = resize(m.Descriptors, d.count(23, 0))
	for i := range m.Descriptors {
		m.Descriptors[i].decode(d)
	}
}

// SetParametersRequest is rcl_interfaces/srv/SetParameters_Request.
type SetParametersRequest struct {
	Parameters []Parameter
}

var typeSetParametersRequest = &Type{
	Name:   "rcl_interfaces/srv/SetParameters_Request",
	Hash:   "RIHS01_130d46386b7e84ea9ecf60608a4d83cbe5e5cb7c6cc5b712b7a4e3a6c254e932",
	Schema: "rcl_interfaces/Parameter[] parameters\n================================================================================\nMSG: rcl_interfaces/Parameter\nstring name\nrcl_interfaces/ParameterValue value\n================================================================================\nMSG: rcl_interfaces/ParameterValue\nuint8 type\nbool bool_value\nint64 integer_value\nfloat64 double_value\nstring string_value\nbyte[] byte_array_value\nbool[] bool_array_value\nint64[] integer_array_value\nfloat64[] double_array_value\nstring[] string_array_value\n",
	New:    func() Message { return new(SetParametersRequest) },
}

// Type implements Message.
func (*SetParametersRequest) Type() *Type { return typeSetParametersRequest }

func (m *SetParametersRequest) encode(e encoder) encoder {
	e = e.count(len(m.Parameters))
	for i := range m.Parameters {
		e = m.Parameters[i].encode(e)
	}
	return e
}

func (m *SetParametersRequest) decode(d *decoder) {
	m.Parameters = resize(m.Parameters, d.count(46, 0))
	for i := range m.Parameters {
		m.Parameters[i].decode(d)
	}
}

// SetParametersResponse is rcl_interfaces/srv/SetParameters_Response.
type SetParametersResponse struct {
	Results []SetParametersResult
}

var typeSetParametersResponse = &Type{
	Name:   "rcl_interfaces/srv/SetParameters_Response",
	Hash:   "RIHS01_7a0e8140a0b8d98308fa81a5403a766e610af29a239caf54b7553227906fc266",
	Schema: "rcl_interfaces/SetParametersResult[] results\n================================================================================\nMSG: rcl_interfaces/SetParametersResult\nbool successful\nstring reason\n",
	New:    func() Message { return new(SetParametersResponse) },
}

// Type implements Message.
func (*SetParametersResponse) Type() *Type { return typeSetParametersResponse }

func (m *SetParametersResponse) encode(e encoder) encoder {
	e = e.count(len(m.Results))
	for i := range m.Results {
		e = m.Results[i].encode(e)
	}
	return e
}

func (m *SetParametersResponse) decode(d *decoder) {
	m.Results = resize(m.Results, d.count(5, 0))
	for i := range m.Results {
		m.Results[i].decode(d)
	}
}

// SetParametersAtomicallyRequest is rcl_interfaces/srv/SetParametersAtomically_Request.
type SetParametersAtomicallyRequest struct {
	Parameters []Parameter
}

var typeSetParametersAtomicallyRequest = &Type{
	Name:   "rcl_interfaces/srv/SetParametersAtomically_Request",
	Hash:   "RIHS01_db0bd950ed5ed867a0e90b225e44dea382d762c0762ff3e0ee842190042a59e5",
	Schema: "rcl_interfaces/Parameter[] parameters\n================================================================================\nMSG: rcl_interfaces/Parameter\nstring name\nrcl_interfaces/ParameterValue value\n================================================================================\nMSG: rcl_interfaces/ParameterValue\nuint8 type\nbool bool_value\nint64 integer_value\nfloat64 double_value\nstring string_value\nbyte[] byte_array_value\nbool[] bool_array_value\nint64[] integer_array_value\nfloat64[] double_array_value\nstring[] string_array_value\n",
	New:    func() Message { return new(SetParametersAtomicallyRequest) },
}

// Type implements Message.
func (*SetParametersAtomicallyRequest) Type() *Type { return typeSetParametersAtomicallyRequest }

func (m *SetParametersAtomicallyRequest) encode(e encoder) encoder {
	e = e.count(len(m.Parameters))
	for i := range m.Parameters {
		e = m.Parameters[i].encode(e)
	}
	return e
}

func (m *SetParametersAtomicallyRequest) decode(d *decoder) {
	m.Parameters = resize(m.Parameters, d.count(46, 0))
	for i := range m.Parameters {
		m.Parameters[i].decode(d)
	}
}

// SetParametersAtomicallyResponse is rcl_interfaces/srv/SetParametersAtomically_Response.
type SetParametersAtomicallyResponse struct {
	Result SetParametersResult
}

var typeSetParametersAtomicallyResponse = &Type{
	Name:   "rcl_interfaces/srv/SetParametersAtomically_Response",
	Hash:   "RIHS01_31b1a38c5b0b9d893ee24da45f69638f4561c78461d82d52750f429b534502b8",
	Schema: "rcl_interfaces/SetParametersResult result\n================================================================================\nMSG: rcl_interfaces/SetParametersResult\nbool successful\nstring reason\n",
	New:    func() Message { return new(SetParametersAtomicallyResponse) },
}

// Type implements Message.
func (*SetParametersAtomicallyResponse) Type() *Type { return typeSetParametersAtomicallyResponse }

func (m *SetParametersAtomicallyResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	return e
}

func (m *SetParametersAtomicallyResponse) decode(d *decoder) {
	m.Result.decode(d)
}

// ListParametersService is rcl_interfaces/srv/ListParameters.
var ListParametersService = &Service{
	Name:     "rcl_interfaces/srv/ListParameters",
	Hash:     "RIHS01_3e6062bfbb27bfb8730d4cef2558221f51a11646d78e7bb30a1e83afac3aad9d",
	Request:  typeListParametersRequest,
	Response: typeListParametersResponse,
}

// GetParametersService is rcl_interfaces/srv/GetParameters.
var GetParametersService = &Service{
	Name:     "rcl_interfaces/srv/GetParameters",
	Hash:     "RIHS01_bf9803d5c74cf989a5de3e0c2e99444599a627c7ff75f97b8c05b01003675cbc",
	Request:  typeGetParametersRequest,
	Response: typeGetParametersResponse,
}

// GetParameterTypesService is rcl_interfaces/srv/GetParameterTypes.
var GetParameterTypesService = &Service{
	Name:     "rcl_interfaces/srv/GetParameterTypes",
	Hash:     "RIHS01_da199c878688b3e530bdfe3ca8f74cb9fa0c303101e980a9e8f260e25e1c80ca",
	Request:  typeGetParameterTypesRequest,
	Response: typeGetParameterTypesResponse,
}

// DescribeParametersService is rcl_interfaces/srv/DescribeParameters.
var DescribeParametersService = &Service{
	Name:     "rcl_interfaces/srv/DescribeParameters",
	Hash:     "RIHS01_845b484d71eb0673dae682f2e3ba3c4851a65a3dcfb97bddd82c5b57e91e4cff",
	Request:  typeDescribeParametersRequest,
	Response: typeDescribeParametersResponse,
}

// SetParametersService is rcl_interfaces/srv/SetParameters.
var SetParametersService = &Service{
	Name:     "rcl_interfaces/srv/SetParameters",
	Hash:     "RIHS01_56eed9a67e169f9cb6c1f987bc88f868c14a8fc9f743a263bc734c154015d7e0",
	Request:  typeSetParametersRequest,
	Response: typeSetParametersResponse,
}

// SetParametersAtomicallyService is rcl_interfaces/srv/SetParametersAtomically.
var SetParametersAtomicallyService = &Service{
	Name:     "rcl_interfaces/srv/SetParametersAtomically",
	Hash:     "RIHS01_0e192ef259c07fc3c07a13191d27002222e65e00ccec653ca05e856f79285fcd",
	Request:  typeSetParametersAtomicallyRequest,
	Response: typeSetParametersAtomicallyResponse,
}
