package ros1

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"strings"

	"paddock/rosbridge/internal/ros"
)

// Config holds a node's name and addresses.
type Config struct {
	// Name is the full name, such as "/robot_1/paddock_bridge".
	Name string
	// Master is the master's URI.
	Master string
	// Host is the name or address at which others reach the node. With a loopback one the
	// node listens there alone, and otherwise on every address, as ROS does.
	Host string
	// CommandTopic, if set, is the full name of the topic that drives the node's robot. See CheckCommandTopic.
	CommandTopic string
	// OnShutdown, if set, is called when the master or "rosnode kill" tells the node to end.
	// The node unregisters, but serves its peers until Close.
	OnShutdown func(reason string)
}

const (
	defaultMaster = "http://localhost:11311"
	loopback      = "127.0.0.1"
)

var validHost = regexp.MustCompile(`^[\w.-]+$`)

// Configure reads ROS 1's variables, and the arguments that override them. It returns
// the arguments that are left, as ROS 2 writes them, with ROS_NAMESPACE as the last rule.
// The caller sets Name.
func Configure(getenv func(string) string, args ros.Args) (config Config, rest ros.Args, err error) {
	special, rest := splitSpecial(args)
	// setting returns the value and the name of the first of these settings that is given.
	setting := func(names ...string) (value, name string) {
		for _, name := range names {
			value = special[name]
			if !strings.HasPrefix(name, "__") {
				value = strings.TrimSpace(getenv(name))
			}
			if value != "" {
				return value, name
			}
		}
		return "", ""
	}

	if namespace, name := setting("ROS_NAMESPACE"); namespace != "" {
		rule := namespaceRule(namespace)
		if _, err := ros.NewNames("node", []string{rule}); err != nil {
			return config, rest, fmt.Errorf("%s is %q: between slashes use letters, digits and _, and start with no digit", name, namespace)
		}
		rest.Remaps = append(rest.Remaps, rule)
	}

	uri, name := setting("__master", "ROS_MASTER_URI")
	config.Master = cmp.Or(uri, defaultMaster)
	master, err := url.Parse(config.Master)
	if err != nil || master.Scheme != "http" || master.Hostname() == "" {
		return config, rest, fmt.Errorf("%s is %q: give a URI such as %s", name, uri, defaultMaster)
	}

	host, name := setting("__hostname", "__ip", "ROS_HOSTNAME", "ROS_IP")
	address, notAddress := netip.ParseAddr(host)
	if host != "" && (notAddress != nil && !validHost.MatchString(host) || address.IsUnspecified()) {
		return config, rest, fmt.Errorf("%s is %q: give the name or address at which other nodes reach this machine, with no port", name, host)
	}
	config.Host, err = ownHost(host, master.Hostname())
	return config, rest, err
}

// splitSpecial takes out ROS 1's own "__key:=value" and "_parameter:=value".
func splitSpecial(args ros.Args) (special map[string]string, rest ros.Args) {
	special, rest = map[string]string{}, ros.Args{Parameters: map[string]string{}, Ignored: args.Ignored}
	maps.Copy(rest.Parameters, args.Parameters)
	for _, rule := range args.Remaps {
		switch from, to, _ := strings.Cut(rule, ":="); {
		case from == "__master", from == "__hostname", from == "__ip", from == "__log":
			special[from] = to
		case from == "__ns":
			rest.Remaps = append(rest.Remaps, namespaceRule(to))
		case strings.HasPrefix(from, "_") && !strings.HasPrefix(from, "__"):
			rest.Parameters[from[1:]] = to
		default:
			rest.Remaps = append(rest.Remaps, rule)
		}
	}
	return special, rest
}

// namespaceRule returns the remapping rule for a namespace. In ROS 1 the slashes around one are
// optional.
func namespaceRule(namespace string) string { return "__ns:=/" + strings.Trim(namespace, "/") }

// ownHost returns the host that the node advertises. That is loopback, unless a host is given or the
// master is on another machine.
func ownHost(given, master string) (string, error) {
	switch {
	case given != "":
		return given, nil
	case isLoopback(master):
		return loopback, nil
	}
	name, err := os.Hostname()
	if err != nil {
		return "", fmt.Errorf("this machine has no name, so set ROS_IP: %w", err)
	}
	return name, nil
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func (c Config) listenAddress() string {
	switch {
	case !isLoopback(c.Host):
		return ":0"
	case net.ParseIP(c.Host) == nil:
		return loopback + ":0"
	}
	return net.JoinHostPort(c.Host, "0")
}
