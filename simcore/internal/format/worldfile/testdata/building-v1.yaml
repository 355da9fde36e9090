version: 1
map: ../../rmf/testdata/annex-v1.building.yaml
lanes: {graph: 0}
fleet: 1
patrol: true
