version: 1
lanes: {file: ../../routegraph/testdata/route-v1.geojson, level: 2}
