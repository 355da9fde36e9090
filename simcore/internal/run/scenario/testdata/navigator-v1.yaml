version: 1
duration: 10
world: {map: ../../worldfile/testdata/hall-v1.obj}
robots:
  ada: {fleet: true}
