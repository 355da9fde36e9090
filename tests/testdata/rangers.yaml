# Two range sensors whose readings are known wherever the robot stands on open floor:
# cliff looks down from 0.25 m, and sonar looks up at nothing.
version: 1
default_model: ranger
models:
  ranger:
    sensors:
      - kind: range
        name: cliff
        radiation: infrared
        mount: {x: 0.3, z: 0.25, pitch: 90deg}
        field_of_view: 0.125
        range_min: 0.0625
        range_max: 1
        noise: 0.001
      - {kind: range, name: sonar, mount: {z: 0.5, pitch: -90deg}, range_max: 0.5}
