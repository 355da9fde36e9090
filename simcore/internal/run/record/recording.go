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

	cursor  cursor
	closer  io.Closer
	terrain []byte
	anchors []Anchor
	left    int64 // steps from the cursor to the end
	steps   int64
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
		return nil, describeStranger(file, size)
	}
	if err != nil {
		return nil, err
	}
	s := survey{Recording: &Recording{cursor: cursor{in: in}}, seals: sealChecker{sealer: newSealer()}, markStride: 1}
	if err := s.run(); err != nil {
		return nil, err
	}
	return s.Recording, s.Return(s.anchors[0])
}

func describeStranger(file io.ReaderAt, size int64) error {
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
	if r.terrain == nil {
		return nil, fmt.Errorf("%w: it has no map", mcap.ErrDamaged)
	}
	terrain := &scene.Map{}
	return terrain, terrain.UnmarshalBinary(r.terrain)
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

// survey is the first pass over a file.
type survey struct {
	*Recording
	format      string
	seals       sealChecker
	sealedTicks int64
	opening     *Anchor
	marksSeen   int
	markStride  int
	contacts    Contacts
}

var errForeign = errors.New("it is an MCAP file, but no recording of Paddock's: name one that --record wrote")

func (s *survey) run() error {
	in := s.cursor.in
	var err error
	for err == nil {
		anchor := Anchor{Opening: s.opening, position: in.Tell(), index: s.steps}
		var step *Step
		if step, err = (cursor{in, s.witness}).next(); err == nil {
			err = s.note(step, anchor)
		}
	}
	ended := errors.Is(err, io.EOF) || errors.Is(err, mcap.ErrCut)
	switch {
	case errors.Is(err, io.EOF) && s.format == "":
		return errForeign
	case s.steps == 0 && errors.Is(err, mcap.ErrCut):
		return fmt.Errorf("%w before anything was recorded", err)
	case s.steps == 0 && ended:
		return errors.New("it ends before anything was recorded")
	case s.steps == 0:
		return err
	case !ended:
		s.Damage = err
		return nil
	case errors.Is(err, io.EOF):
		err = in.CheckSums()
	}
	s.Finished = !errors.Is(err, mcap.ErrCut)
	if s.Finished && err != nil {
		s.Altered = cmp.Or(s.Altered, err)
	}
	if s.seals.unsealed || s.Finished && !s.seals.last {
		s.Altered = cmp.Or(s.Altered, fmt.Errorf("it was altered after tick %d: its last seal is missing", s.sealedTicks))
	}
	return nil
}

func (s *survey) witness(record mcap.Record) error {
	switch r := record.(type) {
	case *mcap.Metadata:
		if r.Name == metadataName {
			s.Stopped = r.Pairs[stoppedKey] == "1"
			if s.format, s.Release = r.Pairs["format"], fmt.Sprintf("%.40s", r.Pairs["release"]); s.format != formatVersion {
				return fmt.Errorf("it has format %.20q, and this release reads format %s: use release %q or later", s.format, formatVersion, s.Release)
			}
		}
	case *mcap.Attachment:
		if r.Name == mapName {
			s.terrain = r.Data
		}
	case *mcap.Message:
		if s.format == "" {
			return errForeign
		}
	}
	if !s.seals.check(record) && s.Altered == nil {
		s.Altered = fmt.Errorf("it was altered between ticks %d and %d: what it holds there does not match its seal", s.sealedTicks, s.Ticks+1)
	}
	if !s.seals.unsealed {
		s.sealedTicks = s.Ticks
	}
	return nil
}

func (s *survey) note(step *Step, anchor Anchor) error {
	if s.steps == 0 && (step.Opening == nil || step.Tick == nil || step.Tick.Number != 0 || step.At != 0) {
		return fmt.Errorf("%w: it does not start with an opening", mcap.ErrDamaged)
	}
	if tick := step.Tick; tick != nil {
		if err := s.noteTick(step, anchor); err != nil {
			return fmt.Errorf("%w after tick %d: %w", mcap.ErrDamaged, s.Ticks, err)
		}
		if tick.Number > s.Ticks || s.Matches > 0 {
			s.Ticks, s.Duration = tick.Number, step.At
		}
	}
	for _, change := range step.Changes {
		s.Inputs += int64(change.Count())
	}
	s.steps++
	return nil
}

func (s *survey) noteTick(step *Step, anchor Anchor) error {
	if number := step.Tick.Number; number != s.Ticks && number != s.Ticks+1 || step.At < s.Duration {
		return fmt.Errorf("tick %d at %v follows", number, step.At)
	}
	for _, encoded := range step.Marks {
		if err := s.noteMark(encoded, step.At); err != nil {
			return err
		}
	}
	anchor.At = step.At
	switch {
	case step.Opening != nil:
		return s.noteOpening(step, anchor)
	case len(s.anchors) >= maxAnchors:
	case step.Keyframe != nil && step.Tick.Number > s.Ticks, step.Picture != nil && step.At >= s.anchors[len(s.anchors)-1].At+anchorGap:
		s.anchors = append(s.anchors, anchor)
	}
	return nil
}

func (s *survey) noteOpening(step *Step, anchor Anchor) error {
	opening, err := DecodeJSON[Opening](step.Opening)
	if err != nil {
		return err
	}
	if s.steps == 0 {
		s.First = opening
	}
	fleet := opening.Kind == FleetKind
	switch {
	case opening.Kind != s.First.Kind || opening.Engine != s.First.Engine || fleet && s.steps > 0 || step.Tick.Number != s.Ticks:
		return errors.New("an opening does not belong here")
	case fleet && (opening.World == nil || step.Keyframe == nil), !fleet && (opening.Field == nil || step.Picture == nil):
		return errors.New("an opening is not whole")
	case s.Matches == maxMatches:
		return fmt.Errorf("it has more than the limit of %d matches", maxMatches)
	case !fleet:
		s.Matches++
	}
	anchor.Opening = nil
	s.opening, s.anchors = &anchor, append(s.anchors, anchor)
	return nil
}

func (s *survey) noteMark(encoded []byte, at time.Duration) error {
	mark, err := DecodeJSON[Mark](encoded)
	if err != nil {
		return err
	}
	mark = Mark{at, fmt.Sprintf("%.20s", mark.Kind), fmt.Sprintf("%.*s", maxMarkText, mark.Text)}
	repeats := s.contacts.Repeats(mark)
	if repeats {
		return nil
	}
	s.marksSeen++
	if (s.marksSeen-1)%s.markStride != 0 {
		return nil
	}
	s.Marks = append(s.Marks, mark)
	if len(s.Marks) == MaxMarks {
		for i := range MaxMarks / 2 {
			s.Marks[i] = s.Marks[2*i]
		}
		s.Marks, s.markStride = s.Marks[:MaxMarks/2], 2*s.markStride
	}
	return nil
}
