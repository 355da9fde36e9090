version: 1
map: {ground: auto}
levels:
  - {map: {file: hall-v1.obj, up: z, ground: plane}, height: -3}
  - {map: hall-v1.obj, height: 0}
lifts:
  goods: {x: 1, y: 2, theta: 90deg, level: 0, levels: [-1, 0], length: 2.5, width: 2, speed: 0.5, door_time: 3, dwell: 10}
models:
  climber: {drive: {max_step: 0.05, max_slope: 15deg}}
places:
  store: {x: 3, y: 3, level: -1}
zones:
  boiler: {min: [0, 0], max: [1, 1], level: -1}
doors:
  hatch: {from: [4, 0], to: [4, 1], level: -1}
people:
  porter: {route: [[-2, 0], [-2, 2]], level: -1}
