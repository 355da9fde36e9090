package record

import (
	"fmt"
	"io"
	"strings"

	"paddock/internal/outfile"
	"paddock/simcore/internal/format/mcap"
)

// libraryPrefix, followed by the release, is the library field of a file's header.
const libraryPrefix = "paddock "

var kind = outfile.Kind{Name: "a recording", Matches: func(r io.Reader) bool {
	profile, library, err := mcap.ReadHeader(r)
	return err == nil && profile == "" && strings.HasPrefix(library, libraryPrefix)
}}

// Create claims a file for a recording. It replaces only another recording, and only if
// overwrite is set and no core is writing that one.
func Create(path string, overwrite bool) (*outfile.Live, error) {
	file, err := outfile.Claim(path, kind)
	if err != nil {
		return nil, err
	}
	if file.Occupied && !overwrite {
		file.Discard()
		return nil, fmt.Errorf("%s exists: choose another name, or add --overwrite", path)
	}
	return file, nil
}

// destination is what an asyncWriter needs of an [outfile.Live].
type destination interface {
	io.WriteCloser
	io.WriterAt
	Publish() error
	Discard()
}

// RecordingError says why the recording has stopped, or is nil. Any goroutine may call it.
func (f *Fleet) RecordingError() error { return f.writer.err() }

// RecordingError says why the recording has stopped, or is nil. Any goroutine may call it.
func (m *Matches) RecordingError() error { return m.writer.err() }
