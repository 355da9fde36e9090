package record

import (
	"slices"
	"time"

	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/picture"
)

const (
	// picturePeriod is the simulated time between pictures. A heavy game always plays from
	// them, and so has more.
	picturePeriod      = 200 * time.Millisecond
	heavyPicturePeriod = 40 * time.Millisecond
	// matchGap is the time between two matches on the timeline, in which the result shows.
	matchGap = time.Second
	// shapeBytes is about what a shape takes in memory.
	shapeBytes = 128
)

// Matches records a series of matches, as a [contest.Watcher].
type Matches struct {
	writer *asyncWriter

	number  int64         // of the latest tick
	start   time.Duration // of the current match, on the timeline
	next    time.Duration // where the next match starts
	period  time.Duration
	drawDue time.Duration // on the match's clock
	calls   []picture.Call
	scratch []byte
}

// StartMatches is [StartFleet] for a contest.
func StartMatches(path string, overwrite bool) (*Matches, error) {
	file, err := Create(path, overwrite)
	if err != nil {
		return nil, err
	}
	return &Matches{writer: newAsyncWriter(path, file, nil)}, nil
}

// Close ends the file. Its error says that the recording ended early.
func (m *Matches) Close() error { return m.writer.close() }

// Begin implements [contest.Watcher].
func (m *Matches) Begin(kind contest.Kind, setup []byte, game contest.Game) {
	m.start, m.calls, m.period = m.next, nil, picturePeriod
	if kind.Heavy {
		m.period = heavyPicturePeriod
	}
	field := game.Field()
	opening := Opening{Kind: kind.Name, Engine: kind.Engine, Setup: slices.Clone(setup), Field: &field}
	m.writer.putJSON(openingTopic, m.start, len(setup)+shapeBytes*len(field.Shapes), opening)
	m.closeStep(game, true)
}

// Stepped implements [contest.Watcher].
func (m *Matches) Stepped(input []byte, game contest.Game) {
	m.number++
	if !m.writer.stopped() {
		m.writer.put(turnTopic, m.start+game.Time(), input)
		m.closeStep(game, game.Time() >= m.drawDue)
	}
}

// Ended implements [contest.Finisher].
func (m *Matches) Ended(game contest.Game) { m.closeStep(game, true) }

func (m *Matches) closeStep(game contest.Game, draw bool) {
	clock := game.Time()
	at := m.start + clock
	if draw {
		frame := game.Picture()
		for _, call := range newCalls(m.calls, frame.Calls) {
			m.writer.putJSON(markTopic, at, 0, Mark{Kind: "call", Text: call.Text})
		}
		m.writer.putLater(pictureTopic, at, shapeBytes*len(frame.Shapes), func() ([]byte, error) { return encodePicture(frame) })
		m.calls, m.drawDue = frame.Calls, clock+m.period
	}
	m.scratch = Tick{m.number, clock, game.Hash()}.append(m.scratch[:0])
	m.writer.put(tickTopic, at, m.scratch)
	m.next = at + matchGap
}

// newCalls returns what is new in a list that gains calls at its end and loses them at its start.
func newCalls(before, now []picture.Call) []picture.Call {
	for kept := min(len(before), len(now)); kept > 0; kept-- {
		if slices.Equal(before[len(before)-kept:], now[:kept]) {
			return now[kept:]
		}
	}
	return now
}
