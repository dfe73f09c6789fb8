// Small pieces that several pages share.
import { h } from './dom.js';
import { count, span } from './format.js';

export const badge = (text, tone = 'soft') => h('span', { class: `badge ${tone}` }, text);

export const empty = (title, hint) => h('p', { class: 'empty' }, h('strong', {}, title), hint);

export const card = (title, ...content) =>
  h('section', { class: 'card' }, h('header', { class: 'row spread' }, h('h2', {}, title)), content);

/** The name tells one button from another when a page is updated in place. */
export const button = (name, click, tone = '') => h('button', { type: 'button', class: tone, name, click }, name);

/** A count that fades when it is zero. */
export const amount = (value, tone = '', suffix = '') => h('span', { class: value ? tone : 'soft' }, count(value) + suffix);

/** Blocked messages are part of the backlog too. */
export const waiting = counts => amount(counts.waiting + counts.blocked, '', counts.exact ? '' : '+');

export const age = millis => (millis == null ? h('span', { class: 'soft' }, '–') : span(millis));

/** Columns are [label, function that makes a row's cell]. */
export const table = (columns, rows) =>
  h('table', {},
    h('thead', {}, h('tr', {}, columns.map(([label]) => h('th', { scope: 'col' }, label)))),
    h('tbody', {}, rows.map(row => h('tr', {}, columns.map(([label, cell]) => h('td', { 'data-label': label }, cell(row)))))));

export const tiles = counts =>
  h('dl', { class: 'tiles' }, [
    ['Waiting', waiting(counts)],
    ['In flight', amount(counts.inFlight)],
    ['Retrying', amount(counts.retrying, 'warn')],
    ['Scheduled', amount(counts.scheduled)],
    ['Dead letters', amount(counts.dead, 'bad')],
    ['Oldest waiting', age(counts.oldestAgeMillis)],
  ].map(([label, value]) => h('div', { class: 'card tile' }, h('dt', {}, label), h('dd', {}, value))));
