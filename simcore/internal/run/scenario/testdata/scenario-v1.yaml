# Every key of version 1, each with a value that is not its default.
version: 1
name: every key
world:
  map: {file: ../../worldfile/testdata/hall-v1.obj, up: z, scale: 0.01}
  places:
    dock: {x: -4, y: 0}
    shelf: {x: 3, y: 3, theta: 90deg}
  zones:
    yard: {min: [2, 2], max: [4, 4]}
    pit: {min: [4, -4], max: [5, -3]}
  doors:
    gate: {from: [-5, 4], to: [-4, 4], slide: 1}
duration: 8
warm_up: 0.5
lockstep: true
speed: max

robots:
  ada:
    model: turtlebot4
    start: dock
    command: simcore navigate
    goals:
      - {x: -4, y: 0.25, theta: 0.5, by: 2}
      - {place: shelf, by: 4}
    expect: {no_collision: true, min_clearance: 0.25, never_enter: [yard]}
  grace:
    start: {x: 0, y: -2, theta: 180deg}
    command: [simcore, navigate]
    goals: [dock]

events:
  - {at: 1, for: 1, robot: ada, lidar_off: true}
  - {at: 1.5, robot: grace, delay: 0.3}
  - {at: 2, for: 2, robot: grace, slip: 0.2}
  - {at: 2.5, robot: ada, kidnap: shelf}
  - {at: 3, for: 2, block: {x: 0, y: 2, theta: 0.1, size: [1, 0.5], height: 1}}
  - {at: 5.5, open: gate}
  - {at: 6, for: 1, shut: gate}

expect: {no_collision: false, min_clearance: 3, never_enter: [pit]}
