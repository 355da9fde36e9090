# A built-in car and a built-in robot swap places, among a fleet and people. Nothing else has to run.
#
#   simcore test examples/traffic/passing.yaml
version: 1
duration: 90
speed: max

world:
  fleet: 10
  patrol: true
  crowd: 5

robots:
  car:
    fleet: true
    model: car
    start: {x: -6, y: 0, theta: 180deg}
    goals:
      - {x: 6, y: 0, theta: 180deg}
  picker:
    fleet: true
    start: {x: 6, y: 0}
    goals:
      - {x: -6, y: 0}
