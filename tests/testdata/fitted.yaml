# A robot with a sensor of most kinds, which starts on its dock. Its cameras look straight down from 0.5 m.
version: 1
noise: false
datum: {latitude: 45, longitude: 7}
spawns: {start: {x: 0, y: 0, theta: 0.5}}
docks: {home: {x: 0, y: 0, theta: 0.5}}
models:
  default:
    sensors:
      - {preset: rgbd, rate: 5, mount: {x: 0.6, z: 0.5, pitch: 90deg}}
      - {kind: battery, charge: 0.5}
      - {kind: dock}
      - {kind: bumper}
      - {kind: gnss}
