// A fleet manager made of vda-5050-lib's master controller, which checks every message in and out against its schemas.
//
//   node manager.js BROKER COUNT work          each vehicle goes through all kinds of order once
//   node manager.js BROKER COUNT shuttle SECONDS   each carries its shelf to and fro for that long
//
// Each vehicle starts facing +X, with a shelf 2 m ahead and 4 m of its own floor. It prints its counts as JSON.
import assert from "node:assert/strict";
import process from "node:process";
import { MasterController, Topic } from "vda-5050-lib";

const [brokerUrl, count, task, seconds] = process.argv.slice(2);
const counts = { states: 0, visualizations: 0, factsheets: 0, orders: 0, updates: 0, cancels: 0, picks: 0, drops: 0, rejections: 0, longestGap: 0, lost: 0 };

// The library only logs a message that fails its schema.
console.error = (...words) => assert.fail(words.join(" "));

const master = new MasterController(
  { interfaceName: "uagv", vdaVersion: "2.0.0", transport: { brokerUrl }, topicObjectValidation: { inbound: true, outbound: true } },
  {},
);

class Vehicle {
  waiting = new Set();

  constructor(serialNumber) {
    this.id = { manufacturer: "paddock", serialNumber };
  }

  hear(state) {
    const now = performance.now();
    if (this.state) {
      counts.longestGap = Math.max(counts.longestGap, (now - this.heard) / 1000);
      counts.lost += state.headerId - this.state.headerId - 1;
    }
    this.state = state;
    this.heard = now;
    this.home ??= state.agvPosition;
    this.waiting.forEach((check) => check());
  }

  until(condition) {
    return new Promise((resolve) => {
      const check = () => this.state && condition(this.state) && this.waiting.delete(check) && resolve();
      this.waiting.add(check);
      check();
    });
  }

  // A stop is {x, action, released, maxSpeed}, with x from where the vehicle began.
  order(orderId, orderUpdateId, sequenceId, stops) {
    const nodes = stops.map(({ x, action, released = true }, i) => ({
      nodeId: `x${x}`,
      sequenceId: sequenceId + 2 * i,
      released,
      nodePosition: { x: this.home.x + x, y: this.home.y, mapId: "hall" },
      actions: action ? [{ actionType: action, actionId: `${orderId}-${action}`, blockingType: "HARD" }] : [],
    }));
    const edges = nodes.slice(1).map((node, i) => ({
      edgeId: `${nodes[i].nodeId}-${node.nodeId}`,
      sequenceId: node.sequenceId - 1,
      released: node.released,
      startNodeId: nodes[i].nodeId,
      endNodeId: node.nodeId,
      maxSpeed: stops[i + 1].maxSpeed ?? 1,
      actions: [],
    }));
    return new Promise((resolve, reject) => {
      const passed = [];
      master
        .assignOrder(this.id, { orderId, orderUpdateId, nodes, edges }, {
          onNodeTraversed: (node) => passed.push(node.nodeId),
          onActionStateChanged: (action, error) => {
            assert.equal(error, undefined);
            counts[`${action.actionType}s`] += action.actionStatus === "FINISHED" ? 1 : 0;
          },
          onOrderProcessed: (error, cancelled, active) => resolve({ error: error?.errorType, cancelled, active, passed: passed.join(" ") }),
        })
        .catch(reject);
    });
  }

  act(actionType) {
    const action = { actionType, actionId: master.createUuid(), blockingType: "HARD" };
    return new Promise((resolve, reject) => {
      master
        .initiateInstantActions(this.id, { instantActions: [action] }, {
          onActionStateChanged: ({ actionStatus }, error) => ["FINISHED", "FAILED"].includes(actionStatus) && resolve(error?.errorType ?? actionStatus),
          onActionError: reject,
        })
        .catch(reject);
    });
  }

  async work() {
    const done = { error: undefined, cancelled: false, active: false };
    const base = await this.order("fetch", 0, 0, [{ x: 0 }, { x: 1 }, { x: 2, action: "pick", released: false }]);
    assert.deepEqual(base, { ...done, active: true, passed: "x0 x1" });
    await this.until((state) => state.newBaseRequest);
    assert.equal((await this.order("intruder", 0, 0, [{ x: 1 }])).error, "orderUpdateError");

    // The second update is stitched on while the vehicle is still under way.
    void this.order("fetch", 1, 2, [{ x: 1 }, { x: 2, action: "pick" }, { x: 3 }, { x: 4, released: false }]);
    await this.until((state) => state.loads.length === 1);
    assert.equal(this.state.loads[0].loadId, this.id.serialNumber.replace("fleet", "shelf"));
    const rest = await this.order("fetch", 2, 6, [{ x: 3 }, { x: 4, action: "drop" }]);
    assert.deepEqual({ ...rest, passed: "" }, { ...done, passed: "" });
    assert.deepEqual([this.state.loads, this.state.errors, this.state.agvPosition.mapId], [[], [], "hall"]);
    assert.equal((await this.order("elsewhere", 0, 0, [{ x: 0 }])).error, "noRouteError");
    assert.equal((await this.order("dance", 0, 0, [{ x: 4, action: "dance" }])).error, "orderError");

    const crawl = this.order("crawl", 0, 0, [{ x: 4 }, { x: 0, maxSpeed: 0.04 }]);
    await this.until((state) => state.orderId === "crawl" && state.velocity.vx > 0);
    assert.equal(await this.act("startPause"), "FINISHED");
    await this.until((state) => state.paused && !state.driving);
    assert.equal(await this.act("stopPause"), "FINISHED");
    assert.equal(await this.act("cancelOrder"), "FINISHED");
    assert.equal((await crawl).cancelled, true);
    assert.equal(await this.act("cancelOrder"), "noOrderToCancel");
    assert.equal(await this.act("factsheetRequest"), "FINISHED");
    assert.equal(await this.act("stateRequest"), "FINISHED");

    const here = this.state.agvPosition.x - this.home.x;
    assert.deepEqual(await this.order("home", 0, 0, [{ x: here }, { x: 0 }]), { ...done, passed: `x${here} x0` });
    Object.assign(counts, { orders: counts.orders + 2, updates: counts.updates + 2, cancels: counts.cancels + 1, rejections: counts.rejections + 3 });
  }

  async shuttle() {
    for (let i = 0, from = 0; ; i++) {
      const [pick, drop] = i % 2 === 0 ? [2, 4] : [4, 2];
      const stops = [...(from === pick ? [] : [{ x: from }]), { x: pick, action: "pick" }, { x: drop, action: "drop" }];
      assert.equal((await this.order(`trip${i}`, 0, 0, stops)).error, undefined);
      counts.orders++;
      from = drop;
    }
  }
}

const vehicles = new Map(Array.from({ length: Number(count) }, (_, i) => [`fleet_${i + 1}`, new Vehicle(`fleet_${i + 1}`)]));
const online = new Set();
await master.start();
master.trackAgvs((id, state) => state === "ONLINE" && online.add(id.serialNumber));
await master.subscribe(Topic.State, {}, (state, id) => {
  counts.states++;
  vehicles.get(id.serialNumber).hear(state);
});
await master.subscribe(Topic.Visualization, {}, () => counts.visualizations++);
await master.subscribe(Topic.Factsheet, {}, () => counts.factsheets++);
await Promise.all([...vehicles.values()].map((vehicle) => vehicle.until(() => true)));

const start = performance.now();
const all = Promise.all([...vehicles.values()].map((vehicle) => vehicle[task]()));
await Promise.race([all, new Promise((resolve) => seconds && setTimeout(resolve, 1000 * Number(seconds)))]);
assert.equal(online.size, vehicles.size);
process.stdout.write(JSON.stringify({ ...counts, seconds: (performance.now() - start) / 1000 }) + "\n", () => process.exit(0));
