# Things that move by themselves, for the room of package servetest.
version: 1
models:
  ranger:
    sensors:
      - {kind: range, name: sonar}
      - {kind: battery}
doors:
  gate: {from: [-4, 3], to: [-3, 3], period: 3}
people:
  walker: {route: [[-4, -4], [-1, -4]]}
