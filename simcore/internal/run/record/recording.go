package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"paddock/internal/textfile"
	"paddock/simcore/internal/format/mcap"
	"paddock/simcore/internal/sim/scene"
)

const (
	// MaxMarks is more than a timeline can show. Beyond it they are thinned out evenly.
	MaxMarks = 2000
	// maxMarkText limits the bytes of a mark's text.
	maxMarkText = 1024
	// anchorGap is the least time between two pictures that a seek may start from.
	anchorGap = time.Second
	// maxAnchors is 11 days of a match, or 115 of a fleet. Later seeks start further back.
	maxAnchors = 1_000_000
	// maxMatches bounds the openings, each of which is an anchor.
	maxMatches = 100_000
)

// Recording is a file that was opened for reading. Its fields never change; its methods
// belong to one goroutine.
type Recording struct {
	Release string  // of the simcore that made it
	First   Opening // the only one, unless it holds a series
	Matches int     // 0 for a fleet
	Ticks   int64
	Inputs  int64 // commands and other changes to a fleet
	// Duration is the time of the last tick.
	Duration time.Duration
	Marks    []Mark
	// Finished is false if the writer never ended the file: it was killed, or the disk was full.
	Finished bool
	// Stopped says that the writer gave up while the run went on. It could not always note that.
	Stopped bool
	// Damage, if set, is why the file cannot be read past its Ticks.
	Damage error
	// Altered, if set, says that the file is not as it was written.
	Altered error

	cursor                  cursor
	closer                  io.Closer
	encodedMap, encodedLook []byte
	anchors                 []Anchor
	left                    int64 // steps from the cursor to the end
	steps                   int64
}

// Anchor is a step that playing can start from: an opening, a keyframe or a picture.
type Anchor struct {
	At time.Duration
	// Opening is the anchor at which its run or match opens; nil if that is itself.
	Opening *Anchor

	position mcap.Position
	index    int64 // among the steps
}

// Open reads a file through once, to learn what it holds. The error names the file.
func Open(path string) (*Recording, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file: name one that --record wrote", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := Read(file, info.Size())
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.closer = file
	return r, nil
}

// Read is Open for a file that is open already. Its result needs no Close.
func Read(file io.ReaderAt, size int64) (*Recording, error) {
	in, err := mcap.NewReader(file, size)
	if errors.Is(err, mcap.ErrNotMCAP) {
		return nil, notRecordingError(file, size)
	}
	if err != nil {
		return nil, err
	}
	ix := indexer{Recording: &Recording{cursor: cursor{in: in}}, seals: sealChecker{sealer: newSealer()}, markStride: 1}
	if err := ix.run(); err != nil {
		return nil, err
	}
	return ix.Recording, ix.Return(ix.anchors[0])
}

func notRecordingError(file io.ReaderAt, size int64) error {
	start, _ := io.ReadAll(io.NewSectionReader(file, 0, 32))
	switch {
	case size == 0:
		return errors.New("it is empty: name a file that --record wrote")
	case textfile.IsLFSPointer(start):
		return textfile.ErrLFSPointer
	}
	return fmt.Errorf("%w: name one that --record wrote", mcap.ErrNotMCAP)
}

// Close closes the file.
func (r *Recording) Close() error { return r.closer.Close() }

// Map returns a fleet's map.
func (r *Recording) Map() (*scene.Map, error) {
	if r.encodedMap == nil {
		return nil, fmt.Errorf("%w: it has no map", mcap.ErrDamaged)
	}
	m := &scene.Map{}
	if err := m.UnmarshalBinary(r.encodedMap); err != nil || r.encodedLook == nil {
		return m, err
	}
	return m, m.UnmarshalLook(r.encodedLook)
}

// Next returns the next step, and io.EOF after the last that can be read.
func (r *Recording) Next() (*Step, error) {
	if r.left == 0 {
		return nil, io.EOF
	}
	r.left--
	return r.cursor.next()
}

// Start returns the first anchor, which is an opening.
func (r *Recording) Start() Anchor { return r.anchors[0] }

// AnchorAt returns the last anchor at or before a time.
func (r *Recording) AnchorAt(at time.Duration) Anchor {
	after, _ := slices.BinarySearchFunc(r.anchors, at+1, func(a Anchor, at time.Duration) int { return cmp.Compare(a.At, at) })
	return r.anchors[max(after-1, 0)]
}

// Return makes Next go on from an anchor.
func (r *Recording) Return(to Anchor) error {
	r.left = r.steps - to.index
	return r.cursor.in.Return(to.position)
}

// indexer makes the first pass over a file, which finds its anchors and marks and checks its seals.
type indexer struct {
	*Recording
	format      string
	seals       sealChecker
	sealedTicks int64
	opening     *Anchor
	marksSeen   int
	markStride  int
	contacts    Contacts
}

var errOtherMCAP = errors.New("it is an MCAP file, but no recording of Paddock's: name one that --record wrote")

func (ix *indexer) run() error {
	in := ix.cursor.in
	var err error
	for err == nil {
		anchor := Anchor{Opening: ix.opening, position: in.Tell(), index: ix.steps}
		var step *Step
		step, err = (cursor{in, ix.onRecord}).next()
		if err == nil {
			err = ix.addStep(step, anchor)
		}
	}
	ended := errors.Is(err, io.EOF) || errors.Is(err, mcap.ErrCut)
	switch {
	case errors.Is(err, io.EOF) && ix.format == "":
		return errOtherMCAP
	case ix.steps == 0 && errors.Is(err, mcap.ErrCut):
		return fmt.Errorf("%w before anything was recorded", err)
	case ix.steps == 0 && ended:
		return errors.New("it ends before anything was recorded")
	case ix.steps == 0:
		return err
	case !ended:
		ix.Damage = err
		return nil
	case errors.Is(err, io.EOF):
		err = in.CheckSums()
	}
	ix.Finished = !errors.Is(err, mcap.ErrCut)
	if ix.Finished && err != nil {
		ix.Altered = cmp.Or(ix.Altered, err)
	}
	if ix.seals.unsealed || ix.Finished && !ix.seals.last {
		ix.Altered = cmp.Or(ix.Altered, fmt.Errorf("it was altered after tick %d: its last seal is missing", ix.sealedTicks))
	}
	return nil
}

func (ix *indexer) onRecord(record mcap.Record) error {
	switch r := record.(type) {
	case *mcap.Metadata:
		if r.Name == metadataName {
			ix.Stopped = r.Pairs[stoppedKey] == "1"
			ix.format, ix.Release = r.Pairs["format"], fmt.Sprintf("%.40s", r.Pairs["release"])
			if ix.format != formatVersion {
				return fmt.Errorf("it has format %.20q, and this release reads format %s: use release %q or later", ix.format, formatVersion, ix.Release)
			}
		}
	case *mcap.Attachment:
		switch r.Name {
		case mapName:
			ix.encodedMap = r.Data
		case lookName:
			ix.encodedLook = r.Data
		}
	case *mcap.Message:
		if ix.format == "" {
			return errOtherMCAP
		}
	}
	if !ix.seals.check(record) && ix.Altered == nil {
		ix.Altered = fmt.Errorf("it was altered between ticks %d and %d: what it holds there does not match its seal", ix.sealedTicks, ix.Ticks+1)
	}
	if !ix.seals.unsealed {
		ix.sealedTicks = ix.Ticks
	}
	return nil
}

func (ix *indexer) addStep(step *Step, anchor Anchor) error {
	if ix.steps == 0 && (step.Opening == nil || step.Tick == nil || step.Tick.Number != 0 || step.At != 0) {
		return fmt.Errorf("%w: it does not start with an opening", mcap.ErrDamaged)
	}
	if tick := step.Tick; tick != nil {
		if err := ix.addTick(step, anchor); err != nil {
			return fmt.Errorf("%w after tick %d: %w", mcap.ErrDamaged, ix.Ticks, err)
		}
		if tick.Number > ix.Ticks || ix.Matches > 0 {
			ix.Ticks, ix.Duration = tick.Number, step.At
		}
	}
	for _, change := range step.Changes {
		ix.Inputs += int64(change.Count())
	}
	ix.steps++
	return nil
}

func (ix *indexer) addTick(step *Step, anchor Anchor) error {
	if number := step.Tick.Number; number != ix.Ticks && number != ix.Ticks+1 || step.At < ix.Duration {
		return fmt.Errorf("tick %d at %v follows", number, step.At)
	}
	for _, encoded := range step.Marks {
		if err := ix.addMark(encoded, step.At); err != nil {
			return err
		}
	}
	anchor.At = step.At
	switch {
	case step.Opening != nil:
		return ix.addOpening(step, anchor)
	case len(ix.anchors) >= maxAnchors:
	case step.Keyframe != nil && step.Tick.Number > ix.Ticks, step.Picture != nil && step.At >= ix.anchors[len(ix.anchors)-1].At+anchorGap:
		ix.anchors = append(ix.anchors, anchor)
	}
	return nil
}

func (ix *indexer) addOpening(step *Step, anchor Anchor) error {
	opening, err := DecodeJSON[Opening](step.Opening)
	if err != nil {
		return err
	}
	if ix.steps == 0 {
		ix.First = opening
	}
	fleet := opening.Kind == FleetKind
	switch {
	case opening.Kind != ix.First.Kind || opening.Engine != ix.First.Engine || fleet && ix.steps > 0 || step.Tick.Number != ix.Ticks:
		return errors.New("an opening does not belong here")
	case fleet && (opening.World == nil || step.Keyframe == nil), !fleet && (opening.Field == nil || step.Picture == nil):
		return errors.New("an opening is not whole")
	case ix.Matches == maxMatches:
		return fmt.Errorf("it has more than the limit of %d matches", maxMatches)
	case !fleet:
		ix.Matches++
	}
	anchor.Opening = nil
	ix.opening, ix.anchors = &anchor, append(ix.anchors, anchor)
	return nil
}

func (ix *indexer) addMark(encoded []byte, at time.Duration) error {
	mark, err := DecodeJSON[Mark](encoded)
	if err != nil {
		return err
	}
	mark = Mark{at, fmt.Sprintf("%.20s", mark.Kind), fmt.Sprintf("%.*s", maxMarkText, mark.Text)}
	repeats := ix.contacts.Repeats(mark)
	if repeats {
		return nil
	}
	ix.marksSeen++
	if (ix.marksSeen-1)%ix.markStride != 0 {
		return nil
	}
	ix.Marks = append(ix.Marks, mark)
	if len(ix.Marks) == MaxMarks {
		for i := range MaxMarks / 2 {
			ix.Marks[i] = ix.Marks[2*i]
		}
		ix.Marks, ix.markStride = ix.Marks[:MaxMarks/2], 2*ix.markStride
	}
	return nil
}
