# What depends on STACK. docs/containers.md gives the measurements behind the limits.
x-build: &build
  context: ..
  dockerfile: Dockerfile.control

x-args: &args
  GO_IMAGE:
  ROS_IMAGE:
  BARE_IMAGE:
  ROS_PACKAGES: ${ROS_PACKAGES-default}
  NOETIC_PACKAGES: ${NOETIC_PACKAGES-default}

services:
  ros-image: &ros-image
    image: paddock-robot:${DISTRO:-jazzy}
    pull_policy: never
    build:
      <<: *build
      args: {<<: *args, DISTRO: "${DISTRO:-jazzy}"}

  # On DDS, wander needs no ROS, and gets none unless DISTRO is set. On Zenoh it needs ROS's router.
  image-for-rmw_fastrtps_cpp: &bare-image
    image: paddock-robot:${DISTRO:-bare}
    pull_policy: never
    build:
      <<: *build
      args: {<<: *args, DISTRO: "${DISTRO:-}"}
  image-for-rmw_fastrtps_dynamic_cpp: *bare-image
  image-for-rmw_cyclonedds_cpp: *bare-image
  image-for-rmw_zenoh_cpp: *ros-image

  wander:
    extends:
      service: image-for-${RMW:-rmw_fastrtps_cpp}
    cpus: ${ROBOT_CPUS:-0.5}
    mem_limit: ${ROBOT_MEMORY:-512m}
  nav2:
    <<: *ros-image
    cpus: ${ROBOT_CPUS:-2}
    mem_limit: ${ROBOT_MEMORY:-1g}
  slam: &slam
    <<: *ros-image
    cpus: ${ROBOT_CPUS:-1}
    mem_limit: ${ROBOT_MEMORY:-1g}
  move_base: *slam # ROS 1 only, and not measured

  core-for-none:
    entrypoint: [/simcore]
  core-for-wander: &patrol
    entrypoint: [/simcore, --patrol]
  core-for-nav2: *patrol
  core-for-slam: *patrol
  core-for-move_base: *patrol
