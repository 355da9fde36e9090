package api

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/png"
	"maps"
	"math"
	"net/http"

	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/sim/rng"
	"paddock/simcore/internal/sim/sensor"
	"paddock/simcore/internal/sim/world"
)

type chargeRequest struct {
	Charge *float64 `json:"charge"`
}

func (s editor) setCharge(r *world.Robot, request chargeRequest) error {
	if request.Charge == nil {
		return errors.New("give the charge, from 0 to 1")
	}
	return s.world.Apply(world.Input{SetCharge: &world.SetCharge{Robot: r.ID, Charge: *request.Charge}})
}

// readingJSON has null for an infinite value, which JSON cannot hold.
type readingJSON struct {
	Name   string     `json:"name"`
	Kind   string     `json:"kind"`
	Values []*float64 `json:"values"`
}

func (r *readingJSON) add(value float64) {
	if r.Values = append(r.Values, &value); math.IsInf(value, 0) {
		r.Values[len(r.Values)-1] = nil
	}
}

// listReadings gives what a robot's sensors, other than lidars and odometry, measure at this moment.
func (s *reader) listReadings(request *http.Request) (any, error) {
	r, err := s.findRobot(request)
	if err != nil {
		return nil, err
	}
	var packet simproto.SensorPacket
	if err := proto.Unmarshal(s.world.ReadNow(r), &packet); err != nil {
		return nil, err
	}
	readings := []readingJSON{}
	add := func(name, kind string, values []float32, doubles []float64) {
		reading := readingJSON{name, kind, []*float64{}}
		for _, value := range values {
			reading.add(float64(value))
		}
		for _, value := range doubles {
			reading.add(value)
		}
		readings = append(readings, reading)
	}
	if imu := packet.Imu; imu != nil {
		add("imu", "imu", append([]float32{imu.LinearX, imu.LinearY, imu.LinearZ, imu.AngularX, imu.AngularY, imu.AngularZ}, imu.Orientation...), nil)
	}
	for _, reading := range packet.Readings {
		spec := r.Model().Sensors[reading.Sensor]
		add(spec.Name, spec.Kind, reading.Values, reading.Doubles)
	}
	return readings, nil
}

func (s *reader) listLabels(*http.Request) (any, error) {
	robots, things, models := map[string]int32{}, map[string]int32{}, maps.Clone(sensor.ModelLabels(s.world.Site()))
	delete(models, "")
	for _, r := range s.world.Robots() {
		robots[r.Name] = sensor.RobotLabel(r.ID)
	}
	for _, thing := range s.world.Things() {
		things[thing.Name] = sensor.ThingLabel(thing.Name)
	}
	return map[string]any{"robots": robots, "things": things, "models": models}, nil
}

// servePicture shows what a camera has before it, to a person: depths from white when near to dark when far, and each label in a colour.
func (s *reader) servePicture(w http.ResponseWriter, request *http.Request) {
	var shot sensor.Shot
	var pixels []byte
	err := s.Do(request.Context(), func(*world.World) error {
		r, camera, err := stream.FindCamera(s.world, request.PathValue("robot"), request.FormValue("camera"))
		if err == nil && !s.world.Expose(&shot, r, camera) {
			err = world.Refuse(world.ErrBlocked, "a fault has turned the camera %q off", camera.Name)
		}
		return err
	})
	if err == nil {
		err = s.Render(request.Context(), func(r *sensor.Renderer) { pixels = r.AppendImage(nil, &shot) })
	}
	if err != nil {
		stream.Refuse(w, err)
		return
	}
	c := shot.Camera
	stream.LogWarnings(c)
	picture, size := image.NewRGBA(image.Rect(0, 0, c.Width, c.Height)), c.Bytes()/(c.Width*c.Height)
	for i := range c.Width * c.Height {
		picture.SetRGBA(i%c.Width, i/c.Width, shown(c, pixels[i*size:][:size]))
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Cache-Control", "no-store")
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture) // the client may have left
}

func shown(c *sensor.Camera, p []byte) color.RGBA {
	var depth float64
	switch c.Encoding {
	case "rgb8":
		return color.RGBA{p[0], p[1], p[2], 255}
	case "bgr8":
		return color.RGBA{p[2], p[1], p[0], 255}
	case "mono8":
		return color.RGBA{p[0], p[0], p[0], 255}
	case "32SC1":
		if label := binary.LittleEndian.Uint32(p); label != sensor.NoLabel {
			bits := rng.Key(0).With(uint64(label))
			return color.RGBA{byte(bits) | 32, byte(bits>>8) | 32, byte(bits>>16) | 32, 255}
		}
	case "16UC1":
		depth = float64(binary.LittleEndian.Uint16(p)) / 1000
	default:
		depth = float64(math.Float32frombits(binary.LittleEndian.Uint32(p)))
	}
	if !(depth > 0 && depth <= math.MaxFloat32) {
		return color.RGBA{A: 255}
	}
	grey := byte(40 + 215/(1+depth/3))
	return color.RGBA{grey, grey, grey, 255}
}
