controller_manager:
  ros__parameters:
    update_rate: 100
    base:
      type: mecanum_drive_controller/MecanumDriveController
base:
  ros__parameters:
    reference_timeout: 0.7
    front_left_wheel_command_joint_name: front_left
    front_right_wheel_command_joint_name: front_right
    rear_left_wheel_command_joint_name: rear_left
    rear_right_wheel_command_joint_name: rear_right
    kinematics:
      wheels_radius: 0.08
    enable_odom_tf: false
