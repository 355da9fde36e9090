version: 1
shelves:
  plain: {x: 1, y: 2}
  tall: {x: 3, y: 2, theta: 0.5, level: 0, size: [1.4, 0.9], height: 2.2, clearance: 0.5, type: rack, weight: 120}
pallets:
  euro: {x: 5, y: 2}
