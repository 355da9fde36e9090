# Two storeys of 10 x 6 m. The ground floor is drawn at 10 cm a pixel, and the upper one at 5 cm, turned by a quarter.
name: annex
coordinate_system: reference_image
reference_level_name: ground
levels:
  upper:
    elevation: 3
    fiducials:
      - [0, 0, a]
      - [0, 200, b]
      - [-120, 0, c]
    floors:
      - vertices: [0, 1, 2, 3]
    holes:
      - vertices: [6, 7, 8, 9]
    lanes:
      - [4, 5, {bidirectional: [4, true], graph_idx: [2, 0]}]
    vertices:
      - [0, 0, 0, ""]
      - [0, 200, 0, ""]
      - [-120, 200, 0, ""]
      - [-120, 0, 0, ""]
      - [-60, 170, 0, ""]
      - [-60, 100, 0, store]
      - [-20, 20, 0, ""]
      - [-20, 60, 0, ""]
      - [-40, 60, 0, ""]
      - [-40, 20, 0, ""]
  ground:
    elevation: 0
    doors:
      - [5, 6, {motion_axis: [1, start], motion_degrees: [3, 90], motion_direction: [2, -1], name: [1, hall_door], plugin: [1, normal], type: [1, hinged]}]
      - [0, 12, {name: [1, gate], plugin: [1, none], right_left_ratio: [3, 3], type: [1, double_sliding]}]
    fiducials:
      - [0, 0, a]
      - [100, 0, b]
      - [0, 60, c]
    floors:
      - parameters: {texture_name: [1, concrete]}
        vertices: [0, 1, 2, 3]
    lanes:
      - [8, 9, {bidirectional: [4, true], graph_idx: [2, 0], orientation: [1, ""], speed_limit: [3, 0.5]}]
      - [9, 10, {bidirectional: [4, true], graph_idx: [2, 0], speed_limit: [3, 0]}]
      - [11, 9, {bidirectional: [4, false], graph_idx: [2, 1]}]
    measurements:
      - [0, 1, {distance: [3, 10]}]
    vertices:
      - [0, 0, 0, ""]
      - [100, 0, 0, ""]
      - [100, 60, 0, ""]
      - [0, 60, 0, ""]
      - [30, 0, 0, ""]
      - [30, 23, 0, ""]
      - [30, 37, 0, ""]
      - [30, 60, 0, ""]
      - [8, 30, 0, charger, {is_charger: [4, true], spawn_robot_name: [1, tiny], spawn_robot_type: [1, TinyRobot]}]
      - [60, 30, 0, hall]
      - [85, 30, 0, ""]
      - [60, 50, 0, "", {spawn_robot_name: [1, cleaner]}]
      - [0, 20, 0, ""]
    walls:
      - [0, 1, {}]
      - [1, 2, {}]
      - [2, 3, {}]
      - [3, 12, {}]
      - [4, 5, {alpha: [3, 1]}]
      - [6, 7, {alpha: [3, 1]}]
lifts:
  goods:
    x: 85
    y: 30
    yaw: 1.5707963267948966
    width: 1.8
    depth: 2.1
    doors:
      front: {door_type: 2, motion_axis_orientation: 0, width: 1.2, x: 0, y: 1.05}
    level_doors:
      ground: [front]
      upper: [front]
    initial_floor_name: upper
    reference_floor_name: ground
