package simproto

import (
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
)

// CheckPresentation says why a core would refuse a presentation: it is too large, or ROS could not hold its stamps.
func CheckPresentation(p *Presentation) error {
	const maxBytes, maxStamp = 16 << 10, 1<<31 - 1 // the latter in seconds, as ROS's times hold them
	if size := proto.Size(p); size > maxBytes {
		return fmt.Errorf("it takes %d bytes, and the limit is %d", size, maxBytes)
	}
	stamp := p.Since + time.Duration(p.StampOffset).Seconds()
	if !(p.Since >= 0 && p.Since < maxStamp && stamp > -1e-6 && stamp < maxStamp) {
		return fmt.Errorf("its stamp at %g s would be %g s, but both must be from 0 to %d", p.Since, stamp, maxStamp)
	}
	return nil
}
