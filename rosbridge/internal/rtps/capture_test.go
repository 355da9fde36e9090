package rtps

import (
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// datagrams returns the UDP payloads of a little-endian pcap of unfragmented IPv4 on Ethernet.
func datagrams(path string) (list [][]byte) {
	const fileHeader, recordHeader, ethernetHeader, udpHeader = 24, 16, 14, 8
	for rest := must(os.ReadFile(path))[fileHeader:]; len(rest) > 0; {
		end := recordHeader + littleEndian.Uint32(rest[8:])
		packet := rest[recordHeader+ethernetHeader : end]
		list, rest = append(list, packet[4*(packet[0]&15)+udpHeader:]), rest[end:]
	}
	return list
}

func TestEveryCaptureParses(t *testing.T) {
	files := must(filepath.Glob(filepath.Join(testenv.Shared(t, "ros2/captures"), "*.pcap")))
	if len(files) == 0 {
		t.Fatal("no captures")
	}
	for _, file := range files {
		participants, topics := map[GUID]bool{}, map[string]Endpoint{}
		reassemblies, largest := map[Identity]*reassembly{}, 0
		for i, datagram := range datagrams(file) {
			var s submessage
			var inner error
			err := parseMessage(datagram, &s, func() {
				switch {
				case s.kind == kindDataFrag:
					id := Identity{s.source.guid(s.writer), s.sequence}
					if reassemblies[id] == nil {
						reassemblies[id] = &reassembly{}
					}
					reassemblies[id].add(&s)
					if reassemblies[id].complete {
						largest = max(largest, len(reassemblies[id].payload()))
					}
				case s.kind != kindData || s.inline.keyOnly:
				case s.writer == participantsWriter:
					info, err := parseParticipant(s.payload)
					inner = errors.Join(inner, err)
					participants[info.guid] = len(info.discovery) > 0 && len(info.data) > 0 && info.userData == "enclave=/;"
				case s.writer == publicationsWriter || s.writer == subscriptionsWriter:
					info, err := parseEndpoint(s.payload, s.writer == publicationsWriter)
					inner = errors.Join(inner, err)
					if info.unmetPolicy != "" {
						t.Errorf("%s: we would not match %+v", file, info)
					}
					topics[info.Topic] = info.Endpoint
				}
			})
			// Cyclone wakes its own threads with datagrams of one byte.
			if err = errors.Join(err, inner); err != nil && len(datagram) > 1 {
				t.Errorf("%s, frame %d: %v", file, i+1, err)
			}
		}
		for guid, complete := range participants {
			if !complete {
				t.Errorf("%s: participant %v lacks a locator or its enclave", file, guid)
			}
		}
		graph := topics["ros_discovery_info"]
		if len(participants) != 2 || !graph.QoS.Reliable || !graph.QoS.TransientLocal || !strings.HasPrefix(graph.UserData, "typehash=RIHS01_") {
			t.Errorf("%s: %d participants, and the graph's topic is %+v", file, len(participants), graph)
		}
		if strings.Contains(file, "pointcloud") && (largest+3)&^3 != 98420 {
			t.Errorf("%s: the point cloud has %d bytes", file, largest)
		}
	}
}

func TestChoiceOfLocator(t *testing.T) {
	n := network{subnets: []netip.Prefix{netip.MustParsePrefix("10.0.0.1/24"), netip.MustParsePrefix("172.17.0.1/16")}}
	for _, test := range []struct{ why, origin, locators, want string }{
		{"the sender's own", "10.0.0.2", "127.0.0.1 10.0.0.3 10.0.0.2", "10.0.0.2"},
		{"this host", "127.0.0.1", "192.168.0.1 10.0.0.1", "10.0.0.1"},
		{"our subnet, not our container bridge", "192.168.0.2", "172.17.0.1 192.168.1.2 10.0.0.2", "10.0.0.2"},
		{"another host's loopback", "10.0.0.2", "127.0.0.1", "10.0.0.2"},
		{"never off this host for a local peer", "127.0.0.1", "192.168.0.1", "127.0.0.1"},
	} {
		var locators []netip.AddrPort
		for host := range strings.FieldsSeq(test.locators) {
			locators = append(locators, netip.MustParseAddrPort(host+":7410"))
		}
		if got := n.chooseLocator(locators, netip.MustParseAddr(test.origin)); got.String() != test.want+":7410" {
			t.Errorf("%s: got %v, want %s", test.why, got, test.want)
		}
	}
}
