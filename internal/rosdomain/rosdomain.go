// Package rosdomain finds a ROS 2 domain that nothing on this host uses, and reserves it. "This host"
// means the network namespace, so all users, and all containers that share a network, see each other's
// claims. A claim is an open UDP port, which the system releases however its process ends.
//
// "simcore test" claims a domain for each robot that has a command, also if there is only one:
//
//	domain, err := rosdomain.Claim(rosdomain.Preferred(os.Getenv))
//	if err != nil {
//		return err
//	}
//	defer domain.Release() // once the command, and all that it started, has ended
//	cmd.Env = append(cmd.Environ(), domain.Environment(os.Getenv)...)
//
// The command needs no proof of the claim. A bridge that finds ROS_DOMAIN_ID set uses that
// domain whoever holds it, and refuses only to share a cmd_vel with another robot. So
// "rosbridge run" and the launch files work inside the command as they do anywhere else.
package rosdomain

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
)

// Last is the highest domain that Claim picks, because the ports of later ones are in Linux's
// ephemeral range. The lowest is 1, since ROS programs join domain 0 by default.
const Last = 101

// The layout of a domain's ports is that of the RTPS specification, section 9.6.1.
const (
	basePort       = 7400
	portsPerDomain = 250
	// claimOffset lies between the multicast ports and the unicast ones, where DDS opens none.
	claimOffset   = 9
	unicastOffset = 10
	// searchedParticipants keeps the search of the last domain below Linux's ephemeral ports.
	searchedParticipants = 54
)

// Domain is a held domain.
type Domain struct {
	ID    int
	claim net.PacketConn
}

// Claim holds the first domain, counting from preferred and wrapping within 1 to Last, that
// is neither held nor used by a DDS program. Any number of goroutines and processes may call it.
func Claim(preferred int) (*Domain, error) {
	var cause error
	for step := range Last {
		domain, err := Hold((max(preferred, 1)-1+step)%Last + 1)
		if err == nil {
			if err = checkUnused(domain.ID); err == nil {
				return domain, nil
			}
			domain.Release()
		}
		cause = err
	}
	return nil, fmt.Errorf("none of the ROS domains 1 to %d is free on this host (%w): run fewer robots at once, or give each a container", Last, errors.Unwrap(cause))
}

// Hold reserves the given domain so that Claim skips it, whether or not DDS programs use it. It fails
// if the domain is reserved already.
func Hold(id int) (*Domain, error) {
	claim, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: firstPort(id) + claimOffset})
	if err != nil {
		return nil, err
	}
	return &Domain{ID: id, claim: claim}, nil
}

// Release gives the domain up. Calling it again does nothing.
func (d *Domain) Release() { _ = d.claim.Close() }

func firstPort(id int) int { return basePort + portsPerDomain*id }

// checkUnused fails if one of the domain's discovery ports is open. Every participant has
// the multicast port or a unicast one.
func checkUnused(id int) error {
	ports := []int{firstPort(id)}
	for index := range searchedParticipants {
		ports = append(ports, firstPort(id)+unicastOffset+2*index)
	}
	for _, port := range ports {
		probe, err := net.ListenUDP("udp", &net.UDPAddr{Port: port})
		if err != nil {
			return err
		}
		_ = probe.Close()
	}
	return nil
}

// Preferred returns the caller's own ROS_DOMAIN_ID as the place for Claim to start, or 1 if
// it has none. Getenv is such as os.Getenv.
func Preferred(getenv func(string) string) int {
	id, _ := strconv.ParseUint(strings.TrimSpace(getenv("ROS_DOMAIN_ID")), 0, 8) // 0 if unset
	return max(int(id), 1)
}

// Environment returns the variables, as NAME=value, that put a command in the domain. A claim
// says nothing of other hosts, so they include Confinement's, unless BRIDGE_OPEN_DISCOVERY is true.
func (d *Domain) Environment(getenv func(string) string) []string {
	variables := []string{"ROS_DOMAIN_ID=" + strconv.Itoa(d.ID)}
	if getenv("ROBOT_ID") != "" {
		// The variable is left over from "rosbridge env". Clear it, or a launch file would assume that
		// this domain already has a bridge.
		variables = append(variables, "ROBOT_ID=")
	}
	if open, _ := strconv.ParseBool(getenv("BRIDGE_OPEN_DISCOVERY")); open {
		return variables
	}
	confinement := Confinement(getenv)
	for _, name := range slices.Sorted(maps.Keys(confinement)) {
		variables = append(variables, name+"="+confinement[name])
	}
	return variables
}
