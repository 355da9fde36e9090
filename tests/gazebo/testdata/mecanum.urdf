<robot name="mecanum">
  <link name="base_link"><collision><geometry><box size="0.6 0.4 0.1"/></geometry></collision></link>
  <link name="front_left_wheel"><collision><origin rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.08" length="0.05"/></geometry></collision></link>
  <joint name="front_left" type="continuous"><parent link="base_link"/><child link="front_left_wheel"/><origin xyz="0.2 0.25 0"/><axis xyz="0 1 0"/></joint>
  <link name="front_right_wheel"><collision><origin rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.08" length="0.05"/></geometry></collision></link>
  <joint name="front_right" type="continuous"><parent link="base_link"/><child link="front_right_wheel"/><origin xyz="0.2 -0.25 0"/><axis xyz="0 1 0"/></joint>
  <link name="rear_left_wheel"><collision><origin rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.08" length="0.05"/></geometry></collision></link>
  <joint name="rear_left" type="continuous"><parent link="base_link"/><child link="rear_left_wheel"/><origin xyz="-0.2 0.25 0"/><axis xyz="0 1 0"/></joint>
  <link name="rear_right_wheel"><collision><origin rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.08" length="0.05"/></geometry></collision></link>
  <joint name="rear_right" type="continuous"><parent link="base_link"/><child link="rear_right_wheel"/><origin xyz="-0.2 -0.25 0"/><axis xyz="0 1 0"/></joint>
  <ros2_control name="wheels" type="system">
    <hardware><plugin>gz_ros2_control/GazeboSimSystem</plugin></hardware>
    <joint name="front_left"><command_interface name="velocity"/></joint>
    <joint name="front_right"><command_interface name="velocity"/></joint>
    <joint name="rear_left"><command_interface name="velocity"/></joint>
    <joint name="rear_right"><command_interface name="velocity"/></joint>
  </ros2_control>
  <gazebo>
    <plugin filename="gz_ros2_control-system" name="gz_ros2_control::GazeboSimROS2ControlPlugin">
      <parameters>$(find paddock_yard)/controllers.yaml</parameters>
      <ros><remapping>/base/reference:=/cmd_vel</remapping></ros>
    </plugin>
  </gazebo>
</robot>
