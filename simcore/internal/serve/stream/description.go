package stream

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	"paddock/internal/resource"
	simproto "paddock/proto"
	"paddock/simcore/internal/format/robotfile"
	"paddock/simcore/internal/sim/world"
)

const (
	// maxUploadedBytes bounds what all connections hold at once.
	maxUploadedBytes = 512 << 20
	maxURIBytes      = 2000
)

// uploads are the files that one connection has sent for its next description. They belong to its reader.
type uploads struct {
	files map[string][]byte
	bytes int
	total *atomic.Int64
}

func (u *uploads) add(piece *simproto.Upload) error {
	file, known := u.files[piece.Uri]
	switch {
	case int(piece.Offset) != len(file):
		return fmt.Errorf("the piece starts at byte %d, but %d have come of %.200q", piece.Offset, len(file), piece.Uri)
	case len(piece.Uri) > maxURIBytes || !known && len(u.files) == simproto.MaxUploads || u.bytes+len(piece.Data) > simproto.MaxUploadBytes:
		u.clear()
		return world.Refuse(world.ErrLimit, "a description may bring %d files of %d bytes in all, with URIs of %d bytes: use simpler collision meshes",
			simproto.MaxUploads, simproto.MaxUploadBytes, maxURIBytes)
	}
	u.bytes += len(piece.Data)
	if u.total.Add(int64(len(piece.Data))) > maxUploadedBytes {
		u.clear()
		return world.Refuse(world.ErrLimit, "the files that all clients are sending are past the limit of %d bytes: start fewer robots at once", maxUploadedBytes)
	}
	if u.files == nil {
		u.files = map[string][]byte{}
	}
	u.files[piece.Uri] = append(file, piece.Data...)
	return nil
}

func (u *uploads) clear() {
	u.total.Add(-int64(u.bytes))
	u.files, u.bytes = nil, 0
}

// describe reads a description on its connection's goroutine, and adds the model to the world unless that has it.
func (s *Live) describe(ctx context.Context, description *simproto.DescriptionFiles, files *uploads) (*simproto.RobotModel, error) {
	if size := proto.Size(description); size > simproto.MaxDescriptionBytes {
		return nil, world.Refuse(world.ErrLimit, "the description has %d bytes, but the limit is %d", size, simproto.MaxDescriptionBytes)
	}
	s.describing.Lock()
	m, err := robotfile.FromClient(description, files.files)
	s.describing.Unlock()
	if missingURIs(err) == nil {
		files.clear()
	}
	if err != nil {
		return nil, err
	}
	err = s.Do(ctx, func(w *world.World) error {
		if _, err := w.Model(m.Name); err == nil {
			return nil
		}
		return w.Apply(world.Input{AddModel: m})
	})
	if err == nil {
		m, err = s.world.Model(m.Name)
	}
	if err != nil {
		return nil, err
	}
	return m.Proto(), nil
}

// missingURIs returns the files for want of which a description was refused, or nil.
func missingURIs(err error) (uris []string) {
	missing, _ := errors.AsType[resource.Missing](err)
	for _, file := range missing {
		uris = append(uris, file.URI)
	}
	return uris
}
