import type { ReactNode } from 'react';
import { PERSON, type Refusal } from '#proposals';
import { refetchAll } from '../queue/live';
import type { Failure } from '../server/mutations';
import { refusalOf } from '../server/request';
import { Revealed, Text } from '../text/text';
import { Time } from '../text/time';

interface NoticeProps {
  tone: 'plain' | 'warning' | 'error';
  title: ReactNode;
  code?: string;
  children?: ReactNode;
}

export function Notice({ tone, title, code, children }: NoticeProps): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === 'error' ? 'alert' : undefined}>
      <p className="notice-title">
        <strong>{title}</strong>
        {code && <code>{code}</code>}
      </p>
      {children}
    </div>
  );
}

/** A change that the person asked for, and that was not made. */
export function FailureNotice(props: { failure?: Failure; children?: ReactNode }): ReactNode {
  if (!props.failure) return null;
  const { title, refusal } = props.failure;
  return (
    <Notice tone="error" title={<Text>{title}</Text>} code={refusal.code}>
      <p>
        <Cause refusal={refusal} />{' '}
        {refusal.hint && !refusal.holder && <Sentence>{refusal.hint}</Sentence>}
      </p>
      {props.children}
    </Notice>
  );
}

/** A refusal's message, except that a lock's end is told in the person's time and not in UTC. */
export function Cause({
  refusal: { message, holder, expiresAt },
}: {
  refusal: Refusal;
}): ReactNode {
  if (!holder || !expiresAt) return <Sentence>{message}</Sentence>;
  return (
    <>
      Locked by <Holder holder={holder} />. The lock ends <Time at={expiresAt} upcoming />.
    </>
  );
}

/** What the server says, with each command that it puts in backticks shown as code. */
export function Sentence({ children }: { children: string }): ReactNode {
  return (
    <bdi className="sentence">
      {children.split(/`(lettuce [^`]+)`/).map((part, index) => {
        const text = <Revealed key={index}>{part}</Revealed>;
        return index % 2 ? <code key={index}>{text}</code> : text;
      })}
    </bdi>
  );
}

export function Holder({ holder }: { holder: string }): ReactNode {
  return holder === PERSON ? 'you' : <Text>{holder}</Text>;
}

/** Something that could not be read. */
export function LoadFailure({ error }: { error: unknown }): ReactNode {
  if (!error) return null;
  const { code, message, hint } = refusalOf(error);
  return (
    <Notice tone="error" title={<Sentence>{message}</Sentence>} code={code}>
      {hint && (
        <p>
          <Sentence>{hint}</Sentence>
        </p>
      )}
      <button type="button" onClick={() => void refetchAll()}>
        Retry
      </button>
    </Notice>
  );
}
