package replay

import (
	"errors"
	"io"

	"paddock/simcore/internal/run/record"
)

// Presentations returns what the bridges of the wanted robots said, in the order of the file.
// It reads the whole recording, since each holds from before its own step, and then puts the
// world back to the start.
func (f *Fleet) Presentations(wanted func(robot string) bool) (all []record.Presentation, err error) {
	if err := f.recording.Return(f.recording.Start()); err != nil {
		return nil, err
	}
	for {
		step, err := f.recording.Next()
		if errors.Is(err, io.EOF) {
			return all, f.jump(0)
		}
		if err != nil {
			return nil, err
		}
		for _, message := range step.Presentations {
			p, err := record.DecodePresentation(message)
			if err != nil {
				return nil, err
			}
			if wanted(p.Robot) {
				all = append(all, p)
			}
		}
	}
}
