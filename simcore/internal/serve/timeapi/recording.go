package timeapi

// Recorder is a recording that is being made. Any goroutine may call it.
type Recorder interface {
	// RecordingError says why the recording has stopped while the run goes on, or is nil.
	RecordingError() error
}

// Recording is a recorder's part of the status.
type Recording struct {
	Stopped bool   `json:"stopped"`
	Error   string `json:"error,omitempty"`
}

// RecordingOf describes what a recorder is doing. With no recorder it returns nil.
func RecordingOf(recorder Recorder) *Recording {
	if recorder == nil {
		return nil
	}
	if err := recorder.RecordingError(); err != nil {
		return &Recording{true, err.Error()}
	}
	return &Recording{}
}
