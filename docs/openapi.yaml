openapi: 3.0.3
info:
  title: Paddock core
  version: "1"
  description: |
    Every route of simcore's port. Units are SI, the frame is right-handed with Z up, and times
    are simulated seconds. Answers may gain keys; a request with an unknown key is refused.
    A route is served by a fleet, by a contest or by both, as its tags say. docs/api.md has examples.
servers:
  - url: http://127.0.0.1:9001
security: [{}, {bearer: []}, {query: []}]
tags:
  - {name: fleet, description: Served by simcore and by the replay of a fleet.}
  - {name: contest, description: "Served by simcore simuro, seedcup and soccer3d, and by their replays."}
paths:
  /:
    get:
      tags: [fleet, contest]
      summary: The viewer
      description: >-
        On a live fleet, a WebSocket request here makes a robot instead; see docs/protocol.md.
        A browser that brings ?token= is given a cookie and sent on to the address without it.
      responses:
        "200":
          description: The page.
          content: {text/html: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /viewer/{file}:
    parameters: [{name: file, in: path, required: true, schema: {type: string}}]
    get:
      tags: [fleet, contest]
      summary: One of the viewer's own files
      responses:
        "200": {description: "A script, style sheet or picture."}
        default: {$ref: "#/components/responses/Error"}
  /healthz:
    get:
      tags: [fleet, contest]
      summary: Readiness
      security: []
      responses:
        "200":
          description: The word ok.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      tags: [fleet, contest]
      summary: Prometheus metrics
      responses:
        "200":
          description: The series that docs/api.md lists.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/stream:
    get:
      tags: [fleet]
      summary: The full protocol, as a WebSocket
      description: >-
        The viewer gets its poses and scans here, as an observer. See docs/protocol.md.
      responses:
        "101": {description: "The socket is open."}
        default: {$ref: "#/components/responses/Error"}
  /v1/frames:
    get:
      tags: [fleet]
      summary: One camera's frames, as a WebSocket
      description: See docs/protocol.md.
      parameters:
        - {name: robot, in: query, required: true, schema: {type: string}, description: "Its id or its name."}
        - {$ref: "#/components/parameters/camera"}
      responses:
        "101": {description: "The socket is open."}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/status:
    get:
      tags: [fleet, contest]
      summary: What the core is running, and how fast
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/time:
    patch:
      tags: [fleet, contest]
      summary: Pause, play or change speed
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TimeChange"}
            example: {paused: true, speed: 2}
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/time/step:
    post:
      tags: [fleet, contest]
      summary: Pause, run some ticks flat out, and answer when they have run
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Step"}
            example: {ticks: 20}
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/replay:
    get:
      tags: [fleet, contest]
      summary: A replay's timeline
      description: >-
        A live core answers 404.
      parameters:
        - {$ref: "#/components/parameters/marks"}
      responses:
        "200": {$ref: "#/components/responses/Replay"}
        default: {$ref: "#/components/responses/Error"}
    put:
      tags: [fleet, contest]
      summary: Seek
      parameters:
        - {$ref: "#/components/parameters/marks"}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Seek"}
            example: {position: 1.5}
      responses:
        "200": {$ref: "#/components/responses/Replay"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/reset:
    post:
      tags: [fleet]
      summary: Put robots and things back where they started, and remove added boxes
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Reset"}
            example: {time: false}
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots:
    get:
      tags: [fleet]
      summary: Ground truth
      responses:
        "200":
          description: Every robot, by rising id.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Robot"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [fleet]
      summary: Add a robot
      description: >-
        It drives itself, or else waits for a controller to ask for its name.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewRobot"}
            example: {name: tug, x: 2, y: -1, nearby: true}
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}:
    parameters: [{$ref: "#/components/parameters/robot"}]
    get:
      tags: [fleet]
      summary: One robot's ground truth
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [fleet]
      summary: Remove a robot
      responses:
        "204": {description: "It is gone."}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}/pose:
    parameters: [{$ref: "#/components/parameters/robot"}]
    put:
      tags: [fleet]
      summary: Put a robot elsewhere
      description: >-
        Its odometry does not jump.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Move"}
            example: {x: 1, y: 1, theta: 0.5, nearby: true}
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}/path:
    parameters: [{$ref: "#/components/parameters/robot"}]
    get:
      tags: [fleet]
      summary: Get the path that a built-in robot has planned
      responses:
        "200":
          description: The corners that it has yet to pass, as far as its goal or its next lift. Other robots have none.
          content:
            application/json:
              schema:
                type: object
                required: [path]
                properties:
                  path: {type: array, items: {$ref: "#/components/schemas/Pose"}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}/goal:
    parameters: [{$ref: "#/components/parameters/robot"}]
    put:
      tags: [fleet]
      summary: Give a robot a goal
      description: >-
        Its controller is told, and rosbridge hands the goal to Nav2.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Goal"}
            example: {place: dock, theta: 1, tolerance: 0.25, heading_tolerance: 0.2}
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        "409":
          description: The robot cannot reach the goal. It is inside something, beyond the floor, on unknown cells, too near
            a wall for the body, or walled off.
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [fleet]
      summary: Forget a robot's goal
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}/command:
    parameters: [{$ref: "#/components/parameters/robot"}]
    put:
      tags: [fleet]
      summary: Drive a robot
      description: >-
        The command holds until the next one, from anyone, or the robot's time-out.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Twist"}
            example: {linear: 0.5, angular: 0.1}
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}/faults:
    parameters: [{$ref: "#/components/parameters/robot"}]
    put:
      tags: [fleet]
      summary: Replace a robot's faults
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Faults"}
            example: {lidar_off: true, slip: 0.2, delay: 0.1, sensors: [{name: imu, dropout: 0.5}]}
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}/charge:
    parameters: [{$ref: "#/components/parameters/robot"}]
    put:
      tags: [fleet]
      summary: Set the charge of a robot's battery
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [charge], properties: {charge: {type: number, minimum: 0, maximum: 1}}}
            example: {charge: 0.25}
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}/load:
    parameters: [{$ref: "#/components/parameters/robot"}]
    put:
      tags: [fleet]
      summary: Have a robot pick up a shelf or pallet that is within its reach
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {name: {type: string, description: "The nearest, if left out."}}}
            example: {}
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [fleet]
      summary: Have a robot put its load down
      responses:
        "200": {$ref: "#/components/responses/Robot"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}/readings:
    parameters: [{$ref: "#/components/parameters/robot"}]
    get:
      tags: [fleet]
      summary: What a robot's sensors, but for lidars and odometry, measure now
      responses:
        "200":
          description: One for each that has something to say. See docs/protocol.md for each kind's values.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [name, kind, values]
                  properties:
                    name: {type: string}
                    kind: {type: string}
                    values: {type: array, items: {type: number, nullable: true, description: "Null if it is out of range."}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/robots/{robot}/picture:
    parameters: [{$ref: "#/components/parameters/robot"}]
    get:
      tags: [fleet]
      summary: What one of a robot's cameras sees now, for a person to look at
      parameters: [{$ref: "#/components/parameters/camera"}]
      responses:
        "200":
          description: Depths are greys, from white when near, and each label has a colour.
          content: {image/png: {schema: {type: string, format: binary}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/labels:
    get:
      tags: [fleet]
      summary: The numbers in an image of labels, by name
      responses:
        "200":
          description: Besides these, 0 is nothing, and 1 a part of the map that has no name.
          content:
            application/json:
              schema:
                type: object
                required: [robots, things, models]
                properties:
                  robots: {type: object, additionalProperties: {type: integer}}
                  things: {type: object, additionalProperties: {type: integer}}
                  models: {type: object, additionalProperties: {type: integer}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/things:
    get:
      tags: [fleet]
      summary: Boxes, doors, glass, people and vehicles
      responses:
        "200":
          description: Every thing.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Thing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/things/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    put:
      tags: [fleet]
      summary: Add a box, shelf or pallet, or move the one of that name
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Box"}
            example: {x: 3, y: 3, size: [1.2, 0.8, 0.9]}
      responses:
        "200": {$ref: "#/components/responses/Thing"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [fleet]
      summary: Remove a thing
      responses:
        "204": {description: "It is gone."}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/things/{name}/door:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    put:
      tags: [fleet]
      summary: Open or shut a door
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Door"}
            example: {open: true}
      responses:
        "200": {$ref: "#/components/responses/Thing"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/lanes:
    get:
      tags: [fleet]
      summary: The graph of lanes
      responses:
        "200":
          description: Both lists are empty in a world with no lanes.
          content: {application/json: {schema: {$ref: "#/components/schemas/Lanes"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/report:
    get:
      tags: [fleet]
      summary: How the robots get on
      responses:
        "200":
          description: Since the start, the latest DELETE, or a replay's latest seek.
          content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [fleet]
      summary: Start the report afresh
      responses:
        "204": {description: "Its figures, and their metrics, are zero again."}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/report/waiting:
    get:
      tags: [fleet]
      summary: Where robots have waited
      parameters:
        - {$ref: "#/components/parameters/level"}
      responses:
        "200":
          description: Up to 5,000 squares, with the most waiting first.
          content:
            application/json:
              schema:
                type: object
                required: [size, cells]
                properties:
                  size: {type: number, description: "Of a square's side."}
                  cells: {type: array, items: {$ref: "#/components/schemas/WaitingCell"}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/lifts:
    get:
      tags: [fleet]
      summary: The lifts
      responses:
        "200":
          description: Those of the world file.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Lift"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/lifts/{name}/calls:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      tags: [fleet]
      summary: Call a lift to a level, after its earlier calls
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [level], properties: {level: {type: integer}}}
            example: {level: 1}
      responses:
        "200": {$ref: "#/components/responses/Lift"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/lifts/{name}/halted:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    put:
      tags: [fleet]
      summary: Stop a lift where it is, or let it go on
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [halted], properties: {halted: {type: boolean}}}
            example: {halted: true}
      responses:
        "200": {$ref: "#/components/responses/Lift"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/models:
    get:
      tags: [fleet]
      summary: The kinds of robot on offer
      responses:
        "200":
          description: The default comes first.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Model"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/places:
    get:
      tags: [fleet]
      summary: Named places, spawn points and zones
      responses:
        "200":
          description: Those of the world file.
          content: {application/json: {schema: {$ref: "#/components/schemas/Places"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/map.yaml:
    get:
      tags: [fleet]
      summary: The occupancy map's description, for map_server
      parameters:
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/layer"}
        - {$ref: "#/components/parameters/level"}
      responses:
        "200":
          description: It names map.pgm.
          content: {application/yaml: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/map.pgm:
    get:
      tags: [fleet]
      summary: The occupancy map's picture
      parameters:
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/layer"}
        - {$ref: "#/components/parameters/level"}
      responses:
        "200":
          description: A binary PGM.
          content: {image/x-portable-graymap: {schema: {type: string, format: binary}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/map/plan:
    get:
      tags: [fleet]
      summary: The map from above, for drawing
      parameters:
        - {$ref: "#/components/parameters/level"}
      responses:
        "200":
          description: What the default model's body meets.
          content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/map/mesh:
    get:
      tags: [fleet]
      summary: The map's triangles, for drawing
      description: >-
        A map of more than 400,000 triangles has its corners moved to a lattice until no more are left.
      responses:
        "200":
          description: Nine little-endian float32s a triangle, from the map's origin, with the main floor at z = 0.
          content: {application/octet-stream: {schema: {type: string, format: binary}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/match:
    get:
      tags: [contest]
      summary: The latest moment of the match
      parameters:
        - {name: after, in: query, schema: {type: integer}, description: "If this is the latest serial, wait up to a second for a newer one."}
      responses:
        "200":
          description: Moments that nobody asked for are skipped.
          content: {application/json: {schema: {$ref: "#/components/schemas/Moment"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/match/field:
    get:
      tags: [contest]
      summary: The part of the match that never moves
      description: >-
        404 until a match has begun.
      responses:
        "200":
          description: That of the latest match.
          content: {application/json: {schema: {$ref: "#/components/schemas/Field"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/match/final:
    get:
      tags: [contest]
      summary: The end of the last match, after which the core exits
      parameters:
        - {name: wait, in: query, schema: {type: boolean, default: false}, description: "Answer only at that end, or when the core is stopped."}
      responses:
        "204": {description: "It has not come. A replay, and a contest that plays until it is interrupted, have no such end."}
        "200":
          description: The last moment, and its field.
          content:
            application/json:
              schema:
                type: object
                required: [run_id, moment]
                properties:
                  run_id: {type: string}
                  moment: {$ref: "#/components/schemas/Moment"}
                  field: {$ref: "#/components/schemas/Field"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/match/actions/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      tags: [contest]
      summary: Press one of the field's actions, such as a kick-off
      responses:
        "202": {description: "The next step takes it."}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: Needed if the core was started with --token.}
    query: {type: apiKey, in: query, name: token}
  parameters:
    camera: {name: camera, in: query, required: true, schema: {type: string}, example: camera/color, description: "A sensor's name."}
    robot: {name: robot, in: path, required: true, schema: {type: string}, description: "An id, or else a name."}
    marks: {name: marks, in: query, schema: {type: boolean, default: true}, description: False leaves the marks empty.}
    model: {name: model, in: query, schema: {type: string}, description: Whose body or lidar. The default model if left out.}
    level: {name: level, in: query, schema: {type: integer, default: 0}, description: The storey.}
    layer: {name: layer, in: query, schema: {type: string, enum: [body, lidar], default: body}, description: "All that the body would meet, or only what its first lidar sees."}
  responses:
    Error:
      description: 400 for a wrong request, 401 for a missing token, 403 for another site or an unknown host name, 404 for no such
        robot, thing or place, 409 for a taken name, a blocked pose, a limit or a change to a replay, 503 while stopping.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Status:
      description: The status, after any change.
      content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
    Replay:
      description: The timeline, after any seek.
      content: {application/json: {schema: {$ref: "#/components/schemas/Replay"}}}
    Robot:
      description: The robot, after any change.
      content: {application/json: {schema: {$ref: "#/components/schemas/Robot"}}}
    Thing:
      description: The thing, after the change.
      content: {application/json: {schema: {$ref: "#/components/schemas/Thing"}}}
    Lift:
      description: The lift, after the change.
      content: {application/json: {schema: {$ref: "#/components/schemas/Lift"}}}
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string, description: "The cause, and the remedy."}
    Status:
      type: object
      required: [version, run_id, time, paused, speed, real_time_factor, tick_cost, replay]
      properties:
        version: {type: string}
        run_id: {type: string, description: "New whenever time starts afresh."}
        time: {type: number}
        paused: {type: boolean}
        speed: {oneOf: [{type: number, minimum: 0.001}, {type: string, enum: [max, auto]}], description: "A multiple of real time, as asked for."}
        real_time_factor: {type: number, description: "As reached, over the last few seconds."}
        slowed:
          type: object
          description: Present while a stack that cannot keep up holds the world below real time.
          required: [speed, robot]
          properties:
            speed: {type: number, description: "The multiple of real time that results."}
            robot: {type: string, description: "The one whose stack is shortest of CPU time."}
        tick_cost: {type: number, description: "Mean wall seconds of work in a tick."}
        replay: {type: boolean}
        recording:
          type: object
          description: Left out if nothing is recorded.
          required: [stopped]
          properties:
            stopped: {type: boolean, description: "The recording has ended while the run goes on, as on a full disk."}
            error: {type: string, description: "Why it has stopped, and the remedy."}
        contest: {type: string, description: "Its name. Only a contest has this, and only a fleet has the rest."}
        tick: {type: number}
        lockstep: {type: boolean}
        waiting_for: {type: array, items: {type: string}, nullable: true, description: "The robots whose controllers hold time, in lockstep."}
        robots: {type: integer}
        connections: {type: integer}
        dropped: {type: integer, description: "Packets that slow clients have lost."}
        map: {$ref: "#/components/schemas/Map"}
    Map:
      type: object
      required: [name, triangles, min, max, floor, origin, levels, uneven]
      properties:
        name: {type: string}
        triangles: {type: integer}
        min: {type: array, items: {type: number}, minItems: 3, maxItems: 3}
        max: {type: array, items: {type: number}, minItems: 3, maxItems: 3}
        floor: {type: number, description: "The height of the main floor."}
        origin: {type: array, items: {type: number}, minItems: 2, maxItems: 2, description: "Zero, unless the map lies far out, as in UTM."}
        levels:
          type: array
          description: From the lowest up.
          items: {type: object, required: [level, z], properties: {level: {type: integer}, z: {type: number, description: "Above the main floor."}}}
        uneven: {type: boolean, description: "The default model finds ramps, steps or further levels."}
    TimeChange:
      type: object
      properties:
        paused: {type: boolean}
        speed: {oneOf: [{type: number, minimum: 0.001}, {type: string, enum: [max, auto]}]}
    Step:
      type: object
      properties:
        ticks: {type: integer, description: "From 1, the default, to 8,640,000."}
    Reset:
      type: object
      properties:
        time: {type: boolean, description: "Also turn time and odometry back to zero. This starts a new run, and closes every WebSocket."}
    Replay:
      type: object
      description: Times are seconds from the start of the recording.
      required: [duration, position, marks]
      properties:
        duration: {type: number}
        position: {type: number}
        marks: {type: array, items: {$ref: "#/components/schemas/Mark"}}
    Mark:
      type: object
      required: [time, kind, text]
      properties:
        time: {type: number}
        kind: {type: string, enum: [collision, call, event, goal], description: "A call is a referee's. An event is a scenario's, or the early end of the recording. A goal is one that a scenario's robot is given, reaches or misses."}
        text: {type: string}
    Seek:
      type: object
      required: [position]
      properties:
        position: {type: number, description: "From 0 to the duration."}
    Point:
      type: object
      required: [x, y]
      properties:
        x: {type: number}
        "y": {type: number}
    Pose:
      type: object
      required: [x, y, theta]
      properties:
        x: {type: number}
        "y": {type: number}
        theta: {type: number}
        level: {type: integer, description: "Left out for the main floor, which is 0."}
    Twist:
      type: object
      properties:
        linear: {type: number}
        lateral: {type: number, description: "To the left."}
        angular: {type: number}
    Faults:
      type: object
      properties:
        lidar_off: {type: boolean}
        slip: {type: number, description: "The share of the wheels' travel, from 0 to 1, that does not move the robot."}
        delay: {type: number, description: "Seconds by which commands come late."}
        sensors:
          type: array
          items:
            type: object
            required: [name]
            properties:
              name: {type: string, description: "imu, odom, a sensor's name, or the part of several before a slash."}
              "off": {type: boolean}
              dropout: {type: number, description: "The share of its readings, from 0 to 1, that is withheld."}
              noise: {type: number, description: "A standard deviation that is added to its own."}
    Robot:
      type: object
      required: [id, name, x, y, theta, z, roll, pitch, level, off_known_floor, model, velocity, command, odom, state, connected, wanders, fleet, overruled, collision, collisions, goal, goals_reached, command_rate, dropped, faults]
      properties:
        id: {type: integer}
        name: {type: string}
        x: {type: number}
        "y": {type: number}
        theta: {type: number}
        z: {type: number, description: "Above the main floor."}
        roll: {type: number}
        pitch: {type: number, description: "Negative while it climbs."}
        level: {type: integer}
        off_known_floor: {type: boolean, description: "It is on a grid's unknown cells."}
        model: {type: string}
        velocity: {$ref: "#/components/schemas/Twist"}
        command: {$ref: "#/components/schemas/Twist"}
        odom: {$ref: "#/components/schemas/Pose"}
        state: {type: string, enum: [driving, contact, flat, timed_out, disconnected]}
        connected: {type: boolean}
        wanders: {type: boolean, description: "It drives itself."}
        fleet: {type: boolean, description: "It drives itself to where it is sent."}
        waits_for:
          type: object
          description: What holds up its pilot. With the kind way, the map and the lanes give it none; with manager, it is at the end of its order's base.
          required: [kind]
          properties:
            kind: {type: string, enum: [robot, thing, door, lift, way, manager]}
            name: {type: string}
        overruled: {type: boolean, description: "It drives itself, but follows someone else's command until that times out."}
        collision: {type: boolean, description: "It is in contact now."}
        collisions: {type: integer}
        obstacle: {type: string, description: "What it touched last, such as the edge of the floor."}
        goal: {nullable: true, allOf: [{$ref: "#/components/schemas/Pose"}]}
        goals_reached: {type: integer}
        command_rate: {type: number, description: "Commands per simulated second from its controller."}
        dropped: {type: integer}
        faults: {$ref: "#/components/schemas/Faults"}
        charge: {type: number, description: "From 0 to 1. Left out if it has no battery."}
        dock: {type: string, description: "The one that it stands on, if any."}
        load: {type: string, description: "The shelf or pallet that it carries, if any."}
    Goal:
      type: object
      properties:
        x: {type: number}
        "y": {type: number}
        theta: {type: number, description: "The heading is judged only if this or the place gives one."}
        level: {type: integer}
        place: {type: string, description: "In place of x and y."}
        tolerance: {type: number, minimum: 0.001, maximum: 10, default: 0.5, description: "How near the robot must come, in metres."}
        heading_tolerance: {type: number, default: 0.5, description: "In radians. It needs a heading."}
    NewRobot:
      type: object
      description: With no pose or place, the core finds a free one.
      properties:
        name: {type: string}
        model: {type: string}
        wanders: {type: boolean}
        fleet: {type: boolean, description: "It plans and drives to its goals, and needs no controller."}
        x: {type: number}
        "y": {type: number}
        theta: {type: number}
        level: {type: integer}
        place: {type: string, description: "In place of x and y."}
        nearby: {type: boolean, description: "If the pose is blocked, take the nearest free one."}
    Move:
      type: object
      properties:
        x: {type: number}
        "y": {type: number}
        theta: {type: number}
        level: {type: integer}
        place: {type: string, description: "In place of x and y."}
        nearby: {type: boolean, description: "If the pose is blocked, take the nearest free one."}
        secret: {type: boolean, description: "Kidnap it, so that its stack is not told."}
    Body:
      type: object
      required: [height]
      properties:
        radius: {type: number, description: "Of a disc."}
        polygon: {type: array, items: {$ref: "#/components/schemas/Point"}}
        height: {type: number}
    Thing:
      type: object
      required: [name, kind, x, y, theta, z, level, body]
      properties:
        name: {type: string}
        kind: {type: string, enum: [box, door, glass, person, vehicle, shelf, pallet]}
        x: {type: number}
        "y": {type: number}
        theta: {type: number}
        z: {type: number}
        level: {type: integer}
        body: {$ref: "#/components/schemas/Body"}
        open: {type: boolean, description: "What a door has been told."}
        openness: {type: number, description: "How far a door has got, from 0 to 1."}
        clearance: {type: number}
        type: {type: string}
        weight: {type: number}
        carrier: {type: string, description: "The robot that carries a shelf or pallet, if any."}
    Box:
      type: object
      properties:
        x: {type: number}
        "y": {type: number}
        theta: {type: number}
        level: {type: integer}
        place: {type: string, description: "In place of x and y."}
        size: {type: array, items: {type: number}, minItems: 3, maxItems: 3, description: "Length, width and height. A new box has 0.5, 0.5 and 0.6."}
        kind: {type: string, enum: [box, shelf, pallet]}
        clearance: {type: number, description: "Of a shelf or pallet, as in a world file; so are type and weight."}
        type: {type: string}
        weight: {type: number}
    Door:
      type: object
      required: [open]
      properties:
        open: {type: boolean}
    Lanes:
      type: object
      required: [nodes, edges]
      properties:
        nodes:
          type: array
          items:
            type: object
            required: [name, x, y]
            properties: {name: {type: string}, x: {type: number}, "y": {type: number}, level: {type: integer}}
        edges:
          type: array
          description: Each runs one way, so a two-way lane is two.
          items:
            type: object
            required: [from, to]
            properties:
              from: {type: integer, description: "An index of nodes."}
              to: {type: integer}
              speed: {type: number, description: "A limit in m/s."}
              speed_share: {type: number, description: "A limit as a share of the robot's top speed."}
              door: {type: string, description: "A door that it passes."}
              lift: {type: string, description: "The lift that it is a ride in."}
    Report:
      type: object
      description: docs/reports.md defines the figures. Times are simulated seconds since the report began.
      required: [seconds, robots, tasks, tasks_per_hour, goals, orders, loads_dropped, distance, robot_seconds, busy_seconds, waiting_seconds, longest_stop,
        standstills, standing, deadlocks, near_misses, collisions, waiting_for, hotspots, worst_standstills, worst_deadlocks, worst_near_misses]
      properties:
        seconds: {type: number}
        robots: {type: integer}
        tasks: {type: integer, description: "Goals and orders together."}
        tasks_per_hour: {type: number}
        goals: {type: integer}
        orders: {type: integer}
        loads_dropped: {type: integer}
        distance: {type: number}
        robot_seconds: {type: number, description: "The time that robots were in the world, summed over them as the next two are."}
        busy_seconds: {type: number}
        waiting_seconds: {type: number}
        longest_stop: {type: number, description: "The longest that a busy robot kept to one point, even if too briefly for a standstill."}
        standstills: {type: integer}
        standing: {type: integer, description: "Robots that are at a standstill now."}
        deadlocks: {type: integer}
        near_misses: {type: integer}
        collisions: {type: integer}
        waiting_for: {type: object, additionalProperties: {type: number}, description: "The waiting by cause."}
        hotspots: {type: array, items: {$ref: "#/components/schemas/WaitingCell"}, description: "The five squares with the most waiting."}
        worst_standstills: {type: array, items: {$ref: "#/components/schemas/Incident"}, description: "Up to 20, as of the next two."}
        worst_deadlocks: {type: array, items: {$ref: "#/components/schemas/Incident"}}
        worst_near_misses: {type: array, items: {$ref: "#/components/schemas/Incident"}}
    WaitingCell:
      type: object
      description: A square of the floor, by its middle.
      required: [x, y, level, seconds]
      properties: {x: {type: number}, "y": {type: number}, level: {type: integer}, near: {type: string}, seconds: {type: number}}
    Incident:
      type: object
      required: [who, time, x, y, level]
      properties:
        who: {type: array, items: {type: string}}
        time: {type: number, description: "When it began, or when a near miss was nearest."}
        x: {type: number}
        "y": {type: number}
        level: {type: integer}
        near: {type: string, description: "The nearest place, spawn point or node within 3 m."}
        seconds: {type: number}
        ongoing: {type: boolean}
        waits_for: {type: object, required: [kind], properties: {kind: {type: string}, name: {type: string}}}
        gap: {type: number, description: "Of a near miss."}
    Lift:
      type: object
      required: [name, x, y, theta, length, width, levels, level, z, moving, openness, calls, halted]
      properties:
        name: {type: string}
        x: {type: number}
        "y": {type: number}
        theta: {type: number, description: "The way that its door faces."}
        length: {type: number}
        width: {type: number}
        levels: {type: array, items: {type: integer}}
        level: {type: integer, description: "Where the cabin stands, or stood last."}
        z: {type: number}
        moving: {type: boolean}
        openness: {type: number, description: "Of its doors, from 0 to 1."}
        calls: {type: array, items: {type: integer}, description: "The levels that it is yet to open at, in order."}
        halted: {type: boolean}
    Model:
      type: object
      description: The parts have the keys of a world file; see docs/worlds.md.
      required: [name, body, drive, lidars, imu, odometry, base_link_height]
      properties:
        name: {type: string}
        body: {$ref: "#/components/schemas/Body"}
        drive: {type: object}
        lidars: {type: array, items: {type: object}, nullable: true}
        sensors:
          type: array
          description: Its sensors of other kinds, such as range. Left out if it has none.
          items: {$ref: "#/components/schemas/Sensor"}
        imu: {type: object}
        odometry: {type: object}
        base_link_height: {type: number}
        description: {type: object, description: "The frames, topics and notes of a model from URDF or SDF, as `simcore model info --json` prints them."}
    Sensor:
      type: object
      required: [kind, name, frame, mount, rate, noise, settings]
      properties:
        kind: {type: string}
        name: {type: string}
        frame: {type: string}
        mount: {type: object}
        rate: {type: number, description: "Readings per second."}
        noise: {type: number, description: "The standard deviation of a reading, in the reading's own unit."}
        bulky: {type: boolean, description: "Its readings are the first to be dropped for a client that falls behind."}
        settings: {type: object, description: "The keys of its kind."}
    Places:
      type: object
      required: [places, spawns, zones, docks]
      properties:
        places: {type: array, items: {$ref: "#/components/schemas/Place"}}
        spawns: {type: array, items: {$ref: "#/components/schemas/Place"}}
        zones: {type: array, items: {$ref: "#/components/schemas/Zone"}}
        docks:
          type: array
          items:
            type: object
            required: [name, pose, power, tolerance, heading_tolerance]
            properties:
              name: {type: string}
              pose: {$ref: "#/components/schemas/Pose"}
              power: {type: number, description: "In watts."}
              tolerance: {type: number}
              heading_tolerance: {type: number}
    Place:
      type: object
      required: [name, pose]
      properties:
        name: {type: string}
        pose: {$ref: "#/components/schemas/Pose"}
    Zone:
      type: object
      required: [name, polygon]
      properties:
        name: {type: string}
        polygon: {type: array, items: {$ref: "#/components/schemas/Point"}}
        spawn: {type: boolean}
        level: {type: integer, description: "Left out if it reaches through all."}
    Plan:
      type: object
      required: [origin, resolution, width, height, runs, edges]
      properties:
        origin: {type: array, items: {type: number}, minItems: 2, maxItems: 2, description: "The outer corner of the first cell."}
        resolution: {type: number}
        width: {type: integer}
        height: {type: integer}
        runs: {type: array, items: {type: integer}, description: "Cells in rows of rising y, as pairs of a value and a count. 0 is nothing, 1 floor and 2 solid."}
        edges: {type: array, items: {type: number}, description: "Obstacles' outlines, as x and y of both ends. The longest 150,000."}
    Moment:
      type: object
      required: [serial, match, time, waiting]
      properties:
        serial: {type: integer}
        match: {type: integer, description: "How many have begun. When it changes, so may the field."}
        time: {type: number}
        waiting: {type: string, description: "What play is waiting for, or empty."}
        frame: {$ref: "#/components/schemas/Frame"}
    Field:
      type: object
      description: Lengths are in the contest's own unit.
      required: [title, min, max, show3d, shapes]
      properties:
        title: {type: string}
        min: {type: array, items: {type: number}, minItems: 2, maxItems: 2}
        max: {type: array, items: {type: number}, minItems: 2, maxItems: 2}
        show3d: {type: boolean, description: "It is best seen in 3D."}
        shapes: {type: array, items: {$ref: "#/components/schemas/Shape"}, nullable: true}
        actions: {type: array, items: {$ref: "#/components/schemas/Action"}}
    Action:
      type: object
      required: [name, label]
      properties:
        name: {type: string}
        label: {type: string}
    Frame:
      type: object
      required: [shapes, sides, clock, mode]
      properties:
        shapes: {type: array, items: {$ref: "#/components/schemas/Shape"}, nullable: true}
        sides: {type: array, items: {$ref: "#/components/schemas/Side"}, nullable: true}
        clock: {type: string}
        mode: {type: string}
        calls: {type: array, items: {$ref: "#/components/schemas/Call"}, description: "The referee's latest, oldest first."}
    Side:
      type: object
      required: [name, color, score]
      properties:
        name: {type: string}
        color: {type: string}
        score: {type: integer}
        detail: {type: string}
    Call:
      type: object
      required: [clock, text]
      properties:
        clock: {type: string}
        text: {type: string}
    Shape:
      type: object
      required: [kind, color]
      properties:
        kind: {type: string, enum: [box, sphere, capsule, cylinder, line, polygon, text]}
        color: {type: string, description: "#rrggbb or #rrggbbaa"}
        at: {type: array, items: {type: number}, minItems: 3, maxItems: 3, description: "The centre."}
        size: {type: array, items: {type: number}, minItems: 3, maxItems: 3, description: "A box's lengths, or a radius and a length along z, or a line's width, or a text's height."}
        yaw: {type: number}
        quat: {type: array, items: {type: number}, minItems: 4, maxItems: 4, description: "w, x, y, z. It replaces yaw."}
        points: {type: array, items: {type: array, items: {type: number}, minItems: 2, maxItems: 2}, description: "Of a line or a polygon."}
        text: {type: string}
