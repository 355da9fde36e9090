// Package buildinfo says which release of Paddock this is.
package buildinfo

// Version is the release that was built. The linker sets it for release archives.
var Version = "0.1.0"
