version: 1
duration: 60
world: {map: ../../worldfile/testdata/hall-v1.obj, fleet: 2}
broker: mosquitto -p $MQTT_PORT
manager: [node, manager.js]
expect: {tasks_per_hour: 120, max_standstill: 20, max_errors: 2}
