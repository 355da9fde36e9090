# The keys of a model's sensors, and the settings for goals and the floor.
version: 1
loose_goals: true
models:
  default:
    sensors:
      - kind: range
      - {kind: range, name: cliff, frame: eye, mount: {x: 0.2, z: 0.05, pitch: 90deg}, rate: 50, noise: 0.001,
         radiation: infrared, field_of_view: 0.1, range_min: 0.01, range_max: 0.3}
