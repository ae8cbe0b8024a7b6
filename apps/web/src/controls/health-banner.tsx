import { useEffect, useRef, type ReactNode } from 'react';
import { count, listNames, number } from '#clients';
import type { Health } from '#proposals';
import { refetchAll } from '../queue/live';
import { queue } from '../queue/pending';
import { useHealth } from '../server/queries';
import { refusalOf } from '../server/request';
import { useStore } from '../store';
import { Sentence } from './notice';

const MAX_NAMES = 3;

export function HealthBanner(): ReactNode {
  const { data, isError } = useHealth();
  const { failure, loaded } = useStore(queue);

  // The event stream stays open while Redis is away, but what happened meanwhile is not on it.
  const down = isError || data?.status === 'unavailable';
  const wasDown = useRef(false);
  useEffect(() => {
    if (wasDown.current && !down) void refetchAll();
    wasDown.current = down;
  }, [down]);

  const lines = data && !isError ? describe(data) : [];
  if (isError) {
    lines.push([
      'error',
      'Lettuce is not answering. This list may be out of date until it is back.',
    ]);
  } else if (failure && loaded !== 'no') {
    // While the server is not serving, its problems have said why.
    const cause = down && lines.length > 1 ? '' : ` ${refusalOf(failure).message}`;
    lines.push(['warning', `This list may be out of date.${cause}`]);
  }
  return (
    <div className="banners" role="status" tabIndex={lines.length > 0 ? 0 : undefined}>
      {lines.map(([tone, sentence], index) => (
        <p key={index} className={`banner ${tone}`}>
          <Sentence>{sentence}</Sentence>
        </p>
      ))}
    </div>
  );
}

function describe(health: Health): [tone: string, sentence: string][] {
  const { status, redis, worker, index, indexProgress, unreadableProposals, problems } = health;
  const lines = problems.map((problem): [string, string] => ['warning', problem]);
  if (status !== 'ok') {
    // A worker that is up and not serving gives its reason as the first problem.
    const outage =
      redis === 'down' ? 'Redis is down. ' : worker === 'down' ? 'The worker is down. ' : '';
    lines.unshift(['error', `${outage}Nothing can be accepted or rejected for now.`]);
  } else if (index === 'building') {
    const progress =
      indexProgress && `: ${number(indexProgress.done)} of ${number(indexProgress.total)} files`;
    lines.push(['plain', `Indexing the vault${progress ?? ''}. Lists of links may be incomplete.`]);
  }
  if (unreadableProposals.length > 0) {
    const names = listNames(unreadableProposals, MAX_NAMES);
    const files = count(unreadableProposals.length, 'file');
    lines.push(['warning', `${files} in .lettuce/proposals cannot be read: ${names}`]);
  }
  return lines;
}
