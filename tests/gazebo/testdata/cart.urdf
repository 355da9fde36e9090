<?xml version="1.0"?>
<!-- Rooted at base_link, with its axle 0.1 m ahead of that, a lidar that hangs upside down, and a caster. -->
<robot name="cart">
  <link name="base_link">
    <collision><geometry><mesh filename="package://paddock_yard/media/pair.DAE" scale="0.1 0.1 0.1"/></geometry></collision>
    <collision><origin xyz="0 0 0.05"/><geometry><box size="0.5 0.3 0.2"/></geometry></collision>
  </link>
  <link name="base_footprint"/>
  <joint name="footprint" type="fixed"><parent link="base_link"/><child link="base_footprint"/><origin xyz="0.1 0 -0.1"/></joint>
  <link name="left"><collision><geometry><cylinder radius="0.1" length="0.04"/></geometry></collision></link>
  <joint name="left_axle" type="continuous"><parent link="base_link"/><child link="left"/><origin xyz="0.1 0.2 0" rpy="-1.5707963268 0 0"/><axis xyz="0 0 1"/></joint>
  <link name="right"><collision><geometry><cylinder radius="0.1" length="0.04"/></geometry></collision></link>
  <joint name="right_axle" type="continuous"><parent link="base_link"/><child link="right"/><origin xyz="0.1 -0.2 0" rpy="-1.5707963268 0 0"/><axis xyz="0 0 1"/></joint>
  <link name="fork"/>
  <joint name="swivel" type="continuous"><parent link="base_link"/><child link="fork"/><origin xyz="-0.2 0 -0.05"/><axis xyz="0 0 1"/></joint>
  <link name="caster"><collision><geometry><sphere radius="0.03"/></geometry></collision></link>
  <joint name="caster_axle" type="continuous"><parent link="fork"/><child link="caster"/><origin xyz="-0.02 0 -0.02"/><axis xyz="0 1 0"/></joint>
  <link name="laser"/>
  <joint name="laser_mount" type="fixed"><parent link="base_link"/><child link="laser"/><origin xyz="0.2 0 0.1" rpy="3.14 0 0.5"/></joint>
  <gazebo reference="laser">
    <sensor name="front" type="gpu_lidar">
      <topic>/front/scan</topic><update_rate>20</update_rate>
      <lidar>
        <scan><horizontal><samples>181</samples><min_angle>-1</min_angle><max_angle>2</max_angle></horizontal></scan>
        <range><min>0.1</min><max>15</max></range><noise><type>gaussian</type><stddev>0.02</stddev></noise>
      </lidar>
    </sensor>
    <sensor name="eye" type="camera"/>
  </gazebo>
  <gazebo>
    <plugin filename="gz-sim-diff-drive-system" name="gz::sim::systems::DiffDrive">
      <left_joint>left_axle</left_joint><right_joint>right_axle</right_joint>
      <wheel_separation>0.4</wheel_separation><wheel_radius>0.1</wheel_radius>
      <max_linear_velocity>0.8</max_linear_velocity><min_linear_velocity>-0.2</min_linear_velocity>
      <max_linear_acceleration>1</max_linear_acceleration><min_linear_acceleration>-4</min_linear_acceleration>
      <topic>base/cmd_vel</topic><odom_topic>base/odom</odom_topic><frame_id>odom</frame_id><child_frame_id>base_footprint</child_frame_id>
    </plugin>
  </gazebo>
</robot>
