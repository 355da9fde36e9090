package ros2

import (
	"fmt"
	"maps"
	"slices"

	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

// Mismatches implements ros.Node.
func (n *Node) Mismatches() (mismatches []ros.Mismatch) {
	ours := map[string][]*rtps.Endpoint{}
	for _, endpoint := range n.graph.ownEndpoints() {
		ours[endpoint.Topic] = append(ours[endpoint.Topic], endpoint)
	}
	for _, topic := range slices.Sorted(maps.Keys(ours)) {
		for _, theirs := range n.participant.Endpoints(topic) {
			if reason := mismatchReason(ours[topic], theirs); reason != "" {
				mismatches = append(mismatches, ros.Mismatch{Topic: rosName(topic), Peer: theirs.GUID.Prefix().String(), Reason: reason})
			}
		}
	}
	return mismatches
}

// mismatchReason explains why a peer's endpoint matches none of our endpoints of the opposite kind. It
// returns "" if one matches or there is none.
func mismatchReason(ours []*rtps.Endpoint, theirs *rtps.Endpoint) (reason string) {
	for _, own := range ours {
		if own.IsWriter == theirs.IsWriter {
			continue
		}
		writer, reader, unmet := own, theirs, "it wants %s, and we offer %s"
		if theirs.IsWriter {
			writer, reader, unmet = theirs, own, "we need %s, and it offers %s"
		}
		switch policy := rtps.Mismatch(writer, reader); {
		case policy == "":
			return ""
		case policy == "type":
			reason = fmt.Sprintf(unmet, rmw.TypeName(reader.Type), rmw.TypeName(writer.Type))
		case policy == "reliability":
			reason = fmt.Sprintf(unmet, "reliable", "best effort")
		case policy == "durability" && !writer.QoS.TransientLocal:
			reason = fmt.Sprintf(unmet, "transient local", "volatile")
		default:
			reason = fmt.Sprintf("it sets the %s policy, and we support only the default", policy)
		}
	}
	return reason
}
