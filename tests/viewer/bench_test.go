package viewer

import (
	"context"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	"paddock/internal/testenv"
	simproto "paddock/proto"
)

// startDepot runs 2,000 robots in a depot of a million triangles.
func startDepot(b *testing.B, args ...string) *testenv.Core {
	depot := filepath.Join(b.TempDir(), "depot.glb")
	if output, err := exec.Command(testenv.Binary(b, "simcore"), "map", "generate", "-o", depot).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return testenv.StartCore(b, append(args, "--map", depot, "--demo", "2000")...)
}

func metric(core *testenv.Core, name string) float64 {
	_, text := core.Try(http.MethodGet, "/metrics", nil)
	value, _ := strconv.ParseFloat(regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindStringSubmatch(text)[1], 64)
	return value
}

// BenchmarkPage watches the whole fleet with one robot chosen, for a second an iteration.
func BenchmarkPage(b *testing.B) {
	core := startDepot(b)
	p := open(b, core)
	p.do(chromedp.EmulateViewport(1360, 800))
	p.click("#robots li")
	p.await(`%s`, find("#fdfdfe"))
	time.Sleep(3 * time.Second) // for the frame rate to settle
	eval[bool](p, `(() => {
		const ask = requestAnimationFrame;
		window.costs = [];
		window.requestAnimationFrame = draw => ask(() => { const start = performance.now(); draw(); costs.push(performance.now() - start); });
		performance.setResourceTimingBufferSize(1e5);
		performance.clearResourceTimings();
		return true;
	})()`)
	streamed := metric(core, "paddock_sent_bytes_total")
	for b.Loop() {
		time.Sleep(time.Second)
	}
	streamed = metric(core, "paddock_sent_bytes_total") - streamed
	polled := eval[float64](p, `performance.getEntriesByType('resource').reduce((sum, entry) => sum + entry.transferSize, 0)`)
	costs := slices.Sorted(slices.Values(eval[[]float64](p, `costs`)))
	b.ReportMetric(costs[len(costs)/2], "median-script-ms/frame")
	b.ReportMetric(costs[len(costs)*95/100], "p95-script-ms/frame")
	b.ReportMetric(float64(len(costs))/b.Elapsed().Seconds(), "frames/s")
	b.ReportMetric((streamed+polled)/1e6/b.Elapsed().Seconds(), "MB/s")
}

// BenchmarkFiveViewers runs the core flat out, by turns alone and watched. The viewers ask
// what the page asks but draw nothing, since browsers on this machine would take its processors.
func BenchmarkFiveViewers(b *testing.B) {
	core := startDepot(b, "--speed", "max", "--threads", "1")
	measureSpeed := func() float64 {
		start, from := time.Now(), statusOf(core).Time
		time.Sleep(500 * time.Millisecond)
		return (statusOf(core).Time - from) / time.Since(start).Seconds()
	}
	var alone, watched float64
	for b.Loop() {
		alone += measureSpeed()
		ctx, stop := context.WithCancel(b.Context())
		var viewers sync.WaitGroup
		for id := range int32(5) {
			watch(ctx, b, core, id+1, &viewers)
		}
		watched += measureSpeed()
		stop()
		viewers.Wait()
	}
	b.ReportMetric(alone/float64(b.N), "real-time-factor-alone")
	b.ReportMetric(100*(1-watched/alone), "%-slower")
}

func watch(ctx context.Context, b *testing.B, core *testenv.Core, robot int32, viewers *sync.WaitGroup) {
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+core.Address+simproto.StreamPath, nil)
	if err != nil {
		b.Fatal(err)
	}
	response.Body.Close()
	for _, message := range []*simproto.ClientMessage{
		{Body: &simproto.ClientMessage_Hello{Hello: &simproto.Hello{Version: simproto.Version}}},
		{Body: &simproto.ClientMessage_Observe{Observe: &simproto.Observe{Rate: 20, ScansOf: []int32{robot}}}},
	} {
		frame, _ := proto.Marshal(message)
		if err := socket.WriteMessage(websocket.BinaryMessage, frame); err != nil {
			b.Fatal(err)
		}
	}
	viewers.Go(func() {
		for err := error(nil); err == nil; {
			_, _, err = socket.NextReader()
		}
	})
	viewers.Go(func() {
		defer socket.Close()
		for {
			core.Try(http.MethodGet, "/api/v1/status", nil)
			core.Try(http.MethodGet, "/api/v1/robots/"+strconv.Itoa(int(robot)), nil)
			select {
			case <-ctx.Done():
				return
			case <-time.After(200 * time.Millisecond):
			}
		}
	})
}
