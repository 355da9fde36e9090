package rmwzenoh

import (
	"encoding/hex"
	"strings"
	"testing"

	"paddock/rosbridge/internal/ros"
)

// This is a token of rmw_zenoh 0.2.10, with the GID that "ros2 topic info -v" showed for it.
const (
	realToken = "@ros2_lv/0/4f012c85bfcf2c8c00b62a9485bc1c92/0/11/MP/%/%a/mount/%tf_static/tf2_msgs::msg::dds_::TFMessage_/RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087/:1:,1:,:,:,,"
	realGID   = "9ddd583ea353e01437f3403171ad3e75"
)

func TestARealToken(t *testing.T) {
	e := parseToken(realToken)
	if hex.EncodeToString(e.gid[:]) != realGID || e.topic != "/tf_static" || e.nodeName != "/a/mount" || e.qos != (ros.QoS{Latched: true}) || e.isPaddock() {
		t.Errorf("got %+v", e)
	}
	_, afterKind, _ := strings.Cut(realToken, "/MP/")
	if e.qos.Depth = 1; !strings.HasSuffix(e.token(0, 1), "/MP/"+afterKind) {
		t.Errorf("we would write %s", e.token(0, 1))
	}
	if lyrical := parseToken(realToken + "/backends:cpu:"); lyrical == nil || lyrical.wireType != e.wireType {
		t.Errorf("with Lyrical's last chunk, got %+v", lyrical)
	}
}

func FuzzToken(f *testing.F) {
	f.Add(realToken)
	f.Add("@ros2_lv/0/a/1800000000000000000/15/MS/%/%/n/%cmd_vel/a::B_/TypeHashNotSupported/2::,1:,:,:,,")
	f.Fuzz(func(t *testing.T, token string) {
		_, _ = parseAttachment([]byte(token))
		if e := parseToken(token); e != nil && strings.ContainsAny(e.ddsName+e.hash, "*$/@") {
			t.Errorf("the type %+v would widen a key", e.wireType)
		}
	})
}
