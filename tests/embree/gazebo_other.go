//go:build !linux

package main

import (
	"context"
	"errors"

	"paddock/tests/embree/fleet"
)

func compareWithGazebo(context.Context, string, string, fleet.Options) error {
	return errors.New("the comparison with Gazebo needs Linux: give --peer embree")
}
