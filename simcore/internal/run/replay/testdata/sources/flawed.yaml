version: 1
map: {file: rooms.obj, up: z}
default_model: clashing
models:
  clashing:
    lidars:
      - {frame: wheel_left_link, beams: 36}
      - {name: amcl_pose, frame: second_link, beams: 36}
  unused:
    lidars:
      - {beams: 32768}
vehicles:
  scraping: {route: [[2, 3.6], [4, 3.6]]}
