# docker compose up --scale robot=50
#
# docs/containers.md describes the settings, such as STACK=nav2 and MAP=maps/site.glb.
name: paddock

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m}

x-robot-image: &robot-image
  image: paddock-robot:${DISTRO:-jazzy}
  pull_policy: never

x-find-core: &find-core
  SIM_HOST: ${SIM_HOST:-core}
  SIM_PORT: ${SIM_PORT:-9001}
  SIM_TOKEN:

x-rviz: &rviz
  <<: [*confined, *robot-image]
  profiles: [rviz]
  init: true
  healthcheck: {disable: true}
  volumes: ["/tmp/.X11-unix:/tmp/.X11-unix:ro"]

services:
  core:
    <<: *confined
    image: paddock-core
    pull_policy: never
    build:
      context: .
      dockerfile: containers/Dockerfile.core
      args: [GO_IMAGE]
    command: >-
      --listen=0.0.0.0 --port=${SIM_PORT:-9001}
      "--map=${MAP:+/map/on/the/host/${MAP}}"
      "--world=${WORLD:+/world/on/the/host/${WORLD}}"
      "--model=${MODEL:-}"
      ${STACK:+--patrol} ${CORE_ARGS:-}
    environment: [SIM_TOKEN]
    # FILE/.. is the file's folder, which holds what the file refers to. The targets are
    # deep enough for a path that starts with ../../..
    volumes:
      - type: bind
        source: ${MAP:-examples/none}/..
        target: /map/on/the/host/${MAP:-none}/..
        read_only: true
      - type: bind
        source: ${WORLD:-examples/none}/..
        target: /world/on/the/host/${WORLD:-none}/..
        read_only: true
    ports: ["127.0.0.1:${SIM_PORT:-9001}:${SIM_PORT:-9001}"]
    healthcheck:
      test: [CMD, /simcore, health, "--core=127.0.0.1:${SIM_PORT:-9001}"]
    # When the machine is short of CPU, the world that all robots share goes first.
    cpu_shares: 16384
    restart: on-failure

  # No depends_on: a robot waits for the core, and outlives it.
  robot:
    <<: [*confined, *robot-image]
    extends:
      file: containers/stacks.yml
      service: ${STACK:-wander}
    build:
      context: .
      dockerfile: Dockerfile.control
      args: [DISTRO, GO_IMAGE, ROS_IMAGE, ROS_PACKAGES, NOETIC_PACKAGES]
    environment:
      <<: *find-core
      STACK:
      RMW_IMPLEMENTATION: ${RMW:-rmw_fastrtps_cpp}
      ROBOT_SPAWN:
      BRIDGE_SHARE: ${SHARE:-}
      BRIDGE_RADIO_RANGE: ${RADIO_RANGE:-0}
      BRIDGE_CLOCK_RATE:
      NAV2_SERVER_TIMEOUT:
      WANDER_SPEED:
      WANDER_RADIUS:
    extra_hosts: ["host.docker.internal:host-gateway"]
    ipc: shareable
    restart: on-failure

  # docker compose run --rm rviz
  rviz:
    <<: *rviz
    entrypoint: [/opt/paddock/watch-fleet]
    command: rviz2 -d /opt/paddock/launch/fleet.rviz --ros-args -p use_sim_time:=true
    environment:
      <<: *find-core
      DISPLAY:
    extra_hosts: ["host.docker.internal:host-gateway"]

  # REPLICA=3 docker compose run --rm rviz-robot
  rviz-robot:
    <<: *rviz
    entrypoint: [/opt/paddock/attach]
    command: rviz2 -d /opt/paddock/launch/robot.rviz --ros-args -p use_sim_time:=true
    environment:
      DISPLAY:
      RMW_IMPLEMENTATION: ${RMW:-rmw_fastrtps_cpp}
    # Fast DDS takes a peer in its network namespace for one that it can reach by shared
    # memory. Without the robot's /dev/shm and user id, topics are listed but stay silent.
    network_mode: container:${COMPOSE_PROJECT_NAME}-robot-${REPLICA:-1}
    ipc: container:${COMPOSE_PROJECT_NAME}-robot-${REPLICA:-1}
