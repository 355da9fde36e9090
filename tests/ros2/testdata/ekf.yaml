# It fuses the wheels' velocities with the gyroscope, under the topics that Linorobot's robots have.
ekf_filter_node:
  ros__parameters:
    frequency: 50.0
    two_d_mode: true
    base_link_frame: base_footprint
    odom0: odom/unfiltered
    odom0_config: [false, false, false, false, false, false, true, true, false, false, false, true, false, false, false]
    imu0: imu/data
    imu0_config: [false, false, false, false, false, false, false, false, false, false, false, true, false, false, false]
