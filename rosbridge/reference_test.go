package main

import (
	"testing"

	"paddock/internal/command/commandtest"
	"paddock/rosbridge/internal/ros"
)

//go:generate go test -run TestTheManualListsTheFlags -write-reference

func TestTheManualListsTheFlags(t *testing.T) {
	commandtest.CheckReference(t, newApp(ros.Args{}), map[string]string{"status-socket": "@paddock-bridge on Linux, and otherwise paddock-bridge.sock in the temporary folder"})
}
