<robot name="robot">
  <link name="base"/><link name="laser"/>
  <joint name="mast" type="fixed"><parent link="base"/><child link="laser"/><origin xyz="0 0 0.35"/></joint>
</robot>
