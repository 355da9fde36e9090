package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/gorilla/websocket"

	simproto "paddock/proto"
)

// Subscribe chooses what a robot's packets hold beside scans, IMU and odometry. Like Drive it may
// be called from any goroutine, and a refusal comes through Next.
func (c *Conn) Subscribe(request *simproto.Subscribe) error {
	return c.write(&simproto.ClientMessage{Body: &simproto.ClientMessage_Subscribe{Subscribe: request}})
}

// Frames is a connection that carries one camera's images. The core renders them only while one is open, and drops whole
// frames for a reader that falls behind. It serves one goroutine, but any may close it.
type Frames struct {
	socket *websocket.Conn
	buffer bytes.Buffer
	frame  simproto.Reading
}

// Frames opens a connection for the named camera of any robot, which gets every frame that is taken after this returns.
// It lasts until it is closed or the robot leaves. Any goroutine may call it, and the context covers only the connecting.
func (c *Conn) Frames(ctx context.Context, robotID int32, camera string) (*Frames, error) {
	target := *c.target
	query := target.Query()
	query.Set("robot", strconv.Itoa(int(robotID)))
	query.Set("camera", camera)
	target.Path, target.RawQuery = strings.TrimSuffix(target.Path, simproto.StreamPath)+simproto.FramesPath, query.Encode()
	socket, err := dial(ctx, &target, c.options)
	if err != nil {
		return nil, fmt.Errorf("asking the core at %s for the frames of %q: %w", (&url.URL{Scheme: target.Scheme, Host: target.Host}), camera, err)
	}
	socket.SetReadLimit(maxFrame)
	return &Frames{socket: socket}, nil
}

// Next waits for the next frame. Its Data holds the pixels row after row from the top, in the encoding that the camera's
// settings name. It is valid until the next call. A context that ends meanwhile closes the connection.
func (f *Frames) Next(ctx context.Context) (*simproto.Reading, error) {
	defer context.AfterFunc(ctx, f.Close)()
	f.buffer.Reset()
	_, reader, err := f.socket.NextReader()
	if err == nil {
		_, err = f.buffer.ReadFrom(reader)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("reading frames from the core: %w", err)
	}
	fields := cursor(f.buffer.Bytes())
	f.frame.Timestamp, f.frame.Sensor = fields.double(1), uint32(fields.varint(2))
	data, found := fields.nested(4)
	if f.frame.Data = data; !found {
		return nil, errors.New("the core sent a frame that has no image")
	}
	return &f.frame, nil
}

// At skips to the first frame that was taken at or after a time. After a Step, give it that of the camera's reading.
func (f *Frames) At(ctx context.Context, timestamp float64) (*simproto.Reading, error) {
	for f.frame.Data == nil || f.frame.Timestamp < timestamp {
		if _, err := f.Next(ctx); err != nil {
			return nil, err
		}
	}
	return &f.frame, nil
}

// Close ends the connection, and may be called again.
func (f *Frames) Close() { _ = f.socket.Close() }
