# The keys for a goal's tolerances, and for a robot that is meant to stand still.
version: 1
world:
  map: {file: ../../worldfile/testdata/hall-v1.obj, up: z, scale: 0.01}
duration: 5
robots:
  ada:
    goals: [{x: 1, y: 2, theta: 90deg, tolerance: 0.01, heading_tolerance: 2deg}]
  grace: {idle: true}
