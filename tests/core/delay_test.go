package core_test

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"paddock/internal/testenv"
)

const (
	delayRobots = 50
	delayLength = 6 * time.Second
	// floorVariable gives the process that plays the core the address to send to.
	floorVariable = "PADDOCK_FLOOR_ADDRESS"
)

// BenchmarkDelay measures from a tick's end to its packets in the client, with a connection for each
// robot. The floor is what the machine takes for as many plain TCP messages of the same sizes.
func BenchmarkDelay(b *testing.B) {
	report := func(b *testing.B, median, p99 float64) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median*1e3, "ms-median")
		b.ReportMetric(p99*1e3, "ms-p99")
	}
	b.Run("paddock", func(b *testing.B) {
		core := testenv.StartCore(b)
		output, err := exec.Command(testenv.Binary(b, "simcore"), "bench", "load", "--json", "--core", core.Address,
			"--robots", strconv.Itoa(delayRobots), "--seconds", strconv.Itoa(int(delayLength.Seconds()))).Output()
		var result struct {
			Median float64 `json:"delay_median"`
			P99    float64 `json:"delay_p99"`
		}
		if err != nil || json.Unmarshal(output, &result) != nil {
			b.Fatalf("%v: %s", err, output)
		}
		report(b, result.Median, result.P99)
	})
	b.Run("floor", func(b *testing.B) {
		if address := os.Getenv(floorVariable); address != "" {
			sendFloor(b, address)
			return
		}
		delays := receiveFloor(b)
		report(b, delays[len(delays)/2].Seconds(), delays[len(delays)*99/100].Seconds())
	})
}

// floorMessage has the size of a robot's Batch: one in ten holds a scan.
func floorMessage(buffer []byte, turn int) []byte {
	if turn%10 == 0 {
		return buffer[:1600]
	}
	return buffer[:110]
}

func sendFloor(b *testing.B, address string) {
	conns := make([]net.Conn, delayRobots)
	for i := range conns {
		var err error
		if conns[i], err = net.Dial("tcp", address); err != nil {
			b.Fatal(err)
		}
		defer conns[i].Close()
	}
	const tick = 10 * time.Millisecond
	buffer, ticks := make([]byte, 2048), time.Tick(tick)
	for turn := range int((time.Second + delayLength) / tick) {
		<-ticks
		binary.LittleEndian.PutUint64(buffer, uint64(time.Now().UnixNano()))
		for i, conn := range conns {
			if _, err := conn.Write(floorMessage(buffer, turn+i)); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// receiveFloor returns the sorted delays, but for those of the first second.
func receiveFloor(b *testing.B) (delays []time.Duration) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	defer listener.Close()
	sender := exec.Command(os.Args[0], "-test.run=^$", "-test.bench=Delay/floor", "-test.benchtime=1x")
	sender.Env = append(os.Environ(), floorVariable+"="+listener.Addr().String())
	testenv.Start(b, sender)
	var readers sync.WaitGroup
	each := make([][]time.Duration, delayRobots)
	for i := range each {
		conn, err := listener.Accept()
		if err != nil {
			b.Fatal(err)
		}
		readers.Go(func() {
			defer conn.Close()
			buffer, own := make([]byte, 2048), make([]time.Duration, 0, 1024)
			for turn := i; ; turn++ {
				if _, err := io.ReadFull(conn, floorMessage(buffer, turn)); err != nil {
					each[i] = own[min(len(own), 100):]
					return
				}
				own = append(own, time.Since(time.Unix(0, int64(binary.LittleEndian.Uint64(buffer)))))
			}
		})
	}
	readers.Wait()
	return slices.Sorted(slices.Values(slices.Concat(each...)))
}
