// Package zenoh judges the bridge on Zenoh by a router and peers on the real zenoh-c, built from peer/.
// Every test runs in its own network namespace. tests/bridge and tests/ros2 add the real rmw_zenoh, where one is sourced.
package zenoh
