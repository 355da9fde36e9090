# The keys of cameras, batteries, docks, bumpers and GNSS, and of what they sense.
version: 1
map: {file: gazebo-v1.sdf}
materials: {ground_plane: reflector}
datum: {latitude: 48.5, longitude: -3.25, altitude: 40, heading: 90deg}
models:
  default:
    lidars: [{sweep: counterclockwise, intensity: true}]
    imu: {orientation: true, orientation_noise: 0.004, orientation_drift: 0.02}
    sensors:
      - {kind: depth, name: eye, width: 64, height: 48, field_of_view: 1, vertical_field_of_view: 0.75, range_min: 0.5, range_max: 6,
         encoding: 16UC1, even_noise: false, baseline: 0.05, image_topic: eye/z, info_topic: eye/info, points_topic: eye/cloud}
      - {preset: oak_d, name: head, mount: {z: 0.5}, rate: 5, width: 32, height: 20, field_of_view: 1.25, baseline: 0.1,
         noise: 0.001, range_min: 0.25, range_max: 8, encoding: 32FC1}
      - {kind: battery, capacity: 50, voltage: 12, charge: 0.5, idle_power: 1, drive_power: 2, turn_power: 3}
      - {kind: dock, field_of_view: 1, range_max: 2, offset: 0.25}
      - {kind: bumper, field_of_view: 2, travel: 0.01}
      - {kind: gnss, drift: 1}
docks:
  home: {x: 1, y: 2, theta: 0.5, power: 60, tolerance: 0.05, heading_tolerance: 0.25}
  spare: {x: 1, y: 3}
glass:
  screen: {from: [-3, 1], to: [-3, 2], height: 1.5, thickness: 0.01, level: 0}
tags:
  seven: {id: 7, size: 0.2, x: 3, y: 0, z: 0.5, theta: 180deg}
markers:
  sign: {image: sign-v1.png, width: 0.5, x: 3, y: 1}
reflectors:
  tape: {width: 0.05, height: 0.25, x: 3, y: 2}
