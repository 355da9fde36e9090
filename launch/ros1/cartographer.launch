<launch>
  <!-- Maps the world with Cartographer, beside a bridge that has BRIDGE_MAP_AT_START=true.
       See docs/ros1.md. -->
  <arg name="use_sim_time" default="true" doc="Run on the core's time, or else on the wall clock."/>
  <arg name="configuration_directory" default="$(dirname)" doc="The absolute path of the Lua file's folder."/>
  <arg name="configuration_basename" default="cartographer.lua" doc="The name of the Lua file."/>

  <param name="/use_sim_time" value="$(arg use_sim_time)"/>

  <node pkg="cartographer_ros" type="cartographer_node" name="cartographer_node" required="true"
        args="-configuration_directory &quot;$(arg configuration_directory)&quot;
              -configuration_basename &quot;$(arg configuration_basename)&quot;">
    <remap from="imu" to="imu/data"/>
  </node>

  <node pkg="cartographer_ros" type="cartographer_occupancy_grid_node" name="cartographer_occupancy_grid_node"
        required="true" args="-resolution 0.05"/>
</launch>
