package ros2

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"time"

	"paddock/rosbridge/internal/rmw"
	"paddock/rosbridge/internal/rtps"
)

// Config describes a node.
type Config struct {
	Name      string
	Namespace string // "" means "/"

	Domain      int
	Range       rtps.Range
	StaticPeers []netip.Addr

	// CommandTopic, if set, is the full name of the topic that drives the node's robot. If another
	// robot uses the same topic, NewNode fails with a ros.TopicConflictError. If the conflict appears later, the
	// newer of the two nodes passes such an error to OnTopicConflict.
	CommandTopic    string
	OnTopicConflict func(error)

	// StackClock is set if other nodes may run on a clock that is not real time.
	StackClock rtps.StackClock

	// DiscoveryProblems are the settings that keep other nodes from finding this one.
	DiscoveryProblems []DiscoveryProblem

	Logger *slog.Logger // nil means slog.Default()
}

// DiscoveryProblem is a setting that hinders discovery, and what to do about it.
type DiscoveryProblem struct{ Cause, Remedy string }

const lookupTimeout = 3 * time.Second

// ConfigFromEnv reads the domain and the discovery settings from ROS's variables, with
// getenv such as os.Getenv. What ROS itself only warns about is logged here too.
func ConfigFromEnv(getenv func(string) string, logger *slog.Logger) (Config, error) {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	config := Config{Logger: cmp.Or(logger, slog.Default())}
	var err error
	if config.Domain, err = rmw.Domain(getenv); err != nil {
		return config, err
	}
	config.warnOfUnsupported(get)
	if get("ROS_LOCALHOST_ONLY") == "1" {
		config.Range = rtps.Loopback
		// The names of releases run in alphabetical order.
		if confined := get("ROS_AUTOMATIC_DISCOVERY_RANGE"); get("ROS_DISTRO") >= "kilted" && confined != "LOCALHOST" && confined != "OFF" {
			config.warn("ROS_LOCALHOST_ONLY confines the bridge but not the stack, since ROS ignores it from Kilted on", "set ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST too")
		}
		return config, nil
	}
	switch text := get("ROS_AUTOMATIC_DISCOVERY_RANGE"); text {
	case "", "SUBNET", "SYSTEM_DEFAULT":
	case "LOCALHOST":
		config.Range = rtps.Localhost
	case "OFF":
		config.Range = rtps.Off
		config.warn("ROS_AUTOMATIC_DISCOVERY_RANGE is OFF, so no other node will see this one", "set it to LOCALHOST or SUBNET")
		return config, nil
	default:
		config.Range = rtps.Localhost
		config.warn(fmt.Sprintf("ROS_AUTOMATIC_DISCOVERY_RANGE is %s, so this node is taking LOCALHOST, as ROS does", text), "set it to SUBNET, LOCALHOST, OFF or SYSTEM_DEFAULT")
	}
	config.resolvePeers(get("ROS_STATIC_PEERS"))
	return config, nil
}

func (c *Config) warn(cause, remedy string) {
	c.DiscoveryProblems = append(c.DiscoveryProblems, DiscoveryProblem{cause, remedy})
	c.Logger.Warn(cause + ": " + remedy)
}

func (c *Config) resolvePeers(list string) {
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	for host := range strings.SplitSeq(list, ";") {
		host = strings.TrimSpace(host)
		if host == "" {
			continue
		}
		addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", host)
		if err != nil {
			c.warn(fmt.Sprintf("skipping %s in ROS_STATIC_PEERS (%v)", host, err), "list IPv4 addresses or host names, with ; between them")
		}
		for _, address := range addresses {
			c.StaticPeers = append(c.StaticPeers, address.Unmap())
		}
	}
}

// warnOfUnsupported warns of settings under which other nodes in this environment would not discover
// the bridge.
func (c *Config) warnOfUnsupported(get func(string) string) {
	if get("ROS_DISCOVERY_SERVER") != "" {
		c.warn("nodes that use ROS_DISCOVERY_SERVER cannot see the bridge", "unset it, and use ROS_STATIC_PEERS")
	}
	if get("ROS_SECURITY_ENABLE") == "true" {
		c.warn("nodes that use ROS_SECURITY_ENABLE cannot see the bridge, which has no DDS security", "unset it")
	}
}
