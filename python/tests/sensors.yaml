# A robot with a sensor of every kind. The built-in map has a wall at x = 27.
version: 1
datum: {latitude: 48, longitude: 11, altitude: 500}
docks:
  charger: {x: 25, y: 0, theta: 0}
default_model: loaded
models:
  loaded:
    lidars:
      - {name: scan, intensity: true}
      - {name: points, preset: vlp16, beams: 40, rings: 4, sweep: clockwise}
    sensors:
      - {kind: range, name: sonar, mount: {z: 0.3}, field_of_view: 0.05}
      - {kind: battery, name: battery, charge: 0.5, rate: 10}
      - {kind: bumper, name: bumper}
      - {kind: dock, name: dock}
      - {kind: gnss, name: fix, rate: 10}
      - {kind: depth, name: metres, width: 33, height: 25, rate: 30}
      - {kind: depth, name: millimetres, width: 33, height: 25, rate: 10, encoding: 16UC1}
      - {kind: colour, name: colour, width: 33, height: 25, rate: 10}
      - {kind: colour, name: grey, width: 33, height: 25, rate: 10, encoding: mono8}
      - {kind: labels, name: labels, width: 33, height: 25, rate: 10}
