// Reads Paddock's files with Foxglove's libraries, and with none of Paddock's code.
//
//   judge.js read FILE        prints what the file holds, as JSON
//   judge.js tamper FILE OUT  copies it with one command changed, and prints that command's time
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import rosmsg from '@foxglove/rosmsg';
import serialization from '@foxglove/rosmsg2-serialization';
import { McapIndexedReader, McapStreamReader, McapWriter, TempBuffer } from '@mcap/core';
import { decompress } from 'fzstd';

const decompressHandlers = { zstd: (data, size) => decompress(data, new Uint8Array(Number(size))) };

function streamed(bytes) {
  const reader = new McapStreamReader({ decompressHandlers, validateCrcs: true });
  reader.append(bytes);
  const records = [];
  for (let record; (record = reader.nextRecord());) records.push(record);
  return { records, finished: reader.done() };
}

async function countIndexed(bytes) {
  const reader = await McapIndexedReader.Initialize({ readable: new TempBuffer(bytes), decompressHandlers });
  let count = 0;
  for await (const message of reader.readMessages({ validateCrcs: true })) count += Number(reader.channelsById.has(message.channelId));
  for await (const attachment of reader.readAttachments()) if (!['map', 'look'].includes(attachment.name)) throw new Error('a strange attachment');
  for await (const metadata of reader.readMetadata()) if (metadata.name !== 'paddock') throw new Error('strange metadata');
  if (BigInt(count) !== reader.statistics.messageCount) throw new Error('the statistics are wrong');
  return count;
}

// Checks the seals as docs/recording.md describes them.
function checkSeals(records, channels) {
  const sum = createHash('sha256');
  const add = (name, time, data) => sum.update(`${name}\0`).update(new BigUint64Array([time, BigInt(data.length)])).update(data);
  for (const record of records) {
    if (record.type === 'Metadata') add(record.name, 0n, new TextEncoder().encode(record.metadata.get('release')));
    if (record.type === 'Attachment') add(record.name, 0n, record.data);
    if (record.type !== 'Message') continue;
    const { topic } = channels.get(record.channelId);
    if (topic !== '/seal') add(topic, record.logTime, record.data);
    else if (!sum.update(record.data.subarray(0, 1)).copy().digest().equals(record.data.subarray(1))) throw new Error('a seal is wrong');
  }
}

async function read(bytes) {
  const { records, finished } = streamed(bytes);
  const byId = type => new Map(records.filter(r => r.type === type).map(r => [r.id, r]));
  const schemas = byId('Schema'), channels = byId('Channel');
  const decoders = new Map([...schemas].map(([id, schema]) =>
    [id, new serialization.MessageReader(rosmsg.parse(new TextDecoder().decode(schema.data), { ros2: true }))]));
  const result = { profile: records[0].profile, finished, messages: 0, counts: {}, topics: {}, text: '' };
  for (const record of records) if (record.type === 'Metadata') result.text += [...record.metadata];
  for (const message of records.filter(r => r.type === 'Message')) {
    const { topic, messageEncoding, schemaId } = channels.get(message.channelId);
    result.messages++;
    result.counts[topic] = (result.counts[topic] ?? 0) + 1;
    if (messageEncoding === 'json') result.text += JSON.stringify(JSON.parse(new TextDecoder().decode(message.data)));
    if (messageEncoding === 'cdr') {
      (result.topics[topic] ??= []).push({ logTime: Number(message.logTime), ...decoders.get(schemaId).readMessage(message.data) });
    }
  }
  if (finished) result.indexed = await countIndexed(bytes);
  if (result.profile === '') checkSeals(records, channels);
  // JSON has no infinity, so ranges go as their bits.
  return JSON.stringify(result, (key, value) => {
    if (key === 'ranges') return [...new Uint32Array(Float32Array.from(value).buffer)];
    return ArrayBuffer.isView(value) ? [...value] : value;
  });
}

async function tamper(bytes, path) {
  const out = new TempBuffer(), writer = new McapWriter({ writable: out }), channels = new Map();
  let changedAt;
  for (const record of streamed(bytes).records) {
    if (record.type === 'Header') await writer.start(record);
    if (record.type === 'Metadata') await writer.addMetadata(record);
    if (record.type === 'Attachment') await writer.addAttachment(record);
    if (record.type === 'Channel' && !channels.has(record.id)) channels.set(record.id, { ...record, id: await writer.registerChannel(record) });
    if (record.type !== 'Message') continue;
    const channel = channels.get(record.channelId), data = Uint8Array.from(record.data);
    if (channel.topic === '/commands' && record.logTime > 500_000_000n && changedAt === undefined) {
      changedAt = record.logTime;
      new DataView(data.buffer).setFloat64(data.length - 24, -0.123, true);
    }
    await writer.addMessage({ ...record, channelId: channel.id, data });
  }
  await writer.end();
  writeFileSync(path, out.get());
  return String(changedAt);
}

const [verb, input, output] = process.argv.slice(2);
process.stdout.write(await { read, tamper }[verb](new Uint8Array(readFileSync(input)), output));
