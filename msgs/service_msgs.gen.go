// Code generated from types/ by internal/generate. DO NOT EDIT.

package msgs

// ServiceEventInfo is service_msgs/msg/ServiceEventInfo.
type ServiceEventInfo struct {
	EventType      uint8
	Stamp          Time
	ClientGid      [16]uint8
	SequenceNumber int64
}

var typeServiceEventInfo = &Type{
	Name:   "service_msgs/msg/ServiceEventInfo",
	Hash:   "RIHS01_41bcbbe07a75c9b52bc96bfd5c24d7f0fc0a08c0cb7921b3373c5732345a6f45",
	Schema: "uint8 event_type\nbuiltin_interfaces/Time stamp\nchar[16] client_gid\nint64 sequence_number\n================================================================================\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n",
	New:    func() Message { return new(ServiceEventInfo) },
}

// Type implements Message.
func (*ServiceEventInfo) Type() *Type { return typeServiceEventInfo }

func (m *ServiceEventInfo) encode(e encoder) encoder {
	e = e.uint8(m.EventType)
	e = m.Stamp.encode(e)
	e = e.uint8s(m.ClientGid[:])
	e = e.uint64(uint64(m.SequenceNumber))
	return e
}

func (m *ServiceEventInfo) decode(d *decoder) {
	m.EventType = uint8(d.number(1))
	m.Stamp.decode(d)
	copy(m.ClientGid[:], d.take(len(m.ClientGid)))
	m.SequenceNumber = int64(d.number(8))
}
