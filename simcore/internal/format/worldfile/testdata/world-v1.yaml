# Every key of version 1, each with a value that is not its default.
version: 1
map: {file: hall-v1.obj, up: z, scale: 0.01, floor: 0.1, collision: grid}
seed: 42
noise: false
patrol: true
default_model: cart

models:
  cart:
    base: car
    body: {polygon: [[0.5, 0.2], [-0.1, 0.2], {x: -0.1, y: -0.2}, [0.5, -0.2]], height: 0.45}
    drive:
      kind: ackermann
      max_speed: 1.5
      max_turn_rate: 1.25
      max_acceleration: 2
      max_turn_acceleration: 3
      command_timeout: 0.75
      wheel_radius: 0.06
      track: 0.3
      wheelbase: 0.4
      max_steering_angle: 30deg
    lidars:
      - preset: 2d-1080
        name: front
        frame: front_laser
        mount: {x: 0.45, y: 0.05, z: 0.25, roll: 0.01, pitch: 0.02, yaw: 45deg}
        rate: 20
        beams: 91
        field_of_view: 180deg
        facing: 0.5
        rings: 3
        elevation_min: -0.1
        elevation_max: 0.2
        range_min: 0.2
        range_max: 8
        noise: 0.02
      - {preset: 2d-1080, frame: rear_laser}
    imu:
      frame: gyro
      mount: {x: 0.1, z: 0.15}
      rate: 50
      acceleration_noise: 0.03
      turn_rate_noise: 0.004
      acceleration_bias: 0.006
      turn_rate_bias: 0.0007
    odometry: {rate: 25, distance_drift: 0.02, turn_drift: 0.03, heading_drift: 0.004, speed_noise: 0.005, turn_rate_noise: 0.006}
    base_link_height: 0.07
  puck:
    base: cart
    body: {radius: 0.15}
    drive: {kind: omni}
    lidars: []
  plain:
    body: {size: [0.4, 0.3]}

spawns:
  dock: {x: -4, y: 0, theta: 0.25}
places:
  shelf: {x: 4, y: 0.5, theta: -90deg}
zones:
  bay: {min: [-5, -4.5], max: [-3, -2.5], spawn: true}
  corner: {polygon: [[4, -4], [5.5, -4], [5.5, -2.5]]}

obstacles:
  pallet: {x: 0, y: -4, theta: 180deg, size: [1.2, 0.8], height: 0.9}
  drum: {x: 2, y: -4, radius: 0.3}
  wedge: {x: -1.5, y: -4, polygon: [[0, 0], [0.5, 0], [0, 0.5]]}
doors:
  slider: {from: [-5, 2], to: [-4, 2], height: 2.2, thickness: 0.1, slide: -0.5, duration: 1, open: true, sense: 0.5, period: 3}
  hatch: {from: [5, 2], to: [5, 3], swing: -45deg}
  plain_door: {from: [3, 2], to: [3, 2.75]}
people:
  visitor: {route: [[-2, 2], [1, 2]], speed: 0.8, pause: 2, radius: 0.2, height: 1.6}
  porter: {route: [[-5, 4]]}
vehicles:
  trolley: {route: [[-2, 4], [2, 4]], speed: 0.5, pause: 1, size: [0.8, 0.4], height: 1.6}
  parked: {route: [[4.5, 4.3]]}
crowd: 1
