# docker compose up --scale robot=50
#
# docs/containers.md describes the settings, such as STACK=nav2 and MAP=./maps/site.glb.
# Compose 1.29 must be able to read this file. It knows no top-level name, no ${A:+b} and no nesting.

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m}

x-find-core: &find-core
  SIM_HOST: ${SIM_HOST:-core}
  SIM_PORT: ${SIM_PORT:-9001}
  SIM_TOKEN:

# FILE/.. is the file's folder, which holds what the file refers to.
x-mounts: &mounts
  volumes:
    - &map
      type: bind
      source: ${MAP:-./examples/none}/..
      target: /map
      read_only: true
    - &world
      type: bind
      source: ${WORLD:-./examples/none}/..
      target: /world
      read_only: true
    - &resources {type: bind, source: "${RESOURCES:-./examples}", target: /resources, read_only: true}

# From Compose 2.0 to 2.29, an absolute FILE/.. is cleaned only with this option.
x-mounts-for-compose-2: &mounts-for-compose-2
  volumes:
    - {<<: *map, bind: {create_host_path: true}}
    - {<<: *world, bind: {create_host_path: true}}
    - *resources

x-rviz: &rviz
  <<: *confined
  extends: {file: containers/stacks.yml, service: ros-image}
  profiles: [rviz]
  init: true
  healthcheck: {disable: true}
  volumes: ["/tmp/.X11-unix:/tmp/.X11-unix:ro"]

services:
  core:
    <<: [*confined, *mounts-for-compose-2]
    # Compose 1.29 refuses that option. It takes this key for a second merge, and Compose 2 does not.
    !!merge x-for-compose-1: *mounts
    extends:
      file: containers/stacks.yml
      service: core-for-${STACK:-none}
    image: paddock-core
    pull_policy: never
    build:
      context: .
      dockerfile: containers/Dockerfile.core
      args: [GO_IMAGE]
    command: >-
      --listen=0.0.0.0 --port=${SIM_PORT:-9001} --speed=auto
      "--map=${MAP:-}" --map-folder=/map "--world=${WORLD:-}" --world-folder=/world
      "--model=${MODEL:-}" --resource-path=/resources
      ${CORE_ARGS:-}
    environment: [SIM_TOKEN]
    ports: ["127.0.0.1:${SIM_PORT:-9001}:${SIM_PORT:-9001}"]
    healthcheck:
      test: [CMD, /simcore, health, "--core=127.0.0.1:${SIM_PORT:-9001}"]
    # When the machine is short of CPU, the world that all robots share goes first.
    cpu_shares: 16384
    restart: on-failure

  # No depends_on: a robot waits for the core, and outlives it.
  robot:
    <<: *confined
    extends:
      file: containers/stacks.yml
      service: ${STACK:-wander}
    environment:
      <<: *find-core
      STACK:
      RMW_IMPLEMENTATION: ${RMW:-rmw_fastrtps_cpp}
      ROBOT_SPAWN:
      BRIDGE_SHARE: ${SHARE:-}
      BRIDGE_RADIO_RANGE: ${RADIO_RANGE:-0}
      BRIDGE_STACK_CLOCK: ${BRIDGE_STACK_CLOCK:-sim}
      BRIDGE_CLOCK_RATE:
      NAV2_SERVER_TIMEOUT:
      WANDER_SPEED:
      WANDER_RADIUS:
    extra_hosts: ["host.docker.internal:host-gateway"]
    ipc: shareable
    restart: on-failure

  # FLEET=100 docker compose up vda5050
  vda5050:
    <<: [*confined, *mounts-for-compose-2]
    !!merge x-for-compose-1: *mounts
    profiles: [vda5050]
    image: paddock-core
    pull_policy: never
    build:
      context: .
      dockerfile: containers/Dockerfile.core
      args: [GO_IMAGE]
    command: >-
      --listen=0.0.0.0 --port=${SIM_PORT:-9001} --mqtt=tcp://broker:1883 --fleet=${FLEET:-10}
      "--map=${MAP:-}" --map-folder=/map "--world=${WORLD:-}" --world-folder=/world
      "--model=${MODEL:-}" --resource-path=/resources
      ${CORE_ARGS:-}
    environment: [SIM_TOKEN]
    ports: ["127.0.0.1:${SIM_PORT:-9001}:${SIM_PORT:-9001}"]
    healthcheck:
      test: [CMD, /simcore, health, "--core=127.0.0.1:${SIM_PORT:-9001}"]
    depends_on: [broker]
    restart: on-failure

  # It asks for no password, so it is published on loopback only.
  broker:
    <<: *confined
    profiles: [vda5050]
    image: ${MOSQUITTO_IMAGE:-eclipse-mosquitto:2}
    user: "1883:1883"
    volumes: [{type: bind, source: ./containers/mosquitto.conf, target: /mosquitto/config/mosquitto.conf, read_only: true}]
    ports: ["127.0.0.1:${MQTT_PORT:-1883}:1883"]
    ulimits: {nofile: 65536}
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

  # ROBOT=container:paddock-robot-3 docker compose run --rm rviz-robot
  rviz-robot:
    <<: *rviz
    entrypoint: [/opt/paddock/attach]
    command: rviz2 -d /opt/paddock/launch/robot.rviz --ros-args -p use_sim_time:=true
    environment:
      DISPLAY:
      RMW_IMPLEMENTATION: ${RMW:-rmw_fastrtps_cpp}
    # Fast DDS takes a peer in its network namespace for one that it can reach by shared
    # memory. Without the robot's /dev/shm and user id, topics are listed but stay silent.
    # There is no default, since Compose 1.29 refuses every command while such a container is missing.
    network_mode: ${ROBOT:-none}
    ipc: ${ROBOT:-private}
