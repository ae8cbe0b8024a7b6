import { sleep } from '../sleep';
import { awaitEarlierCommands, refusalOf, RequestFailed } from './request';

export interface VerifiableRequest<Answer> {
  send: () => Promise<Answer>;
  /** When the answer was lost: reads one from the server's state, or undefined if nothing changed. */
  verify: () => Promise<Answer | undefined>;
}

const ASK_AGAIN_MS = 1000;

/** Sends a request. If its answer is lost, asks the server what happened until it can say. */
export async function sendAndVerify<Answer>(
  { send, verify }: VerifiableRequest<Answer>,
  onLost: () => void,
): Promise<Answer> {
  try {
    return await send();
  } catch (error) {
    const { code } = refusalOf(error);
    if (code === 'unavailable') throw notTaken();
    if (code !== 'outcomeUnknown') throw error;
  }
  onLost();
  const answer = await askUntilAnswered(verify);
  if (answer === undefined) throw notTaken();
  return answer;
}

/** Asks once the worker has finished the person's earlier commands, however long it is away. */
export async function askUntilAnswered<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  for (;;) {
    let hasCaughtUp = false;
    try {
      await awaitEarlierCommands();
      hasCaughtUp = true;
      return await ask();
    } catch (error) {
      const { code } = refusalOf(error);
      if (code !== 'unavailable' && (hasCaughtUp || code !== 'outcomeUnknown')) throw error;
      await sleep(ASK_AGAIN_MS);
    }
  }
}

/** The message is in the past tense, since it may be read after the server is back. */
function notTaken(): RequestFailed {
  const message = 'Lettuce could not take the request just then. Nothing has changed.';
  return new RequestFailed({ code: 'unavailable', message, hint: 'Try again.' });
}
