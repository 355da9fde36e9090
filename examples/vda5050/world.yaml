# simcore --world examples/vda5050/world.yaml --mqtt tcp://127.0.0.1:1883
version: 1
fleet: 3
spawns:
  start: {x: 0, y: 0}
shelves:
  shelf_1: {x: 3, y: 0}
