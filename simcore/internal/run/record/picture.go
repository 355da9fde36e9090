package record

import (
	"encoding/json"
	"errors"
	"math"

	"paddock/simcore/internal/contest/picture"
	"paddock/simcore/internal/sim/geom"
)

// A picture is JSON for all but its shapes' numbers, which follow in planes: one byte of
// one number of every shape. Similar bytes then lie together, and compress well.
const (
	shapeNumbers = 11
	// numberBytes keeps a float32's upper three: a millimetre on a field of 100 m.
	numberBytes = 3
	maxShapes   = 200_000
)

// storedPicture holds each look (kind, colour and text) once, as a shape with no numbers.
type storedPicture struct {
	picture.Frame       // its Shapes are the looks
	Looks         []int `json:"looks"` // of each shape
}

func numbersOf(s *picture.Shape) [shapeNumbers]*float32 {
	return [...]*float32{&s.At[0], &s.At[1], &s.At[2], &s.Size[0], &s.Size[1], &s.Size[2], &s.Yaw, &s.Quat[0], &s.Quat[1], &s.Quat[2], &s.Quat[3]}
}

func encodePicture(frame picture.Frame) ([]byte, error) {
	type look struct {
		kind        picture.Kind
		color, text string
	}
	shapes, known := frame.Shapes, map[look]int{}
	stored := storedPicture{Frame: frame, Looks: make([]int, len(shapes))}
	stored.Shapes = nil
	for i, s := range shapes {
		key := look{s.Kind, s.Color, s.Text}
		index, found := known[key]
		if !found || len(s.Points) > 0 {
			index = len(stored.Shapes)
			stored.Shapes = append(stored.Shapes, picture.Shape{Kind: s.Kind, Color: s.Color, Text: s.Text, Points: s.Points})
		}
		stored.Looks[i] = index
		if !found && len(s.Points) == 0 {
			known[key] = index
		}
	}
	text, err := json.Marshal(stored)
	message := make([]byte, 4+len(text)+len(shapes)*shapeNumbers*numberBytes)
	littleEndian.PutUint32(message, uint32(len(text)))
	planes := message[4+copy(message[4:], text):]
	for i := range shapes {
		for n, number := range numbersOf(&shapes[i]) {
			rounded := math.Float32bits(*number) + 0x80
			for b := range numberBytes {
				planes[(n*numberBytes+b)*len(shapes)+i] = byte(rounded >> (24 - 8*b))
			}
		}
	}
	return message, err
}

// DecodePicture reads a picture message.
func DecodePicture(message []byte) (picture.Frame, error) {
	damaged := errors.New("a picture is damaged")
	if len(message) < 4 || int64(littleEndian.Uint32(message)) > int64(len(message)-4) {
		return picture.Frame{}, damaged
	}
	textEnd := 4 + int(littleEndian.Uint32(message))
	stored, err := DecodeJSON[storedPicture](message[4:textEnd])
	planes, count := message[textEnd:], len(stored.Looks)
	if err != nil || count > maxShapes || len(planes) != count*shapeNumbers*numberBytes {
		return picture.Frame{}, damaged
	}
	shapes, textBytes := make([]picture.Shape, count), 0
	for i, index := range stored.Looks {
		if index < 0 || index >= len(stored.Shapes) {
			return picture.Frame{}, damaged
		}
		s := &shapes[i]
		*s = stored.Shapes[index]
		// Shapes share their looks here, but not once they are sent to a viewer.
		textBytes += len(s.Kind) + len(s.Color) + len(s.Text) + 8*len(s.Points)
		if textBytes > maxShapes*shapeBytes {
			return picture.Frame{}, damaged
		}
		for n, number := range numbersOf(s) {
			var bits uint32
			for b := range numberBytes {
				bits |= uint32(planes[(n*numberBytes+b)*count+i]) << (24 - 8*b)
			}
			// A viewer is sent JSON, which has no NaN.
			*number = math.Float32frombits(bits)
			if !geom.Finite(float64(*number)) {
				return picture.Frame{}, damaged
			}
		}
	}
	stored.Shapes = shapes
	return stored.Frame, nil
}
