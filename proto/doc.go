// Package simproto holds the messages that pass between the core and its clients.
// docs/protocol.md describes their use, and package client speaks them. Later releases only
// add messages, fields and enumerated values.
package simproto

//go:generate buf generate

// Version is the newest version of the full protocol.
const Version = 1

// Limits on shared topics.
const (
	// MaxBroadcastBytes bounds an encoded Broadcast. A larger one would hold up the
	// commands behind it for long enough that the robot brakes.
	MaxBroadcastBytes = 512 << 10
	// MaxSharedTopics bounds Join.SharedTopics.
	MaxSharedTopics = 64
)

// Limits on a robot's description, when a client sends it.
const (
	// MaxDescriptionBytes bounds the texts of DescriptionFiles together.
	MaxDescriptionBytes = 1 << 20
	// MaxUploads and MaxUploadBytes bound the files that are uploaded for one description.
	MaxUploads     = 256
	MaxUploadBytes = 32 << 20
)

// StreamPath is where the core serves the full protocol.
const StreamPath = "/v1/stream"

// FramesPath is where it serves a camera's images, each as a Reading. The query names the robot and the camera.
const FramesPath = "/v1/frames"
