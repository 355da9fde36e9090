<?xml version="1.0"?>
<robot name="by_wheel" xmlns:xacro="http://ros.org/wiki/xacro">
  <xacro:include filename="$(find linorobot2_description)/urdf/robots/2wd.urdf.xacro"/>
  <ros2_control name="wheels" type="system">
    <hardware>
      <plugin>topic_based_ros2_control/TopicBasedSystem</plugin>
      <param name="joint_commands_topic">/wheel_commands</param>
      <param name="joint_states_topic">/wheel_states</param>
      <param name="trigger_joint_command_threshold">-1</param>
    </hardware>
    <xacro:macro name="driven" params="name">
      <joint name="${name}">
        <command_interface name="velocity"/>
        <state_interface name="position"/>
        <state_interface name="velocity"/>
      </joint>
    </xacro:macro>
    <xacro:driven name="left_wheel_joint"/>
    <xacro:driven name="right_wheel_joint"/>
  </ros2_control>
</robot>
