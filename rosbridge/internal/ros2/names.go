package ros2

import (
	"strings"

	"paddock/msgs"
	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/rtps"
)

func topicName(name string) string   { return "rt" + name }
func requestName(name string) string { return "rq" + name + "Request" }
func replyName(name string) string   { return "rr" + name + "Reply" }

// rosName turns a DDS topic back into the name of its ROS topic or service.
func rosName(topic string) string {
	for prefix, suffix := range map[string]string{"rt/": "", "rq/": "Request", "rr/": "Reply"} {
		if name, ok := strings.CutPrefix(topic, prefix); ok {
			return "/" + strings.TrimSuffix(name, suffix)
		}
	}
	return topic
}

// describe returns the DDS endpoint for a ROS type and QoS.
func describe(topic string, typ *msgs.Type, qos ros.QoS) rtps.Endpoint {
	endpoint := rtps.Endpoint{
		Topic: topic,
		Type:  typ.DDSName(),
		QoS:   rtps.QoS{Reliable: !qos.BestEffort, TransientLocal: qos.Latched, Depth: qos.Depth},
	}
	if typ.Hash != "" {
		endpoint.UserData = "typehash=" + typ.Hash + ";"
	}
	if qos.Relay {
		endpoint.UserData += relayKey + "=1;"
	}
	if qos.Simulator {
		endpoint.UserData += simulatorKey + "=1;"
	}
	return endpoint
}

// simulatorKey marks ros.QoS.Simulator in user data.
const simulatorKey = "paddocksim"

// keptApart spares the bridges of one graph from sending their transforms to each other.
func keptApart(writer, reader *rtps.Endpoint) bool {
	return userValue(reader, simulatorKey) != "" && (userValue(writer, simulatorKey) != "" || isRelay(writer))
}

// relayKey marks ros.QoS.Relay in user data, where ROS allows only letters and digits in a key.
const relayKey = "paddockrelay"

func isRelay(endpoint *rtps.Endpoint) bool { return userValue(endpoint, relayKey) != "" }

// announcedType returns the type name and hash that a peer's endpoint announces.
func announcedType(endpoint *rtps.Endpoint) *msgs.Type {
	typ := &msgs.Type{Name: rmw.TypeName(endpoint.Type)}
	// Passing on a malformed hash would make other peers warn.
	if hash := userValue(endpoint, "typehash"); rmw.IsHash(hash) {
		typ.Hash = hash
	}
	return typ
}

// userValue looks a key up in user data of the form "key=value;key=value;".
func userValue(endpoint *rtps.Endpoint, key string) string {
	for entry := range strings.SplitSeq(endpoint.UserData, ";") {
		if name, value, _ := strings.Cut(entry, "="); name == key {
			return value
		}
	}
	return ""
}
