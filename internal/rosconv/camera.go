package rosconv

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"

	"paddock/msgs"
	simproto "paddock/proto"
)

// A camera's reading, which only says that a frame was taken, becomes its camera_info.
func init() {
	for _, kind := range []string{"depth", "colour", "labels"} {
		sensorKinds[kind] = sensorKind{topic: Topic{Type: new(msgs.CameraInfo).Type(), Depth: 10}, newConverter: newInfoConverter, isCamera: true}
	}
}

type cameraSettings struct {
	Width               int     `json:"width"`
	Height              int     `json:"height"`
	FieldOfView         float64 `json:"field_of_view"`
	VerticalFieldOfView float64 `json:"vertical_field_of_view"`
	Encoding            string  `json:"encoding"`
	Baseline            float64 `json:"baseline"`
	ImageTopic          string  `json:"image_topic"`
	InfoTopic           string  `json:"info_topic"`
	PointsTopic         string  `json:"points_topic"`
}

// intrinsics returns the focal lengths, and the middle of the image, in which a pixel's centre has whole coordinates.
func (s *cameraSettings) intrinsics() (fx, fy, cx, cy float64) {
	fx = float64(s.Width) / 2 / math.Tan(s.FieldOfView/2)
	if fy = fx; s.VerticalFieldOfView != 0 {
		fy = float64(s.Height) / 2 / math.Tan(s.VerticalFieldOfView/2)
	}
	return fx, fy, float64(s.Width-1) / 2, float64(s.Height-1) / 2
}

func newInfoConverter(spec *simproto.Sensor, _ Options) (readingConverter, error) {
	s, err := settingsOf[cameraSettings](spec)
	if err == nil && min(s.Width, s.Height) < 1 {
		err = errors.New("its image has no pixels")
	}
	fx, fy, cx, cy := s.intrinsics()
	m := &msgs.CameraInfo{
		Width: uint32(s.Width), Height: uint32(s.Height), DistortionModel: "plumb_bob", D: make([]float64, 5),
		K: [9]float64{fx, 0, cx, 0, fy, cy, 0, 0, 1}, R: [9]float64{0: 1, 4: 1, 8: 1}, P: [12]float64{fx, 0, cx, 0 - fx*s.Baseline, 0, fy, cy, 0, 0, 0, 1, 0},
	}
	return func(_ *simproto.Reading, header msgs.Header) msgs.Message {
		m.Header = header
		return m
	}, err
}

// Camera converts the frames of one. It shares nothing with its Robot, so another goroutine may use it.
type Camera struct {
	Name string
	// Sensor is its index in the model's Sensors.
	Sensor int

	settings                cameraSettings
	imageTopic, pointsTopic int // indices in Robot.Topics; the second is 0 unless it gives depths
	image                   msgs.Image
	cloud                   msgs.PointCloud2
}

const cameraPointSize = 12

// addCamera adds the topics of a camera's frames, and returns the name of that of its readings.
func (r *Robot) addCamera(index int, spec *simproto.Sensor) (infoTopic string) {
	s, _ := settingsOf[cameraSettings](spec) // Its converter has read them.
	header := msgs.Header{FrameID: r.options.FramePrefix + spec.GetFrame()}
	c := &Camera{Name: spec.GetName(), Sensor: index, settings: s, imageTopic: len(r.topics)}
	c.image = msgs.Image{Header: header, Width: uint32(s.Width), Height: uint32(s.Height), Encoding: s.Encoding}
	r.topics = append(r.topics, Topic{Name: s.ImageTopic, Type: c.image.Type(), Depth: 2})
	if s.PointsTopic != "" {
		c.cloud = msgs.PointCloud2{
			Header: header, Width: c.image.Width, Height: c.image.Height, Fields: positionFields(), PointStep: cameraPointSize, RowStep: cameraPointSize * c.image.Width,
		}
		c.pointsTopic, r.topics = len(r.topics), append(r.topics, Topic{Name: s.PointsTopic, Type: c.cloud.Type(), Depth: 2, Derived: true})
	}
	r.cameras = append(r.cameras, c)
	return s.InfoTopic
}

// Cameras returns those of the robot.
func (r *Robot) Cameras() []*Camera { return r.cameras }

// Wanted reports whether its frames are worth making.
func (c *Camera) Wanted(sink Sink) bool { return sink.Wants(c.imageTopic) || c.wantsCloud(sink) }

func (c *Camera) wantsCloud(sink Sink) bool { return c.pointsTopic != 0 && sink.Wants(c.pointsTopic) }

// Convert publishes a frame's pixels. It ignores those that do not fit the image.
func (c *Camera) Convert(pixels []byte, stamp time.Duration, sink Sink) {
	size := map[string]int{"32FC1": 4, "16UC1": 2, "rgb8": 3, "bgr8": 3, "mono8": 1, "32SC1": 4}[c.settings.Encoding]
	if size == 0 || len(pixels) != size*c.settings.Width*c.settings.Height {
		return
	}
	if sink.Wants(c.imageTopic) {
		c.image.Header.Stamp, c.image.Step, c.image.Data = Stamp(stamp), uint32(size)*c.image.Width, pixels
		sink.Publish(c.imageTopic, &c.image)
		c.image.Data = nil
	}
	if c.wantsCloud(sink) && (size == 2 || size == 4) {
		c.cloud.Header.Stamp = Stamp(stamp)
		c.fillCloud(pixels, size)
		sink.Publish(c.pointsTopic, &c.cloud)
	}
}

// fillCloud gives each pixel a point, which is NaN where it has no depth.
func (c *Camera) fillCloud(pixels []byte, size int) {
	width, height := c.settings.Width, c.settings.Height
	c.cloud.Data = slices.Grow(c.cloud.Data[:0], cameraPointSize*width*height)[:cameraPointSize*width*height]
	fx, fy, cx, cy := c.settings.intrinsics()
	perColumn, nan := float32(1/fx), float32(math.NaN())
	for row := range height {
		down := float32((float64(row) - cy) / fy)
		for column := range width {
			at := row*width + column
			var depth float32
			if size == 2 {
				depth = float32(binary.LittleEndian.Uint16(pixels[2*at:])) / 1000
			} else {
				depth = math.Float32frombits(binary.LittleEndian.Uint32(pixels[4*at:]))
			}
			if !(depth > 0 && depth <= math.MaxFloat32) {
				depth = nan
			}
			putPosition(c.cloud.Data[cameraPointSize*at:], (float32(column)-float32(cx))*perColumn*depth, down*depth, depth)
		}
	}
}
