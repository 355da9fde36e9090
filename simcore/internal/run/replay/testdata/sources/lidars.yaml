version: 1
map: {file: slope.obj, up: z}
models:
  tilted:
    lidars:
      - {mount: {x: 0.1, y: -0.05, z: 0.3, roll: 180deg, yaw: 30deg}, beams: 90}
      - {name: dipped, frame: dipped_link, mount: {z: 0.4, pitch: 15deg}, field_of_view: 120deg, beams: 61, rate: 7}
      - {preset: vlp16, mount: {z: 0.5, roll: 5deg, pitch: -10deg}, beams: 120}
obstacles:
  drum: {x: -3, y: 3, radius: 0.3}
  pallet: {x: -3, y: -3, theta: 15deg, size: [1.2, 0.8], height: 0.9}
