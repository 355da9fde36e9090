package rmwzenoh

import (
	"bytes"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

// These run nodes of ours through a real router. tests/zenoh has real peers.

const router = "127.0.0.1:7447"

var text = new(msgs.String).Type()

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func isolate(t *testing.T) bool {
	testenv.ZenohPrograms(t)
	t.Parallel()
	return testenv.InNamespace(t)
}

func startNode(tb testing.TB, config Config) *Node {
	if config.Name = "/node"; config.Routers == nil {
		config.Routers = []string{router}
	}
	n := must(NewNode(config))
	tb.Cleanup(func() { _ = n.Close() })
	return n
}

func awaitMatches(tb testing.TB, endpoint interface{ Matches() ros.Matches }, current, total int) {
	tb.Helper()
	testenv.Eventually(tb, fmt.Sprint(current, " matches of ", total), func() bool { return endpoint.Matches() == ros.Matches{Current: current, Total: total} })
}

// collect subscribes to texts, and returns a function that gives those so far.
func collect(n *Node, topic string, qos ros.QoS) func() []string {
	var mu sync.Mutex
	var texts []string
	must(n.Subscribe(topic, qos, func(m msgs.Message) {
		mu.Lock()
		defer mu.Unlock()
		texts = append(texts, m.(*msgs.String).Data)
	}, text))
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(texts)
	}
}

func TestMessagesOfEverySizeArriveWhole(t *testing.T) {
	for name, setting := range map[string]string{"stock": "mode='router'", "small batches": "transport/link/tx/batch_size=2000", "no priorities": "transport/unicast/qos/enabled=false"} {
		t.Run(name, func(t *testing.T) {
			if !isolate(t) {
				return
			}
			testenv.StartZenohRouter(t, router, setting)
			// A router drops a volatile message when the machine is busy, so this one is latched.
			out, in := must(startNode(t, Config{}).Advertise("/image", text, ros.QoS{Latched: true})), make(chan []byte, 1)
			must(startNode(t, Config{}).SubscribeRaw("/image", ros.QoS{}, func(_ *msgs.Type, data []byte) { in <- bytes.Clone(data) }))
			awaitMatches(t, out, 1, 1)
			sizes := []int{0, 1900, 2000, 65400, 65535, 1 << 20, 4}
			if name == "stock" {
				sizes = append(sizes, 25<<20)
			}
			for _, size := range sizes {
				sent := bytes.Repeat([]byte("seven.."), size/7+1)[:size]
				if out.PublishRaw(sent); !bytes.Equal(<-in, sent) {
					t.Errorf("a message of %d bytes is damaged", size)
				}
			}
		})
	}
}

func TestMatchesFollowPeersButNotARestartOfTheRouter(t *testing.T) {
	if !isolate(t) {
		return
	}
	first := testenv.StartZenohRouter(t, router)
	a, b := startNode(t, Config{}), startNode(t, Config{})
	out := must(a.Advertise("/x", text, ros.QoS{}))
	ignore := func(msgs.Message) {}
	must(b.Subscribe("/x", ros.QoS{}, ignore, new(msgs.Bool).Type()))
	in := must(b.Subscribe("/x", ros.QoS{}, ignore, text))
	awaitMatches(t, out, 1, 1)
	awaitMatches(t, in, 1, 1)
	if got := a.Mismatches(); len(got) != 1 || got[0].Reason != "it wants std_msgs/msg/Bool, and we offer std_msgs/msg/String" {
		t.Errorf("the mismatches are %v", got)
	}
	first.Stop(os.Kill)
	awaitMatches(t, out, 0, 1)
	testenv.StartZenohRouter(t, router)
	awaitMatches(t, out, 1, 1)
	second := must(b.Subscribe("/x", ros.QoS{}, ignore, text))
	awaitMatches(t, out, 2, 2)
	check(t, in.Close())
	check(t, second.Close())
	awaitMatches(t, out, 0, 2)

	// A program that knows nothing of ROS has no token.
	unsubscribe := must(b.session.Subscribe("0/**", nil))
	awaitMatches(t, out, 1, 2)
	unsubscribe()
	awaitMatches(t, out, 0, 2)
}

func TestLateSubscribersGetHistoryButNotFromEndpointsKeptApart(t *testing.T) {
	if !isolate(t) {
		return
	}
	testenv.StartZenohRouter(t, router)
	publish := func(qos ros.QoS, texts ...string) ros.Publisher {
		qos.Latched, qos.Depth = true, 2
		out := must(startNode(t, Config{}).Advertise("/x", text, qos))
		for _, data := range texts {
			out.Publish(&msgs.String{Data: data})
		}
		return out
	}
	simulator := publish(ros.QoS{Simulator: true}, "simulator")
	publish(ros.QoS{Relay: true}, "relay")
	publish(ros.QoS{}, "1", "2", "3")
	n := startNode(t, Config{})
	for _, test := range []struct {
		qos  ros.QoS
		want []string
	}{
		{ros.QoS{Depth: 9, Simulator: true}, []string{"2", "3"}},
		{ros.QoS{Depth: 9, Relay: true}, []string{"2", "3", "simulator"}},
		{ros.QoS{Depth: 1}, []string{"3", "relay", "simulator"}},
	} {
		test.qos.Latched = true
		got := collect(n, "/x", test.qos)
		testenv.Eventually(t, fmt.Sprint(test.want), func() bool { return slices.Equal(slices.Sorted(slices.Values(got())), test.want) })
		defer func() {
			if len(got()) != len(test.want) {
				t.Errorf("in the end %+v has %v", test.qos, got())
			}
		}()
	}
	awaitMatches(t, simulator, 2, 2)
}

func TestOfTwoRobotsThatMeetLateTheNewerYields(t *testing.T) {
	if !isolate(t) {
		return
	}
	yielded := make(chan int, 4)
	for i := range 2 {
		collect(startNode(t, Config{CommandTopic: "/cmd_vel", OnTopicConflict: func(error) { yielded <- i }}), "/cmd_vel", ros.QoS{})
	}
	testenv.StartZenohRouter(t, router)
	if first := <-yielded; first != 1 {
		t.Errorf("robot %d yielded", first)
	}
}

// BenchmarkBesideImages sends a small message every 10 ms on one thread, as a bridge does, and an image
// beside every twentieth. Each iteration is one image. The subscribers' delays include their own thread's.
func BenchmarkBesideImages(b *testing.B) {
	for _, megabytes := range []int{0, 1, 6, 25} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			free := must(net.Listen("tcp", "127.0.0.1:0"))
			config := Config{Routers: []string{free.Addr().String()}, Logger: slog.New(slog.DiscardHandler)}
			check(b, free.Close())
			testenv.StartZenohRouter(b, config.Routers[0])
			n := startNode(b, config)
			images, ticks := must(n.Advertise("/image", text, ros.QoS{})), must(n.Advertise("/tick", text, ros.QoS{}))
			var arrived atomic.Int64
			delays, start := make(chan time.Duration, 1<<16), time.Now()
			must(startNode(b, config).SubscribeRaw("/image", ros.QoS{}, func(*msgs.Type, []byte) { arrived.Add(1) }))
			must(startNode(b, config).SubscribeRaw("/tick", ros.QoS{}, func(_ *msgs.Type, data []byte) {
				delays <- time.Since(start) - must(time.ParseDuration(string(data)))
			}))
			awaitMatches(b, images, 1, 1)
			awaitMatches(b, ticks, 1, 1)
			image := make([]byte, megabytes<<20)
			for b.Loop() {
				go images.PublishRaw(image)
				for range 20 {
					due := time.Since(start) + 10*time.Millisecond
					time.Sleep(10 * time.Millisecond)
					ticks.PublishRaw([]byte(due.String()))
				}
			}
			var all []time.Duration
			for len(delays) > 0 {
				all = append(all, <-delays)
			}
			slices.Sort(all)
			b.ReportMetric(all[len(all)/2].Seconds()*1e3, "median-ms")
			b.ReportMetric(all[len(all)*99/100].Seconds()*1e3, "p99-ms")
			b.ReportMetric(100*float64(arrived.Load())/float64(b.N), "%images")
		})
	}
}
