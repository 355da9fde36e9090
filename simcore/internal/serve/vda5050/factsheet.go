package vda5050

import (
	"maps"
	"math"
	"slices"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/order"
)

type factsheetJSON struct {
	headerJSON
	Type     object `json:"typeSpecification"`
	Physical object `json:"physicalParameters"`
	Limits   object `json:"protocolLimits"`
	Features object `json:"protocolFeatures"`
	Geometry object `json:"agvGeometry"`
	Load     object `json:"loadSpecification"`
}

var kinematics = map[model.DriveKind]string{model.Differential: "DIFF", model.Omni: "OMNI", model.Ackermann: "THREEWHEEL"}

// factsheet is never changed afterwards, so its copies may share their maps.
func (g *Gateway) factsheet(m *model.Model) factsheetJSON {
	if sheet, found := g.factsheets[m]; found {
		return sheet
	}
	outline := m.Body.Polygon
	if len(outline) == 0 {
		const corners = 16
		for i := range corners {
			outline = append(outline, geom.Vec2{X: m.Body.Radius}.Rotate(math.Sincos(2*math.Pi*float64(i)/corners)))
		}
	}
	var points []object
	for _, p := range outline {
		points = append(points, object{"x": p.X - m.Drive.Centre.X, "y": p.Y - m.Drive.Centre.Y})
	}
	least, most := geom.Bounds(outline)
	timing := object{"minOrderInterval": 0, "minStateInterval": 0, "defaultStateInterval": g.StateInterval.Seconds()}
	if g.VisualizationInterval > 0 {
		timing["visualizationInterval"] = g.VisualizationInterval.Seconds()
	}
	g.factsheets[m] = factsheetJSON{
		Type: object{
			"seriesName": m.Name, "agvKinematic": kinematics[m.Drive.Kind], "agvClass": "CARRIER", "maxLoadMass": 1e6,
			"localizationTypes": []string{"NATURAL"}, "navigationTypes": []string{"VIRTUAL_LINE_GUIDED"},
		},
		Physical: object{
			"speedMin": 0, "speedMax": m.Drive.MaxSpeed, "accelerationMax": m.Drive.MaxAcceleration, "decelerationMax": m.Drive.Deceleration(),
			"heightMin": m.Body.Height, "heightMax": m.Body.Height, "length": most.X - least.X, "width": most.Y - least.Y,
		},
		Limits: object{
			"maxStringLens": object{"msgLen": maxMessageLength, "idLen": maxIDLength},
			"maxArrayLens": object{
				"order.nodes": order.MaxNodes, "order.edges": order.MaxNodes - 1, "instantActions": maxInstantActions,
				"trajectory.controlPoints": maxControlPoints, "state.nodeStates": order.MaxNodes, "state.loads": 1,
			},
			"timing": timing,
		},
		Features: object{"optionalParameters": g.optionalParameters(), "agvActions": describeActions()},
		Geometry: object{"envelopes2d": []object{{"set": "unloaded", "polygonPoints": points}}},
		Load:     object{"loadPositions": []string{"default"}},
	}
	return g.factsheets[m]
}

func (g *Gateway) optionalParameters() (all []object) {
	names := []string{
		"nodes.nodePosition", "nodes.nodePosition.theta", "nodes.nodePosition.allowedDeviationTheta", "nodes.actions.actionParameters",
		"edges.maxSpeed", "edges.maxHeight", "edges.minHeight", "edges.orientation", "edges.orientationType", "edges.rotationAllowed",
		"edges.maxRotationSpeed", "edges.trajectory", "edges.length", "edges.actions.actionParameters",
	}
	if g.Version == "2.0.0" {
		names = append(names, "nodes.nodePosition.allowedDeviationXy")
	} else {
		names = append(names, "nodes.nodePosition.allowedDeviationXY", "edges.corridor")
	}
	for _, name := range names {
		all = append(all, object{"parameter": "order." + name, "support": "SUPPORTED"})
	}
	return all
}

func describeActions() (all []object) {
	key := func(name, dataType string, optional bool) object {
		return object{"key": name, "valueDataType": dataType, "isOptional": optional}
	}
	handling := []object{key("loadId", "STRING", true), key("loadType", "STRING", true), key("height", "FLOAT", true), key("duration", "FLOAT", true)}
	keys := map[string][]object{
		order.Pick: handling, order.Drop: handling, order.Wait: {key("duration", "FLOAT", false)},
		order.InitPosition: {key("x", "FLOAT", false), key("y", "FLOAT", false), key("theta", "FLOAT", false), key("mapId", "STRING", false), key("lastNodeId", "STRING", true)},
	}
	for _, name := range slices.Sorted(maps.Keys(order.Scopes)) {
		all = append(all, object{"actionType": name, "actionScopes": order.Scopes[name], "actionParameters": append([]object{}, keys[name]...)})
	}
	return all
}
