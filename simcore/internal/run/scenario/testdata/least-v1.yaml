# A world file by its path, and every default.
version: 1
world: ../../worldfile/testdata/world-v1.yaml
duration: 1
robots:
  ada: {}
