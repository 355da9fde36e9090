package middleware

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"paddock/rosbridge/internal/rmwzenoh"
	"paddock/rosbridge/internal/ros"
)

const (
	zenohRMW = "rmw_zenoh_cpp"
	// observerWait is how long a router gets to tell of its whole graph.
	observerWait = 6 * time.Second

	// loopbackOnly also holds for a router that a stack starts itself, which reads the same variable.
	loopbackOnly = `scouting/multicast/enabled=false;listen/endpoints=["tcp/127.0.0.1:%d"]`
	// Beside a stack on the world's clock, Zenoh's leases would run out, and each message's stamp would be
	// logged as an error. These settings, in milliseconds, amount to 23 days and 30 years.
	longLease             = "transport/link/tx/lease=2000000000"
	skewVariable, anySkew = "UHLC_MAX_DELTA_MS", "1000000000000"
)

// onZenoh is ROS 2 on rmw_zenoh.
type onZenoh struct {
	config rmwzenoh.Config
	getenv func(string) string
	// routerProgram is set if the graph has a router of its own.
	routerProgram string
}

func (z onZenoh) Domain() int         { return z.config.Domain }
func (z onZenoh) DomainsInUse() []int { return rmwzenoh.DomainsInUse(z.config.Routers) }

func (z onZenoh) InDomain(domain int) ROS2 {
	if z.config.Domain = domain; z.routerProgram != "" {
		z.config.Routers = []string{fmt.Sprint("127.0.0.1:", ownRouterPort(domain))}
	}
	return z
}

// Confined gives the graph a router of its own, unless the user has chosen one.
func (z onZenoh) Confined() (_ ROS2, err error) {
	if !z.config.RoutersChosen || z.namesARobotsRouter() {
		z.routerProgram, err = findRouter(z.getenv)
	}
	return z.InDomain(z.config.Domain), err
}

// namesARobotsRouter reports whether the override is left from "rosbridge env". That router may have gone with its robot.
func (z onZenoh) namesARobotsRouter() bool {
	address, _ := netip.ParseAddrPort(z.config.Routers[0]) // a host's name gives no loopback address
	return address.Addr().IsLoopback() && int(address.Port()) >= ownRouterPort(0) &&
		strings.Contains(z.getenv(rmwzenoh.OverrideVariable), z.ownRouterSettings())
}

// connectSetting leads a node to the graph's routers.
func (z onZenoh) connectSetting() string {
	var endpoints []string
	for _, router := range z.config.Routers {
		endpoints = append(endpoints, "tcp/"+router)
	}
	list, _ := json.Marshal(endpoints) // strings always encode
	return "connect/endpoints=" + string(list)
}

// ownRouterSettings also keep the node on loopback.
func (z onZenoh) ownRouterSettings() string {
	return joinSettings(z.connectSetting(), fmt.Sprintf(loopbackOnly, 0))
}

func (z onZenoh) Prepare(ctx context.Context, stackClock bool) (e Environment, err error) {
	connect, users := z.connectSetting(), z.getenv(rmwzenoh.OverrideVariable)
	e.Public = map[string]string{"RMW_IMPLEMENTATION": zenohRMW}
	var added string
	if stackClock {
		added, e.Public[skewVariable] = longLease, anySkew
	}
	if z.routerProgram != "" {
		// A robot that joins this router later may have a stack's clock, even if this one has none.
		settings := joinSettings(users, longLease, fmt.Sprintf(loopbackOnly, ownRouterPort(z.config.Domain)))
		e.Stop, err = keepRouter(ctx, z.routerProgram, z.config.Routers[0], rmwzenoh.OverrideVariable+"="+settings, skewVariable+"="+anySkew)
		added, connect = joinSettings(z.ownRouterSettings(), added), ""
	}
	e.Public[rmwzenoh.OverrideVariable] = joinSettings(connect, added)
	e.Private = map[string]string{rmwzenoh.OverrideVariable: joinSettings(users, added)} // it may hold passwords
	return e, err
}

func joinSettings(lists ...string) string {
	return strings.Join(slices.DeleteFunc(lists, func(list string) bool { return list == "" }), ";")
}

func (z onZenoh) Start(_ context.Context, options Options) (ros.Node, error) {
	config := z.config
	config.Name, config.CommandTopic, config.OnTopicConflict = options.Name, options.CommandTopic, options.OnTopicConflict
	node, err := rmwzenoh.NewNode(config)
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 2 node: %w", err)
	}
	return finishROS2Node(node, options, "domain", config.Domain, "rmw", zenohRMW)
}

func (z onZenoh) Observe(ctx context.Context, name string) (*Observer, error) {
	config := z.config
	config.Name = "/_" + name // ROS hides such a name
	node, err := rmwzenoh.NewNode(config)
	if err != nil {
		return nil, fmt.Errorf("starting the ROS 2 node: %w", err)
	}
	select {
	case <-node.Tried():
	case <-ctx.Done():
	case <-time.After(observerWait):
	}
	if err := node.Status(); err != nil {
		_ = node.Close() // it never fails
		return nil, Problem{
			fmt.Sprintf("no Zenoh router answers at %s: %v", z.routers(), err),
			`start "ros2 run rmw_zenoh_cpp rmw_zenohd", or use "rosbridge run", or give this shell the stack's ` + rmwzenoh.OverrideVariable,
		}
	}
	return &Observer{Node: node, Tracer: node, Snapshot: node.Snapshot}, nil
}

// routers has one spelling for this host's loopback.
func (z onZenoh) routers() string {
	return strings.ReplaceAll(strings.Join(z.config.Routers, " or "), "127.0.0.1:", "localhost:")
}

func (z onZenoh) Describe() Description {
	where := fmt.Sprintf("domain %d, at the Zenoh router %s", z.config.Domain, z.routers())
	return Description{
		Place: "in ROS " + where, Reach: "in " + where, LooseQoS: true,
		Meeting: "with this ROS_DOMAIN_ID, this router and RMW_IMPLEMENTATION=" + zenohRMW,
	}
}
