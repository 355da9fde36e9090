# Thirty built-in robots patrol the warehouse among people, and the run reports how they got on.
#
#   simcore test examples/traffic/patrol.yaml
version: 1
duration: 300
speed: max

world:
  fleet: 30
  crowd: 5
  patrol: true

expect:
  tasks_per_hour: 1500
  max_standstill: 60
