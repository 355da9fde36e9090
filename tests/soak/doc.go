// Package soak runs a fleet in the real programs while other clients misbehave. It needs
// Linux. docs/reliability.md has the method and the figures.
package soak
