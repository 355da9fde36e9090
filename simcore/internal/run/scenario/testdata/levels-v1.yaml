version: 1
duration: 10
world: ../../worldfile/testdata/levels-v1.yaml
robots:
  ada: {goals: [{x: 1, y: 2, level: -1}]}
events:
  - {at: 1, call: goods, level: -1}
  - {at: 2, for: 3, halt: goods}
expect: {known_floor: false}
