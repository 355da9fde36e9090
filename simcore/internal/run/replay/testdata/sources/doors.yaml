version: 1
map: {file: rooms.obj, up: z}
doors:
  sensing: {from: [0, -2.95], to: [0, -2.05], slide: -0.9, swing: 0, duration: 1, sense: 1.5}
  timed: {from: [0, -0.45], to: [0, 0.45], duration: 1, period: 2}
  both: {from: [0, 2.05], to: [0, 2.95], slide: 0.9, swing: 0, duration: 0.5, sense: 1, period: 3, open: true}
people:
  walker: {route: [[3, -3], [3, 3]], pause: 1}
vehicles:
  cart: {route: [[-4.5, -2.5], [-4.5, 2.5]], size: [0.8, 0.5]}
