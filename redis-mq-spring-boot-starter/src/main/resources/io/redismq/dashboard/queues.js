// How queues are named, in text and in links.
import { badge } from './parts.js';

const BROADCAST = 'mq:broadcast:';

export const isBroadcast = queue => Boolean(queue.group?.startsWith(BROADCAST));

/** A stream without a group has no consumer to pause or to fail. */
export const isConsumed = queue => queue.kind !== 'stream' || Boolean(queue.group);

export const address = ({ kind, key, group }) => ({ kind, key, ...(group && { group }) });

export const identity = queue => new URLSearchParams(address(queue)).toString();

export const link = (queue, tab) => `#${identity(queue)}${tab ? `&tab=${tab}` : ''}`;

export const groupName = queue => (isBroadcast(queue) ? `broadcast ${queue.group.slice(BROADCAST.length)}` : queue.group);

export const title = queue => (queue.group ? `${queue.key} › ${groupName(queue)}` : queue.key);

export const badges = queue => [
  badge(queue.kind),
  !isConsumed(queue) && badge('no group'),
  queue.counts?.paused && badge('paused', 'warn'),
];
