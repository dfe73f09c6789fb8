// Changes to a queue: each is confirmed if it cannot be undone, sent, and reported.
import { change } from './api.js';
import { h } from './dom.js';
import { plural } from './format.js';
import { button } from './parts.js';
import { title } from './queues.js';

const GONE = 'Nothing changed: it was gone already.';
const one = text => changed => (changed ? text : GONE);

const ACTIONS = {
  pause: { label: 'Pause', done: one('Paused in every instance.') },
  resume: { label: 'Resume', tone: 'solid accent', done: one('Resumed.') },
  redrive: {
    label: 'Redrive',
    question: 'Run this dead letter again, with fresh attempts?',
    done: one('Redriven.'),
  },
  'redrive-all': {
    label: 'Redrive all',
    question: 'Run every dead letter again, with fresh attempts? Those that are too large, or whose task has a newer one, stay.',
    done: changed => `Redrove ${plural(changed, 'dead letter')}.`,
  },
  delete: { label: 'Delete', tone: 'bad', question: 'Delete this dead letter for good?', done: one('Deleted.') },
  'delete-all': {
    label: 'Delete all',
    tone: 'bad',
    question: 'Delete every dead letter for good?',
    done: changed => `Deleted ${plural(changed, 'dead letter')}.`,
  },
  'run-now': { label: 'Run now', question: 'Run this now, ahead of its time?', done: one('It is due now.') },
  'run-all-now': {
    label: 'Run all now',
    question: 'Make every retry, task and delayed send due now? Delayed sends reach every group of a stream.',
    done: changed => `Made ${plural(changed, 'message')} due.`,
  },
  'move-group': {
    label: 'Move group',
    question: 'Moving back runs entries again, and moving forward skips them for good.',
    field: ['position', 'Go on from earliest, latest, an entry id, or a time such as 2030-01-31T08:00:00Z'],
    done: one('Moved.'),
  },
  'delete-group': {
    label: 'Delete group',
    tone: 'bad',
    question: 'Delete this group, with its pending entries and retries? Its dead letters stay.',
    done: one('Deleted the group.'),
  },
};

let toastTimer;

function toast(text, tone) {
  const element = Object.assign(document.getElementById('toast'), { textContent: text, className: `toast ${tone}`, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { element.hidden = true; }, tone === 'bad' ? 12000 : 4000);
}

/** Resolves to what was entered, or to null if the person backs out. */
const confirmed = (queue, { label, tone, question, field }) => new Promise(resolve => {
  const input = field && h('input', { name: field[0], required: true, autocomplete: 'off' });
  const submit = event => {
    event.preventDefault();
    resolve(field ? { [field[0]]: input.value } : {});
    dialog.close();
  };
  const dialog = h('dialog', { close: () => { dialog.remove(); resolve(null); } },
    h('form', { class: 'stack', submit },
      h('h2', {}, `${label}: ${title(queue)}`),
      h('p', {}, question),
      field && h('label', { class: 'stack' }, h('span', { class: 'soft' }, field[1]), input),
      h('div', { class: 'row' },
        button('Cancel', () => dialog.close()),
        h('button', { class: `solid ${tone ?? 'accent'}` }, label))));
  document.body.append(dialog);
  dialog.showModal();
});

async function run(queue, name, parameters) {
  const action = ACTIONS[name];
  const entered = action.question ? await confirmed(queue, action) : {};
  if (!entered) return;
  toast('Working…', 'soft');
  try {
    toast(action.done(await change(queue, name, { ...parameters, ...entered })), 'good');
  } catch (failure) {
    toast(failure.message, 'bad');
  }
  dispatchEvent(new Event('changed'));
}

export const actionButton = (queue, name, parameters = {}) =>
  button(ACTIONS[name].label, () => run(queue, name, parameters), ACTIONS[name].tone);
