package rtps

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"golang.org/x/net/ipv4"
)

// Range says how far a participant looks for others.
type Range int

// The ranges, from widest to narrowest.
const (
	// Subnet multicasts on every interface.
	Subnet Range = iota
	// Localhost searches this host and the static peers, and answers any participant that contacts it.
	Localhost
	// Loopback neither sends to other hosts nor receives from them, static peers included.
	Loopback
	// Off finds nobody and answers nobody.
	Off
)

const (
	indexesPerDomain = 120     // more would run into the next domain's ports
	probedIndexes    = 33      // ROS probes 32 indexes, so it finds us if we hold one of those
	maxOwnLocators   = 4       // Fast DDS ignores any further locators
	maxConnected     = 64      // sockets
	socketBuffer     = 4 << 20 // bytes
)

var (
	discoveryGroup = netip.AddrFrom4([4]byte{239, 255, 0, 1})
	loopback       = netip.AddrFrom4([4]byte{127, 0, 0, 1})
)

func groupPort(domain int) int { return 7400 + 250*domain }

func unicastPort(domain, index int) int { return groupPort(domain) + 10 + 2*index }

// network is a participant's sockets. One unicast port takes both discovery and data.
type network struct {
	unicast        *net.UDPConn
	group          *net.UDPConn // nil without multicast
	bound          netip.Addr
	port           uint16
	grantedBuffer  uint32 // for receiving, in bytes
	discoveryRange Range

	subnets    []netip.Prefix // this host's addresses, loopback aside
	multicasts []link         // where the group was joined
	groupAddr  netip.AddrPort
	probed     []netip.Addr // hosts that are searched by unicast
	domain     int

	local *udpSender
	// Each remote host has a socket of its own. Datagrams that wait for a dead host's ARP reply would
	// otherwise fill the send buffer for all hosts.
	remote map[netip.Addr]*udpSender
	// Peers on this host have a connected socket each, where the system makes that cheaper. A nil entry means that it has none.
	// The map is nil once the network is closed.
	connected map[netip.AddrPort]*connectedSender
}

// link is an interface with its first IPv4 address.
type link struct {
	device  net.Interface
	address netip.Addr
}

func openNetwork(config *Config) (*network, error) {
	n := &network{
		discoveryRange: config.Range,
		domain:         config.Domain,
		remote:         map[netip.Addr]*udpSender{},
		connected:      map[netip.AddrPort]*connectedSender{},
		groupAddr:      netip.AddrPortFrom(discoveryGroup, uint16(groupPort(config.Domain))),
	}
	bind, hosts := netip.IPv4Unspecified(), append([]netip.Addr{loopback}, config.StaticPeers...)
	if config.Range >= Loopback {
		bind, hosts = loopback, hosts[:1]
	}
	var err error
	if n.unicast, err = listenAtFreeIndex(bind, config.Domain); err != nil {
		return nil, fmt.Errorf("opening a UDP port for DDS: %w", err)
	}
	n.bound, n.port = bind, n.unicast.LocalAddr().(*net.UDPAddr).AddrPort().Port()
	maximizeBuffer(n.unicast.SetReadBuffer) // if the buffer stays small, retransmission makes up for the losses
	n.grantedBuffer = receiveBufferOf(n.unicast)
	if n.local, err = newUDPSender(n.unicast); err != nil {
		return nil, errors.Join(err, n.unicast.Close())
	}
	if config.Range == Off {
		return n, nil
	}
	n.probed = hosts
	err = n.joinGroup(n.scanInterfaces())
	if err != nil && config.Range == Subnet {
		config.Logger.Warn("DDS multicast is not available, so only this host and static peers will be found", "cause", err)
	}
	return n, nil
}

// listenAtFreeIndex takes the domain's lowest free participant port, or else any port.
func listenAtFreeIndex(address netip.Addr, domain int) (*net.UDPConn, error) {
	for index := 0; index < indexesPerDomain && unicastPort(domain, index) < 1<<16; index++ {
		conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: address.AsSlice(), Port: unicastPort(domain, index)})
		if err == nil {
			return conn, nil
		}
	}
	return net.ListenUDP("udp4", &net.UDPAddr{IP: address.AsSlice()})
}

// scanInterfaces records this host's addresses, and returns the interfaces to multicast on.
func (n *network) scanInterfaces() (usable []link) {
	interfaces, _ := net.Interfaces() // without them, probing loopback still works
	for _, device := range interfaces {
		wanted := device.Flags&net.FlagLoopback != 0 || n.discoveryRange == Subnet && device.Flags&net.FlagMulticast != 0
		addresses, _ := device.Addrs()
		for _, address := range addresses {
			subnet, err := netip.ParsePrefix(address.String())
			if err != nil || !subnet.Addr().Is4() || device.Flags&net.FlagUp == 0 {
				continue
			}
			if wanted {
				usable = append(usable, link{device, subnet.Addr()})
				wanted = false // one address of an interface is enough
			}
			if !subnet.Addr().IsLoopback() {
				n.subnets = append(n.subnets, subnet)
			}
		}
	}
	return usable
}

func (n *network) joinGroup(links []link) error {
	// Given a multicast address, ListenUDP lets other programs share the port.
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(n.groupAddr))
	if err != nil {
		return err
	}
	err = errors.New("no interface is up")
	for _, link := range links {
		if err = ipv4.NewPacketConn(conn).JoinGroup(&link.device, &net.UDPAddr{IP: discoveryGroup.AsSlice()}); err == nil {
			n.multicasts = append(n.multicasts, link)
		}
	}
	if len(n.multicasts) == 0 {
		return errors.Join(err, conn.Close())
	}
	n.group = conn
	return nil
}

// locators returns the addresses at which a host can reach us. Another host must not be
// offered loopback or a container bridge: Fast DDS would use that and nothing else.
func (n *network) locators(host netip.Addr) (list []netip.AddrPort) {
	local := n.isLocal(host)
	if local {
		list = append(list, netip.AddrPortFrom(loopback, n.port))
	}
	for _, subnet := range n.subnets {
		own := netip.AddrPortFrom(subnet.Addr(), n.port)
		if !local && subnet.Contains(host) {
			return []netip.AddrPort{own}
		}
		if n.discoveryRange < Loopback && len(list) < maxOwnLocators {
			list = append(list, own)
		}
	}
	return list
}

func (n *network) receiveBuffer() uint32 { return n.grantedBuffer }

func (n *network) isLocal(host netip.Addr) bool {
	return host.IsLoopback() || slices.ContainsFunc(n.subnets, func(s netip.Prefix) bool { return s.Addr() == host })
}

// chooseLocator picks the one locator to send to, for a peer whose datagrams come from origin.
func (n *network) chooseLocator(locators []netip.AddrPort, origin netip.Addr) (best netip.AddrPort) {
	bestRank := 0
	for _, locator := range locators {
		host, rank := locator.Addr(), 2
		switch {
		case host == origin:
			rank = 4
		case n.isLocal(host) && n.isLocal(origin):
			rank = 3
		case n.isLocal(host) || n.isLocal(origin):
			// The locator is on loopback or a container bridge, so it names another machine here than
			// at the peer. Use the datagram's source address instead.
			locator, rank = netip.AddrPortFrom(origin, locator.Port()), 1
		case slices.ContainsFunc(n.subnets, func(s netip.Prefix) bool { return s.Contains(host) }):
			rank = 3
		}
		if rank > bestRank {
			best, bestRank = locator, rank
		}
	}
	return best
}

// send sends a datagram without blocking. One that cannot be sent is dropped, as the network might
// drop it.
func (n *network) send(datagram []byte, to netip.AddrPort) {
	out, known := n.connected[to]
	if !known && n.connected != nil && len(n.connected) < maxConnected && n.isLocal(to.Addr()) {
		out = connect(n.bound, to)
		n.connected[to] = out
	}
	if out == nil {
		n.sendUnconnected(datagram, to)
		return
	}
	out.used = true
	out.send(datagram)
}

func (n *network) sendUnconnected(datagram []byte, to netip.AddrPort) {
	out := n.local
	if host := to.Addr(); !n.isLocal(host) {
		out = n.remote[host]
		if out == nil {
			out = n.openRemote(host)
		}
	}
	out.used = true
	out.send(datagram, to)
}

func (n *network) openRemote(host netip.Addr) *udpSender {
	if len(n.remote) >= maxPeers {
		return n.local
	}
	conn, err := net.ListenUDP("udp4", nil)
	if err != nil {
		return n.local
	}
	_ = conn.SetReadBuffer(0) // nothing is read from it
	out, err := newUDPSender(conn)
	if err != nil {
		_ = conn.Close()
		return n.local
	}
	n.remote[host] = out
	return out
}

// closeIdle closes the sockets of hosts and peers that nothing was sent to since the last call.
func (n *network) closeIdle() {
	for to, out := range n.connected {
		if out != nil && out.used {
			out.used = false
			continue
		}
		out.close()
		delete(n.connected, to)
	}
	for host, out := range n.remote {
		if !out.used {
			_ = out.conn.Close()
			delete(n.remote, host)
		}
		out.used = false
	}
}

// broadcast sends to every address at which an undiscovered participant may be listening. It calls
// compose for the datagram, with our locators as they are seen from that address.
func (n *network) broadcast(compose func(own []netip.AddrPort) []byte) {
	for _, host := range n.probed {
		datagram := compose(n.locators(host))
		for index := 0; index < probedIndexes && unicastPort(n.domain, index) < 1<<16; index++ {
			n.sendUnconnected(datagram, netip.AddrPortFrom(host, uint16(unicastPort(n.domain, index))))
		}
	}
	for _, link := range n.multicasts {
		own := []netip.AddrPort{netip.AddrPortFrom(link.address, n.port)}
		if link.address.IsLoopback() {
			own = n.locators(loopback)
		}
		if ipv4.NewPacketConn(n.unicast).SetMulticastInterface(&link.device) == nil {
			n.local.send(compose(own), n.groupAddr)
		}
	}
}

func (n *network) close() error {
	err := n.unicast.Close()
	if n.group != nil {
		err = errors.Join(err, n.group.Close())
	}
	for _, out := range n.remote {
		err = errors.Join(err, out.conn.Close())
	}
	for _, out := range n.connected {
		out.close()
	}
	n.connected = nil
	return err
}

// maximizeBuffer makes a socket's buffer as large as the system allows, up to socketBuffer. Linux
// grants less when asked for too much, but the BSDs refuse, so the size is halved until it fits.
func maximizeBuffer(set func(bytes int) error) {
	const least = 64 << 10
	for size := socketBuffer; size >= least && set(size) != nil; {
		size /= 2
	}
}
