package ros1

import (
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// TCPROS is a stream of frames, each a little-endian length and that many bytes.
// The first frame in each direction is a header.
const (
	lengthSize = 4
	// maxHeader, in bytes, has room for the definition of the largest types in use.
	maxHeader = 256 << 10
	// maxFields is far above the eight or so that ROS sends.
	maxFields = 128
	// maxMessage is the largest message that the node receives, in bytes. Sending has no limit.
	maxMessage = 4 << 20
	// firstChunk is the first allocation for a frame, in bytes. Most headers and messages fit in it.
	firstChunk = 4 << 10
	// wildcard in place of a type or its MD5 sum matches any.
	wildcard = "*"
)

// header holds the fields that open a connection.
type header map[string]string

// sizeError is a frame that declares more bytes than are allowed.
type sizeError struct {
	size  uint32
	limit int
}

func (e sizeError) Error() string {
	return fmt.Sprintf("a frame of %d bytes is over the limit of %d", e.size, e.limit)
}

// readFrame reads one frame, reusing buf if it is large enough. Otherwise buf grows as the bytes
// arrive, so a peer cannot make us allocate just by declaring a size.
func readFrame(r io.Reader, buf []byte, limit int) ([]byte, error) {
	buf = slices.Grow(buf[:0], lengthSize)[:lengthSize]
	if _, err := io.ReadFull(r, buf); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(buf)
	if size > uint32(limit) {
		return nil, sizeError{size, limit}
	}
	for buf = buf[:0]; len(buf) < int(size); {
		buf = slices.Grow(buf, min(int(size)-len(buf), max(len(buf), firstChunk)))
		end := min(int(size), cap(buf))
		if _, err := io.ReadFull(r, buf[len(buf):end]); err != nil {
			return nil, err
		}
		buf = buf[:end]
	}
	return buf, nil
}

func appendFrame(buf, data []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(buf, uint32(len(data))), data...)
}

func readHeader(r io.Reader) (header, error) {
	data, err := readFrame(r, nil, maxHeader)
	if err != nil {
		return nil, fmt.Errorf("reading the header: %w", err)
	}
	h := header{}
	for count := 0; len(data) > 0; count++ {
		if count == maxFields {
			return nil, fmt.Errorf("the header has more than %d fields", maxFields)
		}
		if len(data) < lengthSize || binary.LittleEndian.Uint32(data) > uint32(len(data)-lengthSize) {
			return nil, fmt.Errorf("field %d of the header runs past its end", count+1)
		}
		end := lengthSize + binary.LittleEndian.Uint32(data)
		name, value, ok := strings.Cut(string(data[lengthSize:end]), "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("field %d of the header is not name=value", count+1)
		}
		h[name], data = value, data[end:]
	}
	return h, nil
}

func (h header) write(w io.Writer) error {
	var fields []byte
	for _, name := range slices.Sorted(maps.Keys(h)) {
		fields = appendFrame(fields, []byte(name+"="+h[name]))
	}
	_, err := w.Write(appendFrame(nil, fields))
	return err
}

// caller returns the name of the peer, cut to a length that is fit to keep and to log.
func (h header) caller() string { return fmt.Sprintf("%.200s", h["callerid"]) }

// accepts returns an error unless the peer that sent h can use the given type.
func (h header) accepts(typeName, md5 string) error {
	if sum := h["md5sum"]; sum != md5 && sum != wildcard {
		return fmt.Errorf("%s wants %.200q with MD5 sum %.32q, and we offer %s with %s", h.caller(), h["type"], sum, typeName, md5)
	}
	return nil
}
