# Cameras of 640 x 480 pixels, each frame of which is many fragments long, and a sensor that is read only on demand.
version: 1
default_model: seer
models:
  seer:
    sensors:
      - {kind: colour, rate: 5}
      - {kind: depth, rate: 5}
      - {kind: battery, charge: 0.5}
