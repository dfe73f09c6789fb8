// Picks the page from the address, and keeps it fresh while it is visible.
import { overview } from './api.js';
import { h } from './dom.js';
import { record } from './history.js';
import { overviewPage } from './overview.js';
import { queuePage } from './queue.js';
import { identity } from './queues.js';

const REFRESH_EVERY = 2000;
const byId = id => document.getElementById(id);

let page, pageName, timer;
let busy = false;
let again = false;

function route() {
  const parameters = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const name = parameters.key ? identity(parameters) : '';
  if (name !== pageName) {
    const root = h('main', { id: 'view' });
    byId('view').replaceWith(root);
    [page, pageName] = [name ? queuePage(root, parameters) : overviewPage(root), name];
    document.title = `${page.title} · redis-mq`;
    scrollTo(0, 0);
  }
  return parameters.tab;
}

function showHealth(failure) {
  Object.assign(byId('problem'), { hidden: !failure, textContent: failure ? `${failure.message} (Trying again.)` : '' });
  Object.assign(byId('pulse'), { className: `pulse ${failure ? 'bad' : 'good'}`, textContent: failure ? 'Not up to date' : 'Live' });
  byId('view').classList.toggle('stale', Boolean(failure));
}

/** Never overlaps itself, and rests at least as long as it worked, so a slow application is not asked faster. */
async function refresh() {
  again = busy;
  if (busy) return;
  clearTimeout(timer);
  busy = true;
  const started = performance.now();
  try {
    const tab = route();
    const fleet = await overview();
    record(fleet.queues);
    byId('access').hidden = fleet.writable;
    await page.refresh(fleet, tab);
    showHealth(null);
  } catch (failure) {
    showHealth(failure);
  }
  busy = false;
  timer = setTimeout(() => document.hidden || refresh(), again ? 0 : Math.max(REFRESH_EVERY, performance.now() - started));
}

function setUpTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem('redis-mq-theme') ?? '';
  byId('theme').addEventListener('click', () => {
    const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    dataset.theme = dark ? 'light' : 'dark';
    localStorage.setItem('redis-mq-theme', dataset.theme);
  });
}

// Inside a frame, another site could steer a person's clicks onto the buttons.
if (self !== top) {
  byId('view').textContent = 'The dashboard does not run inside a frame.';
} else {
  addEventListener('hashchange', refresh);
  addEventListener('changed', () => { page.changed?.(); refresh(); });
  document.addEventListener('visibilitychange', () => document.hidden || refresh());
  refresh();
  setUpTheme();
}
