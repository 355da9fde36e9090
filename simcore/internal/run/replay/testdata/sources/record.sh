#!/usr/bin/env bash
# The steps by which release 0.1.0 recorded the fixtures. Usage: record.sh SIMCORE FOLDER
set -euo pipefail
simcore=$(realpath "$1") folder=$(realpath "$2")
cd "$(dirname "$0")"
port=19471

api() { curl -sS --fail-with-body -X "$1" "http://127.0.0.1:$port/api/v1/$2" -d "${3:-}" >/dev/null; }
step() { api POST time/step "{\"ticks\": $1}"; }
add() { api POST robots "{\"name\": \"$1\", \"x\": $2, \"y\": $3, \"theta\": ${4:-0}, \"model\": \"${5:-default}\", \"nearby\": true}"; }
goal() { api PUT "robots/$1/goal" "{\"x\": $2, \"y\": $3, \"theta\": ${4:-0}}"; }
door() { api PUT "things/$1/door" "{\"open\": $2}"; }

# drive TIMES ROBOT:FORWARD:TURN[:LEFT]... repeats the commands, 0.4 s apart.
drive() {
  local times=$1 order robot forward turn left
  shift
  for _ in $(seq "$times"); do
    for order in "$@"; do
      IFS=: read -r robot forward turn left <<<"$order"
      api PUT "robots/$robot/command" "{\"linear\": $forward, \"angular\": $turn, \"lateral\": ${left:-0}}"
    done
    step 40
  done
}

start() {
  echo "$1"
  "$simcore" --port $port --speed 0.01 --record "$folder/$1-v1.mcap" "${@:2}" &
  pid=$!
  trap 'kill $pid' EXIT
  until "$simcore" health --core "http://127.0.0.1:$port" >/dev/null 2>&1; do sleep 0.1; done
  api PATCH time '{"paused": true}'
}

finish() {
  curl -sS "http://127.0.0.1:$port/api/v1/robots"
  kill -INT "$pid"
  wait "$pid"
  trap - EXIT
}

start slope --map slope.obj --map-up z --demo 2
add crosser -1.5 -3
add climber -1.5 2
add leaver -3 4 1.57
drive 15 crosser:0.9:0 climber:0.6:0 leaver:0.8:0
finish

start grid --map open.yaml --demo 3
add east 3.5 1.5
add north 1.5 3 1.57 turtlebot4
drive 15 east:1:0.05 north:0.4:0
step 900
finish

start lidar3d --world lidars.yaml
add vlp -2 0 0 default_vlp16
add tilted -1.5 -3 0 tilted
add burger -4 0 1 turtlebot3_burger
drive 5 vlp:0.5:0.4 tilted:1:-0.2 burger:0.2:1
finish

start cars --map rooms.obj --map-up z --model car --demo 3
add driven -4 0 0 car
add omni 4 0 0 omni
goal demo_1 3 2 1
drive 5 driven:1:2 omni:0.3:0.5:0.4
drive 5 driven:-0.8:0.5 omni:0:0:-0.6 demo_2:-0.3:0
drive 2 driven:0:1
step 1000
finish

start doors --world doors.yaml
add south -2.5 -2.5
add middle -2 0
add north -0.8 2.5
drive 3 south:0.6:0
door sensing false
door timed true
door both false
drive 6 south:0.6:0 middle:0.7:0
door sensing true
door timed false
drive 8 south:0.6:0 middle:0.7:0 north:0.4:0
door sensing false
door both true
step 400
finish

start goals --map rooms.obj --map-up z
add walled -1.2 1.2
add still 3 -3
add turned -4 -2
add missed 4 3
goal walled 0.15 1.2
goal still 3.4 -3 2
goal turned -2.8 -2 3
goal missed 2 3
api POST robots '{"name": "pilot", "wanders": true, "x": 2, "y": -1}'
goal pilot 4 1 3
drive 4 walled:0.6:0 turned:0.7:0
step 200
goal still 2.6 -3 -2
api DELETE robots/missed/goal
step 900
finish

# Only connected robots patrol. One is blind and so stands still, until its goal is repeated and replaced.
start patrol --map rooms.obj --map-up z --patrol --lockstep
for name in idle busy; do
  "$simcore" navigate --core "http://127.0.0.1:$port" --name $name &
  until api GET robots/$name 2>/dev/null; do sleep 0.1; done
done
api PUT robots/idle/faults '{"lidar_off": true}'
step 3300
finish
wait

start faults --map rooms.obj --map-up z --people 1
add slipping -4 -2
add late -4 2
add blind 2 0
api PUT robots/slipping/faults '{"slip": 0.4}'
api PUT robots/late/faults '{"delay": 0.3}'
api PUT robots/blind/faults '{"lidar_off": true}'
drive 5 slipping:0.8:0.2 late:0.8:-0.2 blind:0.4:0.5
api PUT robots/blind/faults '{}'
api PUT things/crate '{"x": -1, "y": 3.2}'
api PUT robots/late/pose '{"x": -3, "y": 3.2}'
drive 7 late:1:0 blind:0.4:0.5
api POST reset '{}'
drive 3 slipping:0.8:0.2 late:0.8:-0.2
api DELETE robots/blind
add blind 4 2 1
api POST reset '{"time": true}'
drive 3 slipping:0.8:0.2 late:0.8:-0.2 blind:0.5:0
finish

start flawed --world flawed.yaml
add clashing -3 0 0 clashing
drive 2 clashing:0.5:0.3
finish
