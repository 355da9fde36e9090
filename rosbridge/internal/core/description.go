package core

import (
	"context"

	"paddock/internal/resource"
	simproto "paddock/proto"
	"paddock/proto/client"
)

// Description is a robot in URDF or SDF, ready to be sent to the core.
type Description struct {
	files    *simproto.DescriptionFiles
	resolver *resource.Resolver
	from     string // the file that its URIs are relative to
}

// NewDescription prepares what the resolver has read.
func NewDescription(robot resource.Robot, resolver *resource.Resolver) *Description {
	files := &simproto.DescriptionFiles{Robot: string(robot.Robot.Marshal()), Topics: string(robot.Topics.Data), Controllers: string(robot.Controllers.Data)}
	if robot.URDF != nil {
		files.Urdf = string(robot.URDF.Marshal())
	}
	return &Description{files, resolver, robot.Robot.File}
}

// Offer gives the core the description, with the meshes that it asks for, and returns the model's name there.
// A nil description gives the fallback.
func (d *Description) Offer(ctx context.Context, conn *client.Conn, fallback string) (string, error) {
	if d == nil {
		return fallback, nil
	}
	model, err := conn.Describe(ctx, d.files, d.readFiles)
	return model.GetName(), err
}

func (d *Description) readFiles(uris []string) (files [][]byte, err error) {
	var missing resource.Missing
	room := int64(simproto.MaxUploadBytes)
	for _, uri := range uris {
		var data []byte
		path, err := d.resolver.Find(uri, d.from)
		if err == nil {
			data, err = resource.ReadFile(path, room)
		}
		if err := missing.Note(err); err != nil {
			return nil, err
		}
		files, room = append(files, data), room-int64(len(data))
	}
	return files, missing.Err()
}
