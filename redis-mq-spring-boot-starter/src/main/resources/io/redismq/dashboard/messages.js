// The tabs that page through a queue's messages. A page holds still while someone reads it.
import { actionButton } from './actions.js';
import { read } from './api.js';
import { h, update } from './dom.js';
import { count } from './format.js';
import { messageRow, refreshTimes } from './message.js';
import { badge, button, empty } from './parts.js';
import { isBroadcast, link } from './queues.js';

const PAGE_SIZE = 20;
const RELOAD_EVERY = 10000;

const TABS = {
  waiting: { label: 'Waiting', total: counts => counts.waiting, time: 'Ready', order: 'Next to run first', none: 'Nothing is waiting' },
  'in-flight': { label: 'In flight', total: counts => counts.inFlight, time: 'Fetched', order: 'Fetched, and not yet settled', none: 'Nothing is in flight' },
  blocked: { label: 'Blocked', total: counts => counts.blocked, order: 'Behind an earlier message of their key', none: 'Nothing is blocked', rare: true },
  scheduled: {
    label: 'Due later',
    total: counts => counts.scheduled + counts.retrying,
    time: 'Due',
    order: 'Retries and tasks, then delayed sends, soonest first',
    none: 'Nothing is scheduled',
    each: ['run-now'],
    all: ['run-all-now'],
  },
  dead: {
    label: 'Dead letters',
    total: counts => counts.dead,
    time: 'Died',
    order: 'Newest first',
    none: 'No dead letters',
    tone: 'bad',
    each: ['redrive', 'delete'],
    all: ['redrive-all', 'delete-all'],
  },
};

export function messageBrowser(queue) {
  const tabs = h('nav', { class: 'tabs', 'aria-label': 'Messages' });
  const content = h('div');
  const element = h('section', { class: 'card', hidden: true }, tabs, content);
  let fleet, current, shownTotal, loadedAt;
  let cursors = [''];
  let requests = 0;

  const offered = (names = []) => (fleet.writable ? names.filter(name => !(isBroadcast(queue) && name.startsWith('redrive'))) : []);

  function turnTo(newCursors) {
    cursors = newCursors;
    load();
  }

  function render({ messages, next }) {
    const tab = TABS[current];
    if (messages.length === 0) return [empty(tab.none, 'Messages will show here as they come.')];
    return [
      h('div', { class: 'bar row spread' },
        h('span', { class: 'soft' }, tab.order),
        h('div', { class: 'row' }, button('Refresh', load), offered(tab.all).map(name => actionButton(queue, name)))),
      ...messages.map(message => messageRow(message, tab.time,
        message.id == null ? [] : offered(tab.each).map(name => actionButton(queue, name, { id: message.id })))),
      h('div', { class: 'bar row' },
        cursors.length > 1 && button('‹ Previous', () => turnTo(cursors.slice(0, -1))),
        next && button('Next ›', () => turnTo([...cursors, next]))),
    ];
  }

  async function load() {
    const request = ++requests;
    try {
      const page = await read(queue, current, { cursor: cursors.at(-1), limit: PAGE_SIZE });
      if (request !== requests) return;
      if (page.messages.length === 0 && cursors.length > 1) return turnTo(cursors.slice(0, -1));
      const open = [...content.querySelectorAll('[open][data-id]')].map(row => row.dataset.id);
      content.replaceChildren(...render(page));
      content.querySelectorAll('[data-id]').forEach(row => { row.open = open.includes(row.dataset.id); });
    } catch (failure) {
      if (request !== requests) return;
      shownTotal = null;
      content.replaceChildren(empty('The messages could not be read', failure.message));
    }
  }

  const isBeingRead = () =>
    cursors.length > 1 || content.querySelector('details[open], .message:hover, .bar:hover, :focus') || document.querySelector('dialog');

  return {
    element,
    reload() { shownTotal = null; },
    async refresh(latest, counts, wanted) {
      fleet = latest;
      const name = Object.hasOwn(TABS, wanted) ? wanted : current ?? ['dead', 'waiting', 'scheduled'].find(tab => TABS[tab].total(counts)) ?? 'waiting';
      update(tabs, Object.entries(TABS)
        .filter(([id, tab]) => !tab.rare || tab.total(counts) || id === name)
        .map(([id, tab]) => h('a', { href: link(queue, id), 'aria-current': id === name && 'page' },
          tab.label, badge(count(tab.total(counts)), tab.total(counts) ? tab.tone : 'soft'))));
      element.hidden = false;
      if (name !== current) [current, cursors, shownTotal] = [name, [''], null];
      const total = TABS[name].total(counts);
      const outdated = total !== shownTotal || Date.now() - loadedAt > RELOAD_EVERY;
      refreshTimes(content);
      if (shownTotal == null || (outdated && !isBeingRead())) {
        [shownTotal, loadedAt] = [total, Date.now()];
        await load();
      }
    },
  };
}
