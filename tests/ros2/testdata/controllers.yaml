controller_manager:
  ros__parameters:
    update_rate: 50
    joints:
      type: joint_state_broadcaster/JointStateBroadcaster
    base:
      type: diff_drive_controller/DiffDriveController
base:
  ros__parameters:
    left_wheel_names: [left_wheel_joint]
    right_wheel_names: [right_wheel_joint]
    wheel_separation: 0.26
    wheel_radius: 0.045
    base_frame_id: base_footprint
