package record

import (
	"math"
	"os"
	"testing"

	"paddock/internal/testenv"
	simproto "paddock/proto"
)

func TestABagHoldsTheRangesThatAClientWasSent(t *testing.T) {
	path, bag := scratch(t), scratch(t)
	core := testenv.StartCore(t, "--record", path, "--lockstep", "--world", "../testdata/rangers.yaml")
	conn := dial(t, core)
	join(t, conn, &simproto.Join{Name: "a", ControlRate: 20})
	var sent []*simproto.Reading
	for range 10 {
		observations, err := conn.Step(t.Context())
		must(t, err)
		for _, packet := range observations {
			sent = append(sent, packet.Readings[0])
		}
	}
	core.Stop(os.Interrupt)
	if status, _, stderr := simcore(t, "export", "--topic", "cliff", "--topic", "tf_static", path, bag); status != 0 {
		t.Fatal(stderr)
	}
	var read judgement
	judge(t, &read, "read", bag)
	ranges := read.Topics["/a/cliff"]
	if len(ranges) != len(sent) || len(read.Topics) != 2 {
		t.Fatalf("the bag has %v, want %d ranges", read.Counts, len(sent))
	}
	for i, m := range ranges {
		if m.Range != sent[i].Values[0] || m.LogTime != int64(math.Round(sent[i].Timestamp*1e9)) ||
			m.Header.FrameID != "a/cliff_link" || m.MaxRange != 1 || m.Variance != 1e-6 {
			t.Errorf("the reading %v became %+v", sent[i], m)
		}
	}
	if static := read.Topics["/tf_static"][0].Transforms; static[len(static)-2].Child != "a/cliff_link" {
		t.Errorf("the static frames are %v", static)
	}
}
