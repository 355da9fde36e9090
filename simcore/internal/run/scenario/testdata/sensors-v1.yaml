# The keys for sensors' faults, and for batteries and docks.
version: 1
world:
  models: {default: {sensors: [{kind: battery, capacity: 1}, {preset: rgbd}]}}
  docks: {home: {x: 0, y: 0}}
duration: 30
robots:
  ada: {start: home}
events:
  - {at: 1, for: 2, fail: camera}
  - {at: 2, for: 2, degrade: scan, noise: 0.1, dropout: 0.5}
  - {at: 0.5, charge: 0.25}
expect: {min_charge: 0.2, charge: 0.9, docked: home}
