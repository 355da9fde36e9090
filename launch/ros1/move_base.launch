<launch>
  <!-- Navigates with move_base and AMCL on the core's map, beside a bridge. See docs/ros1.md. -->
  <arg name="use_sim_time" default="true" doc="Run on the core's time, or else on the wall clock."/>
  <arg name="localise" default="true" doc="Start map_server and AMCL. Turn it off beside SLAM."/>
  <arg name="map" default="" doc="A map's YAML file, in place of the core's map."/>
  <arg name="params_file" default="$(dirname)/move_base.yaml" doc="The parameters of move_base."/>

  <param name="/use_sim_time" value="$(arg use_sim_time)"/>

  <group if="$(arg localise)">
    <node if="$(eval map == '')" pkg="map_server" type="map_server" name="map_server" required="true"
          launch-prefix="&quot;$(dirname)/with-core-map&quot;"/>
    <!-- roslaunch starts its nodes in another folder. -->
    <arg name="map_path" value="$(eval map if map.startswith('/') else optenv('PWD', '.') + '/' + map)"/>
    <node unless="$(eval map == '')" pkg="map_server" type="map_server" name="map_server" required="true"
          args="&quot;$(arg map_path)&quot;"/>

    <!-- The bridge tells AMCL where the robot starts. -->
    <node pkg="amcl" type="amcl" name="amcl" required="true">
      <param name="base_frame_id" value="base_footprint"/>
      <param name="use_map_topic" value="true"/>
      <param name="laser_max_beams" value="60"/>
      <param name="max_particles" value="2000"/>
      <param name="transform_tolerance" value="0.5"/>
      <param name="odom_model_type" value="diff-corrected"/>
      <rosparam>{odom_alpha1: 0.02, odom_alpha2: 0.02, odom_alpha3: 0.02, odom_alpha4: 0.02}</rosparam>
    </node>
  </group>

  <node pkg="move_base" type="move_base" name="move_base" required="true">
    <rosparam command="load" file="$(arg params_file)"/>
  </node>
</launch>
