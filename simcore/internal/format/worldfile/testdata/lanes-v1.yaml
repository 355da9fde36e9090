version: 1
doors:
  gate: {from: [2, -1], to: [2, 1]}
lifts:
  goods: {x: 6, y: 0, levels: [0, 1]}
lanes:
  nodes:
    a: {x: 0, y: 0}
    b: {x: 4, y: 0}
    below: {x: 6, y: 0}
    above: {x: 6, y: 0.1, level: 1}
  edges:
    - {through: [a, b], speed: 0.5}
    - {through: [b, below, above], one_way: true}
