package doctor

import (
	"strings"
	"testing"

	"paddock/msgs"
)

func TestTheTFTreeIsJudged(t *testing.T) {
	// Each word is publisher:parent>child, and a publisher in capitals is on /tf_static, with its own name for a place.
	for edges, want := range map[string]string{
		"a:odom>base A:base>laser":               "2 frames, each with one parent",
		"a:odom>base A:base>laser A2:base>laser": "each with one parent",
		"a:odom>base A:base>laser B:base>laser":  "laser is placed 2 times",
		"a:odom>base b:odom>base A:base>laser":   "base is placed 2 times",
		"a:odom>base a:map>base A:base>laser":    "base is placed 2 times",
		"A:base>laser":                           "nobody publishes odom -> base",
		"a:odom>base":                            "nobody places laser",
		"A:base>laser B:laser>base":              "form a loop: base, laser",
	} {
		tree := tfTree{}
		for word := range strings.FieldsSeq(edges) {
			publisher, frames, _ := strings.Cut(word, ":")
			parent, child, _ := strings.Cut(frames, ">")
			place := msgs.Transform{Translation: msgs.Vector3{X: float64(word[0])}, Rotation: msgs.Quaternion{W: 1}}
			for range 2 {
				tree.add(publisher, &msgs.TFMessage{Transforms: []msgs.TransformStamped{{Header: msgs.Header{FrameID: parent}, ChildFrameID: child, Transform: place}}}, word[0] < 'a')
			}
		}
		e, g := &examination{}, newGraph(nil)
		g.heard = &traffic{trees: map[string]tfTree{"/tf": tree}, bridges: map[string]bridgeReport{"r": {odomFrame: "odom", sensorFrames: []string{"laser"}}}}
		if e.checkFrames(g); len(e.Report) != 1 || !strings.Contains(e.Report[0].Text, want) {
			t.Errorf("%s: got %v, want %q", edges, e.Report, want)
		}
	}
}
