package main

import (
	"testing"

	"github.com/urfave/cli/v2"

	"paddock/internal/command/commandtest"
	"paddock/rosbridge/internal/ros"
)

func TestEveryCommandHasTrueExamples(t *testing.T) {
	commandtest.CheckExamples(t, func() *cli.App { return newApp(ros.Args{}) })
}
