// Package gazebo checks that Gazebo projects work as they are: worlds against Gazebo's own scans, and robots
// by driving them. With PADDOCK_GAZEBO set to a list of worlds, it also runs the real Gazebo on those, which
// needs gz-sim, Xvfb and Mesa.
package gazebo
