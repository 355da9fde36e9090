package client

import simproto "paddock/proto"

const (
	// leastRecycled is the number of ranges from which a scan's memory is worth keeping.
	leastRecycled = 4096
	maxSpareScans = 4
)

// spareScans holds the large scans that a connection's owner has given back. A nil one holds none.
type spareScans chan *simproto.LidarData

// Recycle gives back a packet's scans, so that later ones can use their memory. It is optional, and spares the reader of
// a 3D lidar most of its garbage. Call it at most once for a scan, from any goroutine, and do not use the scan afterwards.
func (c *Conn) Recycle(packet *simproto.SensorPacket) {
	c.spare.put(packet.GetLidar())
	for _, scan := range packet.GetMoreLidars() {
		c.spare.put(scan)
	}
}

func (s spareScans) put(scan *simproto.LidarData) {
	if len(scan.GetRanges()) < leastRecycled {
		return
	}
	select {
	case s <- scan:
	default:
	}
}

// take returns a scan to be overwritten by one whose encoding has that many bytes, or nil.
func (s spareScans) take(size int) *simproto.LidarData {
	if size < 4*leastRecycled || len(s) == 0 { // Only the connection's reader takes any.
		return nil
	}
	return <-s
}
