// The part of proto/stream.proto that an observer needs, and just enough protobuf to speak it.

/** @typedef {{x: number, y: number, theta: number, level?: number}} Pose */
/** @typedef {{z: number, roll: number, pitch: number}} Stance */
/** @typedef {{radius: number, polygon: {x: number, y: number}[], height: number}} Body */
/** @typedef {{x: number, y: number, z: number, roll: number, pitch: number, yaw: number}} Mount */
/**
 * @typedef {{name: string, mount: Mount, rate: number, beams: number, angleMin: number, angleIncrement: number,
 *   rings: number, elevationMin: number, elevationIncrement: number, rangeMax: number}} Lidar
 */
/** @typedef {{name: string, body: Body, drive: {maxSpeed: number, maxTurnRate: number}, lidars: Lidar[], imu: {rate: number}, odometry: {rate: number}, sensors: unknown[]}} Model */
/** @typedef {{robots: {id: number, name: string, model: string}[], things: {name: string, kind: number, body: Body}[], models: Model[]}} Roster */
/** @typedef {{ranges: Float32Array, index: number}} Ranges */
/** @typedef {{robotId: number, lidar?: Ranges, moreLidars: Ranges[], groundTruth: Pose & Stance & {time: number}}} Packet */
/**
 * @typedef {{time: number, robotPoses: Float32Array, thingPoses: Float32Array, robotFlags: Uint8Array, scans: Packet[],
 *   goals: {robotId: number, pose: Pose}[], robotStances: Float32Array, thingStances: Float32Array, origin?: {x: number, y: number}}} Frame
 */

/**
 * A message's fields by number. A message in brackets is repeated.
 * @typedef {{[field: number]: [string, 'number' | 'signed' | 'string' | 'bytes' | 'floats' | Schema | [Schema]]}} Schema
 */

/** Fields that are all numbers, counted from first. @param {string} names @returns {Schema} */
const numbers = (names, first = 1) => Object.fromEntries(names.split(' ').map((name, i) => [first + i, [name, 'number']]));

/** @type {Schema} */
const BODY = { 1: ['radius', 'number'], 2: ['polygon', [numbers('x y')]], 3: ['height', 'number'] };
/** @type {Schema} */
const LIDAR = {
  1: ['name', 'string'], 3: ['mount', numbers('x y z roll pitch yaw')],
  ...numbers('rate beams angleMin angleIncrement rings elevationMin elevationIncrement rangeMin rangeMax', 4),
};
/** @type {Schema} */
const MODEL = {
  1: ['name', 'string'], 2: ['body', BODY], 3: ['drive', numbers('maxSpeed maxTurnRate', 2)], 4: ['lidars', [LIDAR]],
  5: ['imu', numbers('rate', 3)], 6: ['odometry', numbers('rate')], 8: ['sensors', [{}]],
};
/** @type {Schema} */
const RANGES = { 2: ['ranges', 'floats'], 3: ['index', 'number'] };
/** @type {Schema} */
const PACKET = { 1: ['robotId', 'number'], 5: ['lidar', RANGES], 7: ['moreLidars', [RANGES]], 8: ['groundTruth', { ...numbers('time x y theta'), ...numbers('roll pitch z', 8) }] };
/** @type {Schema} */
const SERVER_MESSAGE = {
  9: ['roster', {
    1: ['robots', [{ 1: ['id', 'number'], 2: ['name', 'string'], 3: ['model', 'string'] }]],
    2: ['things', [{ 1: ['name', 'string'], 2: ['kind', 'number'], 3: ['body', BODY] }]],
    3: ['models', [MODEL]],
  }],
  10: ['fleet', {
    1: ['time', 'number'], 2: ['robotPoses', 'floats'], 3: ['thingPoses', 'floats'], 4: ['robotFlags', 'bytes'],
    5: ['scans', [PACKET]], 6: ['goals', [{ 1: ['robotId', 'number'], 2: ['pose', { ...numbers('x y theta'), 4: ['level', 'signed'] }] }]],
    7: ['robotStances', 'floats'], 8: ['thingStances', 'floats'], 9: ['origin', numbers('x y')],
  }],
};

const VARINT = 0, DOUBLE = 1, COUNTED = 2;
const ABSENT = { number: 0, signed: 0, string: '', bytes: new Uint8Array(), floats: new Float32Array() };
const utf8 = new TextDecoder();

/** @param {ArrayBuffer} buffer @returns {{roster?: Roster, fleet?: Frame}} */
export function decodeServerMessage(buffer) {
  const view = new DataView(buffer);
  let at = 0;

  const varint = () => {
    let value = 0;
    for (let weight = 1, byte = 0x80; byte >= 0x80; weight *= 0x80) {
      byte = view.getUint8(at++);
      value += (byte & 0x7f) * weight;
    }
    return value;
  };

  /** @param {number} wireType @param {Schema[number][1] | undefined} type undefined for a field that we skip */
  const value = (wireType, type) => {
    if (wireType === VARINT) {
      const count = varint();
      return type !== 'signed' ? count : count % 2 ? -(count + 1) / 2 : count / 2;
    }
    const length = wireType === COUNTED ? varint() : wireType === DOUBLE ? 8 : 4, start = at, end = at + length;
    if (typeof type === 'object') return message(Array.isArray(type) ? type[0] : type, end);
    at = end;
    if (type === 'number') return wireType === DOUBLE ? view.getFloat64(start, true) : view.getFloat32(start, true);
    if (type === 'floats') return new Float32Array(buffer.slice(start, end));
    const bytes = new Uint8Array(buffer, start, length);
    return type === 'string' ? utf8.decode(bytes) : bytes;
  };

  /** @param {Schema} schema @param {number} end @returns {any} */
  const message = (schema, end) => {
    /** @type {Record<string, any>} */
    const fields = {};
    for (const [name, type] of Object.values(schema)) fields[name] = typeof type === 'string' ? ABSENT[type] : Array.isArray(type) ? [] : undefined;
    while (at < end) {
      const tag = varint(), field = schema[tag >>> 3], read = value(tag & 7, field?.[1]);
      if (Array.isArray(field?.[1])) fields[field[0]].push(read);
      else if (field) fields[field[0]] = read;
    }
    return fields;
  };

  return message(SERVER_MESSAGE, buffer.byteLength);
}

/** @param {number} value @returns {number[]} */
const varint = value => value < 0x80 ? [value] : [value & 0x7f | 0x80, ...varint(value >>> 7)];

/** @param {number} field @param {number[]} bytes */
const counted = (field, bytes) => [field << 3 | COUNTED, ...varint(bytes.length), ...bytes];

/** A Hello for version 1. */
export const HELLO = new Uint8Array(counted(2, [1 << 3 | VARINT, 1]));

/** @param {number} rate frames a second @param {number[]} scansOf ids */
export function encodeObserve(rate, scansOf) {
  const double = new Uint8Array(new Float64Array([rate]).buffer);
  return new Uint8Array(counted(6, [1 << 3 | DOUBLE, ...double, ...counted(3, scansOf.flatMap(varint))]));
}
