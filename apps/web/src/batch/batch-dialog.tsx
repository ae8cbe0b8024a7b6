import './batch.css';
import type { ReactNode } from 'react';
import { count, number } from '#clients';
import { CloseButton, Dialog } from '../controls/dialog';
import { WORDS } from '../proposal/requests';
import { useHealth } from '../server/queries';
import { useStore } from '../store';
import { batch, stopBatch } from './batch';
import { BatchReport } from './batch-report';
import { Confirmation } from './confirmation';
import { countAnswered, reports, type Tally } from './reports';

export function BatchDialog(): ReactNode {
  const { question, running, isStopping } = useStore(batch);
  const { tallies, isOpen } = useStore(reports);
  if (question) return <Confirmation question={question} />;
  if (running) return !isStopping && <Progress {...running} />;
  return isOpen && <BatchReport tallies={tallies} />;
}

function Progress({ tally, isAnswerLost }: { tally: Tally; isAnswerLost?: boolean }): ReactNode {
  const { act, total, refused } = tally;
  const answered = countAnswered(tally);
  const isUnreachable = useHealth().isError;
  return (
    <Dialog title={`${WORDS[act].doing} ${count(total, 'proposal')}`} onClose={stopBatch}>
      <progress aria-label="Progress" value={answered} max={total} />
      {/* It has the focus in place of Stop, which a second Enter would press. */}
      <p className="muted batch-progress" tabIndex={-1} data-focus>
        {number(answered)} of {number(total)}
        {refused.length > 0 && `, ${number(refused.length)} refused`}
        {(isAnswerLost || isUnreachable) && '. No answer yet to the next.'}
        {isAnswerLost && ' Asking the server what happened…'}
      </p>
      <CloseButton onClick={stopBatch}>Stop</CloseButton>
    </Dialog>
  );
}
