// Code generated from types/ by internal/generate. DO NOT EDIT.

package msgs

// Result is simulation_interfaces/msg/Result.
type Result struct {
	Result       uint8
	ErrorMessage string
}

// The constants of Result.
const (
	ResultFeatureUnsupported uint8 = 0
	ResultOK                 uint8 = 1
	ResultNotFound           uint8 = 2
	ResultIncorrectState     uint8 = 3
	ResultOperationFailed    uint8 = 4
)

var typeResult = &Type{
	Name:   "simulation_interfaces/msg/Result",
	Hash:   "RIHS01_cf43a306adff3337a0a47143d8f5689933bc70a30478f13b077dc1fe3bc5ad17",
	Schema: "uint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n",
	New:    func() Message { return new(Result) },
}

// Type implements Message.
func (*Result) Type() *Type { return typeResult }

func (m *Result) encode(e encoder) encoder {
	e = e.uint8(m.Result)
	e = e.string(m.ErrorMessage)
	return e
}

func (m *Result) decode(d *decoder) {
	m.Result = uint8(d.number(1))
	m.ErrorMessage = d.string(m.ErrorMessage, 0)
}

// SimulatorFeatures is simulation_interfaces/msg/SimulatorFeatures.
type SimulatorFeatures struct {
	Features     []uint16
	SpawnFormats []string
	CustomInfo   string
}

// The constants of SimulatorFeatures.
const (
	SimulatorFeaturesSpawning               uint8 = 0
	SimulatorFeaturesDeleting               uint8 = 1
	SimulatorFeaturesEntityBoundsBox        uint8 = 6
	SimulatorFeaturesEntityCategories       uint8 = 8
	SimulatorFeaturesEntityStateGetting     uint8 = 10
	SimulatorFeaturesEntityStateSetting     uint8 = 11
	SimulatorFeaturesSimulationReset        uint8 = 20
	SimulatorFeaturesSimulationResetTime    uint8 = 21
	SimulatorFeaturesSimulationResetState   uint8 = 22
	SimulatorFeaturesSimulationResetSpawned uint8 = 23
	SimulatorFeaturesSimulationStateGetting uint8 = 24
	SimulatorFeaturesSimulationStateSetting uint8 = 25
	SimulatorFeaturesSimulationStatePause   uint8 = 26
	SimulatorFeaturesStepSimulationSingle   uint8 = 31
	SimulatorFeaturesStepSimulationMultiple uint8 = 32
)

var typeSimulatorFeatures = &Type{
	Name:   "simulation_interfaces/msg/SimulatorFeatures",
	Hash:   "RIHS01_8b101c8529bc0ea3dcf056078254768f39832b9ef0adaf93bd5cea96c0de3305",
	Schema: "uint8 SPAWNING=0\nuint8 DELETING=1\nuint8 ENTITY_BOUNDS_BOX=6\nuint8 ENTITY_CATEGORIES=8\nuint8 ENTITY_STATE_GETTING=10\nuint8 ENTITY_STATE_SETTING=11\nuint8 SIMULATION_RESET=20\nuint8 SIMULATION_RESET_TIME=21\nuint8 SIMULATION_RESET_STATE=22\nuint8 SIMULATION_RESET_SPAWNED=23\nuint8 SIMULATION_STATE_GETTING=24\nuint8 SIMULATION_STATE_SETTING=25\nuint8 SIMULATION_STATE_PAUSE=26\nuint8 STEP_SIMULATION_SINGLE=31\nuint8 STEP_SIMULATION_MULTIPLE=32\nuint16[] features\nstring[] spawn_formats\nstring custom_info\n",
	New:    func() Message { return new(SimulatorFeatures) },
}

// Type implements Message.
func (*SimulatorFeatures) Type() *Type { return typeSimulatorFeatures }

func (m *SimulatorFeatures) encode(e encoder) encoder {
	e = e.count(len(m.Features))
	for i := range m.Features {
		e = e.uint16(m.Features[i])
	}
	e = e.count(len(m.SpawnFormats))
	for i := range m.SpawnFormats {
		e = e.string(m.SpawnFormats[i])
	}
	e = e.string(m.CustomInfo)
	return e
}

func (m *SimulatorFeatures) decode(d *decoder) {
	m.Features = resize(m.Features, d.count(2, 0))
	for i := range m.Features {
		m.Features[i] = uint16(d.number(2))
	}
	m.SpawnFormats = resize(m.SpawnFormats, d.count(4, 0))
	for i := range m.SpawnFormats {
		m.SpawnFormats[i] = d.string(m.SpawnFormats[i], 0)
	}
	m.CustomInfo = d.string(m.CustomInfo, 0)
}

// SimulationState is simulation_interfaces/msg/SimulationState.
type SimulationState struct {
	State uint8
}

// The constants of SimulationState.
const (
	SimulationStateStopped  uint8 = 0
	SimulationStatePlaying  uint8 = 1
	SimulationStatePaused   uint8 = 2
	SimulationStateQuitting uint8 = 3
)

var typeSimulationState = &Type{
	Name:   "simulation_interfaces/msg/SimulationState",
	Hash:   "RIHS01_bb9f87ccdd98fba113052a512d9801e84ce732d0a2b3c2b0cb281828de36e415",
	Schema: "uint8 STATE_STOPPED=0\nuint8 STATE_PLAYING=1\nuint8 STATE_PAUSED=2\nuint8 STATE_QUITTING=3\nuint8 state\n",
	New:    func() Message { return new(SimulationState) },
}

// Type implements Message.
func (*SimulationState) Type() *Type { return typeSimulationState }

func (m *SimulationState) encode(e encoder) encoder {
	e = e.uint8(m.State)
	return e
}

func (m *SimulationState) decode(d *decoder) {
	m.State = uint8(d.number(1))
}

// EntityState is simulation_interfaces/msg/EntityState.
type EntityState struct {
	Header       Header
	Pose         Pose
	Twist        Twist
	Acceleration Accel
}

var typeEntityState = &Type{
	Name:   "simulation_interfaces/msg/EntityState",
	Hash:   "RIHS01_2e0464a85eb80a939025075d6c20761eca6a4cb9d6baf2c0ba373467c8b598d0",
	Schema: "std_msgs/Header header\ngeometry_msgs/Pose pose\ngeometry_msgs/Twist twist\ngeometry_msgs/Accel acceleration\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n================================================================================\nMSG: geometry_msgs/Pose\ngeometry_msgs/Point position\ngeometry_msgs/Quaternion orientation\n================================================================================\nMSG: geometry_msgs/Point\nfloat64 x\nfloat64 y\nfloat64 z\n================================================================================\nMSG: geometry_msgs/Quaternion\nfloat64 x\nfloat64 y\nfloat64 z\nfloat64 w\n================================================================================\nMSG: geometry_msgs/Twist\ngeometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n================================================================================\nMSG: geometry_msgs/Accel\ngeometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n",
	New:    func() Message { return new(EntityState) },
}

// Type implements Message.
func (*EntityState) Type() *Type { return typeEntityState }

func (m *EntityState) encode(e encoder) encoder {
	e = m.Header.encode(e)
	e = m.Pose.encode(e)
	e = m.Twist.encode(e)
	e = m.Acceleration.encode(e)
	return e
}

func (m *EntityState) decode(d *decoder) {
	m.Header.decode(d)
	m.Pose.decode(d)
	m.Twist.decode(d)
	m.Acceleration.decode(d)
}

// EntityCategory is simulation_interfaces/msg/EntityCategory.
type EntityCategory struct {
	Category uint8
}

// The constants of EntityCategory.
const (
	EntityCategoryObject        uint8 = 0
	EntityCategoryRobot         uint8 = 1
	EntityCategoryHuman         uint8 = 2
	EntityCategoryDynamicObject uint8 = 4
	EntityCategoryStaticObject  uint8 = 5
)

var typeEntityCategory = &Type{
	Name:   "simulation_interfaces/msg/EntityCategory",
	Hash:   "RIHS01_43bdf7933fddf75f6970f7a8fe7078524355d821d390b3954bb46ac36c03dfe1",
	Schema: "uint8 CATEGORY_OBJECT=0\nuint8 CATEGORY_ROBOT=1\nuint8 CATEGORY_HUMAN=2\nuint8 CATEGORY_DYNAMIC_OBJECT=4\nuint8 CATEGORY_STATIC_OBJECT=5\nuint8 category\n",
	New:    func() Message { return new(EntityCategory) },
}

// Type implements Message.
func (*EntityCategory) Type() *Type { return typeEntityCategory }

func (m *EntityCategory) encode(e encoder) encoder {
	e = e.uint8(m.Category)
	return e
}

func (m *EntityCategory) decode(d *decoder) {
	m.Category = uint8(d.number(1))
}

// TagsFilter is simulation_interfaces/msg/TagsFilter.
type TagsFilter struct {
	Tags       []string
	FilterMode uint8
}

var typeTagsFilter = &Type{
	Name:   "simulation_interfaces/msg/TagsFilter",
	Hash:   "RIHS01_5c3efc51e8ed04c266c09cb4691ec95b964cd410558e01d8c83646b038826b45",
	Schema: "string[] tags\nuint8 filter_mode\n",
	New:    func() Message { return new(TagsFilter) },
}

// Type implements Message.
func (*TagsFilter) Type() *Type { return typeTagsFilter }

func (m *TagsFilter) encode(e encoder) encoder {
	e = e.count(len(m.Tags))
	for i := range m.Tags {
		e = e.string(m.Tags[i])
	}
	e = e.uint8(m.FilterMode)
	return e
}

func (m *TagsFilter) decode(d *decoder) {
	m.Tags = resize(m.Tags, d.count(4, 0))
	for i := range m.Tags {
		m.Tags[i] = d.string(m.Tags[i], 0)
	}
	m.FilterMode = uint8(d.number(1))
}

// Bounds is simulation_interfaces/msg/Bounds.
type Bounds struct {
	Kind   uint8
	Points []Vector3
}

// The constants of Bounds.
const (
	BoundsTypeEmpty      uint8 = 0
	BoundsTypeBox        uint8 = 1
	BoundsTypeConvexHull uint8 = 2
	BoundsTypeSphere     uint8 = 3
)

var typeBounds = &Type{
	Name:   "simulation_interfaces/msg/Bounds",
	Hash:   "RIHS01_e8624fe51f0f5548197542697d924c5699ac7198f1e4c68e50c3ca2af73f5b3f",
	Schema: "uint8 TYPE_EMPTY=0\nuint8 TYPE_BOX=1\nuint8 TYPE_CONVEX_HULL=2\nuint8 TYPE_SPHERE=3\nuint8 type\ngeometry_msgs/Vector3[] points\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n",
	New:    func() Message { return new(Bounds) },
}

// Type implements Message.
func (*Bounds) Type() *Type { return typeBounds }

func (m *Bounds) encode(e encoder) encoder {
	e = e.uint8(m.Kind)
	e = e.count(len(m.Points))
	for i := range m.Points {
		e = m.Points[i].encode(e)
	}
	return e
}

func (m *Bounds) decode(d *decoder) {
	m.Kind = uint8(d.number(1))
	m.Points = resize(m.Points, d.count(24, 0))
	for i := range m.Points {
		m.Points[i].decode(d)
	}
}

// EntityFilters is simulation_interfaces/msg/EntityFilters.
type EntityFilters struct {
	Filter     string
	Categories []EntityCategory
	Tags       TagsFilter
	Bounds     Bounds
}

var typeEntityFilters = &Type{
	Name:   "simulation_interfaces/msg/EntityFilters",
	Hash:   "RIHS01_8e7b12e8ea062f14c55de4877221fe1b7cd9749665a7ad8a4ab855fc4b148303",
	Schema: "string filter\nsimulation_interfaces/EntityCategory[] categories\nsimulation_interfaces/TagsFilter tags\nsimulation_interfaces/Bounds bounds\n================================================================================\nMSG: simulation_interfaces/EntityCategory\nuint8 CATEGORY_OBJECT=0\nuint8 CATEGORY_ROBOT=1\nuint8 CATEGORY_HUMAN=2\nuint8 CATEGORY_DYNAMIC_OBJECT=4\nuint8 CATEGORY_STATIC_OBJECT=5\nuint8 category\n================================================================================\nMSG: simulation_interfaces/TagsFilter\nstring[] tags\nuint8 filter_mode\n================================================================================\nMSG: simulation_interfaces/Bounds\nuint8 TYPE_EMPTY=0\nuint8 TYPE_BOX=1\nuint8 TYPE_CONVEX_HULL=2\nuint8 TYPE_SPHERE=3\nuint8 type\ngeometry_msgs/Vector3[] points\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n",
	New:    func() Message { return new(EntityFilters) },
}

// Type implements Message.
func (*EntityFilters) Type() *Type { return typeEntityFilters }

func (m *EntityFilters) encode(e encoder) encoder {
	e = e.string(m.Filter)
	e = e.count(len(m.Categories))
	for i := range m.Categories {
		e = m.Categories[i].encode(e)
	}
	e = m.Tags.encode(e)
	e = m.Bounds.encode(e)
	return e
}

func (m *EntityFilters) decode(d *decoder) {
	m.Filter = d.string(m.Filter, 0)
	m.Categories = resize(m.Categories, d.count(1, 0))
	for i := range m.Categories {
		m.Categories[i].decode(d)
	}
	m.Tags.decode(d)
	m.Bounds.decode(d)
}

// GetSimulatorFeaturesRequest is simulation_interfaces/srv/GetSimulatorFeatures_Request.
type GetSimulatorFeaturesRequest struct {
}

var typeGetSimulatorFeaturesRequest = &Type{
	Name:   "simulation_interfaces/srv/GetSimulatorFeatures_Request",
	Hash:   "RIHS01_982b8c1adef1d556f6ecdc019d1269fc39413626a9222d73b4fc874bd798b7db",
	Schema: "\n",
	New:    func() Message { return new(GetSimulatorFeaturesRequest) },
}

// Type implements Message.
func (*GetSimulatorFeaturesRequest) Type() *Type { return typeGetSimulatorFeaturesRequest }

func (m *GetSimulatorFeaturesRequest) encode(e encoder) encoder {
	if e.format != ROS1 {
		e = e.uint8(0)
	}
	return e
}

func (m *GetSimulatorFeaturesRequest) decode(d *decoder) {
}

// GetSimulatorFeaturesResponse is simulation_interfaces/srv/GetSimulatorFeatures_Response.
type GetSimulatorFeaturesResponse struct {
	Features SimulatorFeatures
}

var typeGetSimulatorFeaturesResponse = &Type{
	Name:   "simulation_interfaces/srv/GetSimulatorFeatures_Response",
	Hash:   "RIHS01_ede4dc8227cbb2f86a24612c999dcaa67d17dab21dab566cefdc233e7a2a65d1",
	Schema: "simulation_interfaces/SimulatorFeatures features\n================================================================================\nMSG: simulation_interfaces/SimulatorFeatures\nuint8 SPAWNING=0\nuint8 DELETING=1\nuint8 ENTITY_BOUNDS_BOX=6\nuint8 ENTITY_CATEGORIES=8\nuint8 ENTITY_STATE_GETTING=10\nuint8 ENTITY_STATE_SETTING=11\nuint8 SIMULATION_RESET=20\nuint8 SIMULATION_RESET_TIME=21\nuint8 SIMULATION_RESET_STATE=22\nuint8 SIMULATION_RESET_SPAWNED=23\nuint8 SIMULATION_STATE_GETTING=24\nuint8 SIMULATION_STATE_SETTING=25\nuint8 SIMULATION_STATE_PAUSE=26\nuint8 STEP_SIMULATION_SINGLE=31\nuint8 STEP_SIMULATION_MULTIPLE=32\nuint16[] features\nstring[] spawn_formats\nstring custom_info\n",
	New:    func() Message { return new(GetSimulatorFeaturesResponse) },
}

// Type implements Message.
func (*GetSimulatorFeaturesResponse) Type() *Type { return typeGetSimulatorFeaturesResponse }

func (m *GetSimulatorFeaturesResponse) encode(e encoder) encoder {
	e = m.Features.encode(e)
	return e
}

func (m *GetSimulatorFeaturesResponse) decode(d *decoder) {
	m.Features.decode(d)
}

// GetSimulationStateRequest is simulation_interfaces/srv/GetSimulationState_Request.
type GetSimulationStateRequest struct {
}

var typeGetSimulationStateRequest = &Type{
	Name:   "simulation_interfaces/srv/GetSimulationState_Request",
	Hash:   "RIHS01_c6d65bc5c0a95ca2886bc57f146f803e01722c84ddb5acd5f32a4417f55eecfb",
	Schema: "\n",
	New:    func() Message { return new(GetSimulationStateRequest) },
}

// Type implements Message.
func (*GetSimulationStateRequest) Type() *Type { return typeGetSimulationStateRequest }

func (m *GetSimulationStateRequest) encode(e encoder) encoder {
	if e.format != ROS1 {
		e = e.uint8(0)
	}
	return e
}

func (m *GetSimulationStateRequest) decode(d *decoder) {
}

// GetSimulationStateResponse is simulation_interfaces/srv/GetSimulationState_Response.
type GetSimulationStateResponse struct {
	State  SimulationState
	Result Result
}

var typeGetSimulationStateResponse = &Type{
	Name:   "simulation_interfaces/srv/GetSimulationState_Response",
	Hash:   "RIHS01_dc80ce852a5ab04c2b23cdd47910cee1bcc46e0f1931cac85825e6916b15517f",
	Schema: "simulation_interfaces/SimulationState state\nsimulation_interfaces/Result result\n================================================================================\nMSG: simulation_interfaces/SimulationState\nuint8 STATE_STOPPED=0\nuint8 STATE_PLAYING=1\nuint8 STATE_PAUSED=2\nuint8 STATE_QUITTING=3\nuint8 state\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n",
	New:    func() Message { return new(GetSimulationStateResponse) },
}

// Type implements Message.
func (*GetSimulationStateResponse) Type() *Type { return typeGetSimulationStateResponse }

func (m *GetSimulationStateResponse) encode(e encoder) encoder {
	e = m.State.encode(e)
	e = m.Result.encode(e)
	return e
}

func (m *GetSimulationStateResponse) decode(d *decoder) {
	m.State.decode(d)
	m.Result.decode(d)
}

// SetSimulationStateRequest is simulation_interfaces/srv/SetSimulationState_Request.
type SetSimulationStateRequest struct {
	State SimulationState
}

var typeSetSimulationStateRequest = &Type{
	Name:   "simulation_interfaces/srv/SetSimulationState_Request",
	Hash:   "RIHS01_73283477d36ba619db2ac37a3e599077ca244502c9d8ca2a7183afcb2224f476",
	Schema: "simulation_interfaces/SimulationState state\n================================================================================\nMSG: simulation_interfaces/SimulationState\nuint8 STATE_STOPPED=0\nuint8 STATE_PLAYING=1\nuint8 STATE_PAUSED=2\nuint8 STATE_QUITTING=3\nuint8 state\n",
	New:    func() Message { return new(SetSimulationStateRequest) },
}

// Type implements Message.
func (*SetSimulationStateRequest) Type() *Type { return typeSetSimulationStateRequest }

func (m *SetSimulationStateRequest) encode(e encoder) encoder {
	e = m.State.encode(e)
	return e
}

func (m *SetSimulationStateRequest) decode(d *decoder) {
	m.State.decode(d)
}

// SetSimulationStateResponse is simulation_interfaces/srv/SetSimulationState_Response.
type SetSimulationStateResponse struct {
	Result Result
}

// The constants of SetSimulationStateResponse.
const (
	SetSimulationStateResponseAlreadyInTargetState uint8 = 101
)

var typeSetSimulationStateResponse = &Type{
	Name:   "simulation_interfaces/srv/SetSimulationState_Response",
	Hash:   "RIHS01_6351aebf2bbf06e2993977918b944240f7403b532a9e4a344c53e71a56afd174",
	Schema: "uint8 ALREADY_IN_TARGET_STATE=101\nsimulation_interfaces/Result result\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n",
	New:    func() Message { return new(SetSimulationStateResponse) },
}

// Type implements Message.
func (*SetSimulationStateResponse) Type() *Type { return typeSetSimulationStateResponse }

func (m *SetSimulationStateResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	return e
}

func (m *SetSimulationStateResponse) decode(d *decoder) {
	m.Result.decode(d)
}

// StepSimulationRequest is simulation_interfaces/srv/StepSimulation_Request.
type StepSimulationRequest struct {
	Steps uint64
}

var typeStepSimulationRequest = &Type{
	Name:   "simulation_interfaces/srv/StepSimulation_Request",
	Hash:   "RIHS01_cda33f6887815f3dce0f90e61fd8efd39bda13ae264ddede15c33fbad890630e",
	Schema: "uint64 steps\n",
	New:    func() Message { return new(StepSimulationRequest) },
}

// Type implements Message.
func (*StepSimulationRequest) Type() *Type { return typeStepSimulationRequest }

func (m *StepSimulationRequest) encode(e encoder) encoder {
	e = e.uint64(m.Steps)
	return e
}

func (m *StepSimulationRequest) decode(d *decoder) {
	m.Steps = d.number(8)
}

// StepSimulationResponse is simulation_interfaces/srv/StepSimulation_Response.
type StepSimulationResponse struct {
	Result Result
}

var typeStepSimulationResponse = &Type{
	Name:   "simulation_interfaces/srv/StepSimulation_Response",
	Hash:   "RIHS01_5b4acf2d0ce7c3fc125d0bef2acb9b5a81377e80db6b696b81beeffb9824fb5c",
	Schema: "simulation_interfaces/Result result\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n",
	New:    func() Message { return new(StepSimulationResponse) },
}

// Type implements Message.
func (*StepSimulationResponse) Type() *Type { return typeStepSimulationResponse }

func (m *StepSimulationResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	return e
}

func (m *StepSimulationResponse) decode(d *decoder) {
	m.Result.decode(d)
}

// ResetSimulationRequest is simulation_interfaces/srv/ResetSimulation_Request.
type ResetSimulationRequest struct {
	Scope uint8
}

// The constants of ResetSimulationRequest.
const (
	ResetSimulationRequestScopeDefault uint8 = 0
	ResetSimulationRequestScopeTime    uint8 = 1
	ResetSimulationRequestScopeState   uint8 = 2
	ResetSimulationRequestScopeSpawned uint8 = 4
	ResetSimulationRequestScopeAll     uint8 = 255
)

var typeResetSimulationRequest = &Type{
	Name:   "simulation_interfaces/srv/ResetSimulation_Request",
	Hash:   "RIHS01_2c766d09c3aa30f01fadc55a42fd760b63db358c7d1d3b6a64ea9978225ffbc7",
	Schema: "uint8 SCOPE_DEFAULT=0\nuint8 SCOPE_TIME=1\nuint8 SCOPE_STATE=2\nuint8 SCOPE_SPAWNED=4\nuint8 SCOPE_ALL=255\nuint8 scope\n",
	New:    func() Message { return new(ResetSimulationRequest) },
}

// Type implements Message.
func (*ResetSimulationRequest) Type() *Type { return typeResetSimulationRequest }

func (m *ResetSimulationRequest) encode(e encoder) encoder {
	e = e.uint8(m.Scope)
	return e
}

func (m *ResetSimulationRequest) decode(d *decoder) {
	m.Scope = uint8(d.number(1))
}

// ResetSimulationResponse is simulation_interfaces/srv/ResetSimulation_Response.
type ResetSimulationResponse struct {
	Result Result
}

var typeResetSimulationResponse = &Type{
	Name:   "simulation_interfaces/srv/ResetSimulation_Response",
	Hash:   "RIHS01_718428121e0f1755720878d3c28f1688da7581ee5a5d56d26d10d941a28a50a0",
	Schema: "simulation_interfaces/Result result\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n",
	New:    func() Message { return new(ResetSimulationResponse) },
}

// Type implements Message.
func (*ResetSimulationResponse) Type() *Type { return typeResetSimulationResponse }

func (m *ResetSimulationResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	return e
}

func (m *ResetSimulationResponse) decode(d *decoder) {
	m.Result.decode(d)
}

// SpawnEntityRequest is simulation_interfaces/srv/SpawnEntity_Request.
type SpawnEntityRequest struct {
	Name            string
	AllowRenaming   bool
	URI             string
	ResourceString  string
	EntityNamespace string
	InitialPose     PoseStamped
}

var typeSpawnEntityRequest = &Type{
	Name:   "simulation_interfaces/srv/SpawnEntity_Request",
	Hash:   "RIHS01_fdcf97087f59eed1ad0b75696ea97ffbb44d104f62f177fcd5a31ab67c6fc923",
	Schema: "string name\nbool allow_renaming\nstring uri\nstring resource_string\nstring entity_namespace\ngeometry_msgs/PoseStamped initial_pose\n================================================================================\nMSG: geometry_msgs/PoseStamped\nstd_msgs/Header header\ngeometry_msgs/Pose pose\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n================================================================================\nMSG: geometry_msgs/Pose\ngeometry_msgs/Point position\ngeometry_msgs/Quaternion orientation\n================================================================================\nMSG: geometry_msgs/Point\nfloat64 x\nfloat64 y\nfloat64 z\n================================================================================\nMSG: geometry_msgs/Quaternion\nfloat64 x\nfloat64 y\nfloat64 z\nfloat64 w\n",
	New:    func() Message { return new(SpawnEntityRequest) },
}

// Type implements Message.
func (*SpawnEntityRequest) Type() *Type { return typeSpawnEntityRequest }

func (m *SpawnEntityRequest) encode(e encoder) encoder {
	e = e.string(m.Name)
	e = e.bool(m.AllowRenaming)
	e = e.string(m.URI)
	e = e.string(m.ResourceString)
	e = e.string(m.EntityNamespace)
	e = m.InitialPose.encode(e)
	return e
}

func (m *SpawnEntityRequest) decode(d *decoder) {
	m.Name = d.string(m.Name, 0)
	m.AllowRenaming = d.bool()
	m.URI = d.string(m.URI, 0)
	m.ResourceString = d.string(m.ResourceString, 0)
	m.EntityNamespace = d.string(m.EntityNamespace, 0)
	m.InitialPose.decode(d)
}

// SpawnEntityResponse is simulation_interfaces/srv/SpawnEntity_Response.
type SpawnEntityResponse struct {
	Result     Result
	EntityName string
}

// The constants of SpawnEntityResponse.
const (
	SpawnEntityResponseNameNotUnique     uint8 = 101
	SpawnEntityResponseNameInvalid       uint8 = 102
	SpawnEntityResponseUnsupportedFormat uint8 = 103
	SpawnEntityResponseNoResource        uint8 = 104
	SpawnEntityResponseInvalidPose       uint8 = 109
)

var typeSpawnEntityResponse = &Type{
	Name:   "simulation_interfaces/srv/SpawnEntity_Response",
	Hash:   "RIHS01_be8c9fc03b6faaf95570949c80195c8ca75dd99f7efc23262309d497b2923982",
	Schema: "uint8 NAME_NOT_UNIQUE=101\nuint8 NAME_INVALID=102\nuint8 UNSUPPORTED_FORMAT=103\nuint8 NO_RESOURCE=104\nuint8 INVALID_POSE=109\nsimulation_interfaces/Result result\nstring entity_name\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n",
	New:    func() Message { return new(SpawnEntityResponse) },
}

// Type implements Message.
func (*SpawnEntityResponse) Type() *Type { return typeSpawnEntityResponse }

func (m *SpawnEntityResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	e = e.string(m.EntityName)
	return e
}

func (m *SpawnEntityResponse) decode(d *decoder) {
	m.Result.decode(d)
	m.EntityName = d.string(m.EntityName, 0)
}

// DeleteEntityRequest is simulation_interfaces/srv/DeleteEntity_Request.
type DeleteEntityRequest struct {
	Entity string
}

var typeDeleteEntityRequest = &Type{
	Name:   "simulation_interfaces/srv/DeleteEntity_Request",
	Hash:   "RIHS01_4b41b2ebdc313a0c98c7c2218849edc8b7b905fd759a23b68c576496a47dc792",
	Schema: "string entity\n",
	New:    func() Message { return new(DeleteEntityRequest) },
}

// Type implements Message.
func (*DeleteEntityRequest) Type() *Type { return typeDeleteEntityRequest }

func (m *DeleteEntityRequest) encode(e encoder) encoder {
	e = e.string(m.Entity)
	return e
}

func (m *DeleteEntityRequest) decode(d *decoder) {
	m.Entity = d.string(m.Entity, 0)
}

// DeleteEntityResponse is simulation_interfaces/srv/DeleteEntity_Response.
type DeleteEntityResponse struct {
	Result Result
}

var typeDeleteEntityResponse = &Type{
	Name:   "simulation_interfaces/srv/DeleteEntity_Response",
	Hash:   "RIHS01_2f68929b527a3bbee03637a1c8192f2aa2982807738389aa0781f8e785673ca7",
	Schema: "simulation_interfaces/Result result\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n",
	New:    func() Message { return new(DeleteEntityResponse) },
}

// Type implements Message.
func (*DeleteEntityResponse) Type() *Type { return typeDeleteEntityResponse }

func (m *DeleteEntityResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	return e
}

func (m *DeleteEntityResponse) decode(d *decoder) {
	m.Result.decode(d)
}

// GetEntitiesRequest is simulation_interfaces/srv/GetEntities_Request.
type GetEntitiesRequest struct {
	Filters EntityFilters
}

var typeGetEntitiesRequest = &Type{
	Name:   "simulation_interfaces/srv/GetEntities_Request",
	Hash:   "RIHS01_f0a4c6c0c39c87f84cbd1ea31956b9f39b3fa538ae9c4aa7fc243a32360e8c70",
	Schema: "simulation_interfaces/EntityFilters filters\n================================================================================\nMSG: simulation_interfaces/EntityFilters\nstring filter\nsimulation_interfaces/EntityCategory[] categories\nsimulation_interfaces/TagsFilter tags\nsimulation_interfaces/Bounds bounds\n================================================================================\nMSG: simulation_interfaces/EntityCategory\nuint8 CATEGORY_OBJECT=0\nuint8 CATEGORY_ROBOT=1\nuint8 CATEGORY_HUMAN=2\nuint8 CATEGORY_DYNAMIC_OBJECT=4\nuint8 CATEGORY_STATIC_OBJECT=5\nuint8 category\n================================================================================\nMSG: simulation_interfaces/TagsFilter\nstring[] tags\nuint8 filter_mode\n================================================================================\nMSG: simulation_interfaces/Bounds\nuint8 TYPE_EMPTY=0\nuint8 TYPE_BOX=1\nuint8 TYPE_CONVEX_HULL=2\nuint8 TYPE_SPHERE=3\nuint8 type\ngeometry_msgs/Vector3[] points\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n",
	New:    func() Message { return new(GetEntitiesRequest) },
}

// Type implements Message.
func (*GetEntitiesRequest) Type() *Type { return typeGetEntitiesRequest }

func (m *GetEntitiesRequest) encode(e encoder) encoder {
	e = m.Filters.encode(e)
	return e
}

func (m *GetEntitiesRequest) decode(d *decoder) {
	m.Filters.decode(d)
}

// GetEntitiesResponse is simulation_interfaces/srv/GetEntities_Response.
type GetEntitiesResponse struct {
	Result   Result
	Entities []string
}

var typeGetEntitiesResponse = &Type{
	Name:   "simulation_interfaces/srv/GetEntities_Response",
	Hash:   "RIHS01_dd1916edbdc659d355e77980b16ed6eb4d41d5ff445557931ed65c58b00f7b2c",
	Schema: "simulation_interfaces/Result result\nstring[] entities\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n",
	New:    func() Message { return new(GetEntitiesResponse) },
}

// Type implements Message.
func (*GetEntitiesResponse) Type() *Type { return typeGetEntitiesResponse }

func (m *GetEntitiesResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	e = e.count(len(m.Entities))
	for i := range m.Entities {
		e = e.string(m.Entities[i])
	}
	return e
}

func (m *GetEntitiesResponse) decode(d *decoder) {
	m.Result.decode(d)
	m.Entities = resize(m.Entities, d.count(4, 0))
	for i := range m.Entities {
		m.Entities[i] = d.string(m.Entities[i], 0)
	}
}

// GetEntityStateRequest is simulation_interfaces/srv/GetEntityState_Request.
type GetEntityStateRequest struct {
	Entity string
}

var typeGetEntityStateRequest = &Type{
	Name:   "simulation_interfaces/srv/GetEntityState_Request",
	Hash:   "RIHS01_580141cc957c4ee99a7e46bc545db351ab9ce6c3099d4092b1186ddc6a38bd5a",
	Schema: "string entity\n",
	New:    func() Message { return new(GetEntityStateRequest) },
}

// Type implements Message.
func (*GetEntityStateRequest) Type() *Type { return typeGetEntityStateRequest }

func (m *GetEntityStateRequest) encode(e encoder) encoder {
	e = e.string(m.Entity)
	return e
}

func (m *GetEntityStateRequest) decode(d *decoder) {
	m.Entity = d.string(m.Entity, 0)
}

// GetEntityStateResponse is simulation_interfaces/srv/GetEntityState_Response.
type GetEntityStateResponse struct {
	Result Result
	State  EntityState
}

var typeGetEntityStateResponse = &Type{
	Name:   "simulation_interfaces/srv/GetEntityState_Response",
	Hash:   "RIHS01_125f1ca9dc2fc072443deb28587bbb1026fa34db4dfaf59e9a6b7128e0c81331",
	Schema: "simulation_interfaces/Result result\nsimulation_interfaces/EntityState state\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n================================================================================\nMSG: simulation_interfaces/EntityState\nstd_msgs/Header header\ngeometry_msgs/Pose pose\ngeometry_msgs/Twist twist\ngeometry_msgs/Accel acceleration\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n================================================================================\nMSG: geometry_msgs/Pose\ngeometry_msgs/Point position\ngeometry_msgs/Quaternion orientation\n================================================================================\nMSG: geometry_msgs/Point\nfloat64 x\nfloat64 y\nfloat64 z\n================================================================================\nMSG: geometry_msgs/Quaternion\nfloat64 x\nfloat64 y\nfloat64 z\nfloat64 w\n================================================================================\nMSG: geometry_msgs/Twist\ngeometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n================================================================================\nMSG: geometry_msgs/Accel\ngeometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n",
	New:    func() Message { return new(GetEntityStateResponse) },
}

// Type implements Message.
func (*GetEntityStateResponse) Type() *Type { return typeGetEntityStateResponse }

func (m *GetEntityStateResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	e = m.State.encode(e)
	return e
}

func (m *GetEntityStateResponse) decode(d *decoder) {
	m.Result.decode(d)
	m.State.decode(d)
}

// GetEntitiesStatesRequest is simulation_interfaces/srv/GetEntitiesStates_Request.
type GetEntitiesStatesRequest struct {
	Filters EntityFilters
}

var typeGetEntitiesStatesRequest = &Type{
	Name:   "simulation_interfaces/srv/GetEntitiesStates_Request",
	Hash:   "RIHS01_0af5302d3526834e83bd9861fbcc5214af2b9a4b0c93a965840fb1a6c2891724",
	Schema: "simulation_interfaces/EntityFilters filters\n================================================================================\nMSG: simulation_interfaces/EntityFilters\nstring filter\nsimulation_interfaces/EntityCategory[] categories\nsimulation_interfaces/TagsFilter tags\nsimulation_interfaces/Bounds bounds\n================================================================================\nMSG: simulation_interfaces/EntityCategory\nuint8 CATEGORY_OBJECT=0\nuint8 CATEGORY_ROBOT=1\nuint8 CATEGORY_HUMAN=2\nuint8 CATEGORY_DYNAMIC_OBJECT=4\nuint8 CATEGORY_STATIC_OBJECT=5\nuint8 category\n================================================================================\nMSG: simulation_interfaces/TagsFilter\nstring[] tags\nuint8 filter_mode\n================================================================================\nMSG: simulation_interfaces/Bounds\nuint8 TYPE_EMPTY=0\nuint8 TYPE_BOX=1\nuint8 TYPE_CONVEX_HULL=2\nuint8 TYPE_SPHERE=3\nuint8 type\ngeometry_msgs/Vector3[] points\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n",
	New:    func() Message { return new(GetEntitiesStatesRequest) },
}

// Type implements Message.
func (*GetEntitiesStatesRequest) Type() *Type { return typeGetEntitiesStatesRequest }

func (m *GetEntitiesStatesRequest) encode(e encoder) encoder {
	e = m.Filters.encode(e)
	return e
}

func (m *GetEntitiesStatesRequest) decode(d *decoder) {
	m.Filters.decode(d)
}

// GetEntitiesStatesResponse is simulation_interfaces/srv/GetEntitiesStates_Response.
type GetEntitiesStatesResponse struct {
	Result   Result
	Entities []string
	States   []EntityState
}

var typeGetEntitiesStatesResponse = &Type{
	Name:   "simulation_interfaces/srv/GetEntitiesStates_Response",
	Hash:   "RIHS01_b651848f4d93a2b0ec5ec3f36659297ca30547c499f933eb279b60f8be434315",
	Schema: "simulation_interfaces/Result result\nstring[] entities\nsimulation_interfaces/EntityState[] states\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n================================================================================\nMSG: simulation_interfaces/EntityState\nstd_msgs/Header header\ngeometry_msgs/Pose pose\ngeometry_msgs/Twist twist\ngeometry_msgs/Accel acceleration\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n================================================================================\nMSG: geometry_msgs/Pose\ngeometry_msgs/Point position\ngeometry_msgs/Quaternion orientation\n================================================================================\nMSG: geometry_msgs/Point\nfloat64 x\nfloat64 y\nfloat64 z\n================================================================================\nMSG: geometry_msgs/Quaternion\nfloat64 x\nfloat64 y\nfloat64 z\nfloat64 w\n================================================================================\nMSG: geometry_msgs/Twist\ngeometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n================================================================================\nMSG: geometry_msgs/Accel\ngeometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n",
	New:    func() Message { return new(GetEntitiesStatesResponse) },
}

// Type implements Message.
func (*GetEntitiesStatesResponse) Type() *Type { return typeGetEntitiesStatesResponse }

func (m *GetEntitiesStatesResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	e = e.count(len(m.Entities))
	for i := range m.Entities {
		e = e.string(m.Entities[i])
	}
	e = e.count(len(m.States))
	for i := range m.States {
		e = m.States[i].encode(e)
	}
	return e
}

func (m *GetEntitiesStatesResponse) decode(d *decoder) {
	m.Result.decode(d)
	m.Entities = resize(m.Entities, d.count(4, 0))
	for i := range m.Entities {
		m.Entities[i] = d.string(m.Entities[i], 0)
	}
	m.States = resize(m.States, d.count(164, 0))
	for i := range m.States {
		m.States[i].decode(d)
	}
}

// SetEntityStateRequest is simulation_interfaces/srv/SetEntityState_Request.
type SetEntityStateRequest struct {
	Entity          string
	State           EntityState
	SetPose         bool // from Lyrical on
	SetTwist        bool // from Lyrical on
	SetAcceleration bool // from Lyrical on
}

var typeSetEntityStateRequest = &Type{
	Name:   "simulation_interfaces/srv/SetEntityState_Request",
	Hash:   "RIHS01_95cdfbffcd9c4d0133b2079bdcadd4420ce86dd255c11a3dfed7f9f907fd304d",
	Schema: "string entity\nsimulation_interfaces/EntityState state\n================================================================================\nMSG: simulation_interfaces/EntityState\nstd_msgs/Header header\ngeometry_msgs/Pose pose\ngeometry_msgs/Twist twist\ngeometry_msgs/Accel acceleration\n================================================================================\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n================================================================================\nMSG: geometry_msgs/Pose\ngeometry_msgs/Point position\ngeometry_msgs/Quaternion orientation\n================================================================================\nMSG: geometry_msgs/Point\nfloat64 x\nfloat64 y\nfloat64 z\n================================================================================\nMSG: geometry_msgs/Quaternion\nfloat64 x\nfloat64 y\nfloat64 z\nfloat64 w\n================================================================================\nMSG: geometry_msgs/Twist\ngeometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n================================================================================\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n================================================================================\nMSG: geometry_msgs/Accel\ngeometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n",
	New:    func() Message { return new(SetEntityStateRequest) },
}

// Type implements Message.
func (*SetEntityStateRequest) Type() *Type { return typeSetEntityStateRequest }

func (m *SetEntityStateRequest) encode(e encoder) encoder {
	e = e.string(m.Entity)
	e = m.State.encode(e)
	if e.format == LyricalCDR {
		e = e.bool(m.SetPose)
	}
	if e.format == LyricalCDR {
		e = e.bool(m.SetTwist)
	}
	if e.format == LyricalCDR {
		e = e.bool(m.SetAcceleration)
	}
	return e
}

func (m *SetEntityStateRequest) decode(d *decoder) {
	m.Entity = d.string(m.Entity, 0)
	m.State.decode(d)
	m.SetPose = true
	if d.format == LyricalCDR {
		m.SetPose = d.bool()
	}
	m.SetTwist = true
	if d.format == LyricalCDR {
		m.SetTwist = d.bool()
	}
	m.SetAcceleration = true
	if d.format == LyricalCDR {
		m.SetAcceleration = d.bool()
	}
}

// SetEntityStateResponse is simulation_interfaces/srv/SetEntityState_Response.
type SetEntityStateResponse struct {
	Result Result
}

// The constants of SetEntityStateResponse.
const (
	SetEntityStateResponseInvalidPose uint8 = 101
)

var typeSetEntityStateResponse = &Type{
	Name:   "simulation_interfaces/srv/SetEntityState_Response",
	Hash:   "RIHS01_bbd9bcb2def000f1ed8cb9482abff46c5a11cfe4184203f336b920f249d757f4",
	Schema: "uint8 INVALID_POSE=101\nsimulation_interfaces/Result result\n================================================================================\nMSG: simulation_interfaces/Result\nuint8 RESULT_FEATURE_UNSUPPORTED=0\nuint8 RESULT_OK=1\nuint8 RESULT_NOT_FOUND=2\nuint8 RESULT_INCORRECT_STATE=3\nuint8 RESULT_OPERATION_FAILED=4\nuint8 result\nstring error_message\n",
	New:    func() Message { return new(SetEntityStateResponse) },
}

// Type implements Message.
func (*SetEntityStateResponse) Type() *Type { return typeSetEntityStateResponse }

func (m *SetEntityStateResponse) encode(e encoder) encoder {
	e = m.Result.encode(e)
	return e
}

func (m *SetEntityStateResponse) decode(d *decoder) {
	m.Result.decode(d)
}

// GetSimulatorFeaturesService is simulation_interfaces/srv/GetSimulatorFeatures.
var GetSimulatorFeaturesService = &Service{
	Name:     "simulation_interfaces/srv/GetSimulatorFeatures",
	Hash:     "RIHS01_abb9439c8cf196722a469fb6c68b44b484f198c2a1356ac38849a29c2a20a794",
	Request:  typeGetSimulatorFeaturesRequest,
	Response: typeGetSimulatorFeaturesResponse,
}

// GetSimulationStateService is simulation_interfaces/srv/GetSimulationState.
var GetSimulationStateService = &Service{
	Name:     "simulation_interfaces/srv/GetSimulationState",
	Hash:     "RIHS01_3362dcebee4b1afebbf9c4beee5c79c1455385aded62092a892d61fde8644f30",
	Request:  typeGetSimulationStateRequest,
	Response: typeGetSimulationStateResponse,
}

// SetSimulationStateService is simulation_interfaces/srv/SetSimulationState.
var SetSimulationStateService = &Service{
	Name:     "simulation_interfaces/srv/SetSimulationState",
	Hash:     "RIHS01_a868b916dce49974f637ba252141258c4b07b0c06858b88af560e3eb6bfbcb30",
	Request:  typeSetSimulationStateRequest,
	Response: typeSetSimulationStateResponse,
}

// StepSimulationService is simulation_interfaces/srv/StepSimulation.
var StepSimulationService = &Service{
	Name:     "simulation_interfaces/srv/StepSimulation",
	Hash:     "RIHS01_913fe0653690ce6bf8f09f316e6a626747012e9fca31e26719910d417aa8565c",
	Request:  typeStepSimulationRequest,
	Response: typeStepSimulationResponse,
}

// ResetSimulationService is simulation_interfaces/srv/ResetSimulation.
var ResetSimulationService = &Service{
	Name:     "simulation_interfaces/srv/ResetSimulation",
	Hash:     "RIHS01_4ce285d7ff9b8ac70dcc95161f32bf54c05a6f4b13427990e41ab40c36c39646",
	Request:  typeResetSimulationRequest,
	Response: typeResetSimulationResponse,
}

// SpawnEntityService is simulation_interfaces/srv/SpawnEntity.
var SpawnEntityService = &Service{
	Name:     "simulation_interfaces/srv/SpawnEntity",
	Hash:     "RIHS01_d4c086345d4194a5fc4c9ae45095736ca4062b5cdac4d06a42dec93d683e03cf",
	Request:  typeSpawnEntityRequest,
	Response: typeSpawnEntityResponse,
}

// DeleteEntityService is simulation_interfaces/srv/DeleteEntity.
var DeleteEntityService = &Service{
	Name:     "simulation_interfaces/srv/DeleteEntity",
	Hash:     "RIHS01_ff7e96a5b83dc8e2bb34b8b034480028b3a24d9f8376b2c0590bac3704be3e28",
	Request:  typeDeleteEntityRequest,
	Response: typeDeleteEntityResponse,
}

// GetEntitiesService is simulation_interfaces/srv/GetEntities.
var GetEntitiesService = &Service{
	Name:     "simulation_interfaces/srv/GetEntities",
	Hash:     "RIHS01_cb90004c48cd50f37732fb008e22c34c261dd680a723bf0f85d8437ea4498bf7",
	Request:  typeGetEntitiesRequest,
	Response: typeGetEntitiesResponse,
}

// GetEntityStateService is simulation_interfaces/srv/GetEntityState.
var GetEntityStateService = &Service{
	Name:     "simulation_interfaces/srv/GetEntityState",
	Hash:     "RIHS01_749c91f2a2353d98367b64f2995a0f5842ce92a08ec1ffb3e185540a91557fb5",
	Request:  typeGetEntityStateRequest,
	Response: typeGetEntityStateResponse,
}

// GetEntitiesStatesService is simulation_interfaces/srv/GetEntitiesStates.
var GetEntitiesStatesService = &Service{
	Name:     "simulation_interfaces/srv/GetEntitiesStates",
	Hash:     "RIHS01_0a76170d0c1c90e1eaf805cfab78ea801d1f82df309a28c1f0fae4b570f19754",
	Request:  typeGetEntitiesStatesRequest,
	Response: typeGetEntitiesStatesResponse,
}

// SetEntityStateService is simulation_interfaces/srv/SetEntityState.
var SetEntityStateService = &Service{
	Name:     "simulation_interfaces/srv/SetEntityState",
	Hash:     "RIHS01_ca210e7d2b66629ae133c8e1edf5246e618106d75c78ed0556c0e7a33c59ee5e",
	Request:  typeSetEntityStateRequest,
	Response: typeSetEntityStateResponse,
}
