package cli

import (
	"testing"

	"paddock/internal/command/commandtest"
)

//go:generate go test -run TestTheManualListsTheFlags -write-reference

func TestTheManualListsTheFlags(t *testing.T) {
	commandtest.CheckReference(t, newApp(), map[string]string{"kernel": "the fastest that the processor has"})
}
