# A robot takes the lift to the floor above, and there drives up a ramp.
#
#   simcore test examples/storeys/upstairs.yaml
version: 1
duration: 150
lockstep: true
speed: max

world:
  levels:
    - {map: {file: floor.obj, up: z}, height: 0}
    - {map: {file: floor.obj, up: z}, height: 3}
  lifts:
    goods: {x: 10.5, y: 2, theta: 180deg, levels: [0, 1], level: 1}
  places:
    stage: {x: 10.5, y: 6.5, level: 1}

robots:
  courier:
    start: {x: 2, y: 2}
    command: simcore navigate
    goals:
      - {place: stage, by: 75}
      - {x: 2, y: 2, level: 0}

events:
  - {at: 1, for: 4, halt: goods}
