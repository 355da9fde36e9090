// A fleet's page: ties the stream, the picture, the panels and the tools together.
import { act } from '../api.js';
import { byId, setPressed, setText, showSubject } from '../dom.js';
import { fixed } from '../format.js';
import { bindKeys } from '../keys.js';
import { addRobots, addThings } from './bodies.js';
import { Driver } from './drive.js';
import { Inspector } from './inspector.js';
import { List } from './list.js';
import { watchLoads } from './loads.js';
import { Marks } from './marks.js';
import { roundLength } from './plan.js';
import { drawScans } from './scan.js';
import { Stream } from './stream.js';
import { Site } from './site.js';
import { Tools } from './tools.js';
import { drawRobots, drawThings, drawTrails } from './top.js';
import { Traffic } from './traffic.js';
import { isShown, toWorld } from './view.js';
import { World } from './world.js';

/** @typedef {import('../camera.js').Point} Point */
/** @typedef {import('./world.js').Robot} Robot */

/** Pixels a metre that following zooms in to, at least. */
const FOLLOW_SCALE = 45;
/** Pixels beyond the view within which a robot is still drawn, for its trail and name. */
const FRINGE = 120;
/** Pixels that the floating bars take. */
const BARS = 30;
/** Radians by which the 3D view starts off square, so that walls and aisles show their depth. */
const ASKEW = -0.3;

export class Fleet {
  #stage;
  #world;
  #stream = new Stream(message => this.#receive(message));
  #list;
  #inspector;
  #tools;
  #driver;
  #traffic;
  /** @type {Site | undefined} */
  #site;
  /** @type {Marks | undefined} those of the latest frame */
  #marks;
  #run = '';
  #showTrails = byId('show-trails', HTMLInputElement);
  #showNames = byId('show-names', HTMLInputElement);

  /** @param {import('../stage.js').Stage} stage @param {boolean} replay */
  constructor(stage, replay) {
    this.#stage = stage;
    this.#world = new World(replay);
    this.#list = new List(this.#world, robot => this.#choose(robot, true));
    this.#tools = new Tools(stage, this.#world, robot => this.#choose(robot), !replay);
    this.#driver = replay ? null : new Driver(this.#world, () => this.#tools.tool !== 'choose');
    this.#inspector = new Inspector(this.#world, this.#driver, () => stage.redraw());
    this.#traffic = new Traffic(() => stage.redraw());
    watchLoads(this.#world, () => stage.redraw());
    stage.scene = this;
    stage.camera.inset = BARS;
    stage.camera.turn(ASKEW, 0);

    const follow = () => this.#follow();
    byId('follow').onclick = follow;
    bindKeys({ f: follow });
    byId('unchoose').onclick = () => this.#choose(null);
    byId('reset').onclick = () => act('POST', 'reset');
    byId('add-demo').onclick = ({ detail: clicks }) => clicks < 2 && act('POST', 'robots', { wanders: true });
    this.#showTrails.onchange = this.#showNames.onchange = () => stage.redraw();
    setText(byId('join-command'), `SIM_HOST=${location.hostname} ${location.port ? `SIM_PORT=${location.port} ` : ''}rosbridge`);
  }

  /** @param {import('../api.js').Status} status */
  setStatus({ run_id: run, map }) {
    if (run !== this.#run && map) {
      this.#run = run;
      this.#site = new Site(this.#stage, map, lanes => this.#traffic.setLanes(lanes));
      showSubject(map.name);
    }
    this.#stream.keepOpen();
    if (this.#world.known) this.#list.show();
  }

  /** @param {Parameters<World['update']>[0]} message */
  #receive(message) {
    const world = this.#world, { chosen, robots } = world, level = chosen?.level;
    if (!world.update(message)) return;
    if (chosen && chosen === world.chosen && chosen.level !== level) this.#site?.show(chosen.level);
    if (world.chosen !== chosen) this.#showChoice();
    if (robots.length === 0) this.#list.show();
    this.#stage.redraw();
  }

  /** @param {Robot | null} robot @param {boolean} [seek] bring it into view if it is not */
  #choose(robot, seek = false) {
    this.#world.choose(robot);
    if (robot) this.#site?.show(robot.level);
    if (robot && seek && !this.#inView(robot, 0)) Object.assign(this.#stage.camera, { x: robot.x, y: robot.y });
    this.#showChoice();
  }

  #showChoice() {
    const stage = this.#stage, robot = this.#world.chosen;
    this.#driver?.release();
    this.#stream.scan(robot ? [robot.id] : []);
    this.#inspector.open();
    this.#list.reveal();
    if (!robot) this.#tools.take('choose');
    if (!robot && stage.placedBy === 'follow') stage.placedBy = 'user';
    stage.redraw();
  }

  #follow() {
    const stage = this.#stage;
    if (!this.#world.chosen) return;
    stage.placedBy = stage.placedBy === 'follow' ? 'user' : 'follow';
    if (stage.placedBy === 'follow') stage.camera.scale = Math.max(stage.camera.scale, FOLLOW_SCALE);
    stage.redraw();
  }

  /** @param {Point} point @param {number} fringe in pixels */
  #inView({ x, y }, fringe) {
    const { camera } = this.#stage, at = camera.project(x, y);
    return at.x > -fringe && at.y > -fringe && at.x < camera.width + fringe && at.y < camera.height + fringe;
  }

  /** @param {CanvasRenderingContext2D} pen @param {import('../solid/renderer.js').Renderer | null} renderer */
  draw(pen, renderer) {
    const stage = this.#stage, world = this.#world, { chosen } = world, now = performance.now();
    if (world.glide(now)) stage.redraw();
    if (chosen && stage.placedBy === 'follow' && !this.#tools.preview) Object.assign(stage.camera, { x: chosen.x, y: chosen.y });
    const robots = world.robots.filter(robot => isShown(robot) && this.#inView(robot, FRINGE));
    if (renderer) this.#drawInSpace(renderer, robots);
    else this.#drawFromAbove(pen, robots, now);
    if (renderer) this.#traffic.draw(pen, stage.camera, world);
    this.#marks = new Marks(pen, stage.camera);
    this.#drawMarks(this.#marks, robots, now);
    this.#showView();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Robot[]} robots @param {number} now */
  #drawFromAbove(pen, robots, now) {
    const { camera } = this.#stage, { scale } = camera;
    if (this.#site?.plan?.draw(pen, camera, now)) this.#stage.redraw();
    this.#traffic.draw(pen, camera, this.#world);
    pen.save();
    camera.enter(pen);
    if (this.#showTrails.checked) drawTrails(pen, robots, scale);
    drawThings(pen, this.#world.things.filter(isShown), scale);
    drawScans(pen, this.#world.scans, 2.5 / scale, 4000);
    drawRobots(pen, robots, scale);
    pen.restore();
  }

  /** @param {import('../solid/renderer.js').Renderer} renderer @param {Robot[]} robots */
  #drawInSpace(renderer, robots) {
    renderer.begin(this.#stage.camera);
    this.#site?.drawMesh(renderer);
    this.#world.scans.forEach(scan => renderer.cloud(scan.points));
    addRobots(renderer, robots, this.#stage.camera.scale);
    addThings(renderer, this.#world.things.filter(isShown));
    renderer.finish();
  }

  /** @param {Marks} marks @param {Robot[]} robots @param {number} now */
  #drawMarks(marks, robots, now) {
    const { drift } = this.#world, { preview, tool } = this.#tools;
    const chosen = this.#world.chosen && isShown(this.#world.chosen) ? this.#world.chosen : null;
    if (this.#site) marks.places(this.#site.places);
    marks.goals(robots, chosen);
    marks.contacts(robots, now);
    if (chosen) marks.chosen(chosen, drift);
    marks.names(this.#showNames.checked ? robots : [], chosen);
    if (preview) marks.preview(preview.pose, preview.radius);
    else if (tool !== 'choose') marks.sights();
  }

  /** Updates the controls round the picture to match the camera. */
  #showView() {
    const { camera, placedBy } = this.#stage, ruler = byId('ruler-bar'), metres = roundLength(50 / camera.scale);
    setPressed(byId('follow'), placedBy === 'follow');
    byId('cut-control').hidden = !camera.solid;
    ruler.hidden = byId('trails-control').hidden = camera.solid;
    ruler.style.width = `${Math.round(metres * camera.scale)}px`;
    setText(ruler, `${Number(metres.toPrecision(1))} m`);
  }

  /** @param {Point} pixel */
  hover(pixel) {
    const { camera, canvas } = this.#stage, at = toWorld(camera.ground(pixel)), picked = this.#tools.pick(pixel);
    setText(byId('cursor'), `x ${fixed(at.x)}, y ${fixed(at.y)}`);
    canvas.classList.toggle('pointing', picked !== null);
    canvas.title = picked?.name ?? this.#marks?.nameAt(pixel) ?? '';
  }

  /** @param {Point} pixel */
  press(pixel) { return this.#tools.press(pixel); }

  /** @param {Point} pixel */
  click(pixel) { this.#tools.click(pixel); }
}
