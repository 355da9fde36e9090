version: 1
noise: false
default_model: ranger
models:
  ranger:
    sensors:
      - {kind: range, name: front, rate: 50, mount: {x: 0.2, z: 0.15}, range_max: 50}
      - {kind: range, name: rear, rate: 15, mount: {x: -0.2, z: 0.15, yaw: 180deg}, range_max: 50}
