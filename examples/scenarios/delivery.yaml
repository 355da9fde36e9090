# One robot makes two stops while its sensors and wheels misbehave.
# This file also shows every key of the format but for the events in its neighbours.
#
#   simcore test examples/scenarios/delivery.yaml
version: 1
name: delivery          # otherwise the file's name

# A world file's path, or its keys in place. Without it, the built-in warehouse.
world:
  places:
    dock: {x: -6, y: 0}
    shelf: {x: 0, y: 5, theta: 90deg}
  zones:
    packing: {min: [2.5, -6], max: [8, -1.5]}

duration: 90            # simulated seconds at most, like every time here
warm_up: 0              # before time zero, for stacks to start
lockstep: true          # false by default
speed: max              # 1 by default

robots:
  courier:
    model: default
    start: dock         # a place, spawn point or zone, or {x, y, theta}; otherwise anywhere free
    # A line for the shell, or a list of arguments. It runs in this folder, with SIM_HOST,
    # SIM_PORT, SIM_TOKEN and ROBOT_NAME set. Without one, the test waits for someone to join.
    command: simcore navigate
    goals:              # one after another; without `by`, by the end
      - {place: shelf, by: 45}
      # The tolerances are 0.5 m and 0.5 rad by default. With no theta, any heading will do.
      - {x: 0, y: -2, theta: -90deg, by: 90, tolerance: 0.3, heading_tolerance: 20deg}
    idle: false         # true for a robot that is meant to stand still
    expect:             # for this robot, as well as those below
      min_clearance: 0.2

# Each does one thing, at a time and perhaps for a while. With several robots, add `robot: NAME`.
events:
  - {at: 3, for: 2, lidar_off: true}
  - {at: 7, for: 4, slip: 0.3}      # the share of the wheels' travel that is lost
  - {at: 15, for: 5, delay: 0.3}    # seconds by which commands come late

expect:
  no_collision: true    # the default
  never_enter: [packing]
