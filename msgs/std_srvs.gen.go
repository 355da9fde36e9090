// Code generated from types/ by internal/generate. DO NOT EDIT.

package msgs

// TriggerRequest is std_srvs/srv/Trigger_Request.
type TriggerRequest struct {
}

var typeTriggerRequest = &Type{
	Name:       "std_srvs/srv/Trigger_Request",
	Hash:       "RIHS01_d010825374ce8918e72bfd826c82603e60f45419e932ea976f807b74a863a199",
	Schema:     "\n",
	MD5:        "d41d8cd98f00b204e9800998ecf8427e",
	Definition: "\n",
	New:        func() Message { return new(TriggerRequest) },
}

// Type implements Message.
func (*TriggerRequest) Type() *Type { return typeTriggerRequest }

func (m *TriggerRequest) encode(e encoder) encoder {
	if e.format != ROS1 {
		e = e.uint8(0)
	}
	return e
}

func (m *TriggerRequest) decode(d *decoder) {
}

// TriggerResponse is std_srvs/srv/Trigger_Response.
type TriggerResponse struct {
	Success bool
	Message string
}

var typeTriggerResponse = &Type{
	Name:       "std_srvs/srv/Trigger_Response",
	Hash:       "RIHS01_2d946c21e2fc3f1e9ca6986a8191d85fcc70097a8bb7771a053564bc47009cdf",
	Schema:     "bool success\nstring message\n",
	MD5:        "937c9679a518e3a18d831e57125ea522",
	Definition: "bool success\nstring message\n",
	New:        func() Message { return new(TriggerResponse) },
}

// Type implements Message.
func (*TriggerResponse) Type() *Type { return typeTriggerResponse }

func (m *TriggerResponse) encode(e encoder) encoder {
	e = e.bool(m.Success)
	e = e.string(m.Message)
	return e
}

func (m *TriggerResponse) decode(d *decoder) {
	m.Success = d.bool()
	m.Message = d.string(m.Message, 0)
}

// TriggerService is std_srvs/srv/Trigger.
var TriggerService = &Service{
	Name:     "std_srvs/srv/Trigger",
	Hash:     "RIHS01_eeff2cd6fa5ad9d27cdf4dec64818317839b62f212a91e6b5304b634b2062c5f",
	MD5:      "937c9679a518e3a18d831e57125ea522",
	Request:  typeTriggerRequest,
	Response: typeTriggerResponse,
}
