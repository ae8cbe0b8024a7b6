import type { ReactNode } from 'react';
import type { Refusal } from '#proposals';
import { refusalOf } from '../server/request';
import { Text } from '../text/text';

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

export function RefusalNotice(props: { refusal: Refusal; children?: ReactNode }): ReactNode {
  const { refusal, children } = props;
  return (
    <Notice tone="error" title={<Text>{refusal.message}</Text>} code={refusal.code}>
      {children}
      {refusal.hint && (
        <p>
          <Text>{refusal.hint}</Text>
        </p>
      )}
    </Notice>
  );
}

export function FailureNotice({ error }: { error: unknown }): ReactNode {
  return error ? <RefusalNotice refusal={refusalOf(error)} /> : null;
}
