version: 1
exact_mounts: true
resource_path: [.]
map:
  file: gazebo-v1.sdf
  xacro_args: {headless: true}
default_model: parked
models:
  tuned:
    file: robot-v1.sdf
    urdf: robot-v1.urdf
    topic_list: robot-v1.topics
    controllers: robot-v1.controllers
    xacro_args: {colour: red}
    drive: {max_reverse_speed: 0, max_deceleration: 3}
    lidars: [{both_edges: false, noise: 0.5}]
    topics: {command: go, odom: wheels/odom, imu: gyro, joint_states: joints, ground_truth: truth, joint_commands: in, joint_feedback: out}
