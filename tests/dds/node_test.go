package dds

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	"paddock/internal/testenv"
)

const testNode = "rosbridge/internal/ros2/testnode"

// The topics of testNode.
var (
	in       = topic{"rt/in", "sensor_msgs::msg::dds_::CompressedImage_", "reliable", "iissB"}
	out      = topic{"rt/out", in.typ, "latched", in.layout}
	beat     = topic{"rt/beat", "rosgraph_msgs::msg::dds_::Clock_", "reliable", "ii"}
	requests = topic{"rq/countRequest", "std_srvs::srv::dds_::Trigger_Request_", "reliable", "b"}
	replies  = topic{"rr/countReply", "std_srvs::srv::dds_::Trigger_Response_", "reliable", "bs"}
)

func startNode(t *testing.T, env []string, args ...string) *testenv.Process {
	t.Helper()
	cmd := exec.Command(testenv.Binary(t, testNode), args...)
	cmd.Env = append(os.Environ(), env...)
	return testenv.Start(t, cmd)
}

// echo sends messages of the given sizes through the node, which must return them intact and in order.
func echo(t *testing.T, p *peer, sizes ...int) {
	t.Helper()
	p.read(out)
	p.offer(in)
	p.awaitMatches(in, 1)
	for i, size := range sizes {
		p.write(in, i, 0, "_camera", "_raw", size, i%256)
	}
	for i, got := range p.awaitSamples(out, len(sizes)) {
		if want := fmt.Sprint(i, " 0 _camera _raw ", sizes[i], " ", i%256); got.String() != want {
			t.Fatalf("message %d came back as %q, want %q", i, got, want)
		}
	}
}

func TestLargeMessagesUnderLoss(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		testenv.DropUDP(t, 10)
		startNode(t, nil)
		// Of the sample, 32 bytes are not data, so three of these straddle our fragment size.
		sizes := []int{5_000_001, 1, 16351, 16352, 16353, 70_000}
		echo(t, startPeer(t, v), sizes...)

		late := startPeer(t, v)
		late.read(out)
		if got := late.awaitSamples(out, len(sizes))[0].String(); got != "0 0 _camera _raw 5000001 0" {
			t.Errorf("a late reader got %q", got)
		}
	})
}

// The stream goes to a volatile reader, as a robot's readings do, and then as history to a latched one. Cyclone 0.10
// cannot judge both at once: a latched reader that is catching up while samples stream acknowledges them from one
// reorder buffer and delivers them from another, which overflows at 128. No latched topic of ours is that deep.
func TestNothingIsLostOrReorderedUnderLoss(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		const count, greeting = 300, -1
		isGreeting := func(s sample) bool { return s.number(0) == greeting }
		check := func(reader *peer, topic topic) {
			t.Helper()
			var got []sample
			reader.eventually("the last message on a "+topic.qos+" reader", func() bool {
				got = slices.DeleteFunc(slices.Clone(reader.received(topic)), isGreeting)
				return len(got) > 0 && got[len(got)-1].number(0) == count-1
			})
			for i, s := range got {
				if want := fmt.Sprint(i, " 0 _camera _raw 1000 ", i%256); s.String() != want {
					t.Fatalf("message %d came to a %s reader as %q, want %q", i, topic.qos, s, want)
				}
			}
		}
		testenv.DropUDP(t, 10)
		startNode(t, nil)
		p, stream := startPeer(t, v), out
		stream.qos = "reliable"
		p.read(stream)
		p.offer(in)
		p.awaitMatches(in, 1)
		p.eventually("an answer to a greeting", func() bool {
			p.write(in, greeting, 0, "_camera", "_raw", 1, 0)
			return len(p.received(stream)) > 0
		})
		for i := range count {
			p.write(in, i, 0, "_camera", "_raw", 1000, i%256)
		}
		check(p, stream)

		late := startPeer(t, v)
		late.read(out)
		check(late, out)
	})
}

// call makes calls in the framing of the vendor's RMW, and returns the replies' texts.
func call(t *testing.T, p *peer, v vendor, count int) (texts []string) {
	t.Helper()
	const clientID = 77
	requests, replies := requests, replies
	if v == cyclone {
		requests.layout, replies.layout = "qq"+requests.layout, "qq"+replies.layout
	}
	p.read(replies)
	p.offer(requests)
	p.awaitMatches(requests, 1)
	p.awaitMatches(replies, 1)
	for number := 1; number <= count; number++ {
		if v == cyclone {
			p.write(requests, clientID, number, 0)
		} else {
			p.write(requests, 0)
		}
		reply := p.awaitSamples(replies, number)[number-1]
		if v == cyclone && reply.number(0) == clientID {
			reply.related = int(reply.number(1))
		}
		if reply.related != number {
			t.Fatalf("%s: reply %q answers call %d, want %d", v.name, reply, reply.related, number)
		}
		texts = append(texts, reply.fields[len(reply.fields)-1])
	}
	return texts
}

func TestOneServiceAnswersBothVendorsUnderLoss(t *testing.T) {
	cyclone.build(t)
	fastDDS.build(t)
	if !isolate(t) {
		return
	}
	testenv.DropUDP(t, 10)
	startNode(t, nil)
	first := startPeer(t, cyclone)
	got := slices.Concat(call(t, first, cyclone, 3), call(t, startPeer(t, fastDDS), fastDDS, 3))
	if want := []string{"_call_1", "_call_2", "_call_3", "_call_4", "_call_5", "_call_6"}; !slices.Equal(got, want) {
		t.Errorf("the replies were %q, want %q", got, want)
	}
	// The first client must have skipped the other's replies, and not be waiting for them.
	first.write(requests, 77, 4, 0)
	if got := first.awaitSamples(replies, 4)[3].String(); got != "77 4 1 _call_7" {
		t.Errorf("the last reply was %q", got)
	}
}

func TestFrozenReaderHoldsUpNobodyAndCatchesUp(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		node := startNode(t, nil, "-beat", "2ms")
		frozen, other := startPeer(t, v), startPeer(t, v)
		frozen.read(beat)
		other.read(beat)
		frozen.awaitSamples(beat, 1)
		signal := func(name string) { must(exec.Command("kill", name, fmt.Sprint(frozen.Cmd.Process.Pid)).Output()) }
		signal("-STOP")
		other.awaitSamples(beat, len(other.received(beat))+500)
		signal("-CONT")
		resumed := float64(time.Now().UnixNano()) / 1e9
		frozen.eventually("live samples", func() bool { return frozen.latest(beat).stamp(0) > resumed })

		node.Stop(syscall.SIGINT)
		other.awaitMatches(beat, 0)
	})
}

// TestDelay reports how long a sample takes from Publish to a vendor's listener.
func TestDelay(t *testing.T) {
	if os.Getenv("PADDOCK_MEASURE") == "" {
		t.Skip("a measurement: set PADDOCK_MEASURE=1")
	}
	forEachVendor(t, func(t *testing.T, v vendor) {
		startNode(t, nil, "-beat", "2500us")
		p := startPeer(t, v)
		p.read(beat)
		var delays []time.Duration
		for _, s := range p.awaitSamples(beat, 2100)[100:] {
			delays = append(delays, s.received.Sub(time.Unix(int64(s.number(0)), int64(s.number(1)))))
		}
		slices.Sort(delays)
		t.Logf("median %v, 99th percentile %v", delays[len(delays)/2], delays[len(delays)*99/100])

		var waits []time.Duration
		for range 10 {
			start := time.Now()
			p := startPeer(t, v)
			p.read(beat)
			waits = append(waits, p.awaitSamples(beat, 1)[0].received.Sub(start))
			p.leave()
		}
		t.Logf("from a peer's start to its first sample: at most %v", slices.Max(waits))
	})
}
