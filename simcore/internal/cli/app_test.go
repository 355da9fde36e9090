package cli

import (
	"testing"

	"paddock/internal/command/commandtest"
)

func TestEveryCommandHasTrueExamples(t *testing.T) { commandtest.CheckExamples(t, newApp) }
