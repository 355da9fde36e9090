# A world file that uses every key. docs/keys.md is the reference.
#
#   simcore --world examples/world.yaml --demo 10
#
# Only `version` is needed. Lengths are metres and times are seconds. Angles are
# radians, counter-clockwise from +X, or degrees when written like 90deg.
# A flag on the command line overrules the same setting here.
version: 1

# Leave it out for the built-in warehouse, as this example does. `map: office.glb` is
# short for the key `file` alone.
map:
  # file: office.stl   # from this file's folder: a mesh, a Gazebo world or a map_server .yaml
  # up: z              # the mesh's upward axis; y for glTF and OBJ, z for STL
  # scale: 0.001       # metres in one unit of the file
  # floor: 0           # the main floor's height; otherwise the lowest large one
  # xacro_args: {headless: true}   # for a Gazebo world in xacro
  ground: auto         # or plane, or flat: see docs/ground.md
  collision: mesh      # or grid: only the walls of the exported occupancy grid

# In place of one map there may be one for each storey, joined by lifts: see storeys/upstairs.yaml.
# Poses, zones, doors, people and vehicles then take a `level:`, which is 0 for the main floor.
levels: []
lifts: {}

seed: 1                # of all noise and of automatic spawns
noise: true            # false makes every sensor exact
patrol: false          # true keeps giving every connected robot, and the fleet, reachable goals
fleet: 0               # robots that plan and drive to their goals; or by model, as {default: 8, car: 2}
loose_goals: false     # true counts a goal by pose alone: also through a wall, or with no driving
exact_mounts: false    # true keeps the slight tilt of a lidar that is turned over by 3.14
resource_path: []      # further folders of Gazebo models and ROS packages

# For robots that ask for no model. The presets are always there: see docs/worlds.md.
default_model: picker

models:
  # A model lists only what differs from its base. This one spells out the defaults.
  picker:
    base: default      # a preset or an earlier model
    body:
      radius: 0.22     # or size: [length, width], or polygon: as below
      height: 0.4
    drive:
      kind: differential          # or omni, or ackermann
      max_speed: 1
      max_turn_rate: 2
      max_acceleration: 2.5
      max_turn_acceleration: 3.2
      # max_reverse_speed: 0.3    # otherwise max_speed
      # max_deceleration: 4       # otherwise max_acceleration
      # max_step: 0.02            # the highest sill that it takes
      # max_slope: 10deg
      command_timeout: 0.5        # it brakes this long after its last command; 0 for never
      wheel_radius: 0.05          # these two only shape the URDF
      track: 0.34
    lidars:                       # replaces the base's list; [] for none
      - preset: 2d-360            # or 2d-1080, vlp16, 3d-32, 3d-64; without one,
                                  # it starts from the base's lidar in this position
        name: scan                # its ROS topic
        frame: base_scan
        mount: {x: 0, y: 0, z: 0.2, roll: 0, pitch: 0, yaw: 0}  # z from the floor
        rate: 10                  # up to 100, like every rate
        beams: 360                # in each ring
        field_of_view: 360deg
        facing: 0                 # the middle of that field, in the lidar's own frame
        both_edges: false         # true puts a beam on each edge even of a full circle
        rings: 1                  # more make it a 3D lidar, published as a point cloud
        elevation_min: 0          # of the lowest ring
        elevation_max: 0          # of the highest
        range_min: 0.12
        range_max: 12
        noise: 0.01               # a standard deviation, like every noise and bias
        sweep: none               # or counterclockwise; a 3D lidar sweeps clockwise
        intensity: false          # true for a 3D lidar
    imu:
      frame: imu_link
      mount: {z: 0.1}
      rate: 100
      acceleration_noise: 0.017
      turn_rate_noise: 0.002
      acceleration_bias: 0.005    # drawn once for each robot and axis
      turn_rate_bias: 0.0002
      orientation: true
      orientation_noise: 0.002
      orientation_drift: 0.01     # of the heading, over minutes
    odometry:
      rate: 50
      distance_drift: 0.01        # metres of error after one metre; it grows with the square root
      turn_drift: 0.01            # radians after one radian
      heading_drift: 0.003        # radians after one metre
      speed_noise: 0.002
      turn_rate_noise: 0.004
    base_link_height: 0.05        # above base_footprint

  # A robot in URDF or SDF takes the place of the base, and any key above overrules it.
  # waffle:
  #   file: gz_waffle.sdf.xacro
  #   urdf: turtlebot3_waffle.urdf     # the frames of a robot in SDF
  #   topic_list: bridge.yaml          # ros_gz_bridge's
  #   controllers: controllers.yaml    # ros2_control's
  #   xacro_args: {namespace: ""}
  #   topics: {command: cmd_vel, odom: odom, imu: imu, joint_states: joint_states, ground_truth: ground_truth,
  #            joint_commands: robot_joint_commands, joint_feedback: robot_joint_states}

  ranger:
    sensors:                      # replaces the base's list
      - kind: range               # a sonar or an infrared ranger: the nearest surface in a cone
        name: sonar               # its ROS topic; otherwise the kind
        frame: sonar_link         # otherwise the name, with _link
        mount: {x: 0.22, z: 0.15}
        rate: 20
        noise: 0.005
        radiation: ultrasound     # or infrared
        field_of_view: 0.5        # across the whole cone
        range_min: 0.02
        range_max: 4

  inspector:
    sensors:                      # docs/sensors.md describes each kind
      - {preset: d435, mount: {x: 0.2, z: 0.35}}
      - {kind: labels, width: 320, height: 240, rate: 5}
      - {kind: battery, capacity: 100, charge: 0.8}
      - {kind: dock}
      - {kind: bumper, field_of_view: 180deg}
      - {kind: gnss}

  tugger:
    base: car
    body:
      polygon: [[1.0, 0], [0.8, 0.35], [-0.2, 0.35], [-0.2, -0.35], [0.8, -0.35]]  # round the rear axle's middle
      height: 0.45
    drive: {wheelbase: 0.7, max_steering_angle: 40deg}
    lidars:
      - {mount: {x: 0.95}, field_of_view: 270deg, beams: 811, rate: 15}
      - {name: scan_rear, frame: rear_laser, mount: {x: -0.2, yaw: 180deg}, field_of_view: 180deg, beams: 181}
      - {preset: vlp16, mount: {x: 0.4, z: 0.6}}

# A robot that asks for no pose takes the first free spawn point, then a place in a
# zone with `spawn: true`, then any on the main open floor. It may also ask for a spawn
# point, zone or place by name.
spawns:
  charger_1: {x: -2, y: 0, theta: 0}
  charger_2: {x: 2, y: 0, theta: 180deg}

zones:
  staging: {min: [-14, -2], max: [-4, 1], spawn: true}
  office: {polygon: [[19, -18], [27, -18], [27, -11], [19, -11]]}

# Named poses, for goals.
places:
  packing: {x: 20, y: -4.5, theta: -90deg}
  aisle_2: {x: -12, y: 8.7}

# A dock charges a robot that stands at its pose, and is a place too.
docks:
  charger_3: {x: 4, y: 0, theta: 0, power: 200}

# Where the robots of a fleet travel: a Nav2 route graph's path, or nodes and edges, as in
#   nodes: {west: {x: -5, y: 0}, east: {x: 5, y: 0}}
#   edges: [{through: [west, east], one_way: true, speed: 0.5}]
lanes: {}

# Upright panels, for cameras and lidars to see.
tags:
  aisle_sign: {id: 0, size: 0.16, x: 27.7, y: 0, z: 0.4, theta: 180deg}
reflectors:
  beacon: {x: 27.7, y: 2, theta: 180deg}
markers: {}            # as in poster: {image: poster.png, width: 0.5, x: 1, y: 2}

glass:                 # it stops bodies, but not beams
  screen: {from: [24, -3], to: [26, -3]}
materials: {}          # as in window_pane: glass, for a material or a model of the map

datum: {latitude: 51.4779, longitude: -0.0015}   # where GNSS puts the origin

# Obstacles, doors, people and vehicles share one set of names. Each takes `height`, and
# all but doors take one of `radius`, `size` and `polygon`. The API can move and remove obstacles.
obstacles:
  pallet: {x: 8, y: -1.2, theta: 15deg, size: [1.2, 0.8], height: 0.9}
  drum: {x: -8, y: -4.5, radius: 0.3}

# Robots pick these up. One that is no taller than the clearance drives under.
shelves:
  shelf_1: {x: 10, y: -8, size: [1, 1], height: 1.8, clearance: 0.45}
pallets:
  pallet_1: {x: 12, y: -8, type: EPAL, weight: 400}

doors:
  office_door:
    from: [19.05, -14.45]   # the hinge
    to: [19.05, -12.75]     # the free end, when it is shut
    height: 2
    thickness: 0.05
    slide: -1.7             # towards `to`; or swing: 90deg, the default, about the hinge
    swing: 0
    duration: 2             # to open or shut
    open: false             # at the start; the API changes it
    sense: 2.5              # it also opens while a robot, person or vehicle is this near; 0 for never
    period: 0               # it opens or shuts this often; 0 for never

# A route is straight lines, from the last point back to the first, and must be clear of the map.
people:
  courier:
    route: [[0, 1], [0, 16]]
    speed: 1.2
    pause: 3                # at each waypoint
    radius: 0.25
    height: 1.7

vehicles:
  forklift:
    route: [[-24, -4.8], [-12, -4.8], [-12, -9.3], [-24, -9.3]]
    speed: 1
    size: [1.6, 0.9]
    height: 1.5

crowd: 4                    # more people, who walk between random places on the open floor
