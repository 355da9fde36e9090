package client

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"

	simproto "paddock/proto"
)

// Worlds are independent worlds in a `simcore worlds`, which proto/worlds.proto describes. Any time may
// pass between calls. Only one may run at a time, and a context that ends during one closes the connection.
type Worlds struct {
	socket *websocket.Conn
	opened *simproto.WorldsOpened
	robots int // in all worlds
	frame  bytes.Buffer
}

// Readings has a row for each robot, world after world. It is the caller's to keep.
type Readings struct {
	States []simproto.RobotState
	// Each of the sensors' Arrays is in one of these by its name, with its rows end to end. Data has those of integers, little-endian.
	Values  map[string][]float32
	Doubles map[string][]float64
	Data    map[string][]byte
}

// Twist is the velocity that a robot should reach, in its body's frame.
type Twist struct{ Linear, Angular, Lateral float32 }

// OpenWorlds connects as Dial does, and makes the worlds.
func OpenWorlds(ctx context.Context, address string, request *simproto.OpenWorlds, options Options) (*Worlds, error) {
	target, err := streamURL(address)
	if err != nil {
		return nil, err
	}
	target.Path = strings.TrimSuffix(target.Path, simproto.StreamPath) + simproto.WorldsPath
	socket, err := dial(ctx, target, options)
	if err != nil {
		return nil, fmt.Errorf("connecting to simcore worlds at %s: %w", target.Host, err)
	}
	socket.SetReadLimit(maxFrame)
	w := &Worlds{socket: socket, robots: int(request.GetWorlds() * max(request.GetRobots(), 1))}
	reply, err := w.request(ctx, &simproto.WorldsRequest{Body: &simproto.WorldsRequest_Open{Open: request}})
	if err != nil {
		w.Close()
		return nil, err
	}
	w.opened = reply.GetOpened()
	return w, nil
}

// Model returns what the robots are, which the caller must not change.
func (w *Worlds) Model() *simproto.RobotModel { return w.opened.GetModel() }

// Arrays describes the sensors' readings, and must not be changed either.
func (w *Worlds) Arrays() []*simproto.WorldsArray { return w.opened.GetSensors() }

// Close ends the worlds. Any goroutine may call it.
func (w *Worlds) Close() { _ = w.socket.Close() }

// Step takes every world that it does not reset through one step, with a command for each
// robot, and then carries out the resets. With no commands, no time passes.
func (w *Worlds) Step(ctx context.Context, commands []Twist, resets ...*simproto.ResetWorld) (*Readings, error) {
	step := &simproto.StepWorlds{Resets: resets}
	step.Commands, _ = binary.Append(nil, binary.LittleEndian, commands) // their size is fixed
	reply, err := w.request(ctx, &simproto.WorldsRequest{Body: &simproto.WorldsRequest_Step{Step: step}})
	if err != nil {
		return nil, err
	}
	return w.decode(reply.GetReadings())
}

func (w *Worlds) decode(packed []byte) (*Readings, error) {
	readings := &Readings{States: make([]simproto.RobotState, w.robots), Values: map[string][]float32{}, Doubles: map[string][]float64{}, Data: map[string][]byte{}}
	states, err := cut(packed, w.opened.GetStates())
	if err != nil {
		return nil, err
	}
	for i := range readings.States {
		if _, err := binary.Decode(states[i*(len(states)/w.robots):], binary.LittleEndian, &readings.States[i]); err != nil {
			return nil, fmt.Errorf("the core sent too few states: %w", err)
		}
	}
	for _, array := range w.Arrays() {
		data, err := cut(packed, array)
		switch {
		case err != nil:
			return nil, err
		case array.Type == "float32":
			readings.Values[array.Name] = numbers[float32](data, 4)
		case array.Type == "float64":
			readings.Doubles[array.Name] = numbers[float64](data, 8)
		default:
			readings.Data[array.Name] = data
		}
	}
	return readings, nil
}

func cut(packed []byte, array *simproto.WorldsArray) ([]byte, error) {
	from, size, have := array.GetOffset(), array.GetSize(), uint64(len(packed))
	if from > have || size > have-from {
		return nil, fmt.Errorf("the core sent %d bytes of readings, which do not hold the array %q", have, array.GetName())
	}
	return packed[from:][:size:size], nil
}

func numbers[T float32 | float64](data []byte, size int) []T {
	values := make([]T, len(data)/size)
	_, _ = binary.Decode(data, binary.LittleEndian, values) // there are bytes for all
	return values
}

// Watch shows a world in the viewer, whose clock then times the steps. A negative one ends that.
func (w *Worlds) Watch(ctx context.Context, world int) error {
	watch := &simproto.WatchWorld{}
	if world >= 0 {
		watch.World = new(uint32(world))
	}
	_, err := w.request(ctx, &simproto.WorldsRequest{Body: &simproto.WorldsRequest_Watch{Watch: watch}})
	return err
}

// Record records a world to a new file in the core's --record-folder. An empty name ends the recording, and the file is then whole.
func (w *Worlds) Record(ctx context.Context, world int, file string) error {
	record := &simproto.RecordWorld{World: uint32(world), File: file}
	_, err := w.request(ctx, &simproto.WorldsRequest{Body: &simproto.WorldsRequest_Record{Record: record}})
	return err
}

func (w *Worlds) request(ctx context.Context, request *simproto.WorldsRequest) (*simproto.WorldsReply, error) {
	defer context.AfterFunc(ctx, w.Close)()
	reply := &simproto.WorldsReply{}
	if err := w.exchange(request, reply); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("talking to simcore worlds: %w", err)
	}
	if refusal := reply.GetError(); refusal != nil {
		return nil, &Error{Code: refusal.Code, Message: refusal.Message}
	}
	return reply, nil
}

func (w *Worlds) exchange(request *simproto.WorldsRequest, reply *simproto.WorldsReply) error {
	frame, err := proto.Marshal(request)
	if err != nil {
		return err
	}
	if err := w.socket.WriteMessage(websocket.BinaryMessage, frame); err != nil {
		return err
	}
	_, reader, err := w.socket.NextReader()
	if err != nil {
		return err
	}
	w.frame.Reset()
	if _, err := w.frame.ReadFrom(reader); err != nil {
		return err
	}
	return proto.Unmarshal(w.frame.Bytes(), reply)
}
