<?xml version="1.0"?>
<!-- A trolley on a rail that slopes down by 30°, and a pendulum under it. -->
<robot name="Bob's crane">
  <link name="world"/>
  <link name="1st trolley">
    <visual><geometry><mesh filename="trolley.stl"/></geometry></visual>
    <inertial>
      <mass value="3"/>
      <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="load">
    <inertial>
      <origin xyz="0 0 -2" rpy="0 0 1.5707963267948966"/>
      <mass value="1"/>
      <inertia ixx="0.5" iyy="0.3" izz="0.4" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="rail-travel" type="prismatic">
    <parent link="world"/>
    <child link="1st trolley"/>
    <origin xyz="0 0 5" rpy="0 0.5235987755982988 0"/>
    <axis xyz="2 0 0"/>
    <limit lower="0.5" upper="4" effort="10" velocity="1"/>
    <dynamics damping="0.7" friction="0.1"/>
  </joint>
  <joint name="t" type="continuous">
    <parent link="1st trolley"/>
    <child link="load"/>
    <origin rpy="0 -0.5235987755982988 0"/>
    <axis xyz="0 -1 0"/>
  </joint>
  <transmission name="drive"><joint name="rail-travel"/></transmission>
  <gazebo><sensor:camera name="undeclared prefix"/></gazebo>
</robot>
