package gltf

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"net/url"
	"strings"

	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/meshopt"
	"paddock/simcore/internal/sim/scene"
)

// view returns the bytes of a buffer view, unpacked, and its stride, which is 0 if unstated.
func (d *decoder) view(index natural) (data []byte, stride int, err error) {
	view, err := item(d.BufferViews, index, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	if view.ByteStride > maxStride {
		return nil, 0, mapfile.Damaged("buffer view %d has a stride of %d bytes", index, view.ByteStride)
	}
	data, known := d.views[index]
	if !known {
		if packed := cmp.Or(view.Extensions.EXT, view.Extensions.KHR); packed != nil {
			data, err = d.decompress(packed)
		} else {
			data, err = d.read(view.span)
		}
		d.views[index] = data
	}
	return data, int(view.ByteStride), err
}

const maxStride = 256

// allocate returns zeroed bytes, if they fit within what one file may use.
func (d *decoder) allocate(size int) ([]byte, error) {
	d.bytesRead += size
	if d.bytesRead > maxGeometryBytes {
		return nil, scene.TooLarge("bytes of geometry", maxGeometryBytes)
	}
	return make([]byte, size), nil
}

func (d *decoder) decompress(view *compressedView) ([]byte, error) {
	if view.ByteStride > maxStride {
		return nil, mapfile.Damaged("a compressed buffer view has a stride of %d bytes", view.ByteStride)
	}
	packed, err := d.read(view.span)
	if err != nil {
		return nil, err
	}
	data, err := d.allocate(int(view.Count * view.ByteStride))
	if err != nil {
		return nil, err
	}
	if err := meshopt.Decode(data, packed, int(view.ByteStride), view.Mode, view.Filter); err != nil {
		return nil, mapfile.Damaged("its meshopt data: %v", err)
	}
	return data, nil
}

func (d *decoder) read(s span) ([]byte, error) {
	buffer, err := item(d.Buffers, s.Buffer, "buffer")
	if err != nil {
		return nil, err
	}
	switch {
	case buffer.URI == "" && s.Buffer == 0 && d.chunk != nil:
		return d.readFrom(d.chunk, s)
	case buffer.URI == "":
		return nil, mapfile.Damaged("buffer %d has no data", s.Buffer)
	case strings.HasPrefix(buffer.URI, "data:"):
		if d.embedded[s.Buffer] == nil {
			_, encoded, found := strings.Cut(buffer.URI, ";base64,")
			data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
			if err != nil || !found {
				return nil, mapfile.Damaged("embedded buffer %d is not base64", s.Buffer)
			}
			d.embedded[s.Buffer] = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
		}
		return d.readFrom(d.embedded[s.Buffer], s)
	}
	data, err := d.readExternal(buffer.URI, s)
	if err != nil {
		return nil, fmt.Errorf("its buffer %.200q: %w", buffer.URI, err)
	}
	return data, nil
}

func (d *decoder) readExternal(uri string, s span) ([]byte, error) {
	// Exporters differ on whether they escape a name, so both spellings are tried.
	names := []string{uri}
	if unescaped, err := url.PathUnescape(uri); err == nil {
		names = []string{unescaped, uri}
	}
	var firstErr error
	for _, name := range names {
		name = strings.ReplaceAll(name, `\`, "/")
		// On Windows even "//host/share" would reach out to the network.
		if first, _, _ := strings.Cut(name, "/"); first == "" || strings.Contains(first, ":") {
			return nil, mapfile.Unsupported("a URL or an absolute path is never fetched; put the buffer beside the file and name it by a relative path, or export a .glb")
		}
		file, err := d.open(name)
		if err == nil {
			data, err := d.readFrom(file.SectionReader, s)
			file.Close()
			return data, err
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, firstErr
}

func (d *decoder) readFrom(buffer *io.SectionReader, s span) ([]byte, error) {
	if end := int64(s.ByteOffset + s.ByteLength); end > buffer.Size() {
		return nil, mapfile.CutOff("buffer %d has %d bytes, and %d are needed", s.Buffer, buffer.Size(), end)
	}
	data, err := d.allocate(int(s.ByteLength))
	if len(data) > 0 {
		_, err = buffer.ReadAt(data, int64(s.ByteOffset))
	}
	return data, err
}
