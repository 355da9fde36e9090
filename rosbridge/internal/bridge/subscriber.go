package bridge

import (
	"context"
	"log/slog"
	"os"
	"runtime"
	"sync"
	"time"

	"paddock/internal/rosconv"
	simproto "paddock/proto"
	"paddock/proto/client"
	"paddock/rosbridge/internal/simtime"
)

const (
	// waitingStamps is how many of a camera's frames may be on their way.
	waitingStamps = 128
	// retryFrames is the pause before asking again for frames that the core has refused or ended.
	retryFrames = time.Second
)

// subscriber asks the core for just those readings and frames that somebody in ROS subscribes to.
type subscriber struct {
	robot      *rosconv.Robot
	publishers publishers
	time       *simtime.Synchronizer
	wallClock  bool // whose stamps follow from when each tick arrives

	conn    *client.Conn
	robotID int32
	asked   *rosconv.Wishes // nil before the connection's first request
	// gathers says that nothing is wanted between two scans, so the core need not wake the bridge.
	gathers bool
	feeds   map[int]*feed // by sensor
	running sync.WaitGroup
}

// feed publishes one camera's frames on a goroutine of its own, from a socket of its own.
type feed struct {
	// stamps come from the frames' readings, once those have been published. So no image is ahead
	// of the clock or of its transform, and each has the very stamp of its camera_info.
	stamps chan frameStamp
	stop   context.CancelFunc
	ended  chan struct{}
}

type frameStamp struct {
	time  float64
	stamp time.Duration
}

func (s *subscriber) begin(conn *client.Conn, robotID int32) {
	s.conn, s.robotID, s.asked, s.feeds = conn, robotID, nil, map[int]*feed{}
	s.update()
}

// end returns when no feed publishes any more.
func (s *subscriber) end() {
	for _, f := range s.feeds {
		f.stop()
	}
	s.running.Wait()
	s.conn, s.feeds = nil, nil
}

// update is cheap enough to call in every tick.
func (s *subscriber) update() {
	if s.conn == nil {
		return
	}
	wishes, beat := s.robot.Wishes(s.publishers), s.robot.CollisionStamp()
	gathers := beat >= 0 && !s.wallClock && !s.time.Clock.IsNeeded() && !s.robot.WantsMotion(s.publishers)
	if s.asked == nil || wishes != *s.asked || gathers != s.gathers {
		s.asked, s.gathers = new(wishes), gathers
		request := wishes.Request()
		request.Gather, request.Beat = gathers, (beat - s.time.Timeline.Stamp(0)).Seconds()
		_ = s.conn.Subscribe(request) // the stream reports a broken connection
	}
	for _, camera := range s.robot.Cameras() {
		switch f, wanted := s.feeds[camera.Sensor], camera.Wanted(s.publishers); {
		case f == nil && wanted:
			s.start(camera)
		case f != nil && !wanted:
			f.stop()
			<-f.ended
			delete(s.feeds, camera.Sensor)
		}
	}
}

func (s *subscriber) start(camera *rosconv.Camera) {
	// A bridge otherwise runs on one thread, which an image would hold for milliseconds.
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) == 1 {
		runtime.GOMAXPROCS(2)
	}
	ctx, stop := context.WithCancel(context.Background())
	f, conn := &feed{make(chan frameStamp, waitingStamps), stop, make(chan struct{})}, s.conn
	s.feeds[camera.Sensor] = f
	s.running.Go(func() {
		defer close(f.ended)
		for warned := false; ; warned = true {
			err := f.run(ctx, conn, s.robotID, camera, s.publishers)
			select {
			case <-ctx.Done():
				return
			case <-time.After(retryFrames):
			}
			if !warned {
				slog.Warn("a camera has no frames, and the bridge keeps asking", "camera", camera.Name, "reason", err)
			}
		}
	})
}

// published tells the feeds of a packet that has gone out with that stamp.
func (s *subscriber) published(packet *simproto.SensorPacket, stamp time.Duration) {
	for _, reading := range packet.GetReadings() {
		f := s.feeds[int(reading.GetSensor())]
		if f == nil {
			continue
		}
		if len(f.stamps) == waitingStamps {
			select {
			case <-f.stamps:
			default:
			}
		}
		f.stamps <- frameStamp{reading.GetTimestamp(), stamp}
	}
}

func (f *feed) run(ctx context.Context, conn *client.Conn, robotID int32, camera *rosconv.Camera, sink rosconv.Sink) error {
	frames, err := conn.Frames(ctx, robotID, camera.Name)
	if err != nil {
		return err
	}
	defer frames.Close()
	for latest := (frameStamp{time: -1}); ; {
		frame, err := frames.Next(ctx)
		if err != nil {
			return err
		}
		for latest.time < frame.Timestamp {
			select {
			case latest = <-f.stamps:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if latest.time == frame.Timestamp { // or else its reading was dropped as too old, and so is it
			camera.Convert(frame.Data, latest.stamp, sink)
		}
	}
}
