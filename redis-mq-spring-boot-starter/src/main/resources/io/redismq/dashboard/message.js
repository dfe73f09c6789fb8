// One message: a line that opens to show everything known about it.
import { h } from './dom.js';
import { plural, relative, size } from './format.js';
import { badge } from './parts.js';

const GIST_LENGTH = 200;
const PACKAGE = /^([a-z]\w*\.)+/;

const section = (heading, ...content) => h('section', {}, h('h3', {}, heading), content);

const facts = pairs => h('dl', { class: 'facts' },
  pairs.filter(([, value]) => value != null).map(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]));

const code = text => (text == null ? null : h('code', {}, text));

const textOf = bytes => (bytes.encoding === 'base64' ? `(binary, as Base64) ${bytes.value}` : bytes.value);

function contentOf({ content, size: bytes }) {
  if (!content) {
    return section('Payload', h('p', { class: 'soft' },
      'Hidden, as are headers and the messages of exceptions. The property ', code('management.endpoint.redismq.show-payloads'), ' shows them.'));
  }
  const headers = Object.entries(content.headers);
  const fields = Object.entries(content.fields);
  return [
    headers.length > 0 && section('Headers', facts(headers.map(([name, value]) => [name, code(value)]))),
    fields.length > 0 && section('Fields', facts(fields.map(([name, value]) => [name, code(textOf(value))]))),
    content.payload.value !== '' && section('Payload', h('pre', { class: 'payload' }, textOf(content.payload))),
    content.truncated && h('p', { class: 'soft' }, `The message has ${size(bytes)}, which is too much to show whole.`),
  ];
}

function gist({ cause, stackTrace, content, size: bytes }) {
  if (cause) return h('span', { class: 'gist bad' }, stackTrace ? cause.replace(PACKAGE, '') : cause);
  const fields = Object.entries(content?.fields ?? {}).map(([name, value]) => `${name}=${textOf(value)}`).join(' ');
  const text = (content && textOf(content.payload)) || fields;
  return text ? h('code', { class: 'gist' }, text.slice(0, GIST_LENGTH)) : h('span', { class: 'gist soft' }, content ? size(bytes) : 'Payload hidden');
}

export const refreshTimes = root => root.querySelectorAll('time').forEach(time => { time.textContent = relative(time.dateTime); });

export const messageRow = (message, timeLabel, buttons) =>
  h('details', { class: 'message', 'data-id': message.id ?? message.messageId },
    h('summary', {},
      gist(message),
      message.messageId && h('code', { class: 'id soft', title: message.messageId }, message.messageId),
      message.attempts > 0 && badge(plural(message.attempts, 'attempt'), 'warn'),
      message.time && h('time', { class: 'soft', datetime: message.time }, relative(message.time))),
    h('div', { class: 'body stack' },
      facts([
        ['Message id', code(message.messageId)],
        ['Key', code(message.content?.messageKey)],
        [timeLabel, message.time && new Date(message.time).toLocaleString(undefined, { timeZoneName: 'short' })],
        ['Size', size(message.size)],
        ['Cause', message.stackTrace ? null : message.cause],
      ]),
      contentOf(message),
      message.stackTrace && section('Stack trace', h('pre', { class: 'trace' }, message.stackTrace)),
      buttons.length > 0 && h('div', { class: 'row' }, buttons)));
